import type { ParentNode } from 'domhandler'
import { isInvisible } from '../../document/display.ts'
import { closest } from '../../document/nodes.ts'
import { compileSelector, type Selector } from '../../document/select.ts'
import { cleanText, visibleText } from '../../document/text.ts'
import { compileJsonPath } from '../json/path.ts'
import { findJson, getScopeNode, getScopeSource, type Scope } from './scope.ts'

/** Whether a page, or one would-be record, shows the sign of a real "no results". */
export type EmptyTest = (scope: Scope) => boolean

const LOOKS_LIKE_SELECTOR = /^[a-z\d]*(?:[.#][a-z_-]|\[[\w-]+[\]=*^$~|]|:(?:contains|has|not|empty)\b)/i

function tryCompileSelector(text: string): Selector | undefined {
  try {
    return compileSelector(text)
  } catch {
    return undefined
  }
}

function hasVisibleMatch(selector: Selector | undefined, node: ParentNode): boolean {
  return selector?.all(node).some((match) => !closest(match, isInvisible)) ?? false
}

function compilePhrase(phrase: string): EmptyTest {
  const escaped = cleanText(phrase).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
  // "0 results" is not in "10 results" or "1,000 results".
  const before = /^\d/.test(escaped) ? String.raw`(?<!\d[.,]?)` : /^\w/.test(escaped) ? String.raw`\b` : ''
  const pattern = new RegExp(before + escaped.replaceAll(' ', String.raw`\s*`), 'i')
  // Most pages lack even this word, and their text need not be put together.
  const word = new RegExp((phrase.match(/[a-z]+/gi) ?? []).sort((a, b) => b.length - a.length)[0] ?? '', 'i')
  return (scope) => {
    const { open } = scope
    if (!open.memo(word, () => word.test(open.page.text))) return false
    if (open.isMarkup && !scope.json) return pattern.test(visibleText(getScopeNode(scope)))
    const unescaped = getScopeSource(scope).replace(/\\u([\da-f]{4})/gi, (_, code) =>
      String.fromCharCode(Number.parseInt(code, 16)),
    )
    return pattern.test(cleanText(unescaped))
  }
}

/** A selector, a text, or a JSONPath whose match is an empty list, 0 or true. */
export function compileEmptyTest(marker: string): EmptyTest {
  if (/^\$[.[]|^\$$/.test(marker)) {
    const path = compileJsonPath(marker)
    const saysEmpty = (value: unknown): boolean =>
      value === 0 || value === true || (Array.isArray(value) && value.length === 0)
    return (scope) => !scope.json && findJson(scope, path).some(({ value }) => saysEmpty(value))
  }
  const selector = tryCompileSelector(marker)
  const showsPhrase =
    selector && LOOKS_LIKE_SELECTOR.test(marker) && !/^[A-Z]/.test(marker) ? undefined : compilePhrase(marker)
  return (scope) =>
    (!scope.json && hasVisibleMatch(selector, getScopeNode(scope))) || (showsPhrase?.(scope) ?? false)
}

import type { ParentNode } from 'domhandler'
import { compileJsonPath } from '../json/path.ts'
import { isUnseen } from '../layout.ts'
import { closest } from '../nodes.ts'
import { compileSelector, type Selector } from '../select.ts'
import { cleanText, textOf } from '../text.ts'
import { findJson, nodeOf, type Scope, sourceOf } from './scope.ts'

/** Whether a page, or one would-be record, shows the sign of a real "no results". */
export type ShowsEmpty = (scope: Scope) => boolean

const PLAINLY_SELECTOR = /^[a-z\d]*(?:[.#][a-z_-]|\[[\w-]+[\]=*^$~|]|:(?:contains|has|not|empty)\b)/i

function selectorOrNone(text: string): Selector | undefined {
  try {
    return compileSelector(text)
  } catch {
    return undefined
  }
}

function isShown(selector: Selector | undefined, node: ParentNode): boolean {
  return selector?.all(node).some((match) => !closest(match, isUnseen)) ?? false
}

function compilePhrase(phrase: string): ShowsEmpty {
  const escaped = cleanText(phrase).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
  // "0 results" is not in "10 results" or "1,000 results".
  const before = /^\d/.test(escaped) ? String.raw`(?<!\d[.,]?)` : /^\w/.test(escaped) ? String.raw`\b` : ''
  const pattern = new RegExp(before + escaped.replaceAll(' ', String.raw`\s*`), 'i')
  // Most pages lack even this word, and their text need not be put together.
  const word = new RegExp((phrase.match(/[a-z]+/gi) ?? []).sort((a, b) => b.length - a.length)[0] ?? '', 'i')
  return (scope) => {
    const { open } = scope
    if (!open.once(word, () => word.test(open.page.text))) return false
    if (open.isMarkup && !scope.json) return pattern.test(textOf(nodeOf(scope)))
    const unescaped = sourceOf(scope).replace(/\\u([\da-f]{4})/gi, (_, code) =>
      String.fromCharCode(Number.parseInt(code, 16)),
    )
    return pattern.test(cleanText(unescaped))
  }
}

/** A selector, a text, or a JSONPath whose match is an empty list, 0 or true. */
export function compileEmpty(sign: string): ShowsEmpty {
  if (/^\$[.[]|^\$$/.test(sign)) {
    const path = compileJsonPath(sign)
    const saysEmpty = (value: unknown): boolean =>
      value === 0 || value === true || (Array.isArray(value) && value.length === 0)
    return (scope) => !scope.json && findJson(scope, path).some(({ value }) => saysEmpty(value))
  }
  const selector = selectorOrNone(sign)
  const showsPhrase =
    selector && PLAINLY_SELECTOR.test(sign) && !/^[A-Z]/.test(sign) ? undefined : compilePhrase(sign)
  return (scope) => (!scope.json && isShown(selector, nodeOf(scope))) || (showsPhrase?.(scope) ?? false)
}

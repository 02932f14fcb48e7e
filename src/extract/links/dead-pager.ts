import type { Element } from 'domhandler'
import { isInvisible } from '../../document/display.ts'
import { closest, parentElement } from '../../document/nodes.ts'
import { compileSelector } from '../../document/select.ts'
import { toStorableString } from '../../document/strings.ts'
import { listLinkPlaceholders } from '../../template/placeholders.ts'
import { compileJsonPath } from '../json/path.ts'
import type { OpenPage } from '../open-page.ts'
import { findJson } from '../records/scope.ts'
import type { DeadPager } from '../types.ts'

const CONTROL = compileSelector('a, button, input')
const DISABLED_CLASS = /disabled|inactive|unavailable|\b(?:off|current|hidden)\b/i
const DOES_NOTHING = /^\s*(?:#|javascript:\s*(?:void\s*\(?0\)?)?;?)?\s*$/i
const MAX_SHOWN_LENGTH = 80

function isDisabled({ attribs }: Element): boolean {
  return (
    attribs.disabled !== undefined ||
    attribs['aria-disabled'] === 'true' ||
    DISABLED_CLASS.test(attribs.class ?? '')
  )
}

function describeControl(match: Element): DeadPager | undefined {
  const isControl = ({ name }: Element): boolean => name === 'a' || name === 'button' || name === 'input'
  const control = closest(match, isControl) ?? CONTROL.first(match) ?? match
  const { href, onclick } = control.attribs
  const isOff = [match, control, parentElement(control)].some((element) => element && isDisabled(element))
  const isPlainText = href === undefined && onclick === undefined && !/^(?:button|input)$/.test(control.name)
  if (isOff || isPlainText || closest(control, isInvisible)) return undefined
  return {
    what:
      href === undefined
        ? `a <${control.name}>`
        : `href="${toStorableString(href.slice(0, MAX_SHOWN_LENGTH))}"`,
    mayBeLastPage: onclick === undefined && DOES_NOTHING.test(href ?? ''),
  }
}

/** For a page where `next` gave no URL: what it matched instead, unless that says that the list is over. */
export function compileDeadPager(next: string): (open: OpenPage) => DeadPager | undefined {
  if (listLinkPlaceholders(next).length > 0) return () => undefined
  if (next.startsWith('$')) {
    const path = compileJsonPath(next)
    return (open) => {
      const match = findJson({ open }, path).find(({ value }) => value && value !== -1)
      return match && { what: JSON.stringify(match.value).slice(0, MAX_SHOWN_LENGTH), mayBeLastPage: false }
    }
  }
  const selector = compileSelector(next)
  return (open) => selector.all(open.document).map(describeControl).find(Boolean)
}

import type { FieldTypeDescriptor } from '../../types/descriptor.ts'
import { ParseFailure, type ValueParser } from '../../types/index.ts'
import type { SingleValue } from '../types.ts'
import { CLOCK, type MachineValue } from './machine-value.ts'

type ParsedValue = SingleValue | null | ParseFailure

const DAY_MS = 86_400_000
const IN_UTC = /:\d\d(?:\.\d+)? ?(?:Z|UTC|[-+]00:?00)$/i
const HAS_ZONE = /:\d\d(?:\.\d+)? ?(?:[A-Z]|[-+]\d)/i
const NO_TIME = new ParseFailure(
  'shows a time that its `datetime` attribute lacks; select the text with `regex`',
)

/** Zones move a moment by less than two days; a day and a month in the wrong order move it further. */
function isNear(a: ParsedValue, b: string): boolean {
  return typeof a === 'string' && Math.abs(Date.parse(a) - Date.parse(b)) < 2 * DAY_MS
}

/** The stated moment, unless the text that people see says more of the same one. */
export function readMachineDateTime(
  { text, visibleText: shown }: MachineValue,
  { isInstant, hasDate }: FieldTypeDescriptor,
  readStandard: ValueParser,
  readShown: ValueParser,
): ParsedValue {
  const stated = readStandard(text, '')
  if (typeof stated !== 'string') return (shown && readShown(shown, '')) || stated
  if (isInstant) {
    if (HAS_ZONE.test(text) || !CLOCK.test(shown)) return stated
    const full = readShown(shown, '')
    if (!CLOCK.test(text)) return isNear(full, stated) ? full : NO_TIME
    // The text may add a zone, but it may also lack the seconds or say 8:00 for 20:00.
    return isNear(full, stated) && /\b(?:[A-Z]{1,3}T|UTC)\b/.test(shown) ? full : stated
  }
  // A date or a time is local, and an attribute in UTC does not say where.
  if (!IN_UTC.test(text)) return stated
  const local = readShown(shown, '')
  return (hasDate ? isNear(local, stated) : typeof local === 'string' && CLOCK.test(shown)) ? local : stated
}

// A value such as `1,5` under `en` shows that the locale is wrong, so the field's ambiguous values cannot be trusted.

import type { LocaleCheck, ParseFailure } from '../../types/index.ts'
import { OpenPage } from '../open-page.ts'

/** What one page has shown about the locale. Each rule is known by its path in the template. */
interface LocaleEvidence {
  contradicted: Set<string>
  /** An ambiguous value was let through. */
  trusted: Set<string>
}

export function getLocaleEvidence(open: OpenPage): LocaleEvidence {
  return open.memo(getLocaleEvidence, () => ({
    contradicted: new Set(open.page.otherParts?.contradicted),
    trusted: new Set(),
  }))
}

/** Gives the value, or a refusal if it is ambiguous and the page has contradicted the locale. */
export function checkAgainstLocale<Value>(
  rule: string,
  check: LocaleCheck,
  text: string,
  value: Value,
  open: OpenPage,
): Value | ParseFailure {
  const kind = check.classify(text, value)
  if (!kind) return value
  const { contradicted, trusted } = getLocaleEvidence(open)
  if (kind === 'contrary') contradicted.add(rule)
  else if (contradicted.has(rule)) return check.failure
  else trusted.add(rule)
  return value
}

/** Reads a page, and reads it again if ambiguous values were accepted before the locale was contradicted. */
export function readConsistently<Result>(open: OpenPage, read: (open: OpenPage) => Result): Result {
  const result = read(open)
  const { contradicted, trusted } = getLocaleEvidence(open)
  if (![...contradicted].some((rule) => trusted.has(rule))) return result
  const again = new OpenPage(open.page, () => open.document)
  for (const rule of contradicted) getLocaleEvidence(again).contradicted.add(rule)
  return read(again)
}

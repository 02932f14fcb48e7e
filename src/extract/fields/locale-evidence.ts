// A value such as `1,5` under `en` shows that the locale is wrong, so the field's ambiguous values cannot be trusted.

import type { LocaleCheck, ParseFailure } from '../../types/index.ts'
import { OpenPage } from '../open-page.ts'

/** What one page has shown about the locale. Each rule has its own check, which serves as its key here. */
class LocaleEvidence {
  readonly contradicted = new Set<LocaleCheck>()
  /** An ambiguous value was let through. */
  readonly trusted = new Set<LocaleCheck>()
}

const createEvidence = (): LocaleEvidence => new LocaleEvidence()

/** Gives the value, or a refusal if it is ambiguous and the page has contradicted the locale. */
export function checkAgainstLocale<Value>(
  check: LocaleCheck,
  text: string,
  value: Value,
  open: OpenPage,
): Value | ParseFailure {
  const kind = check.classify(text, value)
  if (!kind) return value
  const { contradicted, trusted } = open.memo(LocaleEvidence, createEvidence)
  if (kind === 'contrary') contradicted.add(check)
  else if (contradicted.has(check)) return check.failure
  else trusted.add(check)
  return value
}

/** Reads a page, and reads it again if ambiguous values were accepted before the locale was contradicted. */
export function readConsistently<Result>(open: OpenPage, read: (open: OpenPage) => Result): Result {
  const result = read(open)
  const { contradicted, trusted } = open.memo(LocaleEvidence, createEvidence)
  if (![...contradicted].some((check) => trusted.has(check))) return result
  const again = new OpenPage(open.page, () => open.document)
  for (const check of contradicted) again.memo(LocaleEvidence, createEvidence).contradicted.add(check)
  return read(again)
}

import { DIGIT_BREAK } from '../../document/text/digits.ts'
import { cleanText } from '../../document/text.ts'
import type { Replacement } from '../../template/format/field.ts'
import type { IssueCollector } from '../issue-collector.ts'
import { compileRegex } from '../regex.ts'

const REFERENCE = /\$\$|\$(\d)|\$<([^>]*)>|\\(\d)/g

/** JavaScript would write a reference to a missing group into every value, or drop it without a word. */
function checkReferences(replacement: string, regex: RegExp): string {
  // An empty alternative always matches, and a match lists all the groups.
  const { length, groups = {} } = new RegExp(`${regex.source}|`, regex.flags).exec('') as RegExpExecArray
  for (const [reference, number, name, escaped] of replacement.matchAll(REFERENCE)) {
    if (escaped) throw new Error(`write $${escaped} for a group, not ${reference}`)
    if (number === '0') throw new Error('write $& for the whole match, or $$ for a dollar sign')
    if (Number(number) >= length || (name !== undefined && !(name in groups)))
      throw new Error(`the regex has no group ${reference}; write $$ for a dollar sign`)
  }
  return replacement
}

/** Gives the function that replaces every match in a text. */
export function compileReplacement(
  replacement: Replacement,
  issues: IssueCollector,
): (text: string) => string {
  const regex = issues.compile(replacement, 'regex', compileRegex)
  if (!regex) return (text) => text
  const substitute = issues.compile(replacement, 'with', (text) => checkReferences(text, regex)) ?? ''
  // Cleaning would drop the mark between digits that the markup sets apart, and so run them together.
  return (text) => text.replace(regex, substitute).split(DIGIT_BREAK).map(cleanText).join(DIGIT_BREAK)
}

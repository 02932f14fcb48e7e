// How many items a page says that its list has. It is only ever a reason to wait, so a rough reading will do.
import type { Page } from '../../extract/types.ts'

/** In JSON and XML the total stands before or after the rows. */
const EDGE_LENGTH = 2000
const IN_DATA =
  /\b(?:total(?:[_-]?(?:count|results?|items|elements|records|entries|hits|rows))?|(?:item|record|row|result)?[_-]?count|numfound)["']?\s*[:=>]\s*["']?(\d+)/gi
const IN_TEXT =
  /(?:results|products|items|listings|offers|hits|ergebnisse|treffer|résultats|resultados|risultati)(?<=(?<![\d.,])(\d{1,3}(?:[.,\s]\d{3}){0,2}|\d{4,9})(?:\s|&nbsp;|<\/?\w+>){1,4}\p{L}+)(?!\s*(?:per|pro|par|por|\/)\s*p?\w)/giu
const TOLERANCE = 0.1

export function listStatedTotals({ kind, text }: Pick<Page, 'kind' | 'text'>): number[] {
  const matches =
    kind === 'html'
      ? text.matchAll(IN_TEXT)
      : `${text.slice(0, EDGE_LENGTH)}\n${text.slice(-EDGE_LENGTH)}`.matchAll(IN_DATA)
  return [...matches].map(([, digits = '']) => Number(digits.replace(/\D/g, '')))
}

/** Whether a list has become shorter, though its page gives about the length that it had. */
export function contradictsTotal(
  page: Pick<Page, 'kind' | 'text'>,
  rowsBefore: number,
  rows: number,
): boolean {
  if (rows >= rowsBefore) return false
  const totals = listStatedTotals(page)
  return (
    !totals.includes(rows) &&
    totals.some((total) => total > rows && Math.abs(total - rowsBefore) <= rowsBefore * TOLERANCE)
  )
}

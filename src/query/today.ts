const DAY_MS = 86_400_000

/** A query string turns the `+` into a space. */
const TODAY = /^today(?:([+ -])(\d{1,5}))?$/i

/** Turns `today`, `today+7` or `today-1` into that date in UTC, and leaves any other value as it is. */
export function resolveToday(value: unknown): unknown {
  const [text, sign, days = 0] = TODAY.exec(typeof value === 'string' ? value : '') ?? []
  if (!text) return value
  return new Date(Date.now() + (sign === '-' ? -DAY_MS : DAY_MS) * Number(days)).toISOString().slice(0, 10)
}

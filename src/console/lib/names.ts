/** The name, or else the first of `name_2`, `name_3` and so on that is not taken. */
export function uniqueName(name: string, taken: { name: string }[]): string {
  for (let count = 1; ; count++) {
    const candidate = count === 1 ? name : `${name}_${count}`
    if (!taken.some((other) => other.name === candidate)) return candidate
  }
}

/** A name for any text: `Price (USD)` gives `Price_USD`. Only an empty text gives none. */
export function normalizeName(text: string): string {
  if (/^[A-Za-z]\w*$/.test(text) || !text.trim()) return text.trim()
  const words =
    text
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .match(/[A-Za-z\d]+/g) ?? []
  return (/^[A-Za-z]/.test(words[0] ?? '') ? words : ['field', ...words]).join('_')
}

/** V8 copies shorter substrings by itself. */
const MIN_SLICE_LENGTH = 13

/** A copy of a string. A substring would keep its whole page in memory for as long as it lives. */
export function copyString(text: string): string {
  // Slicing a concatenation first flattens it into a new string.
  return text.length < MIN_SLICE_LENGTH ? text : ` ${text}`.slice(1)
}

/** A copy without NUL characters and lone surrogates, which PostgreSQL and UTF-8 cannot hold. */
export function toStorableString(text: string): string {
  return copyString((text.includes('\0') ? text.replaceAll('\0', '') : text).toWellFormed())
}

export function asciiLowerCase(name: string): string {
  return /[A-Z]/.test(name) ? name.replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase()) : name
}

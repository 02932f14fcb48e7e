/** V8 copies shorter substrings by itself. */
const SHORTEST_SLICE = 13

/** A copy of a string. A substring would keep its whole page in memory for as long as it lives. */
export function detached(text: string): string {
  // Slicing a concatenation first flattens it into a new string.
  return text.length < SHORTEST_SLICE ? text : ` ${text}`.slice(1)
}

/** Detached, and with nothing that a database or UTF-8 cannot hold. */
export function storable(text: string): string {
  return detached((text.includes('\0') ? text.replaceAll('\0', '') : text).toWellFormed())
}

const LEADING_FLAGS = /^\(\?([ims]+)\)/
const NEEDS_UNICODE = /\\[pP]\{|\\u\{/

/** A JavaScript regex that may begin with flags, as in `(?is)`. The result is global. */
export function compileRegex(regex: string): RegExp {
  const flags = `g${LEADING_FLAGS.exec(regex)?.[1] ?? ''}`
  const source = regex.replace(LEADING_FLAGS, '')
  try {
    return new RegExp(source, `${flags}u`)
  } catch (error) {
    // Unicode mode refuses needless escapes such as `\-` and `\"`, which people often write.
    if (NEEDS_UNICODE.test(source)) throw error
    return new RegExp(source, flags)
  }
}

/** The first matches, up to a limit. */
export function findMatches(regex: RegExp, text: string, limit: number): RegExpExecArray[] {
  const matches: RegExpExecArray[] = []
  for (const match of text.matchAll(regex)) {
    if (matches.push(match) >= limit) break
  }
  return matches
}

/** The group named `value`, or else the first group that took part, or else the whole match. */
export function getCapture(match: RegExpExecArray): string {
  if (match.groups && 'value' in match.groups) return match.groups.value ?? ''
  return match.length === 1 ? match[0] : (match.slice(1).find((group) => group !== undefined) ?? '')
}

export const STRING_OR_BRACKET = /"[^"\\]*(?:\\.[^"\\]*)*"?|[[\]{}]/gs

/** The end of the brackets that open at `start`. Undefined if they never close. */
export function findLiteralEnd(text: string, start: number): number | undefined {
  let depth = 0
  STRING_OR_BRACKET.lastIndex = start
  for (let token = STRING_OR_BRACKET.exec(text); token; token = STRING_OR_BRACKET.exec(text)) {
    if (token[0] === '{' || token[0] === '[') depth++
    else if ((token[0] === '}' || token[0] === ']') && --depth === 0) return STRING_OR_BRACKET.lastIndex
  }
  return undefined
}

/** The end of what a sticky regex matches at `start`, or `start` if it does not match. */
export function skip(regex: RegExp, text: string, start: number): number {
  regex.lastIndex = start
  return regex.test(text) ? regex.lastIndex : start
}

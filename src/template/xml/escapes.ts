/** Java's POSIX classes, and the Unicode blocks that templates name, as the inside of a class. */
const namedSets = new Map(
  Object.entries({
    alpha: 'a-zA-Z',
    lower: 'a-z',
    upper: 'A-Z',
    digit: '0-9',
    alnum: 'a-zA-Z0-9',
    xdigit: '0-9a-fA-F',
    punct: String.raw`!-\/:-@\[-\x60\{-~`,
    graph: '!-~',
    print: ' -~',
    blank: String.raw` \t`,
    space: String.raw` \t-\r`,
    cntrl: String.raw`\x00-\x1f\x7f`,
    ascii: String.raw`\x00-\x7f`,
    basiclatin: String.raw`\x00-\x7f`,
    cjkunifiedideographs: String.raw`\u4e00-\u9fff`,
    cjkunifiedideographsextensiona: String.raw`\u3400-\u4dbf`,
    cjksymbolsandpunctuation: String.raw`\u3000-\u303f`,
    halfwidthandfullwidthforms: String.raw`\uff00-\uffef`,
    hangulsyllables: String.raw`\uac00-\ud7af`,
    latin1supplement: String.raw`\x80-\xff`,
  }),
)

const letterSets = new Map([
  ['h', String.raw` \t\xa0\u1680\u180e\u2000-\u200a\u202f\u205f\u3000`],
  ['v', String.raw`\n-\r\x85\u2028\u2029`],
])

/** No `m` flag is ever set, so `^` and `$` are the ends of the text. */
const outsideClasses = new Map([
  ['A', '^'],
  ['z', '$'],
  ['Z', String.raw`(?=(?:\r?\n)?$)`],
  ['R', String.raw`(?:\r\n|[\n-\r\x85\u2028\u2029])`],
])

export function unsupported(name: string, syntax: string): Error {
  return new Error(`${name} (${syntax}) is not supported`)
}

export function literal(text: string, inClass: boolean): string {
  return text.replace(inClass ? /[\\^[\]-]/g : /[\\^$.*+?()[\]{}|]/g, '\\$&')
}

function characterSet(members: string, isNegated: boolean, inClass: boolean, syntax: string): string {
  if (inClass && isNegated) throw unsupported('a negated set inside a class', syntax)
  return inClass ? members : `[${isNegated ? '^' : ''}${members}]`
}

function property(token: string, inClass: boolean): string {
  const name = token.slice(2).replace(/^\{(?:Is|In|(?:block|blk|script|sc|gc)=)?|\}$/g, '')
  const members = namedSets.get(name.toLowerCase().replace(/[ _-]/g, ''))
  if (members) return characterSet(members, token[1] === 'P', inClass, token)
  const script = `Script=${name.charAt(0).toUpperCase()}${name.slice(1).toLowerCase()}`
  for (const spelling of [name, script]) {
    try {
      return new RegExp(`${token.slice(0, 2)}{${spelling}}`, 'u').source
    } catch {
      // Not known under this spelling.
    }
  }
  throw unsupported('this Unicode property', token)
}

/** One backslash escape of Java or .NET, as JavaScript writes it under the `u` flag. */
export function translateEscape(token: string, inClass: boolean): string {
  const letter = token.charAt(1)
  if (!letter) throw new Error('the regex ends in a backslash')
  if (letter === 'Q') return literal(token.slice(2).replace(/\\E$/, ''), inClass)
  if (letter === 'p' || letter === 'P') return property(token, inClass)
  if (letter === '0') return String.raw`\u{${Number.parseInt(token.slice(1), 8).toString(16)}}`
  if (token.startsWith('\\x{')) return `\\u${token.slice(2)}`
  if (letter === 'a' || letter === 'e') return letter === 'a' ? '\\x07' : '\\x1b'
  if (/[dDsSwWbBtnrfxuc]/.test(letter)) return token
  if (!/[a-zA-Z\d]/.test(letter)) return literal(token.slice(1), inClass)

  const members = letterSets.get(letter.toLowerCase())
  if (members) return characterSet(members, /[HV]/.test(letter), inClass, token)
  const translated = inClass ? undefined : outsideClasses.get(letter)
  if (translated) return translated
  throw unsupported(
    { G: 'the end of the previous match', X: 'a grapheme cluster' }[letter] ?? 'this escape',
    token,
  )
}

export const escapeToken = String.raw`\\(?:Q[^]*?(?:\\E|$)|[pPx]\{[^}]*\}|[pP]\w|0[0-7]{0,3}|x\w\w|u\w{4}|c\w|[^]|$)`
const classToken = new RegExp(`${escapeToken}|&&|[^]`, 'uy')
const setEscape = /^\\[dDsSwWhvpP]/

/** Reads the class that opens at `start`; gives its translation and where it ends. */
export function translateClass(source: string, start: number): [string, number] {
  const opening = source[start + 1] === '^' ? '[^' : '['
  const tokens: string[] = []
  classToken.lastIndex = start + opening.length
  for (;;) {
    const token = classToken.exec(source)?.[0]
    if (token === undefined) throw new Error('a character class has no closing ]')
    if (token === ']' && tokens.length > 0) break
    if (token === '&&') throw unsupported('class intersection', '&&')
    if (token === '[' && tokens.at(-1) === '-') throw unsupported('class subtraction', '-[')
    // Java nests classes and .NET does not, so only a bracket that closes nothing further is plain.
    if (token === '[' && /^(?:\\.|[^[\]\\])*\](?:\\.|[^[\]\\])*\]/s.test(source.slice(classToken.lastIndex)))
      throw unsupported('a nested class', '[..[..]]')
    tokens.push(token)
  }
  const members = tokens.map((token, index) => {
    if (token.startsWith('\\')) return translateEscape(token, true)
    const ends = [tokens[index - 1], tokens[index + 1]]
    const isRange = token === '-' && ends.every((end) => end !== undefined && !setEscape.test(end))
    return isRange ? token : literal(token, true)
  })
  return [`${opening}${members.join('')}]`, classToken.lastIndex]
}

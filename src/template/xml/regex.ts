import { escapeToken, literal, translateClass, translateEscape, unsupported } from './escapes.ts'

/** A regex written for Java or .NET, ready to be written for JavaScript. */
export interface ForeignRegex {
  /** `(?i)` or nothing; it goes before whatever is written. */
  flags: string
  captures: number
  /** The number of a group given by number or by name. */
  groupNumber(group: string): number
  /** Only the groups in `names` get a name; 0 is the whole match. `offset` groups precede the text. */
  write(names: Map<number, string>, offset?: number): string
}

/** Translated text, the opening of a capturing group, or a reference back to one. */
type RegexToken = string | { opens: number } | { repeats: string }

const quantifier = String.raw`(?:[*+?]|\{\d+(?:,\d*)?\})[?+]?`
const groupOpening = String.raw`\(\?(?:#[^)]*\)|P?<(?![=!])[^>]*>|'[^']*'|[a-zA-Z-]*[:)]|<?[=!]|[^])`
const token = new RegExp(
  String.raw`\\k[<'][^>']*[>']|\\[1-9]\d?|${escapeToken}|${groupOpening}|${quantifier}|[^]`,
  'uy',
)
const isQuantifier = new RegExp(`^${quantifier}$`)

function withFlags(active: string, change: string, isAtStart: boolean): string {
  const [on = '', off = ''] = change.split('-')
  const unknown = /[^imsxud]/.exec(on + off)
  if (unknown) throw unsupported('this flag', `?${unknown[0]}`)
  if (!isAtStart && (active.includes('i') ? off : on).includes('i'))
    throw unsupported('changing case sensitivity after the start', `?${change}`)
  return [...(active + on)].filter((flag) => !off.includes(flag)).join('')
}

function translatePlain(text: string, flags: string): string {
  if (text.startsWith('\\')) return translateEscape(text, false)
  if (isQuantifier.test(text) && /.\+$/.test(text)) throw unsupported('a possessive quantifier', text)
  if (text === '.') return flags.includes('s') ? String.raw`[\s\S]` : '.'
  if (text === '^') return flags.includes('m') ? String.raw`(?<![^\n])` : '^'
  if (text === '$') return flags.includes('m') ? String.raw`(?=\r?\n|$)` : translateEscape('\\Z', false)
  if (flags.includes('x') && !text.trim()) return ''
  return /^[\]{}]$/.test(text) ? literal(text, false) : text
}

function scan(source: string): { pieces: RegexToken[]; names: (string | undefined)[]; ignoresCase: boolean } {
  const pieces: RegexToken[] = []
  const names: (string | undefined)[] = []
  const outerFlags: string[] = []
  let flags = ''
  let ignoresCase = false
  for (let at = 0; at < source.length; ) {
    if (source[at] === '[') {
      const [translated, end] = translateClass(source, at)
      pieces.push(translated)
      at = end
      continue
    }
    token.lastIndex = at
    const text = token.exec(source)?.[0] as string
    at += text.length
    const name = /^\(\?(?:P?<(?![=!])|')(.*).$/.exec(text)?.[1]
    const [, change, closing] = /^\(\?([a-zA-Z-]*)([:)])$/.exec(text) ?? []
    if (text.startsWith('(') && !text.endsWith(')')) outerFlags.push(flags)

    if (text === '(' || name !== undefined) {
      if (name?.includes('-')) throw unsupported('a balancing group', text)
      if (name && names.includes(name)) throw unsupported('a repeated group name', text)
      pieces.push({ opens: names.push(name) })
    } else if (change !== undefined) {
      const isAtStart = closing === ')' && pieces.every((piece) => piece === '')
      flags = withFlags(flags, change, isAtStart)
      ignoresCase = flags.includes('i')
      if (closing === ':') pieces.push('(?:')
    } else if (/^\(\?[^#<=!]/.test(text)) {
      throw unsupported(
        { '>': 'an atomic group', '(': 'a conditional' }[text.charAt(2)] ?? 'this group',
        text,
      )
    } else if (/^\\(?:k.|[1-9])/.test(text)) {
      pieces.push({ repeats: text[1] === 'k' ? text.slice(3, -1) : text.slice(1) })
    } else if (text === '#' && flags.includes('x')) {
      at = source.indexOf('\n', at) + 1 || source.length
    } else if (!text.startsWith('(?#')) {
      if (text === ')') flags = outerFlags.pop() ?? flags
      pieces.push(translatePlain(text, flags))
    }
  }
  return { pieces, names, ignoresCase }
}

/** Throws an error that names what JavaScript has no equal for. */
export function parseForeignRegex(source: string): ForeignRegex {
  const { pieces, names, ignoresCase } = scan(source)

  const hasReferences = pieces.some((piece) => typeof piece === 'object' && 'repeats' in piece)

  const groupNumber = (group: string): number => {
    const isNumber = /^\d+$/.test(group)
    const number = isNumber ? Number(group) : names.indexOf(group) + 1 || Number.NaN
    if (!(number <= names.length)) throw new Error(`the regex has no group ${group}`)
    const firstNamed = names.findIndex(Boolean) + 1
    // .NET counts named groups after all the others.
    if (isNumber && firstNamed > 0 && number >= firstNamed && names.includes(undefined, firstNamed))
      throw new Error(`Java and .NET number these groups differently; give group ${group} by name`)
    return number
  }

  const write = (wanted: Map<number, string>, offset = 0): string => {
    const unnamed = hasReferences ? '(' : '(?:'
    const open = (number: number): string => (wanted.has(number) ? `(?<${wanted.get(number)}>` : unnamed)
    const shift = offset + Number(wanted.has(0))
    const written = pieces.map((piece) => {
      if (typeof piece === 'string') return piece
      return 'opens' in piece ? open(piece.opens) : `(?:\\${groupNumber(piece.repeats) + shift})`
    })
    return wanted.has(0) ? `${open(0)}${written.join('')})` : written.join('')
  }

  // Compiled here, so that a syntax error is reported at its element.
  new RegExp(write(new Map()), 'u')
  return { flags: ignoresCase ? '(?i)' : '', captures: names.length, groupNumber, write }
}

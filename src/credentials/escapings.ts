const ENTITIES: Record<string, string> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": 'apos' }

/** What is searched: a text, or its UTF-8 bytes read as Latin-1. */
type Representation = 'text' | 'bytes'

function hex(code: number, digits = 2): string {
  return code.toString(16).padStart(digits, '0')
}

function inEitherCase(digits: string): string {
  return digits.replace(/[a-f]/g, (letter) => `[${letter}${letter.toUpperCase()}]`)
}

function characterPattern(character: string, form: Representation): string {
  if (/[a-z\d]/i.test(character)) return character
  const bytes = [...Buffer.from(character)]
  const units = character.split('').map((unit) => unit.charCodeAt(0))
  const code = character.codePointAt(0) as number
  const plain =
    form === 'text' ? units.map((unit) => `\\u${hex(unit, 4)}`) : bytes.map((byte) => `\\x${hex(byte)}`)
  const alternatives = [
    bytes.map((byte) => `%(?:25)?${inEitherCase(hex(byte))}`).join(''),
    units.map((unit) => `\\\\u${inEitherCase(hex(unit, 4))}`).join(''),
    // As JavaScript's `escape` writes it.
    code > 0x7f &&
      units
        .map((unit) => `%(?:25)?${unit > 0xff ? `u${inEitherCase(hex(unit, 4))}` : inEitherCase(hex(unit))}`)
        .join(''),
    `&#0*${code};|&#[xX]0*${inEitherCase(hex(code))};`,
    ENTITIES[character] && `&${ENTITIES[character]};`,
    character === ' ' && '\\+|%2[bB]',
    ('/"\\'.includes(character) ? '\\\\?' : '') + plain.join(''),
  ]
  return `(?:${alternatives.filter(Boolean).join('|')})`
}

/**
 * A regex that finds a text however URLs, JSON or HTML escape it.
 * Libraries differ in which characters they escape, so each character may be spelled in any way.
 */
export function anyEscapingPattern(text: string, form: Representation): string {
  return [...text].map((character) => characterPattern(character, form)).join('')
}

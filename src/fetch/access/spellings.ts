const ENTITIES: Record<string, string> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": 'apos' }

function hex(code: number, digits = 2): string {
  return code.toString(16).padStart(digits, '0')
}

function inEitherCase(digits: string): string {
  return digits.replace(/[a-f]/g, (letter) => `[${letter}${letter.toUpperCase()}]`)
}

function spellingsOfCharacter(character: string): string {
  if (/[a-z\d]/i.test(character)) return character
  const bytes = [...Buffer.from(character)]
  const units = character.split('').map((unit) => unit.charCodeAt(0))
  const code = character.codePointAt(0) as number
  const spellings = [
    bytes.map((byte) => `%(?:25)?${inEitherCase(hex(byte))}`).join(''),
    units.map((unit) => `\\\\u${inEitherCase(hex(unit, 4))}`).join(''),
    `&#0*${code};|&#[xX]0*${inEitherCase(hex(code))};`,
    ENTITIES[character] && `&${ENTITIES[character]};`,
    character === ' ' && '\\+|%2[bB]',
    ('/"\\'.includes(character) ? '\\\\?' : '') + bytes.map((byte) => `\\x${hex(byte)}`).join(''),
  ]
  return `(?:${spellings.filter(Boolean).join('|')})`
}

/**
 * An expression that finds a text in UTF-8 bytes read as Latin-1, however addresses, JSON or HTML escape it.
 * Libraries differ in which characters they escape, so each character may be spelled in any way.
 */
export function spellingsOf(text: string): string {
  return [...text].map(spellingsOfCharacter).join('')
}

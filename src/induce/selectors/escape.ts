function escapeCode(character: string): string {
  return `\\${character.charCodeAt(0).toString(16)} `
}

/** A tag, class, id or attribute name as CSS writes it (CSSOM, "serialize an identifier"). */
export function escapeCssName(name: string): string {
  return name
    .replace(/[^\w\u0080-\uffff-]/g, (character) =>
      character <= ' ' ? escapeCode(character) : `\\${character}`,
    )
    .replace(/(?<=^-?)\d/, escapeCode)
}

export function quoteCssString(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&').replace(/[\n\r\f]/g, escapeCode)}"`
}

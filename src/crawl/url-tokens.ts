export function splitIntoTokens(text: string): string[] {
  return text.toLowerCase().match(/[a-z]+|\d+/g) ?? []
}

/** The words and numbers of a URL's path and query values. */
export function listUrlTokens(url: string): string[] {
  const { pathname, searchParams } = new URL(url)
  return splitIntoTokens([pathname, ...searchParams.values()].join(' '))
}

/** Whether a redirect's target still names what was requested: its numbers, or else the last part of its path. */
export function namesSameThing(requested: string, target: string): boolean {
  const numbers = listUrlTokens(requested).filter((token) => /\d/.test(token))
  const lastSegment =
    new URL(requested).pathname
      .replace(/(?:\.\w+|\/)$/, '')
      .split('/')
      .at(-1) ?? ''
  const tokens = new Set(listUrlTokens(target))
  return (numbers.length > 0 ? numbers : splitIntoTokens(lastSegment)).every((token) => tokens.has(token))
}

/** Whether a redirect leads up the site's tree, as from a product to its category or the home page. */
export function leadsUpwards(requested: string, target: string): boolean {
  const folder = new URL(target).pathname.replace(/\/(?:(?:index|default)\.\w+)?$/, '')
  return new URL(requested).pathname.startsWith(`${folder}/`) && !namesSameThing(requested, target)
}

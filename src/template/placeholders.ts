export const PLACEHOLDER = /\{([^{}]+)\}/g

/** The field names in braces, as in `{code}/RUB`. */
export function listPlaceholders(pattern: string): string[] {
  return [...pattern.matchAll(PLACEHOLDER)].map((match) => match[1] as string)
}

/** Those of a link that is a URL. Braces in a JSONPath, or in a selector's quotes, are text. */
export function listLinkPlaceholders(link: string): string[] {
  return link.startsWith('$') ? [] : listPlaceholders(link.replace(/"[^"]*"|'[^']*'/g, ''))
}

import { compileSelector } from '../../../document/select.ts'
import { isCurrencyCode } from '../../../types/builtin/currency.ts'
import { compileCurrencyParser, findCurrencyMentions } from '../../../types/parse/currency.ts'
import { currencySigns } from '../../../types/parse/currency-signs.ts'
import type { ItemPage } from '../page/item-page.ts'

const HTML = compileSelector('html')
const IN_SCRIPT =
  /currency(?:_?(?:code|iso))?\\?["']?\s*[:=]\s*(?:\{\s*"active":\s*)?\\?["']([a-z]{3})\\?["']/gi

/** The countries that a page may be meant for, by its host, the start of its path, and its language. */
function listRegions({ url, open, meta }: ItemPage): string[] {
  const tags = [HTML.first(open.document)?.attribs.lang, meta.get('og:locale')].flatMap((tag) => tag ?? [])
  const stated = [url?.pathname.split('/')[1] ?? '', ...tags].map(
    (tag) => /^[a-z]{2}[-_]([a-z]{2})$/i.exec(tag)?.[1],
  )
  // `.co` is sold worldwide, and a bare English or Spanish names no country.
  const domain = /(?:\.(?!co$)|\.com\.)([a-z]{2})$/.exec(url?.hostname ?? '')?.[1]
  const implied = tags
    .filter((tag) => /^(?!en|es)[a-z]{2}$/.test(tag))
    .map((tag) => new Intl.Locale(tag).maximize().region)
  return [domain, ...stated, ...implied].flatMap((region) => region?.toUpperCase() ?? [])
}

/** The ISO code of a price. `written` is the price as shown, and `stated` what the markup gives as its currency. */
export function chooseCurrency(
  page: ItemPage,
  written: string | undefined,
  stated: string | undefined,
): string | undefined {
  // Russian shops still write the code of the rouble from before 1998.
  const code = stated?.toUpperCase().replace('RUR', 'RUB')
  const known = code && isCurrencyCode(code) ? code : undefined
  const text = [written, stated].find((each) => each && findCurrencyMentions(each).length > 0) ?? ''
  const signs = findCurrencyMentions(text).map(({ sign }) => sign)
  const [sign] = signs
  const meanings =
    sign === undefined ? undefined : (currencySigns.get(sign) ?? [sign]).map((meaning) => meaning.slice(0, 3))
  const named = signs.find((each) => meanings?.includes(each))
  if (named || meanings?.length === 1) return named ?? meanings?.[0]
  if (known && (meanings?.includes(known) ?? true)) return known
  const inScripts = new Set(
    Array.from(page.open.page.text.matchAll(IN_SCRIPT), ([, found = '']) => found.toUpperCase()),
  )
  const possible = [...inScripts].filter((each) => meanings?.includes(each) ?? isCurrencyCode(each))
  if (possible.length === 1 || !meanings) return possible.length === 1 ? possible[0] : undefined
  const local = listRegions(page).flatMap(
    (region) => meanings.find((meaning) => meaning.startsWith(region)) ?? [],
  )
  const usual = compileCurrencyParser()(text)
  return local[0] ?? (typeof usual === 'string' ? usual : undefined)
}

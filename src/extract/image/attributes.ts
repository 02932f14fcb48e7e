// What the attributes of an <img> or a <source> say of its picture. The console's picker runs this too.
import { parseSrcset } from 'srcset'

type Attributes = Record<string, string>

const LAZY_SOURCE =
  /^(?:data-(?:(?:lazy|lazyload|lz|ll|cf|ez|original|img|image)-?)?src|data-(?:original|lazy|lazyload|lazy-load|ks-lazyload|echo|actualsrc|flickity-lazyload)|(?:lazy|nitro-lazy)-src)$/
const LAZY_SET = /^(?:data|lazy|nitro)-.*srcset$/
const PLACEHOLDER =
  /^(?:data:|about:|#|$)|(?:^|\/)(?:(?:blank|spacer|pixel|px|transparent|trans|clear|empty|gr[ae]y|dummy|loading|loader|spinner|1x1|1px)(?:[-_]?(?:pixel|\d+x\d+))?|[\w-]*(?:placeholder|lazy-?load)[\w-]*|lazy)\.(?:gif|png|svg|jpe?g|webp)(?:$|[?#])/i
const IMAGE_FILE = /^\S+\.(?:jpe?g|png|webp|avif|gif)(?:\?\S*)?$/i

const isReal = (url: string | undefined): url is string => url !== undefined && !PLACEHOLDER.test(url.trim())

/** Among the attributes that scripts read, all of which have a hyphen. */
function findAttribute(attribs: Attributes, name: RegExp, value = /./): string | undefined {
  for (const key in attribs) {
    const text = attribs[key] as string
    if (key.includes('-') && name.test(key) && value.test(text) && isReal(text)) return text
  }
  return undefined
}

/** The widest of the candidates in a `srcset`, or else the one for an ordinary screen. */
export function pickFromSrcset(srcset: string | undefined): string | undefined {
  const candidates = srcset ? parseSrcset(srcset.replace(/\s+/g, ' ')).filter(({ url }) => isReal(url)) : []
  return candidates.sort((a, b) => (b.width ?? 0) - (a.width ?? 0) || (a.density ?? 1) - (b.density ?? 1))[0]
    ?.url
}

/** The URL that a lazy loader will put in place, or else the one that a browser loads, unless it is a placeholder. */
export function findDeclaredUrl(attribs: Attributes): string | undefined {
  const { src, srcset } = attribs
  const lazy = findAttribute(attribs, LAZY_SOURCE) ?? pickFromSrcset(findAttribute(attribs, LAZY_SET))
  if (lazy) return lazy
  // A browser ignores `src` where `srcset` gives widths, so it may be a placeholder of any name.
  const isIgnored = srcset !== undefined && /\dw\s*(?:,|$)/.test(srcset) && !srcset.includes(`${src} `)
  return isReal(src) && !isIgnored ? src : pickFromSrcset(srcset)
}

/** The last resort: any `data-` attribute that names an image file, or else the placeholder, unless it is inline. */
export function guessUrl(attribs: Attributes): string | undefined {
  const { src } = attribs
  return (
    findAttribute(attribs, /^data-/, IMAGE_FILE) ??
    (/^\s*(?:data:|about:)/i.test(src ?? '') ? undefined : src)
  )
}

import { unescape as decodeLeniently } from 'node:querystring'
import { LRUCache } from 'lru-cache'
import { mayNameCredential } from './recognize.ts'

const NAME_BEFORE = /(?<=([\w.%[\]-]{1,80}))=/y
const USER_INFO = /\/\\{0,2}\/[^/\s]*@/
/** An escaped `=`, `@` or `(`, as in a URL inside a parameter. */
const NESTED = /%(?:25)*(?:3D|40|28)/i

const suspectNames = new LRUCache<string, boolean>({
  max: 1000,
  // Scripts write `&` as `\u0026`.
  memoMethod: (name) => mayNameCredential(name.replace(/^u0026/, '')),
})

/** Whether a text may hold a URL with a credential. It runs on every page, so it only looks near `=`, `@` and `%`. */
export function mayHoldCredential(text: string): boolean {
  if (text.includes('/(') || (text.includes('@') && USER_INFO.test(text))) return true
  let previous = '='
  for (let at = text.indexOf('='); at >= 0; at = text.indexOf('=', at + 1)) {
    if (text.endsWith(previous, at)) continue
    NAME_BEFORE.lastIndex = at
    const name = NAME_BEFORE.exec(text)?.[1] ?? ''
    if (suspectNames.memo(name)) return true
    // Links mostly repeat one name. It is kept with its separator, so that `id` does not stand for `sid`.
    if (at > name.length) previous = text.slice(at - name.length - 1, at)
  }
  if (!text.includes('%') || !NESTED.test(text)) return false
  const decoded = decodeLeniently(text)
  return decoded.includes('%25') || mayHoldCredential(decoded)
}

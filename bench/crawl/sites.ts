import { fork } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { bytesOf, corpusFolder, truthOf } from '../../test/support/corpus.ts'
import { hotelPage, LIST_LENGTH, listPage } from './hotel-pages.ts'
import { startNginx } from './nginx.ts'

export const HOTELS = 8906
/** Each real page is served under this many addresses, for a crawl long enough to time. */
export const SWDE_COPIES = 30

export function swdeSites() {
  const sites = new Map<string, string[]>()
  for (const { site, file } of existsSync(corpusFolder) ? truthOf('swde').pages : [])
    sites.set(site, [...(sites.get(site) ?? []), file])
  return sites
}

function writePages(root: string) {
  const write = (path: string, content: string | Buffer) => {
    mkdirSync(join(root, path, '..'), { recursive: true })
    writeFileSync(join(root, path), content)
  }
  for (let id = 1; id <= HOTELS; id++) write(`hotel/${id}.html`, hotelPage(id, HOTELS))
  for (let page = 1; page <= Math.ceil(HOTELS / LIST_LENGTH); page++)
    write(`list/${page}.html`, listPage(page, HOTELS))
  for (const [site, files] of swdeSites()) {
    for (const [index, file] of files.entries()) write(`swde/${site}/${index}.html`, bytesOf('swde', file))
  }
}

/** `/many/<id>.html` gives a hotel page for any id from 1000 up. */
export async function startStaticSite(scope) {
  const { root, port } = await startNginx(
    scope,
    `rewrite "^/many/\\d+(\\d{3})\\.html$" /hotel/1$1.html; rewrite ^/swde/([^/]+)/\\d+/(.+)$ /swde/$1/$2;`,
  )
  writePages(root)
  return `http://127.0.0.1:${port}`
}

export async function startSlowSite(scope, delayMs: number) {
  const site = fork(join(import.meta.dirname, '../support/slow-site.ts'), [String(delayMs)])
  scope.teardown(() => site.kill())
  const [origin] = await once(site, 'message')
  return origin as string
}

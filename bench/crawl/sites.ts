import { execFileSync, fork, spawn } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { eventually } from '../../test/support/client.ts'
import { bytesOf, corpusFolder, truthOf } from '../../test/support/corpus.ts'
import { freePort } from '../../test/support/postgres.ts'
import { hotelPage, LIST_LENGTH, listPage } from './hotel-pages.ts'
import { condaProgram } from './install.ts'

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

/** nginx on loopback. `/many/<id>.html` gives a hotel page for any id from 1000 up. */
export async function startStaticSite(scope) {
  const folder = mkdtempSync(join(tmpdir(), 'gleanery-bench-'))
  chmodSync(folder, 0o755)
  writePages(join(folder, 'pages'))
  const port = await freePort()
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (name) => `${name}_temp_path ${folder}/${name};`,
  )
  // Started by root, conda-forge's build asks for the group `nobody`, which Debian lacks.
  const user = process.getuid() === 0 ? `user nobody ${execFileSync('id', ['-gn', 'nobody'])};` : ''
  writeFileSync(
    join(folder, 'nginx.conf'),
    `${user} daemon off; pid ${folder}/pid; events {}
    http { ${temporary.join(' ')} access_log off; log_not_found off; sendfile on; keepalive_requests 1000000;
      default_type "text/html; charset=utf-8";
      server { listen 127.0.0.1:${port}; root ${folder}/pages;
        rewrite "^/many/\\d+(\\d{3})\\.html$" /hotel/1$1.html;
        rewrite ^/swde/([^/]+)/\\d+/(.+)$ /swde/$1/$2; } }`,
  )
  const nginx = spawn(condaProgram('nginx'), ['-e', 'stderr', '-c', join(folder, 'nginx.conf')], {
    stdio: 'inherit',
  })
  scope.teardown(async () => {
    nginx.kill()
    await once(nginx, 'exit')
    rmSync(folder, { recursive: true })
  })
  const origin = `http://127.0.0.1:${port}`
  await eventually(
    () =>
      fetch(`${origin}/list/1.html`).then(
        ({ ok }) => ok,
        () => false,
      ),
    'nginx',
    10,
  )
  return origin
}

export async function startSlowSite(scope, delayMs: number) {
  const site = fork(join(import.meta.dirname, '../support/slow-site.ts'), [String(delayMs)])
  scope.teardown(() => site.kill())
  const [origin] = await once(site, 'message')
  return origin as string
}

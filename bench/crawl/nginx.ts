import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { eventually } from '../../test/support/client.ts'
import { freePort } from '../../test/support/postgres.ts'
import { condaProgram } from './install.ts'

/** Serves the files in `root` on loopback. With `tls`, a client has to trust `certificate`. */
export async function startNginx(scope, directives: string, { tls = false } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'gleanery-bench-'))
  chmodSync(folder, 0o755)
  const [root, certificate] = [join(folder, 'pages'), join(folder, 'site.pem')]
  mkdirSync(root)
  const port = await freePort()
  if (tls) {
    const command =
      'req -x509 -newkey rsa:2048 -nodes -subj /CN=bench -keyout site.key -out site.pem -addext subjectAltName=IP:127.0.0.1'
    execFileSync('openssl', command.split(' '), { cwd: folder, stdio: 'ignore' })
  }
  const listen = tls
    ? `${port} ssl; ssl_certificate ${certificate}; ssl_certificate_key ${folder}/site.key`
    : port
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
      server { listen 127.0.0.1:${listen}; root ${root}; ${directives} } }`,
  )
  const nginx = spawn(condaProgram('nginx'), ['-e', 'stderr', '-c', join(folder, 'nginx.conf')], {
    stdio: 'inherit',
  })
  scope.teardown(async () => {
    nginx.kill()
    await once(nginx, 'exit')
    rmSync(folder, { recursive: true })
  })
  // It writes this file once it is listening.
  await eventually(() => existsSync(join(folder, 'pid')), 'nginx', 10)
  return { root, port, certificate }
}

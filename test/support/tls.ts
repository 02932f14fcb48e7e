import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import tls from 'node:tls'

/** Makes a root that this process trusts until the test ends. `certify` issues certificates. */
export function trustNewRoot(t) {
  const folder = t.testdir()
  function certify(name: string, issuer?: string, names = 'IP:127.0.0.1') {
    const signer = issuer ? `-CA ${issuer}.pem -CAkey ${issuer}.key` : ''
    const command = `req -x509 -newkey rsa:2048 -nodes -subj /CN=${name} -keyout ${name}.key -out ${name}.pem -addext subjectAltName=${names} ${signer}`
    execFileSync('openssl', command.trim().split(' '), { cwd: folder, stdio: 'ignore' })
    return { key: readFileSync(join(folder, `${name}.key`)), cert: readFileSync(join(folder, `${name}.pem`)) }
  }
  const root = certify('root')
  // What NODE_EXTRA_CA_CERTS does, which Node reads only as it starts.
  const connectTls = tls.connect
  t.capture(tls, 'connect', (options) => connectTls({ ...options, ca: root.cert }))
  return { root, certify, connectTls }
}

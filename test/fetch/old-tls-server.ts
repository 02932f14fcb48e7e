import {
  createCipheriv,
  createHmac,
  createPublicKey,
  diffieHellman,
  generateKeyPairSync,
  hash,
  randomBytes,
  sign,
  X509Certificate,
} from 'node:crypto'
import { on } from 'node:events'
import { createServer, type Socket } from 'node:net'

const [CHANGE_CIPHER, HANDSHAKE, DATA] = [20, 22, 23]
const TLS_1_2 = Buffer.from([3, 3])

const join = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)))
function sized(bytes: number, content: Buffer) {
  const length = Buffer.alloc(bytes)
  length.writeUIntBE(content.length, 0, bytes)
  return join(length, content)
}

/** RFC 5246, section 5. */
function expand(secret: Buffer, label: string, seed: Buffer, length: number) {
  const mac = (data: Buffer) => createHmac('sha256', secret).update(data).digest()
  let output = Buffer.alloc(0)
  for (let block = mac(join(label, seed)); output.length < length; block = mac(block)) {
    output = join(output, mac(join(block, label, seed)))
  }
  return output.subarray(0, length)
}

async function* readRecords(socket: Socket) {
  let buffer = Buffer.alloc(0)
  for await (const [chunk] of on(socket, 'data', { close: ['close'] })) {
    buffer = join(buffer, chunk)
    while (buffer.length >= 5 && buffer.length >= 5 + buffer.readUInt16BE(3)) {
      const end = 5 + buffer.readUInt16BE(3)
      yield { type: buffer[0], content: buffer.subarray(5, end) }
      buffer = buffer.subarray(end)
    }
  }
}

/**
 * A TLS 1.2 server (ECDHE-RSA-AES128-GCM-SHA256) that does not know secure renegotiation, which OpenSSL cannot be
 * made to leave out. It gives every request the same response.
 */
export function createOldTlsServer({ key, cert }, response: string) {
  return createServer(async (socket) => {
    socket.on('error', () => socket.destroy())
    const serverRandom = randomBytes(32)
    const share = generateKeyPairSync('x25519')
    let [transcript, clientRandom, master, keys]: Buffer[] = Array(4).fill(Buffer.alloc(0))
    let sealed = 0

    const send = (type: number, content: Buffer) => socket.write(join([type], TLS_1_2, sized(2, content)))
    function message(type: number, content: Buffer) {
      transcript = join(transcript, [type], sized(3, content))
      return join([type], sized(3, content))
    }
    function sendSealed(type: number, content: Buffer) {
      const counter = Buffer.from([0, 0, 0, 0, 0, 0, 0, sealed++])
      const cipher = createCipheriv('aes-128-gcm', keys.subarray(16, 32), join(keys.subarray(36), counter))
      cipher.setAAD(join(counter, [type], TLS_1_2, sized(2, content).subarray(0, 2)))
      send(type, join(counter, cipher.update(content), cipher.final(), cipher.getAuthTag()))
    }
    const finished = (side: string) =>
      message(20, expand(master, `${side} finished`, hash('sha256', transcript, 'buffer'), 12))

    for await (const { type, content } of readRecords(socket)) {
      if (type === HANDSHAKE && transcript.length === 0) {
        transcript = content
        clientRandom = content.subarray(6, 38)
        const point = Buffer.from(share.publicKey.export({ format: 'jwk' }).x as string, 'base64url')
        const params = join([3, 0, 29], sized(1, point))
        const signature = sign('sha256', join(clientRandom, serverRandom, params), key)
        send(HANDSHAKE, message(2, join(TLS_1_2, serverRandom, [0, 0xc0, 0x2f, 0])))
        send(HANDSHAKE, message(11, sized(3, sized(3, new X509Certificate(cert).raw))))
        send(HANDSHAKE, message(12, join(params, [4, 1], sized(2, signature))))
        send(HANDSHAKE, message(14, Buffer.alloc(0)))
      } else if (type === HANDSHAKE && master.length === 0) {
        transcript = join(transcript, content)
        const jwk = { kty: 'OKP', crv: 'X25519', x: content.subarray(5).toString('base64url') }
        const secret = diffieHellman({ ...share, publicKey: createPublicKey({ key: jwk, format: 'jwk' }) })
        master = expand(secret, 'master secret', join(clientRandom, serverRandom), 48)
        keys = expand(master, 'key expansion', join(serverRandom, clientRandom), 40)
      } else if (type === HANDSHAKE) {
        finished('client')
        send(CHANGE_CIPHER, Buffer.from([1]))
        sendSealed(HANDSHAKE, finished('server'))
      } else if (type === DATA) {
        sendSealed(DATA, Buffer.from(response))
        socket.end()
      }
    }
  })
}

import { randomUUID } from 'node:crypto'
import { percentDecode } from './encode.ts'

/** URL-encoded fields as multipart/form-data, byte for byte, so that they stay in the site's encoding. */
export function toMultipart(fields: string, fileFields: string[]): { type: string; body: Buffer } {
  const boundary = randomUUID()
  const parts = fields
    .split('&')
    .filter(Boolean)
    .map((pair) => {
      const [name = '', value = ''] = pair.split('=')
      const quoted = percentDecode(name).replace(/["\r\n]/g, encodeURIComponent)
      const file = fileFields.includes(name) ? '; filename=""\r\nContent-Type: application/octet-stream' : ''
      return `--${boundary}\r\nContent-Disposition: form-data; name="${quoted}"${file}\r\n\r\n${percentDecode(value)}\r\n`
    })
  return {
    type: `multipart/form-data; boundary=${boundary}`,
    body: Buffer.from(`${parts.join('')}--${boundary}--\r\n`, 'latin1'),
  }
}

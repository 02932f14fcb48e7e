import { randomUUID } from 'node:crypto'

function percentDecode(part: string): string {
  return part
    .replaceAll('+', ' ')
    .replace(/%([\da-f]{2})/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
}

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

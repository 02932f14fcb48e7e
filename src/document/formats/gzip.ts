import { gunzipSync } from 'node:zlib'
import { MAX_UNPACKED_BYTES, pageError } from '../limits.ts'
import type { FileFormat } from './format.ts'

/** One compressed file, such as `offers.csv.gz`. */
export const gzip: FileFormat = {
  name: 'gzip',
  mediaTypes: /[/+-]gzip(?:-compressed)?$/,
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these are the bytes that the format defines.
  signature: /^\x1f\x8b\x08/,
  async convert(body, { open, budget }) {
    let file: Buffer
    try {
      file = gunzipSync(body, { maxOutputLength: Math.max(1, budget.bytes) })
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ERR_BUFFER_TOO_LARGE') throw error
      throw pageError(`The file unpacks to more than the limit of ${MAX_UNPACKED_BYTES / 2 ** 20} MB`)
    }
    budget.bytes -= file.length
    const page = await open(file)
    if (!page) throw pageError('The gzip file holds nothing that can be read')
    return page
  },
}

import { readFile } from 'node:fs/promises'
import { readTemplate } from '../template/read.ts'

/** The origin at which the files in templates/ expect the sample sites. */
const writtenOrigin = 'http://127.0.0.1:4001'

/** The bundled templates, pointed at the sample sites' real origin. They are checked when registered. */
export function sampleTemplates(origin: string): Promise<unknown[]> {
  return Promise.all(
    ['hotels.yaml', 'flights.json', 'rates.xml', 'roam.yaml', 'merlion.yaml'].map(async (file) => {
      const text = await readFile(new URL(`../../templates/${file}`, import.meta.url), 'utf8')
      return readTemplate(text.replaceAll(writtenOrigin, origin)).value
    }),
  )
}

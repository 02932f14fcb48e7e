import { type ZipContent, zip } from './zip.ts'

export const schemas = 'http://schemas.openxmlformats.org'
export const officeType = 'application/vnd.openxmlformats-officedocument'

/** One XML file of an Office Open XML package (ECMA-376). */
export interface OfficePart {
  path: string
  /** The middle of its content type, such as `spreadsheetml.styles`. */
  kind: string
  content: ZipContent
}

const declaration = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'

async function* declared(content: ZipContent): AsyncGenerator<string> {
  yield declaration
  yield* content
}

function relationships(targets: [type: string, path: string][]): string[] {
  const items = targets.map(
    ([type, path], index) =>
      `<Relationship Id="rId${index + 1}" Type="${schemas}/officeDocument/2006/relationships/${type}" Target="${path}"/>`,
  )
  return [`<Relationships xmlns="${schemas}/package/2006/relationships">${items.join('')}</Relationships>`]
}

/** Zips a main part and the parts below its folder, which it knows as rId1, rId2 and so on. */
export function officePackage(
  folder: string,
  main: OfficePart,
  others: OfficePart[],
): AsyncIterable<Uint8Array> {
  const parts = [main, ...others]
  const overrides = parts.map(
    ({ path, kind }) => `<Override PartName="/${folder}/${path}" ContentType="${officeType}.${kind}+xml"/>`,
  )
  const entries: [string, ZipContent][] = [
    [
      '[Content_Types].xml',
      [
        `<Types xmlns="${schemas}/package/2006/content-types">`,
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>',
        `<Default Extension="xml" ContentType="application/xml"/>${overrides.join('')}</Types>`,
      ],
    ],
    ['_rels/.rels', relationships([['officeDocument', `${folder}/${main.path}`]])],
    [
      `${folder}/_rels/${main.path}.rels`,
      relationships(others.map(({ kind, path }) => [kind.replace(/.*\./, ''), path])),
    ],
    ...parts.map(({ path, content }): [string, ZipContent] => [`${folder}/${path}`, content]),
  ]
  return zip(Object.fromEntries(entries.map(([path, content]) => [path, declared(content)])))
}

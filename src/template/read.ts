import { decodeBuffer } from 'encoding-sniffer'
import { errorFromIssues, GleaneryError, type Issue } from '../errors.ts'
import { templateLimits } from './limits.ts'
import { parseJson } from './syntax/json.ts'
import { positionAt, syntaxErrorAt } from './syntax/parsed.ts'
import { parseYaml } from './syntax/yaml.ts'
import { parseXmlTemplate } from './xml/template.ts'

const parsers = { json: parseJson, yaml: parseYaml, xml: parseXmlTemplate }

export type TemplateFormat = keyof typeof parsers

export interface ParsedTemplate {
  /** Not yet checked. */
  value: unknown
  /** Adds the line and column of the issue's path, or of the nearest part that the file has. */
  locate(issue: Issue): Issue
}

export function detectFileFormat(name: string): TemplateFormat | undefined {
  if (/\.xml$/i.test(name)) return 'xml'
  if (/\.jsonc?$/i.test(name)) return 'json'
  return /\.ya?ml$/i.test(name) ? 'yaml' : undefined
}

export function detectTextFormat(text: string): TemplateFormat {
  if (/^\s*</.test(text)) return 'xml'
  return /^\s*(?:\{\s*["/]|\/[/*])/.test(text) ? 'json' : 'yaml'
}

export function decodeTemplateFile(source: Uint8Array): string {
  const bytes = Buffer.from(source.buffer, source.byteOffset, source.byteLength)
  // Left to itself, the sniffer would obey a `<meta charset>` inside one of the template's regexes.
  const declared = /^\s*<\?xml[^>]*encoding\s*=\s*["'](?!utf-16)([\w-]+)/i.exec(
    bytes.toString('latin1', 0, 200),
  )?.[1]
  return decodeBuffer(bytes, { transportLayerEncodingLabel: declared ?? 'utf-8', defaultEncoding: 'utf-8' })
}

/** Without a format, the first characters decide. Throws `template_invalid` for bad syntax. */
export function readTemplate(source: Uint8Array | string, format?: TemplateFormat): ParsedTemplate {
  if (source.length > templateLimits.bytes)
    throw new GleaneryError('too_large', `A template may have ${templateLimits.bytes / 1e6} MB at most`)
  const text = (typeof source === 'string' ? source : decodeTemplateFile(source))
    .replace(/^\ufeff+/, '')
    .replace(/\r\n?/g, '\n')
  const undecodable = text.search(/[\0\ufffd]/)
  if (undecodable >= 0)
    throw syntaxErrorAt(
      text,
      undecodable,
      'holds bytes that are not text in its encoding; save the file as UTF-8',
    )
  if (/^\s*```/.test(text)) throw syntaxErrorAt(text, 0, 'remove the ``` lines around the template')
  if (!text.trim()) throw syntaxErrorAt(text, 0, 'the template is empty')

  const { value, offsets } = parsers[format ?? detectTextFormat(text)](text)
  return { value, locate: (issue) => ({ ...findPosition(issue.path), ...issue }) }

  function findPosition(path: string): Pick<Issue, 'line' | 'column'> {
    const offset = offsets.get(path)
    if (offset !== undefined) return positionAt(text, offset)
    return path ? findPosition(path.replace(/(?:^|[.[])[^.[]*$/, '')) : {}
  }
}

/** Runs a check of the source's value, and adds lines to the issues that it throws. */
export function withLineNumbers<Result>(source: ParsedTemplate, check: () => Result): Result {
  try {
    return check()
  } catch (error) {
    if (!(error instanceof GleaneryError) || error.issues.length === 0) throw error
    throw errorFromIssues(error.code, error.issues.map(source.locate))
  }
}

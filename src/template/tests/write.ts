// Writes a test into the text of a template, and leaves the rest of it as its author wrote it.
import { applyEdits, modify } from 'jsonc-parser'
import { Document, isMap, isNode, isSeq, parseDocument, visit, type YAMLMap } from 'yaml'
import type { TemplateTest } from '../format/test.ts'
import type { TemplateFormat } from '../read.ts'

const YAML_STYLE = { lineWidth: 0 }

/** With a record on each line. */
function toYamlNode(value: unknown): Document {
  const document = new Document(value)
  visit(document, {
    Collection(_key, node, path) {
      node.flow = path.some(isSeq) || node.items.length === 0
    },
  })
  return document
}

export function formatRecordsFile(records: unknown, format: TemplateFormat | undefined): string {
  return format === 'yaml'
    ? toYamlNode(records).toString(YAML_STYLE)
    : `${JSON.stringify(records, null, 2)}\n`
}

/** Only the text of `tests` is written anew, as the library would change the quoting and folding of the rest. */
function writeYaml(text: string, index: number, test: TemplateTest): string {
  const root = parseDocument(text).contents as YAMLMap
  const pair = root.items.find(({ key }) => String(key) === 'tests')
  const tests = new Document({ tests: [] })
  const old = pair?.value
  if (isMap(old)) tests.addIn(['tests'], old)
  if (isSeq(old)) tests.set('tests', Object.assign(old, { flow: false }))
  if (tests.hasIn(['tests', index]))
    tests.setIn(['tests', index, 'records'], toYamlNode(test.records).contents)
  else tests.addIn(['tests'], toYamlNode(test).contents)
  const written = tests.toString(YAML_STYLE)
  if (!isNode(pair?.key) || !isNode(old)) return `${text.trimEnd()}\n${written}`
  return text.slice(0, pair.key.range?.[0]) + written + text.slice(old.range?.[2])
}

function writeJson(text: string, index: number, test: TemplateTest): string {
  const formattingOptions = { insertSpaces: !/^\t/m.test(text), tabSize: /^ +/m.exec(text)?.[0].length ?? 2 }
  return applyEdits(text, modify(text, ['tests', index], test, { formattingOptions }))
}

/** XML has no types, so a test there names a file of records, and can only be added. */
function writeXml(text: string, _index: number, { params, ...names }: TemplateTest): string {
  const toAttributes = (values: object): string =>
    Object.entries(values)
      .map(
        ([name, value]) =>
          ` ${name}="${String(value).replace(/[&<"]/g, (sign) => `&#${sign.charCodeAt(0)};`)}"`,
      )
      .join('')
  const element = `<tests${toAttributes(names)}${params ? `><params${toAttributes(params)}/></tests>` : '/>'}`
  const end = text.lastIndexOf('</')
  return `${text.slice(0, end)}  ${element}\n${text.slice(end)}`
}

const writers = { yaml: writeYaml, json: writeJson, xml: writeXml }

/** Gives the test at `index` these records, or adds it if `index` is the number of tests. */
export function writeTest(text: string, format: TemplateFormat, index: number, test: TemplateTest): string {
  const written = writers[format](text.replaceAll('\r\n', '\n'), index, test)
  return text.includes('\r\n') ? written.replaceAll('\n', '\r\n') : written
}

import type { Collection } from '../../store/shapes.ts'
import { addressOf, path, savedKey } from '../lib/api.ts'
import { isNumeric } from '../lib/format.ts'
import { type Question, requestOf } from './question.ts'

function shellWord(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`
}

/** The key itself never goes into what may be pasted elsewhere. */
export function curlOf(collection: Collection, question: Question): string {
  return [
    `curl ${shellWord(addressOf(path`v1/collections/${collection.name}/search`).href)}`,
    ...(savedKey() ? ['-H "Authorization: Bearer $GLEANERY_READ_KEY"'] : []),
    "-H 'Content-Type: application/json'",
    `-d ${shellWord(JSON.stringify(requestOf(question)))}`,
  ].join(' \\\n  ')
}

function literalOf(value: unknown, isQuoted: boolean): string {
  if (Array.isArray(value)) return `[${value.map((item) => literalOf(item, isQuoted)).join(', ')}]`
  if (isQuoted) return JSON.stringify(value)
  return value === 'true' || value === 'false' ? value : String(Number(value))
}

function whereOf({ fields }: Collection, { where }: Question): string {
  const conditions = Object.entries(where).map(([name, tests]) => {
    const field = fields.find((candidate) => candidate.name === name)
    const isQuoted = !field || !(isNumeric(field) || field.type === 'boolean')
    const text = Object.entries(tests).map(([test, value]) => `${test}: ${literalOf(value, isQuoted)}`)
    return name.split('.').reduceRight((inner, step) => `${step}: {${inner}}`, text.join(', '))
  })
  return `{${conditions.join(', ')}}`
}

export function graphqlOf(collection: Collection, question: Question): string {
  const args = Object.entries(requestOf(question)).map(
    ([name, value]) => `${name}: ${name === 'where' ? whereOf(collection, question) : JSON.stringify(value)}`,
  )
  const fields = collection.fields.map(({ name, type }) => (type === 'geo' ? `${name} { lat lng }` : name))
  return `{
  ${collection.name}(${args.join(', ')}) {
    total
    records {
      ${fields.join('\n      ')}
    }
  }
}`
}

import { Errors } from 'typebox/schema'
import type { Issue } from '../../errors.ts'
import { templateLimits } from '../limits.ts'
import { isObject, joinPath } from '../path.ts'
import { didYouMean } from './did-you-mean.ts'

/** The part of JSON Schema that decides how a value is walked. The validator checks the other keywords. */
interface Schema {
  type?: string
  anyOf?: Schema[]
  enum?: unknown[]
  const?: unknown
  pattern?: string
  items?: Schema
  properties?: Record<string, Schema>
  patternProperties?: Record<string, Schema>
  additionalProperties?: Schema | boolean
  required?: string[]
}

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  integer: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  null: 'null',
}

const jsonType = (value: unknown): string =>
  value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value
const listChoices = (shape: Schema): unknown[] | undefined =>
  shape.enum ?? ('const' in shape ? [shape.const] : undefined)
const listBranches = (shape: Schema): Schema[] => shape.anyOf?.flatMap(listBranches) ?? [shape]
const schemaType = (shape: Schema): string | undefined => shape.type ?? listChoices(shape)?.map(jsonType)[0]

function hasType(shape: Schema, value: unknown): boolean {
  const type = schemaType(shape)
  return type === undefined || type === jsonType(value) || (type === 'integer' && Number.isInteger(value))
}

/** Letter case is free in the names and words that the format defines. */
function matchIgnoringCase<Word>(given: unknown, words: Word[]): Word | undefined {
  return (
    words.find((word) => word === given) ??
    words.find((word) => `${word}`.toLowerCase() === `${given}`.toLowerCase())
  )
}

/** What a value plainly means where another kind is wanted: XML has only text, and YAML guesses. */
function coerce(shape: Schema, value: unknown): unknown {
  const type = schemaType(shape)
  if (type === 'array') return value === null || Array.isArray(value) ? value : [value]
  if (typeof value === 'object') return value
  if (type === 'string') return String(value)
  return (type === 'number' || type === 'integer') && /^[-+]?\d*\.?\d+(?:e[-+]?\d+)?$/.test(`${value}`)
    ? Number(value)
    : value
}

function coerceObject(shape: Schema, value: Record<string, unknown>, path: string, issues: Issue[]): unknown {
  const known = Object.keys(shape.properties ?? {})
  const others = Object.values(shape.patternProperties ?? {})[0] ?? shape.additionalProperties ?? true
  const result = new Map<string, unknown>()
  const hints: string[] = []
  for (const [given, item] of Object.entries(value)) {
    if (item === undefined) continue
    if (issues.length > templateLimits.issues) break
    const name = matchIgnoringCase(given, known)
    const at = joinPath(path, given)
    const inner = name === undefined ? others : (shape.properties?.[name] as Schema)
    if (inner === false) {
      hints.push(didYouMean(given, known))
      issues.push({ path: at, message: `unknown property "${given}"${hints.at(-1)}` })
    } else if (result.has(name ?? given)) issues.push({ path: at, message: 'is given twice' })
    else result.set(name ?? given, inner === true ? item : coerceToSchema(inner, item, at, issues))
  }
  for (const name of shape.required ?? [])
    if (!result.has(name) && !hints.some((hint) => hint.includes(`"${name}"`)))
      issues.push({ path: joinPath(path, name), message: 'is required' })
  return Object.fromEntries(result)
}

/** The keywords of this level alone, since what lies inside has been walked. */
function checkBounds(shape: Schema, value: unknown, path: string, issues: Issue[]): void {
  const { items, properties, patternProperties, additionalProperties, required, ...own } = shape
  for (const { message } of Errors(own, value)[1])
    issues.push({ path, message: /fewer than 1 /.test(message) ? 'must not be empty' : message })
}

function coerceBranch(shape: Schema, value: unknown, path: string, issues: Issue[]): unknown {
  const choices = listChoices(shape)
  if (choices) {
    const choice = matchIgnoringCase(value, choices)
    if (choice === undefined)
      issues.push({ path, message: `"${value}" is not known${didYouMean(`${value}`, choices.map(String))}` })
    return choice
  }
  checkBounds(shape, value, path, issues)
  const { items, type } = shape
  if (Array.isArray(value) && items)
    return value.map((item, index) => coerceToSchema(items, item, joinPath(path, index), issues))
  return type === 'object' && isObject(value) ? coerceObject(shape, value, path, issues) : value
}

/**
 * Gives the value as the schema wants it, and adds its errors to `issues`. Of a union, only the branch
 * that the author most likely meant is reported, where a validator would list every branch's errors.
 */
export function coerceToSchema(schema: object, value: unknown, path: string, issues: Issue[]): unknown {
  const branches = listBranches(schema)
  const types = branches.map(schemaType)
  // Where a switch may also be a selector or a URL, the text `true` is the switch.
  const isSwitch = types.includes('boolean') && !types.includes('number')
  if (isSwitch && typeof value === 'string' && /^(?:true|yes|false|no)$/i.test(value))
    return /^[ty]/i.test(value)

  // Text that misses a branch's pattern may be meant for another branch, as `100` in XML is for a number.
  const fitting = branches.filter(
    (branch) =>
      hasType(branch, value) && new RegExp(branch.pattern ?? '').test(typeof value === 'string' ? value : ''),
  )
  const convertible = (): Schema[] =>
    branches.filter(
      (branch) =>
        hasType(branch, coerce(branch, value)) &&
        (!branch.items || listBranches(branch.items).some((item) => hasType(item, coerce(item, value)))),
    )
  const attempts = (fitting.length ? fitting : convertible()).map((branch) => {
    const errors: Issue[] = []
    const result = coerceBranch(branch, coerce(branch, value), path, errors)
    const shared = isObject(value) ? Object.keys(value).filter((name) => branch.properties?.[name]).length : 0
    return { result, errors, rank: errors.length && 1000 + errors.length - shared }
  })
  const [best] = attempts.sort((a, b) => a.rank - b.rank)
  if (best) {
    for (const error of best.errors) issues.push(error)
    return best.result
  }
  const wanted = [...new Set(types.map((type) => TYPE_NAMES[type ?? '']))].join(' or ')
  const isMeantAsText = typeof value === 'object' && wanted.includes('text')
  const hint =
    value === null ? ', but is empty' : isMeantAsText ? '; quote a text that starts with [ or {' : ''
  issues.push({ path, message: `must be ${wanted}${hint}` })
  return value
}

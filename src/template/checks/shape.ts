import { Errors } from 'typebox/schema'
import type { Issue } from '../../errors.ts'
import { templateLimits } from '../limits.ts'
import { isObject, pathTo } from '../path.ts'
import { nearestHint } from './nearest.ts'

/** The part of JSON Schema that decides how a value is walked. The validator checks the other keywords. */
interface Shape {
  type?: string
  anyOf?: Shape[]
  enum?: unknown[]
  const?: unknown
  items?: Shape
  properties?: Record<string, Shape>
  patternProperties?: Record<string, Shape>
  additionalProperties?: Shape | boolean
  required?: string[]
}

const kindNames: Record<string, string> = {
  string: 'text',
  number: 'a number',
  integer: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  null: 'null',
}

const kindOf = (value: unknown): string =>
  value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value
const choicesOf = (shape: Shape): unknown[] | undefined =>
  shape.enum ?? ('const' in shape ? [shape.const] : undefined)
const branchesOf = (shape: Shape): Shape[] => shape.anyOf?.flatMap(branchesOf) ?? [shape]
const typeOf = (shape: Shape): string | undefined => shape.type ?? choicesOf(shape)?.map(kindOf)[0]

function hasKind(shape: Shape, value: unknown): boolean {
  const type = typeOf(shape)
  return type === undefined || type === kindOf(value) || (type === 'integer' && Number.isInteger(value))
}

/** Letter case is free in the names and words that the format defines. */
function spelledAs<Word>(given: unknown, words: Word[]): Word | undefined {
  return (
    words.find((word) => word === given) ??
    words.find((word) => `${word}`.toLowerCase() === `${given}`.toLowerCase())
  )
}

/** What a value plainly means where another kind is wanted: XML has only text, and YAML guesses. */
function converted(shape: Shape, value: unknown): unknown {
  const type = typeOf(shape)
  if (type === 'array') return value === null || Array.isArray(value) ? value : [value]
  if (typeof value === 'object') return value
  if (type === 'string') return String(value)
  return (type === 'number' || type === 'integer') && /^[-+]?\d*\.?\d+(?:e\d+)?$/.test(`${value}`)
    ? Number(value)
    : value
}

function conformObject(shape: Shape, value: Record<string, unknown>, path: string, issues: Issue[]): unknown {
  const known = Object.keys(shape.properties ?? {})
  const others = Object.values(shape.patternProperties ?? {})[0] ?? shape.additionalProperties ?? true
  const result = new Map<string, unknown>()
  const hints: string[] = []
  for (const [given, item] of Object.entries(value)) {
    if (item === undefined) continue
    if (issues.length > templateLimits.issues) break
    const name = spelledAs(given, known)
    const at = pathTo(path, given)
    const inner = name === undefined ? others : (shape.properties?.[name] as Shape)
    if (inner === false) {
      hints.push(nearestHint(given, known))
      issues.push({ path: at, message: `unknown property "${given}"${hints.at(-1)}` })
    } else if (result.has(name ?? given)) issues.push({ path: at, message: 'is given twice' })
    else result.set(name ?? given, inner === true ? item : conform(inner, item, at, issues))
  }
  for (const name of shape.required ?? [])
    if (!result.has(name) && !hints.some((hint) => hint.includes(`"${name}"`)))
      issues.push({ path: pathTo(path, name), message: 'is required' })
  return Object.fromEntries(result)
}

/** The keywords of this level alone, since what lies inside has been walked. */
function checkBounds(shape: Shape, value: unknown, path: string, issues: Issue[]): void {
  const { items, properties, patternProperties, additionalProperties, required, ...own } = shape
  for (const { message } of Errors(own, value)[1])
    issues.push({ path, message: /fewer than 1 /.test(message) ? 'must not be empty' : message })
}

function conformBranch(shape: Shape, value: unknown, path: string, issues: Issue[]): unknown {
  const choices = choicesOf(shape)
  if (choices) {
    const choice = spelledAs(value, choices)
    if (choice === undefined)
      issues.push({ path, message: `"${value}" is not known${nearestHint(`${value}`, choices.map(String))}` })
    return choice
  }
  checkBounds(shape, value, path, issues)
  const { items, type } = shape
  if (Array.isArray(value) && items)
    return value.map((item, index) => conform(items, item, pathTo(path, index), issues))
  return type === 'object' && isObject(value) ? conformObject(shape, value, path, issues) : value
}

/**
 * Gives the value as the schema wants it, and adds its faults to `issues`. Of a union, only the branch
 * that the author most likely meant is reported, where a validator would list every branch's faults.
 */
export function conform(schema: object, value: unknown, path: string, issues: Issue[]): unknown {
  const branches = branchesOf(schema)
  const types = branches.map(typeOf)
  // Where a switch may also be a selector or an address, the text `true` is the switch.
  const isSwitch = types.includes('boolean') && !types.includes('number')
  if (isSwitch && typeof value === 'string' && /^(?:true|yes|false|no)$/i.test(value))
    return /^[ty]/i.test(value)

  const fitting = branches.filter((branch) => hasKind(branch, value))
  const convertible = (): Shape[] =>
    branches.filter(
      (branch) =>
        hasKind(branch, converted(branch, value)) &&
        (!branch.items || branchesOf(branch.items).some((item) => hasKind(item, converted(item, value)))),
    )
  const attempts = (fitting.length ? fitting : convertible()).map((branch) => {
    const faults: Issue[] = []
    const result = conformBranch(branch, converted(branch, value), path, faults)
    const shared = isObject(value) ? Object.keys(value).filter((name) => branch.properties?.[name]).length : 0
    return { result, faults, rank: faults.length && 1000 + faults.length - shared }
  })
  const [best] = attempts.sort((a, b) => a.rank - b.rank)
  if (best) {
    for (const fault of best.faults) issues.push(fault)
    return best.result
  }
  const wanted = [...new Set(types.map((type) => kindNames[type ?? '']))].join(' or ')
  const isMeantAsText = typeof value === 'object' && wanted.includes('text')
  const hint =
    value === null ? ', but is empty' : isMeantAsText ? '; quote a text that starts with [ or {' : ''
  issues.push({ path, message: `must be ${wanted}${hint}` })
  return value
}

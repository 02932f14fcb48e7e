// The value of a JavaScript expression, as far as its syntax alone tells. Objects are Maps, which keep any key.
import type { AnyNode, CallExpression, Literal, MemberExpression, NewExpression, Property } from 'acorn'
import { parseJson } from '../../document/json/parse.ts'
import { UnknownValue } from './references.ts'

type Bindings = ReadonlyMap<string, unknown>

const GLOBALS: Bindings = new Map([
  ['undefined', null],
  ['NaN', null],
  ['Infinity', 'Infinity'],
])
const MAX_QUOTED_LENGTH = 60

const onText =
  (convert: (text: string) => unknown) =>
  ([text]: unknown[]): unknown =>
    typeof text === 'string' ? convert(text) : undefined

/** What serializers wrap around data. Each gives undefined, or throws, for arguments that it cannot take. */
const BUILT_INS = new Map<string, (args: unknown[]) => unknown>([
  ['JSON.parse', onText(parseJson)],
  ['decodeURIComponent', onText(decodeURIComponent)],
  ['atob', onText(atob)],
  ['Object.freeze', ([value]) => value],
  ['Object.create', () => new Map()],
  ['Object.assign', (objects) => new Map(objects.flatMap((object) => [...(object as Map<string, unknown>)]))],
  ['Array', (items) => (items.length === 1 && typeof items[0] === 'number' ? [] : items)],
  ['Set', ([items = []]) => (Array.isArray(items) ? items : undefined)],
  ['Map', ([entries = []]) => new Map(entries as [unknown, unknown][])],
  [
    'Date',
    (args) =>
      args.length > 1 ? undefined : typeof args[0] === 'number' ? new Date(args[0]).toISOString() : args[0],
  ],
])

function getCalleeName({ callee }: CallExpression | NewExpression): string {
  if (callee.type !== 'MemberExpression') return callee.type === 'Identifier' ? callee.name : ''
  const { object, property, computed } = callee
  return object.type === 'Identifier' && property.type === 'Identifier' && !computed
    ? `${object.name}.${property.name}`
    : ''
}

/** `a.b = …`, `a.add(…)` or `a.set(…)`: how serializers fill an object that is used in several places. */
function getFilledTarget(node: AnyNode): MemberExpression | undefined {
  if (node.type === 'AssignmentExpression')
    return node.operator === '=' && node.left.type === 'MemberExpression' ? node.left : undefined
  const callee =
    node.type === 'CallExpression' && node.callee.type === 'MemberExpression' ? node.callee : undefined
  return callee?.property.type === 'Identifier' && /^(?:add|set)$/.test(callee.property.name)
    ? callee
    : undefined
}

interface DataFunction {
  parameters: string[]
  fills: AnyNode[]
  result: AnyNode
}

/** Nuxt 2 names its repeated values: `(function (a, b) { b.x = a; return { name: a, y: b } })("Rome", {})`. */
function asDataFunction({ callee }: CallExpression): DataFunction | undefined {
  if (callee.type !== 'FunctionExpression' && callee.type !== 'ArrowFunctionExpression') return undefined
  const parameters = callee.params.flatMap((parameter) =>
    parameter.type === 'Identifier' ? parameter.name : [],
  )
  const statements = callee.body.type === 'BlockStatement' ? callee.body.body : []
  const last = statements.at(-1)
  const result = last?.type === 'ReturnStatement' ? last.argument : callee.body
  const fills = statements
    .slice(0, -1)
    .map((each) => (each.type === 'ExpressionStatement' ? each.expression : each))
  const names = new Set(parameters)
  const fillsParameter = (node: AnyNode): boolean => {
    const owner = getFilledTarget(node)?.object
    return (
      owner !== undefined && (owner.type === 'Identifier' ? names.has(owner.name) : fillsParameter(owner))
    )
  }
  const returnsData = result && /^(?:ObjectExpression|ArrayExpression|Identifier)$/.test(result.type)
  return returnsData && parameters.length === callee.params.length && fills.every(fillsParameter)
    ? { parameters, fills, result }
    : undefined
}

export function isDataExpression(node: AnyNode): boolean {
  if (node.type !== 'CallExpression')
    return node.type === 'ObjectExpression' || node.type === 'ArrayExpression'
  return getCalleeName(node) === 'JSON.parse' || asDataFunction(node) !== undefined
}

/** As in JSON, an integer that is too long for a number keeps its digits as a string. */
function readLiteral({ value, raw = '', bigint, regex }: Literal): unknown {
  if (regex) return raw
  return bigint ?? (/^\d{16,}$/.test(raw) && !Number.isSafeInteger(value) ? raw : value)
}

function applyUnary(operator: string, value: unknown): unknown {
  if (operator === 'void') return null
  if (typeof value === 'number') return { '-': 0 - value, '+': value, '!': !value }[operator]
  return operator === '-' && typeof value === 'string' && /^(?:\d{16,}|Infinity)$/.test(value)
    ? `-${value}`
    : undefined
}

const isPrintable = (value: unknown): boolean => typeof value === 'string' || typeof value === 'number'

export class StaticEvaluator {
  readonly #code: string
  readonly #onCode: (node: AnyNode) => void

  /** `onCode` gets each part that is code and not data, since more data may lie inside it. */
  constructor(code: string, onCode: (node: AnyNode) => void) {
    this.#code = code
    this.#onCode = onCode
  }

  evaluate(node: AnyNode, bindings = GLOBALS): unknown {
    const value = this.#tryEvaluate(node, bindings)
    if (value !== undefined) return value
    const code = this.#code.slice(node.start, Math.min(node.end, node.start + MAX_QUOTED_LENGTH))
    return new UnknownValue(`the code \`${code.replace(/\s+/g, ' ')}\``)
  }

  #tryEvaluate(node: AnyNode, bindings: Bindings): unknown {
    const evaluate = (inner: AnyNode | null): unknown => inner && this.evaluate(inner, bindings)
    switch (node.type) {
      case 'Literal':
        return readLiteral(node)
      case 'Identifier':
        return bindings.get(node.name)
      case 'ArrayExpression':
        return node.elements.map(evaluate)
      case 'ObjectExpression':
        return new Map(
          node.properties.flatMap((property): [string, unknown][] => {
            if (property.type === 'Property')
              return [[this.#getKey(property, bindings), evaluate(property.value)]]
            const spread = evaluate(property.argument)
            return spread instanceof Map ? [...spread] : []
          }),
        )
      case 'TemplateLiteral':
        if (node.expressions.length === 0) return node.quasis[0]?.value.cooked
        break
      case 'UnaryExpression':
        return applyUnary(node.operator, evaluate(node.argument))
      case 'BinaryExpression': {
        const sides = [node.left, node.right].map(evaluate)
        const joinsText = node.operator === '+' && sides.some((side) => typeof side === 'string')
        return joinsText && sides.every(isPrintable) ? sides.join('') : undefined
      }
      case 'CallExpression':
      case 'NewExpression': {
        const builtIn = BUILT_INS.get(getCalleeName(node))
        if (builtIn) return callBuiltIn(builtIn, node.arguments.map(evaluate))
        const dataFunction = node.type === 'CallExpression' && asDataFunction(node)
        if (dataFunction) return this.#substitute(dataFunction, node.arguments.map(evaluate))
      }
    }
    this.#onCode(node)
    return undefined
  }

  #getKey(node: Property | MemberExpression, bindings: Bindings): string {
    const key = node.type === 'Property' ? node.key : node.property
    if (key.type === 'Identifier' && !node.computed) return key.name
    const value = this.evaluate(key, bindings)
    return isPrintable(value) ? String(value) : `[${this.#code.slice(key.start, key.end)}]`
  }

  #substitute({ parameters, fills, result }: DataFunction, args: unknown[]): unknown {
    const bindings = new Map([...GLOBALS, ...parameters.map((name, at) => [name, args[at] ?? null] as const)])
    for (const fill of fills) this.#fill(fill, bindings)
    return this.evaluate(result, bindings)
  }

  /** Returns the filled object, as the calls may be chained. */
  #fill(node: AnyNode, bindings: Bindings): unknown {
    const target = getFilledTarget(node)
    if (!target) return this.evaluate(node, bindings)
    const owner = this.#fill(target.object, bindings)
    const args =
      node.type === 'CallExpression' ? node.arguments.map((each) => this.evaluate(each, bindings)) : []
    const [key, value] =
      node.type === 'AssignmentExpression'
        ? [this.#getKey(target, bindings), this.evaluate(node.right, bindings)]
        : Array.isArray(owner)
          ? [owner.length, args[0]]
          : args
    if (owner instanceof Map) owner.set(key, value)
    else if (Array.isArray(owner) && /^\d+$/.test(String(key))) owner[Number(key)] = value
    return owner
  }
}

function callBuiltIn(builtIn: (args: unknown[]) => unknown, args: unknown[]): unknown {
  try {
    return builtIn(args)
  } catch {
    return undefined
  }
}

// Finds the data that a script states: its outermost literals, and what it gives to `JSON.parse`. No code is run.
import { createRequire } from 'node:module'
import type { AnyNode, Program } from 'acorn'
import type { JSONValue } from 'json-p3'
import type { EmbeddedJson } from './embedded.ts'
import { expandReferences } from './references.ts'
import { isDataExpression, StaticEvaluator } from './static-value.ts'

const require = createRequire(import.meta.url)

/** Throws a SyntaxError. acorn is loaded on first use, as most crawls never need it. */
function parseScript(code: string): Program {
  const { parse } = require('acorn') as typeof import('acorn')
  return parse(code, {
    ecmaVersion: 'latest',
    allowImportExportEverywhere: true,
    allowAwaitOutsideFunction: true,
    allowReturnOutsideFunction: true,
  })
}

function childNodes(node: AnyNode): AnyNode[] {
  return Object.values(node)
    .flat()
    .filter((value) => typeof value?.type === 'string')
}

/** The values in the order of the script. Code that is not valid JavaScript has none. */
export function findJavaScriptData(source: string): EmbeddedJson {
  // An attribute such as `x-data="{ open: true }"` is an object, not a block.
  const code = /^\s*\{\s*["']?[\w$-]+["']?\s*:/.test(source) ? `_=${source}` : source
  const pending: AnyNode[] = []
  try {
    pending.push(parseScript(code))
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error
    const { raisedAt } = error as SyntaxError & { raisedAt: number }
    return { values: [], isCut: raisedAt >= code.trimEnd().length }
  }
  const searchInside = (node: AnyNode): void => {
    for (const child of childNodes(node)) pending.push(child)
  }
  const evaluator = new StaticEvaluator(code, searchInside)
  const found: { start: number; value: unknown }[] = []
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (isDataExpression(node)) found.push({ start: node.start, value: evaluator.evaluate(node) })
    else searchInside(node)
  }
  const values = found.sort((a, b) => a.start - b.start).map(({ value }) => value)
  const isFilled = (value: JSONValue): boolean =>
    typeof value === 'object' && value !== null && Object.keys(value).length > 0
  return { values: (expandReferences(values) as JSONValue[]).filter(isFilled) }
}

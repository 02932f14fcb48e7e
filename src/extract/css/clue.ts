import { AttributeAction, SelectorType, type Selector as Token } from 'css-what'
import type { Clue } from '../nodes.ts'
import { nameOf } from './simple.ts'

/** css-select compares some standard attributes, such as `type`, in any letter case. Never these. */
const CASE_SENSITIVE =
  /^(?:class|id|name|href|src|title|alt|for|role|value|content|property|item\w+|\w+-(?!equiv|charset).+)$/

function literalOf(token: Token): string {
  if (token.type !== SelectorType.Attribute || token.action === AttributeAction.Not) return ''
  return token.ignoreCase !== true && CASE_SENSITIVE.test(nameOf(token, false)) ? token.value : ''
}

/** What every element that matches a compound selector has. */
export function clueOf(compound: Token[], xml: boolean): Clue {
  const tag = compound.find((token) => token.type === SelectorType.Tag)
  const [longest] = compound.map(literalOf).sort((a, b) => b.length - a.length)
  return { names: tag && [nameOf(tag, xml)], inAttribute: longest || undefined }
}

/** What holds for an element that any of several clues leads to. */
export function eitherClue(clues: Clue[]): Clue {
  if (clues.length === 1) return clues[0] as Clue
  const named = clues.every((clue) => clue.names)
  return { names: named ? clues.flatMap((clue) => clue.names ?? []) : undefined, inAttribute: undefined }
}

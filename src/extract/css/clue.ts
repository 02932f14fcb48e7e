import { AttributeAction, type AttributeSelector, SelectorType, type Selector as Token } from 'css-what'
import type { Clue } from '../clue.ts'
import { isPlainWord } from '../outline/unscanned.ts'
import { bitsOfWords } from '../outline/words.ts'
import { nameOf } from './simple.ts'

/** Whether a token asks for whole words of an attribute. */
function isWhole(token: Token): token is AttributeSelector {
  // Outside ASCII there are letters, such as the kelvin sign, whose lower case is inside it.
  if (token.type !== SelectorType.Attribute || token.ignoreCase === true) return false
  return token.action === AttributeAction.Equals || token.action === AttributeAction.Element
}

/** What every match of a compound selector has, given the clue to what stands left of its combinator. */
export function clueOf(compound: Token[], xml: boolean, combinator?: Token, left?: Clue): Clue {
  const tag = compound.find((token) => token.type === SelectorType.Tag)
  const leftIsAncestor =
    combinator?.type === SelectorType.Descendant || combinator?.type === SelectorType.Child
  const attributes = compound.filter(isWhole)
  return {
    names: tag && [nameOf(tag, xml)],
    words: attributes.reduce((bits, token) => bits | bitsOfWords(nameOf(token, false), token.value), 0),
    word: attributes.find(({ name, value }) => (name === 'class' || name === 'id') && isPlainWord(value))
      ?.value,
    inside: leftIsAncestor && (left?.names || left?.words) ? left : left?.inside,
  }
}

/** What holds for an element that any of several clues leads to. */
export function eitherClue(clues: Clue[]): Clue {
  if (clues.length === 1) return clues[0] as Clue
  return {
    names: clues.every((clue) => clue.names) ? clues.flatMap((clue) => clue.names ?? []) : undefined,
    words: clues.reduce((bits, clue) => bits & (clue.words ?? 0), -1),
    word: undefined,
    inside: undefined,
  }
}

import { AttributeAction, type AttributeSelector, SelectorType, type Selector as Token } from 'css-what'
import type { SelectorPrefilter } from '../../prefilter.ts'
import { getName } from '../../selector-syntax.ts'
import { computeBloomBits } from '../bloom-filter.ts'
import { isPlainWord } from '../lookahead.ts'

/** Whether a token asks for whole words of an attribute. */
function matchesWholeWords(token: Token): token is AttributeSelector {
  // Outside ASCII there are letters, such as the kelvin sign, whose lower case is inside it.
  if (token.type !== SelectorType.Attribute || token.ignoreCase === true) return false
  return token.action === AttributeAction.Equals || token.action === AttributeAction.Element
}

/** What every match of a compound selector has, given the prefilter of what stands left of its combinator. */
export function buildPrefilter(
  compound: Token[],
  xml: boolean,
  combinator?: Token,
  left?: SelectorPrefilter,
): SelectorPrefilter {
  const tag = compound.find((token) => token.type === SelectorType.Tag)
  const leftIsAncestor =
    combinator?.type === SelectorType.Descendant || combinator?.type === SelectorType.Child
  const attributes = compound.filter(matchesWholeWords)
  return {
    names: tag && [getName(tag, xml)],
    bloomBits: attributes.reduce(
      (bits, token) => bits | computeBloomBits(getName(token, false), token.value),
      0,
    ),
    word: attributes.find(({ name, value }) => (name === 'class' || name === 'id') && isPlainWord(value))
      ?.value,
    ancestor: leftIsAncestor && (left?.names || left?.bloomBits) ? left : left?.ancestor,
  }
}

/** A prefilter that lets through whatever any of several does. */
export function mergePrefilters(prefilters: SelectorPrefilter[]): SelectorPrefilter {
  if (prefilters.length === 1) return prefilters[0] as SelectorPrefilter
  return {
    names: prefilters.every((prefilter) => prefilter.names)
      ? prefilters.flatMap((prefilter) => prefilter.names ?? [])
      : undefined,
    bloomBits: prefilters.reduce((bits, prefilter) => bits & (prefilter.bloomBits ?? 0), -1),
    word: undefined,
    ancestor: undefined,
  }
}

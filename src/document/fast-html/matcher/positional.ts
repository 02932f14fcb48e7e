import { type PseudoSelector, SelectorType, type Selector as Token } from 'css-what'
import type { Element } from 'domhandler'

/** jQuery's pseudo-classes that choose by position among the matches so far. */
export type Pick = (matches: Element[]) => Element[]

const PLAIN = new Map<string, Pick>([
  ['first', (matches) => matches.slice(0, 1)],
  ['last', (matches) => matches.slice(-1)],
  ['even', (matches) => matches.filter((_, index) => index % 2 === 0)],
  ['odd', (matches) => matches.filter((_, index) => index % 2 === 1)],
])

const one = (matches: Element[], index: number): Element[] => matches.slice(index, index + 1 || undefined)

const NUMBERED = new Map<string, (matches: Element[], index: number) => Element[]>([
  ['eq', one],
  ['nth', one],
  ['lt', (matches, index) => matches.slice(0, index)],
  ['gt', (matches, index) => (index === -1 ? [] : matches.slice(index + 1))],
])

function negated({ name, data }: PseudoSelector): Token | undefined {
  return name === 'not' && Array.isArray(data) && data.flat().length === 1 ? data[0]?.[0] : undefined
}

export function compilePick(token: Token | undefined): Pick | undefined {
  if (token?.type !== SelectorType.Pseudo) return undefined
  const unwanted = compilePick(negated(token))
  if (unwanted) {
    return (matches) => {
      const dropped = new Set(unwanted(matches))
      return matches.filter((match) => !dropped.has(match))
    }
  }
  const numbered = NUMBERED.get(token.name)
  if (!numbered) return PLAIN.get(token.name)
  if (!/^\s*-?\d+\s*$/.test(String(token.data))) throw new Error(`:${token.name} needs a whole number`)
  return (matches) => numbered(matches, Number(token.data))
}

// Sites that generate their class names put the rules in the page, where they tell which price is struck out.
import type { Element } from 'domhandler'
import { compileMatcher, compileSelector, type ElementTest } from '../../../document/select.ts'
import { rawText } from '../../../document/text.ts'
import type { OpenPage } from '../../open-page.ts'

const STYLES = compileSelector('style')
const MAX_RULES = 200
/** Classes, ids and tags only, so that it holds in every state of the page. */
const PLAIN_SELECTOR = /^(?:(?:^|[.#]| > | )[a-z_][\w-]*| (?=[.#]))+$/i

function compileStrikingRules({ document }: OpenPage): ElementTest[] {
  return STYLES.all(document)
    .map(rawText)
    .filter((sheet) => sheet.includes('line-through'))
    .flatMap((sheet) => sheet.split('}').filter((rule) => rule.includes('line-through')))
    .flatMap((rule) => rule.split('{').at(-2)?.split('*/').at(-1)?.split(',') ?? [])
    .map((selector) => selector.trim())
    .filter((selector) => PLAIN_SELECTOR.test(selector))
    .slice(0, MAX_RULES)
    .map(compileMatcher)
}

export function isStruckByStyleSheet(element: Element, open: OpenPage): boolean {
  return open.memo(compileStrikingRules, () => compileStrikingRules(open)).some((matches) => matches(element))
}

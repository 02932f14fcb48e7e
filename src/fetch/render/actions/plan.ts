import type { Issue } from '../../../errors.ts'
import type { BrowserAction } from '../../../template/format/browser-action.ts'
import type { Params } from '../../../template/format/common.ts'
import { fillText, findPlaceholders } from '../../../template/parameters.ts'
import type { PageOrigin } from '../../types.ts'

const VERBS = ['click', 'fill', 'select', 'press', 'scroll', 'waitFor', 'wait'] as const
type Verb = (typeof VERBS)[number]
const REPEATABLE: Verb[] = ['click', 'press', 'scroll']

export interface PlannedAction extends Pick<BrowserAction, 'optional' | 'repeat'> {
  verb: Verb
  /** Absent where the action is on the page as a whole. */
  selector: string | undefined
  /** The text, option, key or milliseconds. */
  value: string
  /** How messages call the action. */
  name: string
  /** It is a part of entering a search. */
  isSearch?: boolean
  /** A parameter that the value names and the request lacks. */
  missingParam?: string
}

function listVerbs(action: BrowserAction): Verb[] {
  return VERBS.filter((verb) => action[verb] !== undefined)
}

function parseAction(action: BrowserAction, index: number): PlannedAction {
  const [verb = 'wait'] = listVerbs(action)
  const argument = String(action[verb])
  const hasNoElement =
    verb === 'wait' ||
    (verb === 'press' && action.value === undefined) ||
    (verb === 'scroll' && argument.toLowerCase() === 'bottom')
  return {
    verb,
    selector: hasNoElement ? undefined : argument,
    value: hasNoElement ? argument : (action.value ?? ''),
    name: `fetch.render.actions[${index}] (${verb} ${JSON.stringify(argument)})`,
    optional: action.optional,
    repeat: action.repeat,
  }
}

function findMistake(action: BrowserAction, parameters: string[]): string | undefined {
  const [verb, second] = listVerbs(action)
  if (!verb) return `needs one of ${VERBS.join(', ')}`
  if (second) return `has both \`${verb}\` and \`${second}\`; write an action for each`
  const needsValue = verb === 'fill' || verb === 'select'
  if (needsValue && action.value === undefined) return `\`${verb}\` needs a \`value\``
  if (!needsValue && verb !== 'press' && action.value !== undefined) return `\`${verb}\` takes no \`value\``
  if (action.repeat && !REPEATABLE.includes(verb)) return `only ${REPEATABLE.join(', ')} can be repeated`
  const unknown = findPlaceholders(action.value ?? '').find((name) => !parameters.includes(name))
  return unknown && `{${unknown}} is not a parameter; there are: ${parameters.join(', ') || 'none'}`
}

/** Mistakes that the schema cannot express. `checkSelector` gives the issues of one selector. */
export function checkActions(
  actions: BrowserAction[],
  parameters: string[],
  checkSelector: (path: string, selector: string | undefined) => Issue[],
): Issue[] {
  return actions.flatMap((action, index) => {
    const path = `fetch.render.actions[${index}]`
    const message = findMistake(action, parameters)
    if (message) return [{ path, message }]
    const { verb, selector } = parseAction(action, index)
    return checkSelector(`${path}.${verb}`, selector)
  })
}

/** How many actions at the start enter a search: up to the last field filled in, and the click or key that sends it. */
function countSearchActions(actions: BrowserAction[]): number {
  const last = actions.findLastIndex(
    ({ fill, value = '' }) => fill !== undefined || findPlaceholders(value).length > 0,
  )
  if (last < 0) return 0
  const submit = actions.findIndex(
    ({ click, press, repeat }, index) => index > last && (click ?? press) !== undefined && !repeat,
  )
  return Math.max(last, submit) + 1
}

/** The actions for one page, with the request's parameters filled in. */
export function planActions(actions: BrowserAction[], via: PageOrigin, params: Params = {}): PlannedAction[] {
  const searchActions = countSearchActions(actions)
  function applies({ pages, optional, repeat, scroll }: BrowserAction, index: number): boolean {
    if (pages) return pages === 'all' || (pages === 'detail') === (via === 'detail')
    // Searching again would lead away from a page that a link led to.
    if (via !== 'seed' && index < searchActions) return false
    return via !== 'detail' || Boolean(optional || repeat || scroll)
  }
  return actions.flatMap((action, index) => {
    if (!applies(action, index)) return []
    const planned = parseAction(action, index)
    const missingParam = findPlaceholders(planned.value).find((name) => !Object.hasOwn(params, name))
    return [
      {
        ...planned,
        value: fillText(planned.value, params, String),
        isSearch: index < searchActions,
        missingParam,
      },
    ]
  })
}

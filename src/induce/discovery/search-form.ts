// Which form of a page is a search.
import type { Element } from 'domhandler'
import { maxBy } from 'es-toolkit'
import { controlsByForm, controlType } from '../../document/form-controls.ts'
import { closest, parentElement } from '../../document/nodes.ts'
import { compileSelector } from '../../document/select.ts'
import { isSubmitButton } from '../../extract/links/pager-control.ts'
import type { OpenPage } from '../../extract/open-page.ts'
import type { Params } from '../../template/format/common.ts'
import { isBoilerplate } from '../dom/boilerplate.ts'
import { parsePageUrl } from '../schema/template.ts'
import { escapeCssName, quoteCssString } from '../selectors/escape.ts'
import { getStableId } from '../selectors/stable-names.ts'
import { writeSetSelector } from '../selectors/write.ts'
import { readLabel } from './numbered-pager.ts'
import { listSearchControls, type SearchControl } from './search-controls.ts'
import { isPagingParam } from './url-numbers.ts'
import { ACTION_WORD, SEARCH_WORD } from './words.ts'

/** Only a form that takes something from the visitor has these. */
const PERSONAL_CONTROL = /^(?:password|email|tel|file|textarea)$/

export interface SearchForm {
  /** The page that has it. */
  url: string
  selector: string
  /** A selector of the button that sends it. */
  button: string | undefined
  action: string
  controls: SearchControl[]
  /** The page shows one of its searches. These are the values of that search that no control stands for. */
  shown?: Params
  /** It is the page's content, and not a box in its header or beside it. */
  isMain: boolean
}

/** A GET changes nothing, by the rules of HTTP. A POST may, so it has to say that it is a search. */
function isSearch(form: Element, controls: Element[]): boolean {
  const { action = '', id = '', name = '', role = '', class: classes = '', method = '' } = form.attribs
  const button = controls.find(isSubmitButton)
  const words =
    `${button ? readLabel(button) : ''} ${action.split('?')[0]} ${id} ${name} ${role} ${classes}`.replace(
      /[-_]/g,
      ' ',
    )
  if (controls.some((control) => PERSONAL_CONTROL.test(controlType(control))) || ACTION_WORD.test(words))
    return false
  return method.toLowerCase() !== 'post' || SEARCH_WORD.test(words)
}

function writeFormSelector(form: Element, { name }: SearchControl, open: OpenPage): string {
  const id = getStableId(form)
  const attributes = ['name', 'action'].flatMap((attribute) => {
    const value = form.attribs[attribute]
    return value && !/[;?]/.test(value) ? `form[${attribute}=${quoteCssString(value)}]` : []
  })
  const own = [...(id ? [`#${escapeCssName(id)}`] : []), ...attributes]
  return (
    own.find((css) => compileSelector(css).first(open.document) === form) ?? `[name=${quoteCssString(name)}]`
  )
}

function readForm(form: Element, elements: Element[], open: OpenPage): SearchForm[] {
  const page = parsePageUrl(open.page)
  const action = open.resolveUrl(form.attribs.action || page.href)
  if (!action || !isSearch(form, elements)) return []
  const isOwnAction =
    new URL(action).pathname === page.pathname && form.attribs.method?.toLowerCase() !== 'post'
  const given = isOwnAction ? page.searchParams : new URLSearchParams()
  const all = listSearchControls(elements, open, given)
  // A visitor has chosen these, and has left the others as they were.
  const chosen = all.filter(
    (control) => given.get(control.name) && (control.kind !== 'choice' || control.value !== control.any),
  )
  const controls = chosen.length > 0 ? chosen : all
  if (!controls[0]) return []
  const others = [...given].filter(
    ([name, value]) => !isPagingParam(name, value) && !chosen.some((control) => control.name === name),
  )
  const outer = parentElement(form)
  const button =
    elements.find(isSubmitButton) ?? elements.find((element) => controlType(element) === 'button')
  return [
    {
      url: page.href,
      selector: writeFormSelector(form, controls[0], open),
      button: button && writeSetSelector([button], [open.document]),
      action,
      controls,
      ...(chosen.length > 0 && { shown: Object.fromEntries(others) }),
      isMain:
        !outer ||
        !closest(
          outer,
          (element) => element.name === 'header' || (element.name !== 'body' && isBoilerplate(element)),
        ),
    },
  ]
}

export function findSearchForm(open: OpenPage): SearchForm | undefined {
  if (open.page.kind !== 'html' || !/<form/i.test(open.page.text)) return undefined
  const forms = [...controlsByForm(open.document)].flatMap(([form, controls]) =>
    readForm(form, controls, open),
  )
  return maxBy(
    forms,
    ({ shown, isMain, controls }) => (shown ? 1000 : 0) + (isMain ? 100 : 0) + controls.length,
  )
}

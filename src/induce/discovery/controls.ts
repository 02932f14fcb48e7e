// A page's links and buttons, and which of them say that they lead on in a list.
import type { Element } from 'domhandler'
import { uniqBy } from 'es-toolkit'
import { closest } from '../../document/nodes.ts'
import { compileSelector } from '../../document/select.ts'
import { hasMoreTextThan } from '../../document/text.ts'
import { findPagerControls } from '../../extract/links/pager-control.ts'
import type { OpenPage } from '../../extract/open-page.ts'
import { attributeConditions, isName } from '../selectors/conditions.ts'
import { quoteCssString } from '../selectors/escape.ts'
import { NEXT_CLASS, NEXT_TEXT, NOT_PAGING_CLASS } from '../words.ts'
import { readLabel, readTarget } from './numbered-pager.ts'
import { MORE_CLASS, MORE_TEXT } from './words.ts'

const CONTROLS = compileSelector(
  'a, button, input[type=submit], input[type=button], [role=button], link[rel]',
)
const MAX_LABEL_LENGTH = 40
/** A pager may stand above and below its list. More controls with one label belong to the records. */
const MAX_COPIES = 2
export const MAX_GUESSES_OF_KIND = 2

export interface Control {
  element: Element
  /** Its text, or else the text for those who cannot see it, without arrows and other signs. */
  words: string
  url: string | undefined
}

export function listControls(open: OpenPage): Control[] {
  return CONTROLS.all(open.document).flatMap((element) => {
    if (hasMoreTextThan(element, MAX_LABEL_LENGTH)) return []
    const { title = '', 'aria-label': label = title } = element.attribs
    const trim = (text: string): string => text.replace(/[^\p{L}\d]+/gu, ' ').trim()
    const text = readLabel(element)
    return { element, words: trim(text) || trim(label) || text, url: readTarget(element, open) }
  })
}

export function isUsable(element: Element): boolean {
  return (
    !closest(element, ({ attribs }) => NOT_PAGING_CLASS.test(attribs.class ?? '')) &&
    findPagerControls([element]).length + Number(element.attribs.role === 'button') > 0
  )
}

function leadsOn({ element, words }: Control): boolean {
  const names = `${element.attribs.class ?? ''} ${element.attribs.id ?? ''}`
  return (
    (NEXT_TEXT.test(words) ||
      MORE_TEXT.test(words) ||
      /^[>›»→]$/.test(words) ||
      MORE_CLASS.test(names) ||
      names.split(' ').some((name) => NEXT_CLASS.test(name))) &&
    isUsable(element)
  )
}

/** Selects a control by a name that says what it does, or else by its label. "Previous" often has the same class. */
export function writeControlSelector({ element }: Control, open: OpenPage): string | undefined {
  const label = readLabel(element)
  const words = /\p{L}+(?: \p{L}+)*/u.exec(label)?.[0] ?? label
  const attributes = ['aria-label', 'title', ...(element.name === 'input' ? ['value'] : [])]
  return [
    ...attributeConditions(element).flatMap((name) =>
      isName(name) && /next|more/i.test(name.css) ? name.css : [],
    ),
    ...(words && element.name !== 'input' ? [`:contains(${quoteCssString(words)})`] : []),
    ...attributes.flatMap((name) => {
      const value = element.attribs[name]
      return value ? `[${name}=${quoteCssString(value)}]` : []
    }),
  ]
    .map((condition) => element.name + condition)
    .find((css) => {
      const matches = compileSelector(css).all(open.document)
      return (
        matches.includes(element) &&
        matches.length <= MAX_COPIES &&
        matches.every((match) => readLabel(match) === label)
      )
    })
}

export function listOnwardControls(controls: Control[], open: OpenPage): (Control & { css: string })[] {
  const onward = controls.filter(leadsOn).flatMap((control) => {
    const css = writeControlSelector(control, open)
    return css ? { ...control, css } : []
  })
  // A pager follows its list, and a filter's "Show more" comes before it.
  return uniqBy(onward.reverse(), ({ css }) => css).slice(0, MAX_GUESSES_OF_KIND)
}

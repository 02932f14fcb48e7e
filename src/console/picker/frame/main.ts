// Runs in the sandbox, where it has no origin and no network. It shares no module with the console.
import type { FromFrame, ToFrame } from '../messages.ts'
import { copyAttributes, copyChildren, originals } from './copy.ts'
import { drawData } from './data.ts'
import ownStyle from './frame.css?inline'
import { absolute, collapseSpace, describePick, listRecordPaths, writePath } from './read.ts'

const picked: Element[] = []
const siteStyles = document.createElement('div')
let inlineSheets: string[] = []
let base = ''
let isMarkup = false
let current: Element | undefined

const postToConsole = (message: FromFrame): void => parent.postMessage(message, '*')
const createStyle = (textContent: string): Element =>
  Object.assign(document.createElement('style'), { textContent })

function show({ url, text, format }: Extract<ToFrame, { kind: 'page' }>): void {
  isMarkup = format === 'html'
  const source = new DOMParser().parseFromString(isMarkup ? text : '', 'text/html')
  base = absolute(source.querySelector('base')?.getAttribute('href'), url) ?? url
  const forScreens = (selector: string): Element[] => [
    ...source.querySelectorAll(`${selector}:not([media=print])`),
  ]
  inlineSheets = forScreens('style').map(({ textContent }) => textContent ?? '')
  siteStyles.replaceChildren(...inlineSheets.map(createStyle))
  document.body.replaceChildren()
  copyAttributes(source.body, document.body)
  if (isMarkup) copyChildren(source.body, document.body)
  else document.body.append(drawData(format, text))
  const urls = forScreens('link[rel~=stylesheet]').flatMap(
    (link) => absolute(link.getAttribute('href'), base) ?? [],
  )
  postToConsole({ kind: 'sheets', urls })
}

function handleMessage(message: ToFrame): void {
  if (message.kind === 'page') show(message)
  if (message.kind === 'sheets')
    siteStyles.replaceChildren(...[...message.sheets, ...inlineSheets].map(createStyle))
  if (message.kind === 'look') {
    document.documentElement.toggleAttribute('gleanery-plain', message.isPlain)
    if (message.isPlain) siteStyles.remove()
    else document.head.prepend(siteStyles)
  }
  if (message.kind === 'marks') {
    for (const element of picked) element.removeAttribute('gleanery-picked')
    for (const id of message.ids) picked[id]?.setAttribute('gleanery-picked', '')
  }
}

function point(element: Element | undefined): void {
  current?.removeAttribute('gleanery-current')
  current = element?.matches('html, body') ? undefined : element
  current?.setAttribute('gleanery-current', '')
}

function pick(): void {
  const selection = getSelection()
  const selected = collapseSpace(selection?.rangeCount ? selection.getRangeAt(0).toString() : '')
  if (!current) return
  const value = describePick(current, picked.push(current) - 1, base)
  const around = selected ? selection?.getRangeAt(0).commonAncestorContainer : current
  const original =
    isMarkup &&
    around &&
    originals.get(around instanceof Element ? around : (around.parentElement as Element))
  const css = original ? writePath(original) : undefined
  const records = original ? listRecordPaths(original) : undefined
  if (selected || value.text || current.closest('a, button'))
    postToConsole({ kind: 'pick', pick: { ...value, text: selected || value.text, css, records } })
  selection?.removeAllRanges()
}

/** Moves to the next or the last element that shows text of its own. */
function step(direction: 'nextNode' | 'previousNode'): void {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_ELEMENT, (node) => {
    const hasText = [...node.childNodes].some((child) => child instanceof Text && child.data.trim())
    const isShown = hasText || (node as Element).hasAttribute('gleanery-caption')
    return isShown && (node as Element).checkVisibility() ? NodeFilter.FILTER_ACCEPT : NodeFilter.FILTER_SKIP
  })
  walker.currentNode = current ?? document.body
  point((walker[direction]() as Element | null) ?? current)
  current?.scrollIntoView({ block: 'nearest' })
}

const KEYS = new Map([
  ['ArrowDown', () => step('nextNode')],
  ['ArrowUp', () => step('previousNode')],
  ['Enter', pick],
])

addEventListener('message', ({ source, data }) => source === parent && handleMessage(data))
addEventListener('mouseover', ({ target }) => point(target as Element))
addEventListener('click', ({ target, detail: clicks }) => {
  point(target as Element)
  if (clicks < 2) pick()
  else getSelection()?.removeAllRanges()
})
addEventListener('keydown', (event) => {
  if (KEYS.has(event.key)) event.preventDefault()
  KEYS.get(event.key)?.()
})
document.body.tabIndex = 0
document.head.append(siteStyles, createStyle(ownStyle))
postToConsole({ kind: 'ready' })

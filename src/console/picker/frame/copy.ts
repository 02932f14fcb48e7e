// The page is rebuilt from these alone, so that it can neither run, load nor navigate anything.
const KEPT_TAGS = new Set(
  `a abbr address article aside b big blockquote br button caption center cite code col colgroup dd del details div dl
  dt em figcaption figure font footer h1 h2 h3 h4 h5 h6 header hr i ins label legend li main mark nav nobr ol p pre q s
  section small span strong sub summary sup table tbody td tfoot th thead time tr tt u ul`.split(/\s+/),
)
const KEPT_ATTRIBUTES =
  /^(class|id|style|lang|dir|hidden|open|role|align|valign|bgcolor|color|width|(col|row)span|border|cell\w+|data-[\w-]+)$/
const DROPPED_TAGS =
  /^(script|style|noscript|template|link|meta|title|iframe|object|embed|svg|math|canvas|video|audio|input|select|textarea)$/

const INPUT_BUTTON = 'input:is([type=submit], [type=button])'
const CAPTIONS = ['value', 'aria-label', 'title']

/** For each copy, the element of the inert document that it stands for. */
export const originals = new WeakMap<Element, Element>()

export function copyAttributes(from: Element, to: Element): void {
  for (const name of from.getAttributeNames()) {
    if (KEPT_ATTRIBUTES.test(name)) to.setAttribute(name, from.getAttribute(name) as string)
  }
}

function copyElement(element: Element): HTMLElement {
  const tag = element.localName
  const isInline = tag === 'img' || tag === 'picture'
  const isButton = element.matches(INPUT_BUTTON) || tag === 'button'
  const copy = document.createElement(
    isButton ? 'button' : KEPT_TAGS.has(tag) ? tag : isInline ? 'span' : 'div',
  )
  copyAttributes(element, copy)
  if (tag === 'img') copy.setAttribute('gleanery-image', element.getAttribute('alt') ?? '')
  // An icon is not drawn here, and its link would leave nothing to click.
  if (
    (isButton || element.matches('a[href]')) &&
    !element.textContent?.trim() &&
    !element.querySelector('img')
  )
    copy.setAttribute(
      'gleanery-caption',
      CAPTIONS.map((name) => element.getAttribute(name)).find(Boolean) ?? '→',
    )
  if (isButton) copy.tabIndex = -1
  originals.set(copy, element)
  return copy
}

export function copyChildren(from: Element, to: Element): void {
  for (const node of from.childNodes) {
    if (node instanceof Text) to.append(node.data)
    else if (node instanceof Element && (!DROPPED_TAGS.test(node.localName) || node.matches(INPUT_BUTTON))) {
      copyChildren(node, to.appendChild(copyElement(node)))
    }
  }
}

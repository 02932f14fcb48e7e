// Declarative shadow roots (HTML standard, 4.12.3) become part of the page, as the browser shows them.
import { type ChildNode, Element, isComment, isTag, isText, type ParentNode } from 'domhandler'
import { findAll } from 'domutils'
import { groupBy } from 'es-toolkit'

/** The elements that may have a shadow root: DOM standard, "valid shadow host name". */
const HOST = /^(?:article|aside|blockquote|body|div|footer|h[1-6]|header|main|nav|p|section|span|[a-z].*-.*)$/

export function declaresShadowRoot(template: Element): boolean {
  return /^(?:open|closed)$/i.test(template.attribs.shadowrootmode ?? '')
}

function setChildren<Parent extends ParentNode>(parent: Parent, children: ChildNode[]): Parent {
  parent.children = children
  for (const [index, child] of children.entries())
    Object.assign(child, { parent, prev: children[index - 1] ?? null, next: children[index + 1] ?? null })
  return parent
}

/** Moves the host's children into their slots, where they replace the fallback content. */
function attach(host: Element, template: Element, shadowRoot: ParentNode): void {
  const lightChildren = host.children.filter((child) => child !== template && !isComment(child))
  // The prefix keeps names such as `__proto__` ordinary keys.
  const bySlot = groupBy(lightChildren, (child) => `#${(isTag(child) && child.attribs.slot) || ''}`)
  for (const slot of findAll(({ name }) => name === 'slot', shadowRoot.children)) {
    const key = `#${slot.attribs.name ?? ''}` as const
    const assigned = bySlot[key]
    if (assigned) setChildren(slot, assigned)
    delete bySlot[key]
  }
  // A browser does not show the rest, but it may hold data, such as a script's.
  const rest = Object.values(bySlot)
    .flat()
    .filter((child) => !isText(child) || child.data.trim())
  const hidden = rest.length > 0 ? [setChildren(new Element('slot', { hidden: '' }), rest)] : []
  setChildren(host, [...shadowRoot.children, ...hidden])
}

/** `roots` gives each template's content, in the order of the page. A host takes only its first. */
export function attachShadowRoots(roots: Map<Element, ParentNode>): void {
  const hosts = new Map<Element, Element>()
  for (const template of roots.keys()) {
    const host = template.parent
    if (host && isTag(host) && HOST.test(host.name) && !hosts.has(host)) hosts.set(host, template)
  }
  for (const [host, template] of hosts) attach(host, template, roots.get(template) as ParentNode)
}

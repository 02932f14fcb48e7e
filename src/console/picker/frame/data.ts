// JSON and XML as names beside their values, so that each value can be clicked by itself.
const MAX_ITEMS = 100

type Entry = [name: string, value: Node]

function create(tag: string, ...children: (Node | string)[]): Element {
  const element = document.createElement(tag)
  element.append(...children)
  return element
}

function drawEntries(entries: Entry[]): Element {
  const list = create('dl')
  list.setAttribute('gleanery-data', '')
  for (const [name, value] of entries) list.append(create('dt', name), create('dd', value))
  return list
}

function drawJson(value: unknown): Node {
  if (value === null || typeof value !== 'object') return new Text(String(value ?? ''))
  if (Array.isArray(value))
    return create('ol', ...value.slice(0, MAX_ITEMS).map((item) => create('li', drawJson(item))))
  return drawEntries(Object.entries(value).map(([name, each]) => [name, drawJson(each)]))
}

function drawXml({ attributes, children, textContent }: Element): Node {
  const text = new Text(children.length === 0 ? (textContent ?? '') : '')
  const entries = [
    ...[...attributes].map(({ name, value }): Entry => [name, new Text(value)]),
    ...[...children].slice(0, MAX_ITEMS).map((child): Entry => [child.tagName, drawXml(child)]),
  ]
  return entries.length === 0 ? text : create('div', create('div', text), drawEntries(entries))
}

/** What cannot be parsed is shown as it is. */
export function drawData(kind: string, text: string): Node {
  if (kind === 'xml') {
    const parsed = new DOMParser().parseFromString(text, 'text/xml')
    if (!parsed.querySelector('parsererror')) return drawXml(parsed.documentElement)
  }
  try {
    if (kind === 'json') return drawJson(JSON.parse(text))
  } catch {
    // The server also reads JSON that a browser does not, such as JSONP.
  }
  return create('pre', text)
}

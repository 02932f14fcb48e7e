import { isTag } from 'domhandler'

/** Where two trees first differ in a name, an attribute, a text or a link between nodes. */
export function firstDifference(found, wanted, path = '') {
  const describe = (node) =>
    isTag(node) ? `${node.type} ${node.name} ${JSON.stringify(node.attribs)}` : `${node.type} ${node.data}`
  const { children } = found
  for (let index = 0; index < Math.max(children.length, wanted.children.length); index++) {
    const [a, b] = [children[index], wanted.children[index]]
    const [described, expected] = [a && describe(a), b && describe(b)]
    if (described !== expected) return `${path}[${index}]: ${described} instead of ${expected}`
    const isLinked =
      a.parent === found &&
      a.prev === (children[index - 1] ?? null) &&
      a.next === (children[index + 1] ?? null)
    if (!isLinked) return `${path}[${index}]: wrong links`
    const below = isTag(a) && firstDifference(a, b, `${path}/${a.name}`)
    if (below) return below
  }
  return undefined
}

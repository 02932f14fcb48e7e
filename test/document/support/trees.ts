import { isTag } from 'domhandler'

const describe = (node) =>
  node && `${node.type} ${node.name ?? ''} ${node.data ?? JSON.stringify(node.attribs)}`

function isAlike(a, b) {
  if (a?.type !== b?.type || a.name !== b.name || a.data !== b.data) return false
  if (!isTag(a)) return true
  const [found, wanted] = [Object.keys(a.attribs), Object.keys(b.attribs)]
  return (
    found.length === wanted.length &&
    found.every((name, at) => name === wanted[at] && a.attribs[name] === b.attribs[name])
  )
}

/** Where two trees first differ in a name, an attribute, a text or a link between nodes. */
export function firstDifference(found, wanted) {
  const { children } = found
  for (let index = 0; index < Math.max(children.length, wanted.children.length); index++) {
    const [a, b] = [children[index], wanted.children[index]]
    if (!isAlike(a, b)) return `[${index}]: ${describe(a)} instead of ${describe(b)}`
    const isLinked =
      a.parent === found &&
      a.prev === (children[index - 1] ?? null) &&
      a.next === (children[index + 1] ?? null)
    if (!isLinked) return `[${index}]: wrong links`
    const below = isTag(a) && firstDifference(a, b)
    if (below) return `/${a.name}${below}`
  }
  return undefined
}

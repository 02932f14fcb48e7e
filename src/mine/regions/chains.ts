import type { Part } from '../tree/outline.ts'
import type { Shape, Shapes } from '../tree/shape.ts'
import type { Cut, Span } from './spans.ts'

const FARTHEST_LINK = 6
const SHORTEST_CHAIN = 4

/** The like element with which a part ends, and the parts on the way down to it. */
function wayToNext(part: Part): Part[] | undefined {
  const way: Part[] = []
  for (let last: Part | undefined = part; way.length < FARTHEST_LINK; ) {
    last = last.children.findLast(({ letters }) => letters > 0)
    if (!last?.element) return undefined
    way.push(last)
    if (last.shape.tag === part.shape.tag && last.shape.marks === part.shape.marks) return way
  }
  return undefined
}

function shapeWithout(part: Part, [step, ...rest]: Part[], shapes: Shapes): Shape {
  const children = part.children.flatMap((child) =>
    child !== step ? child.shape : rest.length > 0 ? shapeWithout(child, rest, shapes) : [],
  )
  return shapes.of(part.shape.tag, part.shape.marks, children)
}

/** Records whose closing tag is missing, so that each lies inside the one before. */
export function chainedCuts(parts: Iterable<Part>, shapes: Shapes): Cut[] {
  const cuts: Cut[] = []
  const seen = new Set<Part>()
  for (const first of parts) {
    const spans: Span[] = []
    for (let head: Part | undefined = first; head && !seen.has(head); ) {
      seen.add(head)
      const way: Part[] = wayToNext(head) ?? []
      const next = way.at(-1)
      if (!next && spans.length === 0) break
      spans.push({
        head,
        parts: [head],
        shape: shapes.of('', '', [shapeWithout(head, way, shapes)]),
        letters: head.letters - (next?.letters ?? 0),
        linkLetters: head.linkLetters - (next?.linkLetters ?? 0),
        runs: head.runs - (next?.runs ?? 0),
        links: head.links - (next?.links ?? 0),
      })
      head = next
    }
    if (spans.length >= SHORTEST_CHAIN) cuts.push({ spans })
  }
  return cuts
}

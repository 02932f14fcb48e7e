import { fractionWhere } from '../../arrays.ts'
import { similarity } from '../../dom/matching.ts'
import { lineage, type TreeNode } from '../../dom/simplified-tree.ts'
import { LIKE_EXAMPLE } from '../../weights.ts'
import type { Segment } from '../regions/segments.ts'
import type { DataRecord } from '../regions/select-records.ts'

/** An occurrence of an example's value, in the simplified tree. */
export interface SimilarRecord {
  node: TreeNode
  exactness: number
}

/** The segment that holds an example, with one hit for each of the values in it. */
export interface PlacedExample {
  segment: Segment
  hits: SimilarRecord[]
}

const listTags = (nodes: TreeNode[]): string[] => nodes.map(({ shape }) => shape.tag)
const listClasses = ({ head }: Segment): string[] => head.shape.signature.split(' ').filter(Boolean)

function hasPath(nodes: TreeNode[], tags: string[], depth = 0): boolean {
  return (
    depth === tags.length ||
    nodes.some(({ shape, children }) => shape.tag === tags[depth] && hasPath(children, tags, depth + 1))
  )
}

/** From 0 to 1: whether a segment has the places of the example's values, and how alike it is otherwise. */
function compileSimilarity({ segment, hits }: PlacedExample): (other: Segment) => number {
  const depth = lineage(segment.head).length - 1
  const paths = hits.map(({ node }) => listTags(lineage(node).slice(depth)))
  return ({ nodes, shape }) =>
    LIKE_EXAMPLE.valuePlaces * fractionWhere(paths, (tags) => hasPath(nodes, tags)) +
    (1 - LIKE_EXAMPLE.valuePlaces) * similarity(shape, segment.shape)
}

/** The similarity that a segment needs: less where it stands as the examples do, and where it has their classes. */
function compileThreshold(examples: Segment[]): (segment: Segment) => number {
  const parents = examples.map(({ head }) => head.parent as TreeNode)
  const isWithin = (node: TreeNode, parent: TreeNode): boolean =>
    node !== parent && node.shape.tag === parent.shape.tag && lineage(node).includes(parent)
  // A tag that each record leaves open puts every record inside the one before.
  const isChain = parents.some((parent) => isWithin(parent, parents[0] as TreeNode))
  const contexts = new Set(parents.map((parent) => listTags(lineage(parent)).join()))
  const [first, ...others] = examples.map(listClasses) as [string[], ...string[][]]
  const classes = first.filter((name) => others.every((own) => own.includes(name)))
  return (segment) => {
    const parent = segment.head.parent as TreeNode
    const isNamed = classes.some((name) => listClasses(segment).includes(name))
    const byName = isNamed ? LIKE_EXAMPLE.withClass : classes.length > 0 ? LIKE_EXAMPLE.withoutClass : 0
    const isInPlace = (other: TreeNode): boolean =>
      other.path === parent.path || (isChain && (isWithin(parent, other) || isWithin(other, parent)))
    if (parents.some(isInPlace)) return LIKE_EXAMPLE.inPlace + byName
    if (!isNamed && segment.shape.size < LIKE_EXAMPLE.minNodesElsewhere) return Infinity
    return contexts.has(listTags(lineage(parent)).join())
      ? LIKE_EXAMPLE.underSameTags + byName
      : LIKE_EXAMPLE.elsewhere
  }
}

/** The segments that are records like the examples, and the doubtful ones, which a selector may take or leave. */
export function selectSimilar(
  segments: Segment[],
  placed: PlacedExample[],
): { records: DataRecord[]; doubtful: Segment[] } {
  const measures = placed.map(compileSimilarity)
  const getThreshold = compileThreshold(placed.map(({ segment }) => segment))
  const hasText = placed.every(({ segment }) => segment.chars > 0)
  const isExample = (segment: Segment): boolean => placed.some((each) => each.segment === segment)
  const records: DataRecord[] = []
  const doubtful: Segment[] = []
  for (const segment of segments) {
    const found = Math.max(...measures.map((measure) => measure(segment)))
    const margin = found - getThreshold(segment)
    if (isExample(segment) || (margin >= 0 && (segment.chars > 0 || !hasText)))
      records.push({ ...segment, similarity: found })
    else if (margin >= -LIKE_EXAMPLE.doubt) doubtful.push(segment)
  }
  return { records, doubtful }
}

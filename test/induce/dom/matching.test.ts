import t from 'tap'
import { alignSequences, matchSize, similarity } from '../../../src/induce/dom/matching.ts'
import { ShapeTable } from '../../../src/induce/dom/shape.ts'
import { seeded } from '../../support/random.ts'

const shapes = new ShapeTable()
const node = (tag, ...children) => shapes.intern(tag, '', children)

t.test('nodes match only in order and on their own level', async (t) => {
  t.equal(matchSize(node('p', node('a'), node('b')), node('p', node('b'), node('a'))), 2)
  t.equal(matchSize(node('p', node('i', node('a'))), node('p', node('a'))), 1)
})

t.test('similarity is symmetric, at most 1, and 1 only for equal trees', async (t) => {
  const random = seeded(7)
  const tree = (depth) =>
    node(
      depth === 3 ? 'div' : random.pick(['a', 'b']),
      ...Array.from({ length: random.int(0, depth) }, () => tree(depth - 1)),
    )
  for (let round = 0; round < 200; round++) {
    const [a, b] = [tree(3), tree(3)]
    t.ok(similarity(a, b) === similarity(b, a) && (a === b ? similarity(a, b) === 1 : similarity(a, b) < 1))
  }
})

t.test('pairing keeps the order and leaves gaps', async (t) => {
  t.same(
    alignSequences([...'abcd'], [...'axd'], (a, b) => Number(a === b)),
    [0, -1, 3],
  )
})

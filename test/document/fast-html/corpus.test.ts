import t from 'tap'
import { tryScan } from '../../../src/document/fast-html/flat-dom.ts'
import { corpusPages } from '../../extract/support/pages.ts'
import { needsCorpus } from '../../support/corpus.ts'
import { seeded } from '../../support/random.ts'
import { compare } from '../support/differential.ts'

const breadth = Number(process.env.GLEANERY_TEST_BREADTH ?? 1)
t.setTimeout(300_000 * breadth)

t.test(
  "the fast route gives cheerio's tree, matches and values on every corpus page",
  needsCorpus(),
  async (t) => {
    const random = seeded(breadth)
    const differences = []
    let [pages, scanned] = [0, 0]
    for (const { name, text } of corpusPages()) {
      const dom = tryScan(Buffer.from(text))
      pages++
      if (!dom) continue
      scanned++
      const difference = compare(dom, random, 6 * breadth)
      if (difference) differences.push(`${name}: ${difference.slice(0, 300)}`)
    }
    t.same(differences, [])
    t.ok(scanned > 0.95 * pages, `${scanned} of ${pages} pages take the fast route`)
  },
)

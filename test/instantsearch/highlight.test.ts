import t from 'tap'
import { highlightFacetValue } from '../../src/instantsearch/highlight.ts'

t.test("a facet's value is marked whatever accents were typed", async (t) => {
  const mark = (value: string, typed: string) =>
    highlightFacetValue(value, typed, { highlightPreTag: '[', highlightPostTag: ']' })
  t.equal(mark('São Pedro', 'sao p'), '[São] [P]edro')
  t.equal(mark('Saint-Etienne', 'ét'), 'Saint-[Et]ienne')
  t.equal(mark('Orléans', 'ans'), 'Orléans')
  t.equal(mark('서울', '서'), '[서]울')
  t.equal(mark('Lyon', '-'), 'Lyon')
})

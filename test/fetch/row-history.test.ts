import t from 'tap'
import { RowHistory } from '../../src/fetch/render/actions/row-history.ts'
import { range } from '../support/mutable-site.ts'
import { seeded } from '../support/random.ts'

const row = (key, position, links = '') => ({
  key: `${key}`,
  links,
  list: '',
  position: `${position}`,
  html: '',
})
const keysAfter = (steps, wasScrolled) => {
  const history = new RowHistory()
  for (const rows of steps) history.update(rows, wasScrolled)
  return [...history.dropped, ...history.current].map(({ key }) => key)
}

t.test('a window that moves down a list gives every row once, in order', async (t) => {
  const { int, pick } = seeded(7)
  for (let round = 0; round < 300; round++) {
    const [total, size] = [int(1, 80), int(1, 15)]
    const [wasScrolled, hasSpacer] = [pick([true, false]), pick([true, false])]
    const steps = []
    for (let first = 1, last = 0; last < total; first += int(0, last - first + 1)) {
      last = Math.max(last, Math.min(total, first + size - 1))
      steps.push(range(first, last).map((id) => row(id, hasSpacer ? id : id - first)))
    }
    const keys = keysAfter(steps, wasScrolled)
    if (keys.join() !== range(1, total).join()) return t.same(keys, range(1, total), JSON.stringify(steps))
  }
  t.pass('300 lists')
})

t.test('a row that is edited where it stands is read as it is at the end', async (t) => {
  const before = [row('a', 1), row('b …', 2), row('c', 3)]
  const after = [row('a', 1), row('b 9.99', 2), row('c', 3), row('d', 4)]
  for (const wasScrolled of [true, false])
    t.same(keysAfter([before, after], wasScrolled), ['a', 'b 9.99', 'c', 'd'])
  const linked = (suffix) => ['a', 'b', 'c'].map((name, index) => row(name + suffix, index, `/${name}`))
  t.same(keysAfter([linked(''), linked('+')], false), ['a+', 'b+', 'c+'])
})

t.test('a row that is pinned to every page hides none of the others', async (t) => {
  const page = (...keys) => ['ad', ...keys].map((key, index) => row(key, index, '/cart'))
  t.same(keysAfter([page(1, 2, 3), page(4, 5, 6)], false).sort(), ['1', '2', '3', '4', '5', '6', 'ad'])
})

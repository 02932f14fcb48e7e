import t from 'tap'
import { parse } from 'yaml'
import { cards, lamps, serveSite } from '../service/trial/support.ts'
import { runCommand } from '../support/command.ts'

const { origin } = await serveSite(t, ({ path, params }) =>
  path === '/'
    ? '<form action="/find"><input name="q" placeholder="e.g. Oslo"><button>Search</button></form>'
    : cards(params.get('q') ? lamps(6) : []),
)
const suggest = (...options: string[]) =>
  runCommand(['suggest', origin, ...options, '--template'], { ALLOW_HOSTS: '127.0.0.1' })

t.test('the command shows a question, and takes its answer', async (t) => {
  const [asked, answered, unknown] = [
    await suggest(),
    await suggest('--answer', 'q=Riga', '--answer', 'q=Rome'),
    await suggest('--answer', 'town=Riga'),
  ]
  t.match(asked.stderr, /^Tested on 1 page, with 6 rows.*What should be typed.*--answer q=<value>/s)
  t.same(
    [parse(answered.stdout).discover.params, /typed/.test(answered.stderr)],
    [{ q: ['Riga', 'Rome'] }, false],
  )
  t.match(unknown, { code: 1, stderr: /no question about town, only about: q/ })
})

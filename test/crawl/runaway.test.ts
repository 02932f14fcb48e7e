import t from 'tap'
import { startApp } from '../support/app.ts'
import { mutableSite } from '../support/mutable-site.ts'

const app = await startApp(t)
const trap = `${'a'.repeat(60)}!`

t.test(
  'a runaway expression costs only its page, in a field or in `follow`, and the API keeps answering',
  async (t) => {
    const site = await mutableSite(t, {
      '/': '<h1>aa</h1><a href="/a">1</a><a href="/aa">2</a><a href="/aaa">3</a>',
      '/a': `<h1>${trap}</h1>`,
      '/aa': '<h1>aaa</h1>',
      '/aaa': `<h1>a</h1><a href="/${trap}">4</a>`,
    })
    await app.register({
      name: 'runaway',
      discover: { type: 'links', start: [`${site.origin}/`], follow: ['/(a+)+$'] },
      extract: [{ collection: 'runaway', fields: { name: { css: 'h1', regex: '^((?:a+)+)$' } } }],
    })
    const crawl = await app.crawl('runaway')
    t.match(crawl, { status: 'partial', pages: { fetched: 2, failed: 2 }, records: { added: 2 } })
    const { pages } = await app.get(`/v1/crawls/${crawl.id}/pages?status=failed`)
    t.match(pages, [
      { url: /\/a$/, cause: /runs away/ },
      { url: /\/aaa$/, cause: /runs away/ },
    ])
  },
)

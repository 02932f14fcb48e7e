import t from 'tap'
import { best, nameOf, pageOf, recordsOf, times, wordOf } from './support.ts'

const paragraph = (n, k) =>
  `Story ${n} goes on, in part ${k}, with the ${wordOf(n + k)} and all that befell it during that long winter.`
const textOf = (n) => [nameOf(n), ...[0, 1, 2, 3].map((k) => paragraph(n, k))].join(' ')
const TERMS = times(
  6,
  (k) =>
    `<p>Our terms, of which this is clause ${k}, are long and are the very same on every page of the site, whatever it is about.</p>`,
)

function article(n, comments = 0) {
  return `<div class="section-${wordOf(n)}"><div class="box">${TERMS}</div><div class="story"><h1>${nameOf(n)}</h1>
    <p>${paragraph(n, 0)}</p><p>${paragraph(n, 1)}</p><p class="plea">Subscribe today to read all of our stories, wherever you may be.</p>
    <ul class="more"><li><a href="/${n}">Another story about ${wordOf(n)}</a></li></ul><p>${paragraph(n, 2)}</p><p>${paragraph(n, 3)}</p></div>
    <div id="comments">${times(comments, (k) => `<p>${paragraph(n + 30, k)}</p>`)}</div></div>`
}

t.test('text that every page repeats is noise, even where it is longer than the article', async (t) => {
  const { kind, records, template } = best([article(0), article(1), article(2)])
  t.equal(kind, 'content')
  t.strictSame(records, [{ text: textOf(0) }])
  t.strictSame(recordsOf(template, pageOf(article(8))), [{ text: textOf(8) }])
})

t.test('comments are not the main text, however many there are', async (t) => {
  t.equal(best([article(0, 20), article(1, 20)], 'content').records[0].text, textOf(0))
})

t.test('the paragraphs of one long page are its content, not a list', async (t) => {
  const { kind, records } = best(
    `<article>${times(40, (k) => `<p>${paragraph(0, k)}</p>`)}</article><aside><p>${paragraph(9, 9)}</p></aside>`,
  )
  t.equal(kind, 'content')
  t.notMatch(records[0].text, 'Story 9')
})

t.test('pages of two layouts give a rule for each', async (t) => {
  const post = (n) =>
    `<main><section class="post">${times(4, (k) => `<p>${paragraph(n, k)}</p>`)}</section></main>`
  const { records, template } = best([post(0), article(1), article(2)], 'content')
  t.match(records[0].text, paragraph(0, 3))
  t.match(recordsOf(template, pageOf(post(5)))[0].text, paragraph(5, 3))
  t.match(recordsOf(template, pageOf(article(6)))[0].text, paragraph(6, 3))
})

import t from 'tap'
import { parseWithCheerio } from '../../../src/document/cheerio/parse.ts'
import { parseDocument } from '../../../src/document/document.ts'
import { tryScan } from '../../../src/document/fast-html/flat-dom.ts'
import { openHtml } from '../../../src/document/html.ts'
import { fieldOf } from '../../extract/support/read.ts'
import { seeded } from '../../support/random.ts'
import { brokenMarkup } from '../support/broken-markup.ts'
import { compare } from '../support/differential.ts'
import { firstDifference } from '../support/trees.ts'

const breadth = Number(process.env.GLEANERY_TEST_BREADTH ?? 1)
t.setTimeout(120_000 * breadth)

function differencesOver(seeds, check) {
  const differences = []
  let scanned = 0
  for (let seed = 0; seed < seeds && differences.length < 5; seed++) {
    const random = seeded(seed)
    const markup = brokenMarkup(random)
    const dom = tryScan(Buffer.from(markup))
    const difference = dom && check(dom, random)
    if (dom) scanned++
    if (difference) differences.push({ seed, markup, difference })
  }
  return { differences, mostTakeTheFastRoute: scanned > seeds * 0.75 }
}

t.test('broken markup gives the tree that cheerio gives', async (t) => {
  const check = ({ source }) =>
    firstDifference(parseDocument(String(source)), parseWithCheerio(String(source)))
  t.same(differencesOver(5000 * breadth, check), { differences: [], mostTakeTheFastRoute: true })
})

t.test('broken markup gives the same matches and records on both routes', async (t) => {
  const check = (dom, random) => compare(dom, random, 6)
  t.same(differencesOver(400 * breadth, check), { differences: [], mostTakeTheFastRoute: true })
})

t.test('what comes after the values still counts where it changes them', async (t) => {
  const filler = '<p>filler</p>'.repeat(500)
  for (const [late, css, texts] of [
    ['<BODY class=a>', '.a > h1', ['one']],
    ['<html id=a>', 'html:not(#a) h1', []],
    ['<p class="&#97;">two', '.a', ['two']],
    ['<p class="&#x00000000000061">two', '.a', ['two']],
    ['<p class="a&lowbar;b">two', '.a_b', ['two']],
    ['<x-card>two</x-card>', 'x-card', ['two']],
    ['<table><tr><td><h1>three</h1></td><h1>two</h1></table>', 'h1', ['one', 'two', 'three']],
    ['<svg><foreignObject><h1>two</h1></foreignObject></svg>', 'h1', ['one', 'two']],
  ]) {
    t.same(fieldOf({ css, list: true }, `<h1>one</h1>${filler}${late}`) ?? [], texts, late)
  }
  t.equal(
    fieldOf('.a', `<h1 class=a>one</h1><p>two${filler.replaceAll('filler', '')}<body class=a>`),
    'one two',
  )
  t.equal(fieldOf({ css: 'div', attr: 'id' }, `<div id=a></div>${'<p></p>'.repeat(500)}<frameset>`), null)
})

t.test('a page is scanned only as far as it is read', async (t) => {
  // cheerio's parse refuses this page for its depth.
  const page = `<h1>one</h1><ul class=rooms><li>a<li>b</ul>${'<p>filler</p>'.repeat(500)}${'<div>'.repeat(5000)}`
  t.same([fieldOf('h1', page), fieldOf({ css: '.rooms li', list: true }, page)], ['one', ['a', 'b']])
  t.throws(() => fieldOf({ css: 'li', list: true }, page), /nested/)
})

t.test('markup that the scanner has no rule for is parsed by cheerio', async (t) => {
  const markup = '<svg><foreignObject><p>a\0b</p></foreignObject></svg>'
  t.equal(tryScan(Buffer.from(markup)), undefined)
  t.equal(firstDifference(parseDocument(markup), parseWithCheerio(markup)), undefined)
})

t.test('the comparison tells trees apart', async (t) => {
  t.match(firstDifference(parseDocument('<b><p>x</b>y'), parseWithCheerio('<b><p>x</p></b>y')), /instead of/)
})

t.test('bytes that are no UTF-8 read as they do in the decoded page', async (t) => {
  const differences = []
  for (let seed = 0; seed < 1000; seed++) {
    const random = seeded(seed)
    const bytes = Buffer.from(brokenMarkup(random))
    for (let count = 0; count < 5; count++) bytes[random.int(1, bytes.length)] = random.int(0x80, 0xff)
    const difference = firstDifference(openHtml(bytes), parseWithCheerio(new TextDecoder().decode(bytes)))
    if (difference) differences.push({ seed, difference })
  }
  t.same(differences.slice(0, 5), [])
})

t.test('a page longer than the reused memory is scanned too', async (t) => {
  const markup = `<table>${'<tr><td class=a>x<td>y'.repeat(50_000)}`
  t.ok(tryScan(Buffer.from(markup)))
  t.equal(firstDifference(parseDocument(markup), parseWithCheerio(markup)), undefined)
})

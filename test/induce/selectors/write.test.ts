import t from 'tap'
import { parseDocument } from '../../../src/document/document.ts'
import { compileSelector } from '../../../src/document/select.ts'
import { escapeCssName, quoteCssString } from '../../../src/induce/selectors/escape.ts'
import { isGenerated } from '../../../src/induce/selectors/stable-names.ts'
import { writeFieldSelector, writeSetSelector } from '../../../src/induce/selectors/write.ts'
import { seeded } from '../../support/random.ts'

/** The selector written for the elements whose text begins with `x`. */
function cssForMarked(html, tag) {
  const document = parseDocument(html)
  return writeSetSelector(compileSelector(`${tag}:contains("x")`).all(document), [document])
}

t.test('a set is selected by its plainest lasting mark', async (t) => {
  t.equal(cssForMarked('<p class="odd hit css-1a2b3c">x<p class="even hit css-1a2b3c">x<p>y', 'p'), 'p.hit')
  t.equal(cssForMarked('<ul><li>y</ul><ul id="found"><li>x<li>x</ul>', 'li'), '#found > li')
  t.equal(cssForMarked('<table><tr><th>y<tr><td>x<tr><td>x</table>', 'tr'), 'tr:has(td)')
  t.equal(cssForMarked('<p>y<p>x<p>y<p>x<p>y<p>x', 'p'), 'p:nth-of-type(2n+2)')
})

t.test("a field's selector matches nothing in a record that lacks the field", async (t) => {
  const records = compileSelector('div').all(
    parseDocument('<div><p><b>x</b></p><i><b>y</b></i></div><div><i><b>y</b></i></div>'),
  )
  const targets = records.map((scope) => ({
    scope,
    element: compileSelector('b:contains("x")').first(scope),
  }))
  t.equal(writeFieldSelector(targets), 'p > b')
})

t.test('generated names are told from chosen ones', async (t) => {
  t.same(
    ['css-1x9f3k', 'sc-bdVaJa', 'Card_title__3xK9p', 'post-48213', 'a8f3e2'].filter(
      (name) => !isGenerated(name),
    ),
    [],
  )
  t.same(['price', 'productTitle', 'h1-title', 'col2', 'card__old-price'].filter(isGenerated), [])
})

t.test('any name or value, once escaped, selects itself', async (t) => {
  const random = seeded(1)
  const document = parseDocument('<p>')
  const element = compileSelector('p').first(document)
  for (let round = 0; round < 200; round++) {
    const name = Array.from({ length: random.int(1, 5) }, () => random.pick([...'a1-_.:/[]"\\#(é北'])).join(
      '',
    )
    Object.assign(element.attribs, { class: name, title: `${name}\n` })
    t.equal(
      compileSelector(`.${escapeCssName(name)}[title=${quoteCssString(`${name}\n`)}]`).first(document),
      element,
      name,
    )
  }
})

import t from 'tap'
import { learnFrom } from '../induce/examples/support.ts'
import { nameOf, pageOf, suggestChecked, times } from '../induce/suggest/support.ts'
import { fieldOf } from './support/read.ts'

const INLINE = 'data:image/gif;base64,R0lGODlhAQABAAAAACw='
const photo = 'https://hotels.example/p.jpg'

t.test('an image gives its photo, not its placeholder or the link around it', async (t) => {
  for (const image of [
    '<img src=/p.jpg>',
    '<img src=/p.jpg data-hover-src=/back.jpg>',
    '<img src=blank.gif data-src=/p.jpg>',
    '<img src=/blur.jpg data-lazy-src=/p.jpg>',
    '<img data-original=/p.jpg>',
    `<img src="${INLINE}" data-photo=/p.jpg>`,
    '<img srcset="/s.jpg 400w,\n/p.jpg\n800w, /m.jpg 600w">',
    '<img src=/x.gif srcset="/s.jpg 400w, /p.jpg 800w">',
    '<img src=/p.jpg srcset="/p.jpg 400w, /l.jpg 800w">',
    '<img src=/p.jpg srcset="/l.jpg 2x">',
    `<img src="${INLINE}" srcset="${INLINE}" data-srcset="/l.jpg 2x, /p.jpg">`,
    '<picture><source data-srcset=/p.jpg><img src=/img/spacer.gif></picture>',
    `<img src="${INLINE}"><noscript><img src=/p.jpg></noscript>`,
    '<noscript><img src=/p.jpg></noscript><img src=/lazy-placeholder.png>',
  ]) {
    t.equal(fieldOf({ css: 'img', type: 'url' }, `<a href=/item>${image}</a>`), photo, image)
    t.equal(fieldOf({ css: 'div', type: 'url' }, `<div>${image}</div>`), photo, `around ${image}`)
  }
  t.equal(
    fieldOf({ css: 'picture', type: 'url' }, '<a href=/item><picture><img src=/p.jpg></picture></a>'),
    photo,
  )
  t.equal(fieldOf({ css: 'img', type: 'url' }, `<a href=/item><img src="${INLINE}"></a>`), null)
})

t.test('a named attribute is read as it is, and a srcset gives its widest', async (t) => {
  const image = '<img src=/blank.gif srcset="/w_1,h_1/s.jpg 1w, /w_2,h_2/p.jpg 2w">'
  t.equal(fieldOf({ css: 'img', attr: 'src' }, image), '/blank.gif')
  t.equal(fieldOf({ css: 'img', attr: 'srcset', type: 'url' }, image), 'https://hotels.example/w_2,h_2/p.jpg')
})

const LAZY = [
  (n) => `<img src=/blank.gif data-src=/p/${n}.jpg>`,
  (n) => `<img src=/blank.gif srcset="/s/${n}.jpg 200w, /p/${n}.jpg 800w">`,
  (n) => `<img src="${INLINE}"><noscript><img src=/p/${n}.jpg></noscript>`,
]

/** As on real sites, the first images are not lazy. */
function listWith(lazy) {
  const image = (n) => (n < 2 ? `<img src=/p/${n}.jpg>` : lazy(n))
  const item = (n) =>
    `<li class=inn><a href=/inn/${n}>${image(n)}</a><h3>${nameOf(n)}</h3><b>$${90 + n}</b></li>`
  return `<ul>${times(8, item)}</ul>`
}

const photosAt = (origin) => Array.from({ length: 8 }, (_, n) => `${origin}/p/${n}.jpg`)

t.test('suggest finds the photos of a lazy list', async (t) => {
  for (const lazy of LAZY) {
    const [{ records }] = suggestChecked([pageOf(listWith(lazy))]).candidates
    t.strictSame(
      records.map(({ image }) => image),
      photosAt('https://www.acme.example'),
      lazy(3),
    )
  }
})

t.test('learn finds the photos of a lazy list, from eager or lazy examples', async (t) => {
  const photos = photosAt('https://inns.example')
  for (const lazy of LAZY) {
    for (const shown of [
      [0, 1],
      [3, 4],
    ]) {
      const { read } = learnFrom([
        [listWith(lazy), ...shown.map((n) => ({ name: nameOf(n), photo: photos[n] }))],
      ])
      t.strictSame(
        read(listWith(lazy)).map(({ photo }) => photo),
        photos,
        lazy(3),
      )
    }
  }
})

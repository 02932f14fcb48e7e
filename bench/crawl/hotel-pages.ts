import { seeded } from '../../test/support/random.ts'

export const WORDS =
  `garden harbour quiet station market river terrace breakfast museum courtyard sunny historic family
  lounge balcony central spacious modern friendly walking old town beach bright linen coffee evening`.split(
    /\s+/,
  )
export const CITIES = [
  'Lisbon',
  'Kraków',
  'Hà Nội',
  '北京',
  'Oslo',
  'Porto',
  'Kyoto',
  'Lyon',
  'Turin',
  'Ghent',
  'Riga',
  'Graz',
]
const ROOMS = [
  'Single',
  'Twin',
  'Double',
  'Queen',
  'King',
  'Triple',
  'Family',
  'Studio',
  'Loft',
  'Suite',
  'Penthouse',
]
export const LIST_LENGTH = 50

const times = (count: number, write: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => write(index)).join('\n')

function layout(title: string, main: string, lists: number) {
  const menu = (name: string, count: number) =>
    `<ul class="${name}">${times(count, (index) => `<li class="${name}-item"><a class="${name}-link" href="/list/${(index % lists) + 1}.html"><span>${WORDS[index % WORDS.length]}</span></a></li>`)}</ul>`
  return `<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><title>${title}</title><meta name="viewport" content="width=device-width">
<link rel="stylesheet" href="/site.css"><style>${times(30, (index) => `.col-${index}>.card{margin:${index}px;padding:0 4px}`)}</style>
<script>window.config={${times(40, (index) => `flag${index}:${index}<3?"<b>on</b>":"off",`)}}</script></head>
<body><header class="site-header"><nav>${menu('menu', 50)}</nav></header>
<!-- content --><main id="content">${main}</main>
<footer class="site-footer">${menu('footer', 30)}<p>&copy; Stays &amp; more</p></footer></body></html>`
}

/** About 52 KB and 880 elements, with five to eleven rooms and a hundred links. */
export function hotelPage(id: number, hotels: number) {
  const { int, pick } = seeded(id)
  const words = (count: number) => Array.from({ length: count }, () => pick(WORDS)).join(' ')
  const name = `${words(2).replace(/\b\w/g, (letter) => letter.toUpperCase())} Hotel ${id}`
  const room = (index: number) =>
    `<tr class="room"><td class="type">${ROOMS[index]}</td><td class="beds">${int(1, 4)}</td><td class="price">$${int(40, 900)}.${int(10, 99)}</td><td><button class="book" type="button">Book</button></td></tr>`
  const review = () =>
    `<article class="review card col-12" data-review="${int(1e6, 9e6)}" itemprop="review"><div class="author"><img src="/a/${int(1, 999)}.png" alt="" width="32" height="32" loading="lazy"><span class="who">${words(2)}</span></div><div class="marks">${'<i class="icon icon-star" aria-hidden="true"></i>'.repeat(4)}</div><h4>${words(3)}</h4><p>${words(62)} <em>${words(2)}</em></p></article>`
  const nearby = () =>
    `<li class="card"><a href="/hotel/${int(1, hotels)}.html"><img src="/p/${int(1, 999)}.jpg" alt="${words(2)}"><b>${words(2)}</b></a></li>`
  const main = `<section class="hotel"><h1 class="hotel-name">${name}</h1>
<p class="address">${int(1, 200)} ${words(1)} street, ${pick(CITIES)}</p><span class="stars">${int(1, 5)}</span> <span class="rating">${int(50, 99) / 10}</span>
<ul class="amenities">${times(20, () => `<li><span>${words(2)}</span></li>`)}</ul>
<table class="rooms"><thead><tr><th>Room</th><th>Beds</th><th>Price</th><th></th></tr></thead><tbody>${times(int(5, 11), room)}</tbody></table></section>
<section class="reviews">${times(37, review)}</section><aside><ul class="nearby">${times(20, nearby)}</ul></aside>`
  return layout(name, main, Math.ceil(hotels / LIST_LENGTH))
}

export function listPage(page: number, hotels: number) {
  const lists = Math.ceil(hotels / LIST_LENGTH)
  const first = (page - 1) * LIST_LENGTH + 1
  const links = times(
    Math.min(LIST_LENGTH, hotels - first + 1),
    (index) => `<li><a href="/hotel/${first + index}.html">Hotel ${first + index}</a></li>`,
  )
  const pager = times(
    Math.min(10, lists - page),
    (index) => `<a href="/list/${page + index + 1}.html">${page + index + 1}</a>`,
  )
  return layout(`Page ${page}`, `<ol>${links}</ol><div class="pager">${pager}</div>`, lists)
}

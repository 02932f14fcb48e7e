import { range } from '../../support/mutable-site.ts'
import { extract } from '../support/read.ts'

export const BUY = '<button>Add to cart</button>'

export const jsonLd = (value: object) =>
  `<script type="application/ld+json">${JSON.stringify({ '@context': 'https://schema.org', ...value })}</script>`

export const productLd = (offers: object, rest = {}) =>
  jsonLd({ '@type': 'Product', name: 'Trail Tent', offers, ...rest })

/** Teasers for other products, with classes that tell nothing. */
export const cards = (count = 4) =>
  `<div>${range(1, count)
    .map(
      (id) =>
        `<div class="c1"><a href="/p/other-${id}"><img src="/${id}.jpg"></a><a href="/p/other-${id}">Stove ${id}</a><span class="price">$${id}1.00</span>${BUY}</div>`,
    )
    .join('')}</div>`

/** A page in a shop's usual frame, which has amounts of its own. */
export function framed(main: string, head = '', lang = 'en') {
  return `<html lang="${lang}"><head>${head}</head><body>
    <header><a href="/"><img src="/logo.png"></a><p>Free shipping over $50</p><a href="/cart">Cart <span class="price">$12.00</span></a></header>
    <main>${main}</main><footer>Gift cards from $25. Tel: +1 555 010 9999 <address>1 Company Road, Leeds</address></footer></body></html>`
}

export function readItem(auto: string, html: string, url = 'https://shop.example/p/trail-tent') {
  return extract({ auto }, html, { url }).records[0]?.values
}

export const readTent = (body: string, head = '', url?: string) =>
  readItem('product', framed(`<h1>Trail Tent</h1>${body}`, head), url)

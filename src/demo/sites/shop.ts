import { formatAmount, renderEach, type Site } from './layout.ts'
import { seededRandom } from './random.ts'

const PAGE_SIZE = 12
const materials = ['Canvas', 'Leather', 'Bamboo', 'Linen', 'Cork', 'Wool']
const things = [
  'backpack',
  'wallet',
  'sun hat',
  'luggage tag',
  'pouch',
  'journal',
  'slippers',
  'tote bag',
  'eye mask',
  'map case',
]

const products = things.flatMap((thing) => materials.map((material) => `${material} ${thing}`))

function renderProduct(name: string): string {
  const sku = `WG-${101 + products.indexOf(name)}`
  const price = seededRandom(name).between(8, 120) - 0.01
  return `<li class="product"><div><h3>${name}</h3><small class="sku">${sku}</small></div>
<div class="price">$${formatAmount(price, 2)}</div></li>`
}

const script = `const [list, button] = [document.querySelector('.cards'), document.querySelector('.more')]
button.onclick = async () => {
  button.disabled = true
  const response = await fetch('/shop/?from=' + list.children.length)
  const page = new DOMParser().parseFromString(await response.text(), 'text/html')
  list.append(...page.querySelectorAll('.product'))
  button.disabled = false
  if (!page.querySelector('.more')) button.remove()
}`

/** A list that only a browser gets to the end of. */
export const shopSite: Site = {
  name: 'Wayfarer Goods',
  home: '/shop/',
  tagline: 'Things to travel with',
  color: '#3f6b3a',
  menu: [
    ['Shop', '/shop/'],
    ['Hotels', '/hotels/'],
    ['Flights', '/flights/'],
  ],
  render({ pathname, searchParams }) {
    if (pathname !== '/shop/') return undefined
    const from = Number(searchParams.get('from')) || 0
    const list = `<ul class="cards">${renderEach(products.slice(from, from + PAGE_SIZE), renderProduct)}</ul>`
    const more =
      from + PAGE_SIZE < products.length
        ? `<button class="more">Load more</button>\n<script>${script}</script>`
        : ''
    return { title: 'All products', content: `<h1>All products</h1>\n${list}\n${more}` }
  },
}

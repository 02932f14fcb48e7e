// What a simulated site sells, and the ordinary ways in which that changes between crawls.
import type { seeded } from '../../test/support/random.ts'

export type Random = ReturnType<typeof seeded>
export type Room = { type: string; price: number; isSoldOut: boolean }
export type Item = {
  id: number
  code: string
  name: string
  price: number
  phone: string
  section: string
  description: string
  rooms: Room[]
  isListed: boolean
  isSoldOut: boolean
  /** How often its URL has changed. */
  moves: number
}
export type Stock = {
  items: Item[]
  usualSize: number
  sections: string[]
  /** Whether what is sold out stays on its page with a label, or vanishes. */
  labelsSoldOut: boolean
  today: number
  listMoves: number
}

const ADJECTIVES =
  'Amber Brisk Coastal Dusky Early Fine Grand Hidden Ivory Jolly Keen Lunar Misty Noble'.split(' ')
const NOUNS = 'Anchor Birch Cedar Dune Ember Fjord Grove Harbour Isle Juniper Kestrel Lark Meadow Nook'.split(
  ' ',
)
const SECTIONS = ['Shoes', 'Garden', 'Kitchen', 'Travel', 'Outdoor', 'Office', 'Lighting']
const ROOM_TYPES = ['Single', 'Twin', 'Double', 'Family', 'Suite']

export function createStock(random: Random, usualSize: number): Stock {
  const sections = random.shuffle(SECTIONS).slice(0, random.int(3, 5))
  const names = random.shuffle(ADJECTIVES.flatMap((first) => NOUNS.map((second) => `${first} ${second}`)))
  const prefix = random.pick(['A', 'SKU-', 'ref', 'X7-'])
  const items = names.slice(0, Math.round(usualSize * 1.6)).map((name, index) => ({
    id: index + 1,
    code: `${prefix}${1000 + index * 7}`,
    name,
    price: random.int(40, 600),
    phone: `555 ${2000 + index * 13}`,
    section: random.pick(sections),
    description: `${random
      .shuffle([...ADJECTIVES, ...NOUNS])
      .slice(0, 12)
      .join(' ')
      .toLowerCase()}.`,
    rooms: ROOM_TYPES.slice(0, random.int(2, 5)).map((type) => ({
      type,
      price: random.int(40, 400),
      isSoldOut: false,
    })),
    isListed: index < usualSize,
    isSoldOut: false,
    moves: 0,
  }))
  return { items, usualSize, sections, labelsSoldOut: random.chance(0.5), today: 0, listMoves: 0 }
}

export const listed = (stock: Stock): Item[] => stock.items.filter((item) => item.isListed)

export function someOf<T>(random: Random, all: T[], share: number): T[] {
  return random.shuffle(all).slice(0, Math.ceil(all.length * share))
}

/** Lists or withdraws items until there are this many. A site never runs out altogether. */
function resize(stock: Stock, random: Random, size: number): void {
  const surplus = listed(stock).length - Math.max(4, Math.round(size))
  const unlisted = stock.items.filter((item) => !item.isListed)
  for (const item of random.shuffle(surplus > 0 ? listed(stock) : unlisted).slice(0, Math.abs(surplus))) {
    item.isListed = !item.isListed
  }
}

function movePrices(stock: Stock, random: Random, share: number, factor: () => number): void {
  for (const item of someOf(random, listed(stock), share)) {
    for (const offer of [item, ...item.rooms]) {
      offer.price = Math.min(990, Math.max(25, Math.round(offer.price * factor())))
    }
  }
}

export const changes = {
  nothing() {},
  'prices move': (stock, random) =>
    movePrices(stock, random, random.pick([0.1, 0.3, 1]), () => 0.8 + random.next() * 0.45),
  'a sale or its end': (stock, random) => {
    const factor =
      listed(stock).reduce((sum, { price }) => sum + price / listed(stock).length, 0) > 250 ? 0.5 : 2
    movePrices(stock, random, 1, () => factor)
  },
  'a few come and go': (stock, random) => {
    const size = listed(stock).length
    resize(stock, random, size - random.int(1, 3))
    resize(stock, random, size + random.int(-1, 2))
  },
  'a third sells out': (stock, random) => {
    for (const item of listed(stock)) for (const room of item.rooms) room.isSoldOut ||= random.chance(1 / 3)
    if (!stock.labelsSoldOut) return resize(stock, random, (listed(stock).length * 2) / 3)
    for (const item of someOf(random, listed(stock), 1 / 3)) item.isSoldOut = true
  },
  'new stock arrives': (stock, random) => {
    resize(stock, random, Math.max(stock.usualSize, listed(stock).length))
    for (const item of listed(stock)) for (const offer of [item, ...item.rooms]) offer.isSoldOut = false
  },
  'the season turns': (stock, random) => {
    const isLow = listed(stock).length < stock.usualSize * 0.7
    const size = isLow
      ? stock.usualSize * (1 + random.next() / 2)
      : listed(stock).length * (0.25 + random.next() / 2)
    resize(stock, random, size)
  },
  'a category empties': (stock, random) => {
    const section = random.pick(stock.sections)
    if (listed(stock).filter((item) => item.section !== section).length < 4) return
    for (const item of stock.items) if (item.section === section) item.isListed = false
  },
  'URLs move': (stock, random) => {
    stock.listMoves++
    for (const item of someOf(random, listed(stock), random.pick([0.2, 1]))) item.moves++
  },
} satisfies Record<string, (stock: Stock, random: Random) => void>

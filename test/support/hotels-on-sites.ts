import { seeded } from './random.ts'

const SYLLABLES =
  'ba ren to mi sol ka ver lu dan pe ro sti gal mon fi zar nel cu bre tis ho wen dra pol'.split(' ')
const KINDS = ['Hotel', 'Inn', 'Lodge', 'Suites', 'Resort', 'Guest House']
const CHAINS = ['Ibis', 'Holiday Inn Express', 'Best Western', 'Motel One']
const STREETS = [
  ['Street', 'St.'],
  ['Road', 'Rd'],
  ['Avenue', 'Ave'],
]

export const hotelFields = {
  name: 'string',
  address: 'string',
  city: 'string',
  phone: 'string',
  price: 'number',
}

function makeWord(random, syllables: number): string {
  const word = Array.from({ length: syllables }, () => random.pick(SYLLABLES)).join('')
  return word[0].toUpperCase() + word.slice(1)
}

/** Hotel number `id` as site 0, 1 or 2 writes it. One in five is a branch that has only its chain's name. */
export function describeHotel(id: number, site: number, cities = 5) {
  const random = seeded(Math.imul(id, 0x85ebca6b) ^ (id >>> 7))
  const city = makeWord(seeded(1000 + random.int(1, cities)), 3)
  const [word, kind] = [makeWord(random, 4), random.pick(KINDS)]
  const chain = random.chance(0.2) && random.pick(CHAINS)
  const [house, street, suffix] = [random.int(1, 400), makeWord(random, 3), random.pick(STREETS)]
  const [area, line] = [random.int(200, 999), random.int(1_000_000, 9_999_999)]
  return {
    name: chain
      ? `${chain} ${city}`
      : [`${word} ${kind}`, `${kind} ${word} ${city}`, word.toUpperCase()][site],
    address: site === 2 ? `${street} ${suffix[0]}, ${house}` : `${house} ${street} ${suffix[site]}`,
    city,
    phone: [`(${area}) ${line}`, `+1 ${area}-${line}`, null][site],
    price: random.int(40, 300) + site,
  }
}

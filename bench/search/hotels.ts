import { openStore } from '../../src/store/store.ts'
import { seeded } from '../../test/support/random.ts'
import { collectionOf, stocker } from '../../test/support/records.ts'
import { emptyLocation } from '../../test/support/store.ts'

const SYLLABLES =
  'ba be bo ca da del en fa gar ha in ka la li ma mon na no or pa qui ra ri sa sol ta ter ul va zen'.split(
    ' ',
  )
const BATCH = 10_000

/** Draws ranks from 0, each as often as one over its place: how words and queries repeat in real use. */
export function zipf(random, size: number) {
  let sum = 0
  const bounds = Array.from({ length: size }, (_, rank) => {
    sum += 1 / (rank + 1)
    return sum
  })
  return () => {
    const point = random.next() * sum
    let [low, high] = [0, size - 1]
    while (low < high) {
      const middle = (low + high) >> 1
      if (bounds[middle] < point) low = middle + 1
      else high = middle
    }
    return low
  }
}

/** The same hotels each time, in batches, from a vocabulary of 20,000 made-up words. */
export function* hotelBatches(count: number) {
  const random = seeded(1)
  const coin = () => Array.from({ length: random.int(2, 4) }, () => random.pick(SYLLABLES)).join('')
  const vocabulary = Array.from({ length: 20_000 }, coin)
  const [wordRank, cityRank] = [zipf(random, vocabulary.length), zipf(random, 200)]
  const words = (length: number) => Array.from({ length }, () => vocabulary[wordRank()]).join(' ')
  for (let first = 0; first < count; first += BATCH) {
    yield Array.from({ length: Math.min(BATCH, count - first) }, (_, place) => ({
      _id: `hotel-${String(first + place).padStart(16, '0')}`,
      name: `${words(2)} Hotel`,
      address: `${random.int(1, 200)} ${words(2)} Street`,
      city: vocabulary[1000 + cityRank()],
      stars: random.int(1, 5),
      price: random.int(4000, 90_000) / 100,
    }))
  }
}

/** The settings of a server whose store holds these hotels. ENGINE=postgres takes PostgreSQL. */
export async function storeOfHotels(count: number) {
  const location = await emptyLocation(process.env.ENGINE)
  const store = await openStore(location)
  const { define, put } = stocker(store)
  await define(
    collectionOf('hotels', {
      name: 'string',
      address: 'string',
      city: 'string',
      stars: 'integer',
      price: 'number',
    }),
  )
  for (const batch of hotelBatches(count)) await put('hotels', batch)
  await store.close()
  return { DATA: location.dataFolder, DATABASE_URL: location.databaseUrl ?? '' }
}

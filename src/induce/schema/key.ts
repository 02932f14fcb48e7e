import type { Value, Values } from '../../extract/types.ts'
import { splitWords } from '../labels/names.ts'

const IDENTIFYING = /^(?:id|sku|code|isbn|gtin\d*|docket|ref|reference|identifier|symbol|iso)$/
const NAMING = /^(?:name|title|headline|currency|country)$/
// These change while the record stays the same, or say only where it stands in the list.
const CHANGING =
  /^(?:rank|position|pos|score|price|rate|rating|count|total|image|updated|status|postal|zip|logo|thumbnail|section)$/
const PLAINLY_A_KEY = /^(?:id|sku|isbn|code|url|name|title|headline)$/
const MIN_RECORDS = 3
const MAX_KEY_LENGTH = 160

/** How fit a field is to identify a record; 0 if not at all. */
function scoreKeyField(name: string, values: (Value | undefined)[]): number {
  const words = splitWords(name)
  if (values.some((value) => typeof value !== 'string' && !Number.isInteger(value))) return 0
  const texts = values.map(String)
  // That a few records differ in a field says nothing: only its name can.
  if (values.length < MIN_RECORDS && !PLAINLY_A_KEY.test(name)) return 0
  if (words.some((word) => CHANGING.test(word)) || texts.some((text) => text.startsWith('#'))) return 0
  if (words.some((word) => IDENTIFYING.test(word))) return words.length === 1 ? 6 : 3.5
  if (texts.every((text) => /^https?:\/\//.test(text))) return name === 'url' ? 5 : 2
  // Bare numbers are amounts or places in the list, and long texts get edited.
  if (texts.every((text) => /^[^\p{L}\d]*\d[\d.,\s]*[^\p{L}\d]*$/u.test(text))) return 0
  if (texts.some((text) => text.length > MAX_KEY_LENGTH)) return 0
  if (texts.every((text) => /^[A-Z]{3}$/.test(text))) return 4
  return words.some((word) => NAMING.test(word)) ? 3 : 1
}

/** One field, or else two, that every record fills and that tell all the records apart. */
export function inferKey(records: Values[]): string[] | undefined {
  const fit = Object.keys(records[0] ?? {})
    .map((name) => ({
      name,
      fitness: scoreKeyField(
        name,
        records.map((record) => record[name]),
      ),
    }))
    .filter(({ fitness }) => fitness > 0)
    .sort((a, b) => b.fitness - a.fitness)
    .slice(0, 5)
    .map(({ name }) => name)
  const pairs = fit.flatMap((first, index) => fit.slice(index + 1).map((second) => [first, second]))
  const identitiesBy = (names: string[]): number =>
    new Set(records.map((record) => JSON.stringify(names.map((name) => record[name])))).size
  return [...fit.map((name) => [name]), ...pairs].find((names) => identitiesBy(names) === records.length)
}

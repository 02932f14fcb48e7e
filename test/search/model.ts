import { hash } from 'node:crypto'

// A plain reading of what a query means. It shares no code with the engines, whose answers are checked against it.

const META = [{ name: '_meta.template', type: 'string', list: false }]
const isText = ({ type }) => ['string', 'currency', 'url'].includes(type)
const plain = (text) =>
  text.normalize('NFKD').toLowerCase().replace(/\p{M}/gu, '').replace('đ', 'd').replace('ς', 'σ')
const compareBytes = (a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b))

function compare(field, a, b) {
  return isText(field) ? compareBytes(plain(a), plain(b)) : Number(a > b) - Number(a < b)
}

/** Texts that differ only in case, accents or past 100 characters go by their digests. */
function compareInSort(field, a, b, descending) {
  if (a === null || b === null) return Number(a === null) - Number(b === null)
  const order = isText(field)
    ? compare(field, a.slice(0, 100), b.slice(0, 100)) || compareBytes(hash('md5', a), hash('md5', b))
    : compare(field, a, b)
  return descending ? -order : order
}

/** `hoursEast` is the offset of the site's time zone. */
function resolveOperand({ type }, operand, hoursEast = 0) {
  const [text, days = 0] = /^today([+-]\d+)?$/.exec(operand) ?? []
  if (!text) return operand
  const day = new Date(Date.now() + (Number(days) * 24 + hoursEast) * 3_600_000).toISOString().slice(0, 10)
  return type === 'date' ? day : new Date(Date.parse(day) - hoursEast * 3_600_000).toISOString()
}

const toMillionths = (number) => BigInt(Math.round(number * 1e6))

/** As a fraction, by the last quotes up to a day, in three steps at most. The currencies must form no ring. */
function findRate(quotes, from, to, day, steps = 3) {
  if (from === to) return [1n, 1n]
  const known = steps > 0 ? quotes.filter((quote) => quote.day <= day) : []
  for (const next of new Set(known.flatMap(({ base, quote }) => [base, quote]))) {
    const last = known
      .filter(({ base, quote }) => (base === from && quote === next) || (base === next && quote === from))
      .sort((a, b) => compareBytes(b.day, a.day))[0]
    const onward = last && findRate(quotes, next, to, day, steps - 1)
    if (!onward) continue
    const step = [toMillionths(last.rate), toMillionths(1)]
    if (last.base !== from) step.reverse()
    return [onward[0] * step[0], onward[1] * step[1]]
  }
  return undefined
}

/** By the angle between the two points' unit vectors. */
function distance(a, b) {
  const toVector = ({ lat, lng }) => {
    const [φ, λ] = [lat, lng].map((degrees) => (degrees * Math.PI) / 180)
    return [Math.cos(φ) * Math.cos(λ), Math.cos(φ) * Math.sin(λ), Math.sin(φ)]
  }
  const [u, v] = [a, b].map(toVector)
  return 2 * 6_371_000 * Math.asin(Math.hypot(...u.map((part, axis) => part - v[axis])) / 2)
}

export const listFields = ({ fields }) => [...fields, ...META]

export class Model {
  collections
  /** By collection and then by id, in the order of first sight. */
  records = {}

  /** The `currency` of the query at hand. */
  currency
  hoursEast

  /** `hoursEast` is by template. */
  constructor(collections, hoursEast) {
    this.hoursEast = hoursEast
    this.collections = Object.fromEntries(collections.map((collection) => [collection.name, collection]))
    for (const { name } of collections) this.records[name] = new Map()
  }

  all(name) {
    return [...this.records[name].values()]
  }

  parentOf(name, record) {
    return this.records[this.collections[name].parent].get(record._parent)
  }

  convert(amount, from, day = '9999') {
    const [times, over] = findRate(this.all('rates'), from, this.currency, day) ?? []
    if (!times) return null
    return (
      (Math.sign(amount) * Number((2n * toMillionths(Math.abs(amount)) * times + over) / (2n * over))) / 1e6
    )
  }

  /** A field, and the record's value for it. Money also has its `stored` amount and its `code`, and may lack a rate. */
  read(name, record, path) {
    if (path.startsWith('parent.'))
      return this.read(this.collections[name].parent, record && this.parentOf(name, record), path.slice(7))
    const field = listFields(this.collections[name]).find((candidate) => candidate.name === path)
    const stored = (path === '_meta.template' ? record?._meta.template : record?.[path]) ?? null
    if (!field?.currencies || stored === null) return { field, value: stored }
    const source = field.currencies[record._meta.template] ?? null
    const code = source in record ? record[source] : source
    const value = this.currency ? this.convert(stored, code) : stored
    return { field, value, stored, code, lacksRate: value === null }
  }

  /** With `isLenient`, an amount with no rate passes each comparison. */
  passes(name, record, where, isLenient = false) {
    return Object.keys(where).every((key) => {
      const test = where[key]
      if (key === 'and') return test.every((part) => this.passes(name, record, part, isLenient))
      if (key === 'or') return test.some((part) => this.passes(name, record, part, isLenient))
      if (key === 'parent') {
        const parent = this.parentOf(name, record)
        return parent !== undefined && this.passes(this.collections[name].parent, parent, test, isLenient)
      }
      if (key in this.collections) {
        const has = (filter, leniently) =>
          this.children(key, record).some((child) => this.passes(key, child, filter, leniently))
        return (!test.some || has(test.some, isLenient)) && (!test.none || !has(test.none, false))
      }
      const { field, value, lacksRate } = this.read(name, record, key)
      const items = [value ?? []].flat()
      const [[operator, given]] = Object.entries(test)
      if (operator === 'exists') return (items.length > 0 || lacksRate === true) === given
      const operands = [given]
        .flat()
        .map((operand) => resolveOperand(field, operand, this.hoursEast[record._meta.template]))
      if (lacksRate) return isLenient && operands.length > 0
      if (operator === 'ne') return items.length > 0 && !items.includes(operands[0])
      if (operator === 'eq' || operator === 'in') return items.some((item) => operands.includes(item))
      const signs = { gt: [1], gte: [0, 1], lt: [-1], lte: [-1, 0] }[operator]
      return items.some((item) => signs.includes(compare(field, item, operands[0])))
    })
  }

  /** Whether `where` tests an amount with no rate, of the record or of a relative that meets its other conditions. */
  testsUnconverted(name, record, where) {
    const inRelative = (owner, relative, part) =>
      relative &&
      part &&
      this.passes(owner, relative, part, true) &&
      this.testsUnconverted(owner, relative, part)
    return Object.keys(where).some((key) => {
      const test = where[key]
      if (key === 'and' || key === 'or') return test.some((part) => this.testsUnconverted(name, record, part))
      if (key === 'parent')
        return inRelative(this.collections[name].parent, this.parentOf(name, record), test)
      if (!(key in this.collections)) return this.read(name, record, key).lacksRate
      return this.children(key, record).some((child) =>
        [test.some, test.none].some((part) => inRelative(key, child, part)),
      )
    })
  }

  countUnconverted(name, { q, where, sort, near, facets }) {
    const paths = [
      ...this.collections[name].fields.map((field) => field.name),
      ...(sort.match(/[^-,]+/g) ?? []),
      facets ?? [],
    ].flat()
    const readsUnconverted = (record, path) => {
      const [head, rest] = path.split(/\.(.*)/)
      if (!(head in this.collections)) return this.read(name, record, path).lacksRate
      return this.chosenChildren(head, record, where, true).some(
        (child) => this.read(head, child, rest).lacksRate,
      )
    }
    return this.select(name, { q, near, where: {}, sort: '' }).filter(
      (record) =>
        this.passes(name, record, where, true) &&
        (this.testsUnconverted(name, record, where) || paths.some((path) => readsUnconverted(record, path))),
    ).length
  }

  children(name, parent) {
    return this.all(name).filter(({ _parent }) => _parent === parent._id)
  }

  /** The children that pass a `some` of the parent's `where`. */
  chosenChildren(name, parent, where, isLenient = false) {
    const listSomes = (part) => [
      ...(part[name]?.some ? [part[name].some] : []),
      ...[...(part.and ?? []), ...(part.or ?? [])].flatMap(listSomes),
    ]
    const somes = listSomes(where)
    return this.children(name, parent).filter(
      (child) => somes.length === 0 || somes.some((some) => this.passes(name, child, some, isLenient)),
    )
  }

  /** Ties keep their order. */
  sort(name, records, sort: string[], where) {
    const keysOf = (record) =>
      sort.map((text) => {
        const [descending, path] = [text.startsWith('-'), text.replace('-', '')]
        const [head, rest] = path.split(/\.(.*)/)
        if (!(head in this.collections)) return { descending, ...this.read(name, record, path) }
        const [first] = this.sort(
          head,
          this.chosenChildren(head, record, where),
          [text.replace(`${head}.`, '')],
          {},
        )
        return { descending, ...this.read(head, first, rest) }
      })
    const keys = new Map(records.map((record) => [record, keysOf(record)]))
    return records.toSorted(
      (a, b) =>
        keys
          .get(a)
          .map(({ field, value, descending }, index) =>
            compareInSort(field, value, keys.get(b)[index].value, descending),
          )
          .find(Boolean) ?? 0,
    )
  }

  distanceTo(name, record, near) {
    const point = this.read(name, record, near.field).value
    return point && distance(point, near)
  }

  select(name, { q, where, sort, distinct = '', near }) {
    let found = this.all(name).filter((record) => this.passes(name, record, where))
    if (q) found = found.filter(({ about }) => about?.split(' ').includes(q))
    if (near) {
      const away = (record) => this.distanceTo(name, record, near) ?? 1e10
      found = found
        .filter((record) => away(record) <= (near.radiusM ?? 1e10))
        .sort((a, b) => away(a) - away(b))
    }
    const seen = new Set()
    return this.sort(name, found, sort.split(',').filter(Boolean), where).filter((record) => {
      const value = distinct ? this.read(name, record, distinct).value : null
      return value === null || (!seen.has(value) && seen.add(value))
    })
  }

  /** With `distinct`, the records of one group count once. */
  countFacet(name, records, path, distinct = '') {
    const groups = new Map()
    for (const record of records) {
      const group = (distinct ? this.read(name, record, distinct).value : null) ?? record
      for (const item of [this.read(name, record, path).value ?? []].flat())
        groups.set(`${item}`, (groups.get(`${item}`) ?? new Set()).add(group))
    }
    return Object.fromEntries([...groups].map(([item, { size }]) => [item, size]))
  }

  /** Amounts of several currencies have none. */
  findRange(name, records, path) {
    const read = records.map((record) => this.read(name, record, path)).filter(({ value }) => value !== null)
    const numbers = read.flatMap(({ value }) => value).filter((value) => typeof value === 'number')
    if (numbers.length === 0 || (!this.currency && new Set(read.map(({ code }) => code)).size > 1))
      return undefined
    return { min: Math.min(...numbers), max: Math.max(...numbers) }
  }

  /** By day, the least, the greatest and the count of the amounts, each at the rate of its day. */
  series(name, { field, dateField, where }) {
    const dated = this.all(name)
      .filter(
        (record) => this.passes(name, record, where) && record[field] !== null && record[dateField] !== null,
      )
      .map((record) => ({
        date: record[dateField],
        value: this.convert(record[field], this.read(name, record, field).code, record[dateField]),
      }))
    const converted = dated.filter(({ value }) => value !== null)
    const points = [...new Set(converted.map(({ date }) => date))].sort().map((day) => {
      const values = converted.filter(({ date }) => date === day).map(({ value }) => value)
      return [day, Math.min(...values), Math.max(...values), values.length]
    })
    return { points, unconverted: dated.length - converted.length }
  }

  withConverted(name, record) {
    const money = this.currency ? this.collections[name].fields.filter(({ currencies }) => currencies) : []
    const amounts = money.map((field) => [field.name, this.read(name, record, field.name).value])
    return money.length > 0 ? { ...record, _converted: Object.fromEntries(amounts) } : record
  }

  /** The record as an answer gives it, with what `include` adds. */
  embed(name, stored, { include, where, sort }) {
    const record = this.withConverted(name, stored)
    if (include === '_matches')
      return {
        ...record,
        _matches: this.all(name)
          .filter((other) => other !== stored && other._entity === record._entity)
          .map((other) => this.withConverted(name, other)),
      }
    if (include in this.collections) {
      const own = sort
        .split(',')
        .flatMap((text) => (text.includes(`${include}.`) ? text.replace(`${include}.`, '') : []))
      return {
        ...record,
        [include]: this.sort(include, this.chosenChildren(include, record, where), own, {}).map((child) =>
          this.withConverted(include, child),
        ),
      }
    }
    if (!include) return record
    const parent = this.parentOf(name, record)
    const further = { include: include.slice(7), where, sort }
    return { ...record, parent: parent ? this.embed(this.collections[name].parent, parent, further) : null }
  }
}

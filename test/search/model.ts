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

function resolveOperand({ type }, operand) {
  const [text, days = 0] = /^today([+-]\d+)?$/.exec(operand) ?? []
  if (!text) return operand
  const instant = `${new Date(Date.now() + Number(days) * 86_400_000).toISOString().slice(0, 10)}T00:00:00.000Z`
  return type === 'date' ? instant.slice(0, 10) : instant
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

  constructor(collections) {
    this.collections = Object.fromEntries(collections.map((collection) => [collection.name, collection]))
    for (const { name } of collections) this.records[name] = new Map()
  }

  all(name) {
    return [...this.records[name].values()]
  }

  parentOf(name, record) {
    return this.records[this.collections[name].parent].get(record._parent)
  }

  /** A field, and the record's value for it. */
  read(name, record, path) {
    if (path.startsWith('parent.'))
      return this.read(this.collections[name].parent, record && this.parentOf(name, record), path.slice(7))
    const field = listFields(this.collections[name]).find((candidate) => candidate.name === path)
    return { field, value: (path === '_meta.template' ? record?._meta.template : record?.[path]) ?? null }
  }

  passes(name, record, where) {
    return Object.keys(where).every((key) => {
      const test = where[key]
      if (key === 'and') return test.every((part) => this.passes(name, record, part))
      if (key === 'or') return test.some((part) => this.passes(name, record, part))
      if (key === 'parent') {
        const parent = this.parentOf(name, record)
        return parent !== undefined && this.passes(this.collections[name].parent, parent, test)
      }
      if (key in this.collections) {
        const has = (filter) => this.children(key, record).some((child) => this.passes(key, child, filter))
        return (!test.some || has(test.some)) && (!test.none || !has(test.none))
      }
      const { field, value } = this.read(name, record, key)
      const items = [value ?? []].flat()
      const [[operator, given]] = Object.entries(test)
      if (operator === 'exists') return items.length > 0 === given
      const operands = [given].flat().map((operand) => resolveOperand(field, operand))
      if (operator === 'ne') return items.length > 0 && !items.includes(operands[0])
      if (operator === 'eq' || operator === 'in') return items.some((item) => operands.includes(item))
      const signs = { gt: [1], gte: [0, 1], lt: [-1], lte: [-1, 0] }[operator]
      return items.some((item) => signs.includes(compare(field, item, operands[0])))
    })
  }

  children(name, parent) {
    return this.all(name).filter(({ _parent }) => _parent === parent._id)
  }

  /** The children that pass a `some` of the parent's `where`. */
  chosenChildren(name, parent, where) {
    const listSomes = (part) => [
      ...(part[name]?.some ? [part[name].some] : []),
      ...[...(part.and ?? []), ...(part.or ?? [])].flatMap(listSomes),
    ]
    const somes = listSomes(where)
    return this.children(name, parent).filter(
      (child) => somes.length === 0 || somes.some((some) => this.passes(name, child, some)),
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

  select(name, { q, where, sort, distinct, near }) {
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

  countFacet(name, records, path) {
    const counts = new Map()
    for (const record of records)
      for (const item of new Set([this.read(name, record, path).value ?? []].flat()))
        counts.set(`${item}`, (counts.get(`${item}`) ?? 0) + 1)
    return Object.fromEntries(counts)
  }

  /** The record as an answer gives it, with what `include` adds. */
  embed(name, record, { include, where, sort }) {
    if (include === '_matches')
      return {
        ...record,
        _matches: this.all(name).filter((other) => other !== record && other._entity === record._entity),
      }
    if (include in this.collections) {
      const own = sort
        .split(',')
        .flatMap((text) => (text.includes(`${include}.`) ? text.replace(`${include}.`, '') : []))
      return {
        ...record,
        [include]: this.sort(include, this.chosenChildren(include, record, where), own, {}),
      }
    }
    if (!include) return record
    const parent = this.parentOf(name, record)
    const further = { include: include.slice(7), where, sort }
    return { ...record, parent: parent ? this.embed(this.collections[name].parent, parent, further) : null }
  }
}

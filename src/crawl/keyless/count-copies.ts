// Equal rows with no key on two pages are two records, unless the pages are two views of one list. Pure.
import { groupBy, uniqBy } from 'es-toolkit'

/** One group's rows on a page, in order. Equal rows have equal ids. */
export interface PageRows {
  key: string
  /** Key of the first page of its `next` chain. */
  chain: string | null
  ids: string[]
}

/** For each id, the key of the page of each row that has it. */
type Occurrences = Map<string, string[]>

/** The prefix keeps a key that is a number in its place, as an object would put it first. */
function splitBy<Item>(items: Item[], keyOf: (item: Item) => string): Item[][] {
  return Object.values(groupBy(items, (item) => `:${keyOf(item)}`))
}

/** Pages whose URLs differ in one number only. Where several numbers vary, the one with most values counts pages. */
function groupByPageNumber(pages: PageRows[]): PageRows[][] {
  return splitBy(pages, ({ key }) => key.replace(/\d+/g, '#')).flatMap((alike) => {
    const numbers = new Map(alike.map((page) => [page, page.key.match(/\d+/g) ?? []]))
    const all = [...numbers.values()]
    const varieties = (all[0] ?? []).map((_, place) => new Set(all.map((found) => found[place])).size)
    const counter = varieties.lastIndexOf(Math.max(...varieties))
    return splitBy(alike, (page) => String(numbers.get(page)?.filter((_, place) => place !== counter)))
  })
}

/** A list is the pages that a page number or a `next` link joins. */
function groupIntoLists(pages: PageRows[]): PageRows[][] {
  const roots = new Map<string, string>()
  function findRoot(key: string): string {
    let root = key
    while (roots.has(root)) root = roots.get(root) as string
    if (root !== key) roots.set(key, root)
    return root
  }
  function join(key: string, other: string): void {
    if (findRoot(key) !== findRoot(other)) roots.set(findRoot(key), findRoot(other))
  }
  for (const numbered of groupByPageNumber(pages))
    for (const { key } of numbered) join(key, (numbered[0] as PageRows).key)
  for (const { key, chain } of pages) join(key, chain ?? key)
  return splitBy(pages, ({ key }) => findRoot(key))
}

function withoutRepeats<Item>(items: Item[], idsOf: (item: Item) => string[]): Item[] {
  return uniqBy(items, (item) => String(idsOf(item).toSorted()))
}

/** Whether the row that ends this page and starts the next is there twice, rather than having slid while they were read. */
export type IsTwin = (ending: string) => boolean

/** A run of different rows that ends one page and starts another is an overlap. One row alone may be a twin. */
function countInList(list: PageRows[], isTwin: IsTwin): Occurrences {
  const pages = withoutRepeats(list, ({ ids }) => ids)
  const byLastId = groupBy(pages, ({ ids }) => `:${ids.at(-1)}`)
  const occurrences: Occurrences = new Map()
  for (const [index, page] of pages.entries()) {
    const { key, ids } = page
    const isOverlap = (other: PageRows, length: number): boolean => {
      const run = ids.slice(0, length)
      if (
        other === page ||
        length > other.ids.length ||
        run.some((id, at) => id !== other.ids.at(at - length))
      )
        return false
      return new Set(run).size > 1 || (other === pages[index - 1] && !isTwin(other.key))
    }
    const overlap =
      ids.findLastIndex((id, at) => byLastId[`:${id}`]?.some((other) => isOverlap(other, at + 1))) + 1
    for (const id of ids.slice(overlap)) occurrences.get(id)?.push(key) ?? occurrences.set(id, [key])
  }
  return occurrences
}

/**
 * The rows that are there more than once. A list with most of its rows in other lists, such as another sort
 * order, is a view of them and adds nothing. `pages` are in the order of discovery.
 */
export function countCopies(pages: PageRows[], isTwin: IsTwin): Occurrences {
  const lists = withoutRepeats(
    groupIntoLists(pages).map((list) => countInList(list, isTwin)),
    (list) => [...list].map(([id, keys]) => `${id}*${keys.length}`),
  )
  const listsWith = new Map<string, number>()
  for (const list of lists) for (const id of list.keys()) listsWith.set(id, (listsWith.get(id) ?? 0) + 1)
  const views = new Set(
    lists.filter((list) => [...list.keys()].filter((id) => listsWith.get(id) !== 1).length * 2 > list.size),
  )

  const copies: Occurrences = new Map()
  for (const list of lists.filter((candidate) => !views.has(candidate))) {
    for (const [id, keys] of list) copies.set(id, copies.get(id)?.concat(keys) ?? keys)
  }
  for (const view of views) {
    for (const [id, keys] of view) if (keys.length > (copies.get(id)?.length ?? 0)) copies.set(id, keys)
  }
  return new Map([...copies].filter(([, keys]) => keys.length > 1))
}

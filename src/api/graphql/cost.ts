import { type DocumentNode, type FragmentDefinitionNode, Kind, type SelectionSetNode, visit } from 'graphql'
import { limits } from '../limits.ts'

/** How many values a JSON value holds, at any depth. Counting ends past `limit`. */
export function countValues(value: unknown, limit: number): number {
  let count = 1
  if (typeof value !== 'object' || value === null) return count
  for (const child of Object.values(value)) {
    count += countValues(child, limit - count)
    if (count > limit) break
  }
  return count
}

/** The tests in a `where`. The list of an `in` is one test. */
export function countConditions(where: unknown): number {
  if (where === undefined) return 0
  if (typeof where !== 'object' || where === null) return 1
  const children = Object.values(where)
  if (Array.isArray(where) && children.every((child) => typeof child !== 'object')) return 1
  return children.reduce((sum: number, child) => sum + countConditions(child), 0)
}

/** The fields of the largest operation, with each fragment counted wherever it is spread. */
function countFields({ definitions }: DocumentNode): number {
  const fragments = new Map<string, FragmentDefinitionNode>()
  for (const node of definitions)
    if (node.kind === Kind.FRAGMENT_DEFINITION) fragments.set(node.name.value, node)
  const counts = new Map<SelectionSetNode, number>()

  function count(set: SelectionSetNode | undefined): number {
    if (!set) return 0
    if (!counts.has(set)) {
      // A fragment that is spread within itself is left for validation to name.
      counts.set(set, 0)
      let sum = 0
      for (const node of set.selections) {
        sum += Number(node.kind === Kind.FIELD)
        sum += count(
          (node.kind === Kind.FRAGMENT_SPREAD ? fragments.get(node.name.value) : node)?.selectionSet,
        )
      }
      counts.set(set, sum)
    }
    return counts.get(set) as number
  }
  return Math.max(
    0,
    ...definitions.map((node) => count('selectionSet' in node ? node.selectionSet : undefined)),
  )
}

/** Validation compares each two fields of one name, so it takes time by the square of their number. */
function countRepeats(document: DocumentNode): number {
  const counts = new Map<string, number>()
  visit(document, {
    Field({ alias, name }) {
      const { value } = alias ?? name
      counts.set(value, (counts.get(value) ?? 0) + 1)
    },
  })
  return Math.max(0, ...counts.values())
}

/** Why a document costs too much even to validate or compile, if it does. */
export function checkComplexity(document: DocumentNode): string | undefined {
  const { fields, repeats } = limits.graphql
  if (countFields(document) > fields)
    return `With its fragments spread, the query has more than the limit of ${fields} fields`
  if (countRepeats(document) > repeats)
    return `The query names a field more than the limit of ${repeats} times`
  return undefined
}

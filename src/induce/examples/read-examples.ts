// Besides plain values, an example's record may name their elements, and hold the records of an inner list.
import type { Element } from 'domhandler'
import { isPlainObject, omit, uniq } from 'es-toolkit'
import { compileSelector } from '../../document/select.ts'
import { errorFromIssues, errorMessage } from '../../errors.ts'
import type { Scope } from '../../extract/records/scope.ts'
import type { ClickedValue, ExampleRecord, ExampleValues } from './shapes.ts'
import type { LabelledRecord } from './training-set.ts'
import type { Example } from './types.ts'

type Given = ExampleRecord[string]

const isClicked = (given: Given): given is ClickedValue => isPlainObject(given)
const isInnerList = (given: Given): given is Extract<Given, Record<string, unknown>[]> =>
  Array.isArray(given) && given.some(isPlainObject)

export function listInnerRecords(record: ExampleRecord): ExampleRecord[] {
  return Object.values(record).filter(isInnerList).flat()
}

/** A record's own values. */
export function toValues(record: ExampleRecord): ExampleValues {
  return Object.fromEntries(
    Object.entries(record).flatMap(([name, given]) =>
      isInnerList(given) ? [] : [[name, isClicked(given) ? given.value : given]],
    ),
  )
}

function selectElements(css: string, { open }: Scope, path: string): Element[] {
  try {
    return compileSelector(css).all(open.document)
  } catch (error) {
    throw errorFromIssues('examples_invalid', [{ path: `${path}.css`, message: errorMessage(error) }])
  }
}

function readRecord(
  given: ExampleRecord,
  place: Pick<LabelledRecord, 'example' | 'index' | 'page'>,
  path: string,
): LabelledRecord {
  const read: LabelledRecord = { ...place, record: toValues(given), elements: new Map(), children: new Map() }
  for (const [name, value] of Object.entries(given)) {
    const at = `${path}.${name}`
    if (isClicked(value)) read.elements.set(name, selectElements(value.css, place.page, at))
    if (isInnerList(value))
      read.children.set(
        name,
        value.map((child, index) => readRecord(child, place, `${at}[${index}]`)),
      )
  }
  return read
}

/** The records of all the examples, whose pages are the first of `pages`. */
export function readExamples(examples: Example[], pages: Scope[]): LabelledRecord[] {
  const labelled = examples.flatMap(({ records = [] }, example) =>
    records.map((record, index) =>
      readRecord(
        record,
        { example, index, page: pages[example] as Scope },
        `examples[${example}].records[${index}]`,
      ),
    ),
  )
  // `rooms: []` is no field, where another record has rooms.
  const lists = uniq(labelled.flatMap(({ children }) => [...children.keys()]))
  return labelled.map((each) => ({ ...each, record: omit(each.record, lists) }))
}

// A value that was clicked outside the records of a known list may be the heading of some of them.
import type { Element } from 'domhandler'
import { searchElements } from '../../document/nodes.ts'
import { visibleText } from '../../document/text.ts'
import type { Scope } from '../../extract/records/scope.ts'
import type { LabelledRecord } from './training-set.ts'

/** A record as an example labels it. */
export interface Located {
  labelled: LabelledRecord
  scope: Scope
}

/**
 * The first record under the example's element, and then one under a like element elsewhere, with that one's text. From
 * one example alone, a heading would look like a value of the whole page.
 */
export function locateByHeading(example: LabelledRecord, records: Scope[]): Located[] {
  const [[field, [clicked] = []] = []] = example.elements
  if (field === undefined || !clicked) return []
  const byAnchor = new Map(records.map((scope) => [scope.anchor, scope]))
  const sections = new Map<Element, Scope>()
  let heading: Element | undefined
  searchElements(example.page.open.document, {}, (element) => {
    const scope = byAnchor.get(element)
    if (scope && heading && !sections.has(heading)) sections.set(heading, scope)
    if (element.name === clicked.name && element.attribs.class === clicked.attribs.class) heading = element
    return false
  })
  const own = sections.get(clicked)
  if (!own) return []
  const [other, scope] = [...sections].find(([element]) => element !== clicked) ?? []
  // Where only a part of the text was taken, the other heading's value is not known.
  if (!other || !scope || visibleText(clicked) !== example.record[field])
    return [{ labelled: example, scope: own }]
  const labelled = {
    ...example,
    record: { [field]: visibleText(other) },
    elements: new Map([[field, [other]]]),
  }
  return [
    { labelled: example, scope: own },
    { labelled, scope },
  ]
}

// Gives a page its signature, and notes what it was before.
import { readHeading } from '../../extract/landmarks.ts'
import { OpenPage } from '../../extract/open-page.ts'
import { SOLD_OUT } from '../../extract/phrases.ts'
import { getValue } from '../../extract/record-values.ts'
import { type GroupPlan, listPageFields } from '../group-plan.ts'
import type { Reading } from '../visit/reading.ts'
import { findPageRecord, type Inspection } from './inspection.ts'
import { isNamedIn, resembles, type Signature, shareWords, signList, signPage } from './signature.ts'

const FRAME = /<(?:nav|footer)\b/i

/** Says what the page was, if it has lost all that it said, now or when it was last read. */
function findFormer(inspection: Inspection, reading: Reading, signature: Signature): Signature['former'] {
  const { groups, detailGroup, before } = inspection
  const old = before && findPageRecord(inspection, before)
  if (!before || !old) return undefined
  if (before.signature?.text === signature.text)
    return before.signature.layout === signature.layout ? before.signature.former : undefined
  // It is what it was before, again.
  if (before.signature?.former?.text === signature.text) return undefined
  const group = groups[old.group] as GroupPlan
  if (before.rules && before.rules[old.group] !== group.ruleHash) return undefined
  const fields = listPageFields(group, detailGroup !== undefined)
  const record = findPageRecord(inspection, reading)
  const values = record?.values ?? {}
  const heading = record ? '' : readHeading(new OpenPage(inspection.page))
  const keepsName = Object.values(old.values).some(
    (value) => typeof value === 'string' && shareWords(value, heading),
  )
  const isSimilar =
    keepsName ||
    resembles(fields, old.values, values) ||
    (!signature.saysNotFound && SOLD_OUT.test(JSON.stringify(values)))
  if (fields.every(({ name }) => getValue(old.values, name) === null)) return undefined
  const { text, layout } = before.signature ?? signPage(fields, old.values, [], { layout: '' })
  return { text, layout, wasAtAnotherUrl: before.url !== reading.url, isSimilar }
}

/** A site that ignores a parameter gives one search's results for another, which would be stored as the other's. */
function signResults({ groups, before }: Inspection, { records }: Reading): Signature | undefined {
  const rows = records.filter(({ group }) => groups[group]?.isList && groups[group].usesParams)
  if (rows.length === 0) return undefined
  const signature = signList(
    rows.map(({ group, values }) => groups[group]?.content.map(({ name }) => getValue(values, name))),
  )
  if (!before?.signature) return signature
  const ids = new Set(rows.map(({ id }) => id))
  const hasLostAll =
    groups[rows[0]?.group ?? 0]?.hasKey &&
    before.records.length > 1 &&
    !before.records.some(({ id }) => ids.has(id))
  if (before.signature.text === signature.text) signature.former = before.signature.former
  else if (hasLostAll)
    signature.former = { text: before.signature.text, layout: '', wasAtAnotherUrl: false, isSimilar: false }
  return signature
}

export function sign(inspection: Inspection, reading: Reading, open: OpenPage): Signature | undefined {
  const { groups, detailGroup, before } = inspection
  const record = findPageRecord(inspection, reading)
  const wasExpected =
    reading.rejections?.some(({ cause }) => cause === 'otherPage') ||
    (before?.signature && !before.signature.isList)
  if (!record && (!wasExpected || reading.linksOnly || reading.emptyGroups.length > 0))
    return signResults(inspection, reading)
  const fields = record ? listPageFields(groups[record.group] as GroupPlan, detailGroup !== undefined) : []
  const landmarks = (record && reading.landmarks) ?? { layout: '', heading: readHeading(open) }
  const others = reading.records.flatMap((other) => (other === record ? [] : [other.values]))
  const signature = signPage(fields, record?.values ?? {}, others, landmarks)
  if (inspection.page.requestKey !== reading.url && isNamedIn(reading.url, fields, record?.values ?? {}))
    signature.isNamedInUrl = true
  const former = findFormer(inspection, reading, signature)
  if (former && !former.isSimilar && FRAME.test(inspection.page.text)) signature.isFramed = true
  return former ? { ...signature, former } : signature
}

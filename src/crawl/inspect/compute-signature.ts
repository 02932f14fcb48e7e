// Gives a page its signature, and notes what it was before.
import { readHeading } from '../../extract/landmarks.ts'
import { OpenPage } from '../../extract/open-page.ts'
import { SOLD_OUT } from '../../extract/phrases.ts'
import { getValue } from '../../extract/record-values.ts'
import { type GroupPlan, listPageFields } from '../group-plan.ts'
import type { PageResult } from '../visit/page-result.ts'
import { findPageRecord, type Inspection } from './inspection.ts'
import { isNamedIn, type PageSignature, resembles, shareWords, signList, signPage } from './signature.ts'

const FRAME = /<(?:nav|footer)\b/i

/** The page's earlier signature, if its text has changed, now or when it was last read. */
function findFormer(
  inspection: Inspection,
  result: PageResult,
  signature: PageSignature,
): PageSignature['former'] {
  const { groups, detailGroup, before } = inspection
  const old = before && findPageRecord(inspection, before)
  if (!before || !old) return undefined
  if (before.signature?.text === signature.text)
    return before.signature.layout === signature.layout ? before.signature.former : undefined
  // It has gone back to its earlier text.
  if (before.signature?.former?.text === signature.text) return undefined
  const group = groups[old.group] as GroupPlan
  if (before.rules && before.rules[old.group] !== group.ruleHash) return undefined
  const fields = listPageFields(group, detailGroup !== undefined)
  const record = findPageRecord(inspection, result)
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
  return { text, layout, wasAtAnotherUrl: before.url !== result.url, isSimilar }
}

/** A site that ignores a parameter gives one search's results for another, which would be stored as the other's. */
function signSearchResults(
  { groups, before }: Inspection,
  { records }: PageResult,
): PageSignature | undefined {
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

export function computeSignature(
  inspection: Inspection,
  result: PageResult,
  open: OpenPage,
): PageSignature | undefined {
  const { groups, detailGroup, before } = inspection
  const record = findPageRecord(inspection, result)
  const wasExpected =
    result.rejections?.some(({ cause }) => cause === 'otherPage') ||
    (before?.signature && !before.signature.isList)
  if (!record && (!wasExpected || result.linksOnly || result.emptyGroups.length > 0))
    return signSearchResults(inspection, result)
  const fields = record ? listPageFields(groups[record.group] as GroupPlan, detailGroup !== undefined) : []
  const landmarks = (record && result.landmarks) ?? { layout: '', heading: readHeading(open) }
  const others = result.records.flatMap((other) => (other === record ? [] : [other.values]))
  const signature = signPage(fields, record?.values ?? {}, others, landmarks)
  if (inspection.page.requestKey !== result.url && isNamedIn(result.url, fields, record?.values ?? {}))
    signature.isNamedInUrl = true
  const former = findFormer(inspection, result, signature)
  if (former && !former.isSimilar && FRAME.test(inspection.page.text)) signature.isFramed = true
  return former ? { ...signature, former } : signature
}

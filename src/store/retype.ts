import type { Values } from '../extract/types.ts'
import { fieldsOf, rulesOf } from '../template/fields.ts'
import type { Field, Fields } from '../template/format/field.ts'
import type { Template } from '../template/format/template.ts'
import { compileConverter, type NewType } from './convert.ts'
import { isMoment } from './is-moment.ts'
import { type RecordWrite, recordsOf, sameValue, valueIn, writeRecords } from './records.ts'
import { addVersion, announceCatalog } from './save-template.ts'
import type { Collection, CollectionField } from './shapes.ts'
import type { Writer } from './store.ts'
import { currentTemplates, type VersionedTemplate, versionsOf } from './templates.ts'

export type NewTypes = Record<string, NewType>

function retypedField(field: Field, { type, format }: NewType): Field {
  const rules = rulesOf(field).map(({ format: stated, ...rule }) => {
    // The site writes its dates as before, and the locale alone could take the day for the month.
    const kept = format || (isMoment(type) ? stated : undefined)
    return { ...rule, type, ...(kept && { format: kept }) }
  })
  return Array.isArray(field) ? rules : (rules[0] as Field)
}

function retypedTemplate(original: Template, collection: string, types: NewTypes): Template {
  const template = structuredClone(original)
  for (const group of template.extract.filter((candidate) => candidate.collection === collection)) {
    for (const { name } of fieldsOf(group).filter((field) => Object.hasOwn(types, field.name))) {
      group.fields ??= {}
      const fields: Fields =
        group.detail && Object.hasOwn(group.detail.fields, name) ? group.detail.fields : group.fields
      fields[name] = retypedField(
        Object.hasOwn(fields, name) ? (fields[name] as Field) : {},
        types[name] as NewType,
      )
    }
  }
  return template
}

/** A value that cannot be read as its new type becomes null. Either way the old one is in the history. */
async function convertRecords(
  writer: Writer,
  collection: string,
  template: Template,
  fields: CollectionField[],
  types: NewTypes,
): Promise<void> {
  const converters = fields.map(
    ({ name, type }) => [name, compileConverter(template, type, types[name] as NewType)] as const,
  )
  for await (const rows of recordsOf(writer, collection, template.name)) {
    const writes = rows.flatMap((row): RecordWrite[] => {
      const values: Values = JSON.parse(row.fields)
      const previous: Values = {}
      for (const [name, convert] of converters) {
        const old = valueIn(values, name)
        const converted = convert(old, row.url)
        if (sameValue(old, converted)) continue
        previous[name] = old
        values[name] = converted
      }
      if (Object.keys(previous).length === 0) return []
      const change = row.removed_at === null ? { kind: 'changed' as const, previous } : undefined
      return [{ ...row, seq: undefined, fields: JSON.stringify(values), change }]
    })
    await writeRecords(writer, writes, null)
  }
}

/** Changes fields' types in a collection's records and in all its templates. `check` may refuse a template. */
export async function retypeFields(
  writer: Writer,
  collection: Collection,
  types: NewTypes,
  check: (template: Template) => Template,
): Promise<void> {
  const { name } = collection
  const current = (await currentTemplates(writer)).filter(({ template }) =>
    collection.templates.includes(template.name),
  )
  const templates = current.map(({ template }) => check(retypedTemplate(template, name, types)))

  const changing = collection.fields.filter(
    (field) => Object.hasOwn(types, field.name) && types[field.name]?.type !== field.type,
  )
  const sources = await writer.db
    .selectFrom('records')
    .select('template')
    .distinct()
    .where('collection', '=', name)
    .execute()
  for (const source of sources) {
    const [{ template }] = (await versionsOf(writer, source.template, 'latest')) as [VersionedTemplate]
    await convertRecords(writer, name, template, changing, types)
  }
  for (const template of templates) await addVersion(writer, template, 'retype')

  const fields = collection.fields.map((field) =>
    changing.includes(field) ? { ...field, type: types[field.name]?.type } : field,
  )
  await writer.db
    .updateTable('collections')
    .set({ definition: JSON.stringify({ ...collection, fields }) })
    .where('name', '=', name)
    .execute()
  await announceCatalog(writer)
}

import { mapValues } from 'es-toolkit'
import { errorFromIssues, type Issue } from '../../errors.ts'
import { describeValue } from '../../query/input.ts'
import { describeFields, listRules } from '../../template/fields.ts'
import type { Field, Fields } from '../../template/format/field.ts'
import type { Template } from '../../template/format/template.ts'
import { listWrittenGroups } from '../../template/groups.ts'
import { type FieldRenames, findParamsReading, rewriteTemplate } from '../../template/rewrite-fields.ts'
import { fieldTypes } from '../../types/registry.ts'
import { notifyCatalogChanged } from '../catalog.ts'
import { carrySettings } from '../collection-settings.ts'
import { compileConverter, type NewType } from '../convert.ts'
import { addVersion } from '../save-template.ts'
import type { Collection } from '../shapes.ts'
import type { WriteContext } from '../store.ts'
import { loadCurrentTemplates, loadVersions, type VersionedTemplate } from '../templates.ts'
import { refuseWhileCrawling } from './apply-version.ts'
import { type ConversionLosses, editRecords } from './edit-records.ts'
import { findRekeyedCollections, rekey } from './rekey.ts'
import { renameInFilters } from './rename-in-filters.ts'

/** Both go by the fields' old names. */
export interface FieldEdits {
  types: ReadonlyMap<string, NewType>
  names: FieldRenames
  /** Whether a value that cannot be read as its new type may become null. */
  force: boolean
  /** Changes only this template and its records. The caller must then take its fields out of the collection's. */
  onlyIn?: string | undefined
}

function retypeField(field: Field, { type, format }: NewType): Field {
  const rules = listRules(field).map(({ format: stated, ...rule }) => {
    // The site writes its dates as before, and the locale alone could take the day for the month.
    const kept = format || (fieldTypes[type].isTemporal ? stated : undefined)
    return { ...rule, type, ...(kept && { format: kept }) }
  })
  return Array.isArray(field) ? rules : (rules[0] as Field)
}

function applyFieldEdits(original: Template, collection: string, { types, names }: FieldEdits): Template {
  const template = structuredClone(original)
  for (const group of listWrittenGroups(template).filter(
    (candidate) => candidate.collection === collection,
  )) {
    for (const { name } of describeFields(group).filter((field) => types.has(field.name))) {
      group.fields ??= {}
      const fields: Fields =
        group.detail?.fields && Object.hasOwn(group.detail.fields, name) ? group.detail.fields : group.fields
      fields[name] = retypeField(
        Object.hasOwn(fields, name) ? (fields[name] as Field) : {},
        types.get(name) as NewType,
      )
    }
  }
  return rewriteTemplate(template, collection, names)
}

/** The templates that have records in the collection, also deleted ones. */
export async function loadSources(writer: WriteContext, collection: string): Promise<Template[]> {
  const rows = await writer.db
    .selectFrom('records')
    .select('template')
    .distinct()
    .where('collection', '=', collection)
    .execute()
  const sources: Template[] = []
  for (const row of rows) {
    const [{ template }] = (await loadVersions(writer, row.template, 'latest')) as [VersionedTemplate]
    sources.push(template)
  }
  return sources
}

function refuseDropsInUse(templates: Template[], collection: string, names: FieldRenames): void {
  const issues = templates.flatMap((template) =>
    findParamsReading(template, collection)
      .filter(({ field }) => names.get(field) === null)
      .map(
        ({ field }): Issue => ({
          path: `fields.${field}`,
          message: `cannot be dropped, as the template "${template.name}" sends its values`,
        }),
      ),
  )
  if (issues.length > 0) throw errorFromIssues('template_conflict', issues)
}

async function changeRecords(
  writer: WriteContext,
  collection: Collection,
  sources: Template[],
  { types, names, force }: FieldEdits,
): Promise<ConversionLosses> {
  const retyped = collection.fields.filter(({ name, type }) => (types.get(name)?.type ?? type) !== type)
  const losses: ConversionLosses = new Map()
  for (const template of sources) {
    const converters = new Map(
      retyped.map(({ name, type }) => [name, compileConverter(template, type, types.get(name) as NewType)]),
    )
    await editRecords(writer, collection.name, template.name, names, converters, losses)
  }
  if (force || losses.size === 0) return losses
  throw errorFromIssues(
    'template_conflict',
    [...losses].map(([name, { count, example }]) => ({
      path: `fields.${name}`,
      message: `${count} ${count === 1 ? 'record has' : 'records have'} a value that cannot be read as ${types.get(name)?.type}, such as ${describeValue(example)}. Send "force": true to make such values null`,
    })),
  )
}

/** Retypes, renames and drops fields in a collection's records and in all templates. `check` may refuse a template. */
export async function changeFields(
  writer: WriteContext,
  collection: Collection,
  changes: FieldEdits,
  check: (template: Template) => Template,
): Promise<ConversionLosses> {
  const { types, names, onlyIn } = changes
  const current = (await loadCurrentTemplates(writer, onlyIn)).map(({ template }) => template)
  refuseDropsInUse(current, collection.name, names)
  const sources = (await loadSources(writer, collection.name)).filter(({ name }) => name === (onlyIn ?? name))
  const deleted = sources.filter((source) => !current.some(({ name }) => name === source.name))
  const edits = [...current, ...deleted].flatMap((before) => {
    const after = applyFieldEdits(before, collection.name, changes)
    if (JSON.stringify(after) === JSON.stringify(before)) return []
    return [{ before, after: deleted.includes(before) ? after : check(after) }]
  })

  for (const { before, after } of edits) await refuseWhileCrawling(writer, before, after)
  const losses = await changeRecords(writer, collection, sources, changes)
  for (const { before, after } of edits) {
    await rekey(writer, after, findRekeyedCollections(before, after))
    // A deleted template's last version says how its records are identified.
    await addVersion(writer, after, names.size > 0 ? 'edit' : 'retype', {
      register: !deleted.includes(before),
    })
  }
  if (onlyIn !== undefined) return losses

  const fields = collection.fields
    .filter(({ name }) => names.get(name) !== null)
    .map((field) => ({
      ...field,
      name: names.get(field.name) ?? field.name,
      type: types.get(field.name)?.type ?? field.type,
      currencies:
        field.currencies && fieldTypes[types.get(field.name)?.type ?? field.type].isFloat
          ? mapValues(field.currencies, (source) => names.get(source) ?? source)
          : undefined,
    }))
  const settings = carrySettings(collection, (name) => (names.has(name) ? (names.get(name) ?? null) : name))
  await writer.db
    .updateTable('collections')
    .set({ definition: JSON.stringify({ ...collection, ...settings, fields }) })
    .where('name', '=', collection.name)
    .execute()
  await renameInFilters(writer, collection.name, names)
  await notifyCatalogChanged(writer)
  return losses
}

import { omit } from 'es-toolkit'
import { errorFromIssues, type Issue } from '../errors.ts'
import { describeFields } from '../template/fields.ts'
import type { Template } from '../template/format/template.ts'
import { getGroupPath, listGroups } from '../template/groups.ts'
import type { FieldRenames } from '../template/rewrite-fields.ts'
import { carrySettings } from './collection-settings.ts'
import { hasStoredValues } from './distinct-values.ts'
import type { Collection, CollectionField } from './shapes.ts'
import type { WriteContext } from './store.ts'
import { loadCurrentTemplates } from './templates.ts'

function typeName({ type, list }: CollectionField): string {
  return list ? `a list of ${type}` : type
}

/** What the templates declare of a collection. Conflicts are reported at their place in the last template. */
function collectDeclaredFields(
  name: string,
  templates: Template[],
  issues: Issue[],
): { collection: Collection; paths: Map<string, string> } {
  const collection: Collection = {
    name,
    fields: [],
    templates: templates.map((template) => template.name).sort(),
  }
  const paths = new Map<string, string>()
  const declaredBy = new Map<string, string>()
  for (const template of templates) {
    for (const group of listGroups(template)) {
      if (group.collection !== name) continue
      if (group.parent && collection.parent && group.parent !== collection.parent) {
        issues.push({
          path: `${getGroupPath(template, group)}.parent`,
          message: `is ${group.parent}, but the parents of ${name} are in ${collection.parent}, and cannot be in two collections. Give this group another collection`,
        })
      }
      if (group.parent) collection.parent ??= group.parent
      for (const { required: _, currency, ...declared } of describeFields(group)) {
        const field: CollectionField = {
          ...declared,
          ...(currency && { currencies: { [template.name]: currency } }),
        }
        const inDetail = Object.hasOwn(group.detail?.fields ?? {}, field.name)
        const path = `${getGroupPath(template, group)}.${inDetail ? 'detail.' : ''}fields.${field.name}`
        paths.set(field.name, path)
        const known = collection.fields.find((candidate) => candidate.name === field.name)
        if (!known) {
          collection.fields.push(field)
          declaredBy.set(field.name, template.name)
        } else if (typeName(known) !== typeName(field)) {
          const message = `is ${typeName(field)}, but the template "${declaredBy.get(field.name)}" makes ${name}.${field.name} ${typeName(known)}`
          issues.push({ path, message })
        } else {
          known.facet ||= field.facet
          known.track ||= field.track
          if (field.label) known.label ??= field.label
          const earlier = known.currencies?.[template.name]
          if (currency && typeof earlier === 'string' && earlier !== currency)
            issues.push({
              path,
              message: `is in ${currency} here, but in ${earlier} in an earlier group. Give both a currency field`,
            })
          if (currency) known.currencies = { ...known.currencies, ...field.currencies }
        }
      }
    }
  }
  return { collection, paths }
}

/**
 * Brings a collection's definition into line with its templates, after the named one has changed. A field
 * that no template reads any more stays for as long as a record holds a value in it, as a deleted template's do.
 */
export async function redefineCollection(
  writer: WriteContext,
  name: string,
  changed: string,
  renames?: FieldRenames,
): Promise<void> {
  const row = await writer.db
    .selectFrom('collections')
    .select('definition')
    .where('name', '=', name)
    .executeTakeFirst()
  const before: Collection | undefined = row && JSON.parse(row.definition)
  const templateNames = [...(before?.templates ?? []).filter((template) => template !== changed), changed]
  const templates = (
    await Promise.all(templateNames.map((template) => loadCurrentTemplates(writer, template)))
  )
    .flat()
    .map(({ template }) => template)
    .filter((template) => listGroups(template).some((group) => group.collection === name))

  const issues: Issue[] = []
  const { collection, paths } = collectDeclaredFields(name, templates, issues)
  for (const old of before?.fields ?? []) {
    const now = collection.fields.find((field) => field.name === old.name)
    if (now && typeName(now) === typeName(old)) {
      // The records of a deleted template stay, and so does their currency.
      const kept = omit(old.currencies ?? {}, collection.templates)
      if (Object.keys(kept).length > 0) now.currencies = { ...kept, ...now.currencies }
      continue
    }
    if (!(await hasStoredValues(writer, name, old.name))) continue
    if (!now) collection.fields.push(old)
    else {
      const remedy =
        now.list === old.list
          ? `Retype it with PATCH /v1/collections/${name}`
          : 'Give the new field another name'
      const message = `is ${typeName(now)}, but the stored values of ${name}.${old.name} are ${typeName(old)}. ${remedy}`
      issues.push({ path: paths.get(old.name) ?? '', message })
    }
  }
  if (issues.length > 0) throw errorFromIssues('template_conflict', issues)
  if (templates.length === 0 && before?.parent) collection.parent = before.parent
  const findField = (old: string): string | null =>
    [old, renames?.get(old)].find((field) => collection.fields.some((each) => each.name === field)) ?? null
  Object.assign(collection, before && carrySettings(before, findField))

  await writer.db.deleteFrom('collections').where('name', '=', name).execute()
  if (templates.length > 0 || collection.fields.length > 0) {
    await writer.db
      .insertInto('collections')
      .values({ name, definition: JSON.stringify(collection) })
      .execute()
  }
}

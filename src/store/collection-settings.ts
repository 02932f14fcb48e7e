// A collection's own settings, which no template declares. To add one, give it a schema in `CollectionSettings`
// and an entry in `rules`: PATCH, GET, GraphQL and the edits of templates and fields then handle it.
import { mapValues, pick } from 'es-toolkit'
import { errorFromIssues, type Issue } from '../errors.ts'
import { MAX_SYNONYM_TERMS } from '../query/limits.ts'
import { parseSynonym } from '../query/text/synonyms.ts'
import { didYouMean } from '../template/checks/did-you-mean.ts'
import { isCurrencyCode } from '../types/builtin/currency.ts'
import { fieldTypes } from '../types/registry.ts'
import { notifyCatalogChanged } from './catalog.ts'
import type { Collection, CollectionSettings } from './shapes.ts'
import type { WriteContext } from './store.ts'

type SettingName = keyof CollectionSettings
type SettingValue<Name extends SettingName> = Exclude<CollectionSettings[Name], false | undefined>

/** A field's new name, or null if it has gone. */
type Rename = (field: string) => string | null

interface SettingRules<Value> {
  /** What is wrong with a value that fits its schema. Paths start inside the setting. */
  check(value: Value, collection: Collection): Issue[]
  /** The value after fields were renamed or dropped. Undefined turns the setting off. */
  followFields(value: Value, rename: Rename): Value | undefined
}

function checkFieldName({ name, fields }: Collection, field: string, path: string): Issue[] {
  const known = fields.map((each) => each.name)
  return known.includes(field)
    ? []
    : [{ path, message: `"${field}" is not a field of ${name}${didYouMean(field, known)}` }]
}

const RATE_PARTS = {
  base: { trait: 'isCurrency', expected: 'currency' },
  quote: { trait: 'isCurrency', expected: 'currency' },
  rate: { trait: 'isNumeric', expected: 'number' },
  date: { trait: 'hasDate', expected: 'date or datetime' },
} as const

const rules: { [Name in SettingName]-?: SettingRules<SettingValue<Name>> } = {
  exchangeRates: {
    check: (value, collection) =>
      Object.entries(RATE_PARTS).flatMap(([part, { trait, expected }]) => {
        const name = value[part as keyof typeof RATE_PARTS]
        if (trait === 'isCurrency' && isCurrencyCode(name)) return []
        const field = collection.fields.find((each) => each.name === name)
        if (!field) return checkFieldName(collection, name, `.${part}`)
        const fits = !field.list && fieldTypes[field.type][trait]
        return fits
          ? []
          : [
              {
                path: `.${part}`,
                message: `"${name}" must be one ${expected}: give it that type in its template`,
              },
            ]
      }),
    followFields(value, rename) {
      const renamed = mapValues(value, (name) => rename(name) ?? (isCurrencyCode(name) ? name : ''))
      return Object.values(renamed).includes('') ? undefined : renamed
    },
  },
  match: {
    check: (value, collection) =>
      value === true
        ? []
        : value.fields.flatMap((field, index) => checkFieldName(collection, field, `.fields[${index}]`)),
    followFields(value, rename) {
      if (value === true) return value
      const fields = value.fields.flatMap((field) => rename(field) ?? [])
      return fields.length > 0 ? { fields } : undefined
    },
  },
  synonyms: {
    check: (groups) =>
      groups.flatMap((phrases, group) =>
        phrases.flatMap((phrase, index) => {
          const { length } = parseSynonym(phrase)
          const fits = length > 0 && length <= MAX_SYNONYM_TERMS
          return fits
            ? []
            : { path: `[${group}][${index}]`, message: `must have 1 to ${MAX_SYNONYM_TERMS} words` }
        }),
      ),
    followFields: (groups) => groups,
  },
}

const SETTING_NAMES = Object.keys(rules) as SettingName[]

/** The settings that are on, each with its rules. */
function listSettings(
  settings: CollectionSettings,
): { name: SettingName; value: unknown; rule: SettingRules<unknown> }[] {
  return SETTING_NAMES.filter((name) => settings[name]).map((name) => ({
    name,
    value: settings[name],
    rule: rules[name],
  }))
}

/** The settings of `before`, for the same collection with other fields. */
export function carrySettings(before: CollectionSettings, rename: Rename): CollectionSettings {
  return Object.fromEntries(
    listSettings(before).map(({ name, value, rule }) => [name, rule.followFields(value, rename)]),
  )
}

/** Sets the settings that `update` names. `false` turns one off. */
export async function changeSettings(
  writer: WriteContext,
  collection: Collection,
  update: CollectionSettings,
): Promise<void> {
  const changes = pick(update, SETTING_NAMES)
  if (Object.keys(changes).length === 0) return
  const issues = listSettings(changes).flatMap(({ name, value, rule }) =>
    rule.check(value, collection).map(({ path, message }) => ({ path: name + path, message })),
  )
  if (issues.length > 0) throw errorFromIssues('bad_request', issues)
  const definition = { ...collection, ...changes }
  for (const name of SETTING_NAMES) if (!definition[name]) delete definition[name]
  await writer.db
    .updateTable('collections')
    .set({ definition: JSON.stringify(definition) })
    .where('name', '=', collection.name)
    .execute()
  await notifyCatalogChanged(writer)
}

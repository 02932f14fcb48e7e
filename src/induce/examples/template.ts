import type { Scope } from '../../extract/records/scope.ts'
import { checkName, checkTemplateName } from '../../template/checks/names.ts'
import type { Field } from '../../template/format/field.ts'
import type { Template } from '../../template/format/template.ts'
import { fieldTypes } from '../../types/index.ts'
import { toFieldName } from '../labels/names.ts'
import type { Layout } from '../records/regions/layout.ts'
import { writeField } from '../schema/field.ts'
import { addCurrencies } from '../schema/money.ts'
import { draftTemplate } from '../schema/template.ts'
import type { FieldSample } from '../schema/typing.ts'
import { typeFields } from '../schema/typing.ts'
import type { FieldName } from './training-set.ts'
import type { LearnInput } from './types.ts'

export type NamedSample = FieldSample & FieldName

function toCollectionName(name: string | undefined): string {
  if (name !== undefined && !checkName(name, 'collection')) return name
  const made = toFieldName(name ?? '') ?? 'items'
  return checkName(made, 'collection') ? `${made}Items` : made
}

/** The template for some learned fields, under the names that the user chose. */
export function writeTemplate(
  input: LearnInput,
  layout: Layout,
  samples: NamedSample[],
  pages: Scope[],
  pageLocale: string,
): Template {
  const { locale, types } = typeFields(samples, pageLocale, input.locale !== undefined)
  const fields = samples.map(({ name, given, rules }, at): [string, Field] => [
    name,
    writeField(rules, types[at], given && given !== name ? { label: given } : {}),
  ])
  const group = {
    collection: toCollectionName(input.name),
    ...layout,
    fields: addCurrencies(fields, samples, types, locale),
  }
  const usesLocale = types
    .map(({ type }) => fieldTypes[type])
    .some((type) => type.isNumeric || type.isTemporal || type.isCurrency)
  const template = draftTemplate(
    group,
    pages.map(({ open }) => open),
    usesLocale ? locale : undefined,
  )
  return input.name !== undefined && !checkTemplateName(input.name)
    ? { ...template, name: input.name }
    : template
}

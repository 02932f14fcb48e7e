import { mapValues } from 'es-toolkit'
import { describeField, listRules } from '../../template/fields.ts'
import type { Group } from '../../template/format/group.ts'
import type { Template } from '../../template/format/template.ts'
import { fieldTypes } from '../../types/index.ts'
import { writeField } from './field.ts'

/**
 * A template with one more group, whose fields were typed in `locale`. It gets no key: the few children of one parent
 * cannot show what tells them apart, and a wrong key would reject records.
 */
export function addChildGroup(
  template: Template,
  { fields: typed = {}, ...group }: Group,
  locale: string | undefined,
): Template {
  const isOwnLocale = locale !== undefined && locale !== (template.locale ?? locale)
  const fields = mapValues(typed, (field, name) =>
    isOwnLocale && !fieldTypes[describeField(name, field).type].isFreeText
      ? writeField(listRules(field), {}, { locale })
      : field,
  )
  return {
    ...(locale && { name: template.name, locale }),
    ...template,
    extract: [...template.extract, { ...group, fields }],
  }
}

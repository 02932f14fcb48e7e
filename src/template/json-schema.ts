import { FormOptions, LinksOptions, SequenceOptions } from './format/discover.ts'
import { Field, Rule } from './format/field.ts'
import { Template } from './format/template.ts'

const models = [LinksOptions, SequenceOptions, FormOptions]

/** With `if`, an editor offers and checks the properties of the chosen model alone. Plug-ins add other types. */
const discover = {
  type: 'object',
  description: 'How to find the pages',
  required: ['type'],
  properties: {
    type: {
      description: 'The discovery model',
      anyOf: [{ enum: models.map((model) => model.properties.type.const) }, { type: 'string' }],
    },
  },
  allOf: models.map((model) => ({
    if: { required: ['type'], properties: { type: model.properties.type } },
    // biome-ignore lint/suspicious/noThenProperty: a keyword of JSON Schema
    then: model,
  })),
}

/** Replaces each repeat of a definition by a reference to it. */
function withReferences(schema: object, definitions: Record<string, object>): object {
  const names = new Map(Object.entries(definitions).map(([name, part]) => [JSON.stringify(part), name]))
  const refer = (key: string, part: unknown): unknown => {
    const name = key && names.get(JSON.stringify(part))
    return name ? { $ref: `#/definitions/${name}` } : part
  }
  return JSON.parse(JSON.stringify(schema, refer))
}

/** The format as JSON Schema draft 7, the newest that all common editors complete from. */
export function templateJsonSchema(): object {
  const definitions = { field: Field, rule: Rule }
  const properties = { $schema: { type: 'string' }, ...Template.properties, discover }
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'Gleanery template',
    ...withReferences({ ...Template, properties }, definitions),
    definitions: { field: withReferences(Field, definitions), rule: Rule },
  }
}

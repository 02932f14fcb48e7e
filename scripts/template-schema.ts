// Writes schema/template.schema.json from the template format.
import { writeFileSync } from 'node:fs'
import { templateJsonSchema } from '../src/template/json-schema.ts'

const file = new URL('../schema/template.schema.json', import.meta.url)
writeFileSync(file, `${JSON.stringify(templateJsonSchema(), null, 2)}\n`)

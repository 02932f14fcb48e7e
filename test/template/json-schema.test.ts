import { readFileSync } from 'node:fs'
import { Ajv } from 'ajv'
import t from 'tap'
import { parse } from 'yaml'
import { templateJsonSchema } from '../../src/template/json-schema.ts'

const read = (path) => parse(readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8'))
const published = read('schema/template.schema.json')

t.test('the published schema is current (scripts/template-schema.ts writes it)', async (t) => {
  t.equal(JSON.stringify(published), JSON.stringify(templateJsonSchema()))
})

t.test('a standard validator accepts the bundled templates and finds slips', async (t) => {
  const validate = new Ajv().compile(published)
  for (const file of ['hotels.yaml', 'flights.json', 'feeds/cnb.yaml'])
    t.ok(validate(read(`templates/${file}`)), file)
  const hotels = read('templates/hotels.yaml')
  t.notOk(validate({ ...hotels, discover: { ...hotels.discover, start: 'x' } }))
  t.notOk(validate({ ...hotels, extract: [{ collection: 'a', fields: { b: [{ cs: 'b' }] } }] }))
  t.ok(validate({ ...hotels, discover: { type: 'from-a-plug-in', anything: 1 } }))
})

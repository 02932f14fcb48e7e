import { readFileSync } from 'node:fs'
import { Validator } from '@seriousme/openapi-schema-validator'
import t from 'tap'
import { apiSchemas } from '../../scripts/api-schemas.ts'
import { examples } from '../../src/api/openapi/examples.ts'
import { checkAnswer, checkSchemaAt, openapi } from '../support/openapi.ts'

const operations = Object.entries(openapi.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({ ...operation, steps: ['paths', path, method] })),
)

t.test('the generated files are current', async (t) => {
  for (const [path, content] of Object.entries(await apiSchemas())) {
    const isCurrent = readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8') === content
    t.ok(isCurrent, `${path} is as scripts/api-schemas.ts writes it`)
  }
})

t.test('openapi.yaml is valid, and each operation has a name of its own', async (t) => {
  t.same(await new Validator().validate(structuredClone(openapi)), { valid: true })
  t.equal(new Set(operations.map(({ operationId }) => operationId)).size, operations.length)
})

t.test('each example fits its schema, and each body has one', async (t) => {
  const json = ['content', 'application/json', 'schema']
  for (const [id, { request, answer }] of Object.entries(examples)) {
    const { steps, responses } = operations.find(({ operationId }) => operationId === id)
    if (request) t.doesNotThrow(() => checkSchemaAt([...steps, 'requestBody', ...json], request, id))
    if (answer)
      t.doesNotThrow(() =>
        checkSchemaAt([...steps, 'responses', Object.keys(responses)[0], ...json], answer, id),
      )
  }
  t.same(
    operations.filter(({ requestBody }) => requestBody && !requestBody.content['application/json'].example),
    [],
  )
})

t.test('the check on answers refuses what the file does not allow', async (t) => {
  const answer = {
    method: 'GET',
    url: '/v1/me',
    status: 200,
    contentType: 'application/json',
    body: { role: 'read' },
  }
  t.doesNotThrow(() => checkAnswer(answer))
  t.throws(() => checkAnswer({ ...answer, body: { role: 'owner' } }), /breaks/)
  t.throws(() => checkAnswer({ ...answer, status: 201 }), /not in openapi/)
  t.throws(() => checkAnswer({ ...answer, status: 400 }), /not a problem/)
})

t.test('docs/api.md names every route', async (t) => {
  const page = readFileSync(new URL('../../docs/api.md', import.meta.url), 'utf8')
  const routes = operations.map(({ steps: [, path, method] }) => `${method.toUpperCase()} ${path}`)
  t.same(
    routes.filter((route) => !page.includes(`\`${route}\``)),
    [],
  )
})

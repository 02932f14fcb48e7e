import { readFileSync } from 'node:fs'
import { Ajv2020 } from 'ajv/dist/2020.js'
import addFormats from 'ajv-formats'
import { parse } from 'yaml'

export const openapi = parse(readFileSync(new URL('../../openapi.yaml', import.meta.url), 'utf8'))

const ajv = new Ajv2020({ strict: false, validateSchema: false })
addFormats.default(ajv)
ajv.addSchema(openapi, 'openapi')

const routes = Object.keys(openapi.paths).map((path) => ({
  path,
  pattern: new RegExp(`^${path.replace(/\{\w+\}/g, '[^/]*')}/?$`),
}))

/** Throws unless the value fits the schema that these steps lead to in openapi.yaml. */
export function checkSchemaAt(steps: string[], value: unknown, what: string) {
  const pointer = steps.map((step) => encodeURIComponent(step.replaceAll('/', '~1'))).join('/')
  const validate = ajv.getSchema(`openapi#/${pointer}`)
  if (!validate) throw new Error(`${what}: openapi.yaml has no ${steps.join(' ')}`)
  if (!validate(value)) throw new Error(`${what} breaks openapi.yaml: ${ajv.errorsText(validate.errors)}`)
}

interface Answer {
  method: string
  /** A path or a whole address, with or without its query. */
  url: string
  status: number
  contentType?: string | null
  /** As text, or as parsed JSON. */
  body: unknown
}

/** Throws unless openapi.yaml allows this answer. GraphQL and the web pages are not in that file. */
export function checkAnswer({ method, url, status, contentType, body }: Answer) {
  const { pathname } = new URL(url, 'http://localhost')
  const verb = method.toLowerCase()
  if (!/^\/(v1\/|health|metrics)/.test(pathname) || verb === 'head' || verb === 'options') return
  const what = `${method} ${pathname} (${status})`
  const type = contentType?.split(';')[0] ?? ''
  const json = () => (typeof body === 'string' ? JSON.parse(body) : body)

  if (status >= 400) {
    if (type !== 'application/problem+json') throw new Error(`${what} is ${type}, and not a problem`)
    return checkSchemaAt(['components', 'schemas', 'Problem'], json(), what)
  }
  const route = routes.find(({ path, pattern }) => pattern.test(pathname) && openapi.paths[path][verb])
  const response = route && openapi.paths[route.path][verb].responses[status]
  if (!response) throw new Error(`${what} is not in openapi.yaml`)
  if (!response.content || response.content['*/*']) return
  const steps = ['paths', route.path, verb, 'responses', String(status), 'content', type, 'schema']
  checkSchemaAt(steps, type === 'application/json' ? json() : body, what)
}

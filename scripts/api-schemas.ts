// Writes openapi.yaml and schema/schema.graphql from the routes and shapes.
import { writeFileSync } from 'node:fs'
import { printSchema } from 'graphql'
import { pino } from 'pino'
import { Registry } from 'prom-client'
import { stringify } from 'yaml'
import { buildSchema } from '../src/api/graphql/schema.ts'
import { buildApi } from '../src/api/server.ts'
import type { Services } from '../src/service/services.ts'
import { readSettings } from '../src/settings.ts'

const GRAPHQL_NOTE =
  '# The fixed part of the schema, generated. Each collection adds its own types and queries.'

/** By path from the project's root, the content that each file should have. */
export async function apiSchemas(): Promise<Record<string, string>> {
  const api = await buildApi({
    // Describing the routes calls none of them.
    services: { metrics: new Registry() } as Services,
    settings: readSettings({}),
    keys: { admin: '', read: '' },
    log: pino({ level: 'silent' }),
  })
  await api.ready()
  return {
    'schema/schema.graphql': `${GRAPHQL_NOTE}\n\n${printSchema(buildSchema([]))}\n`,
    'openapi.yaml': stringify(api.swagger(), { aliasDuplicateObjects: false, lineWidth: 0 }),
  }
}

if (process.argv[1] === import.meta.filename) {
  for (const [path, content] of Object.entries(await apiSchemas())) {
    writeFileSync(new URL(`../${path}`, import.meta.url), content)
  }
}

import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import openapiTypes, { astToString } from 'openapi-typescript'
import t from 'tap'
import ts from 'typescript'
import { startApp } from '../support/app.ts'
import { keys } from '../support/client.ts'
import { serveInns } from '../support/inns.ts'

t.test('a client generated from openapi.yaml compiles, and does the main job', async (t) => {
  const folder = t.testdir({
    'openapi.ts': astToString(await openapiTypes(new URL('../../openapi.yaml', import.meta.url))),
    'main-job.ts': readFileSync(new URL('fixtures/main-job.ts', import.meta.url)),
  })
  const file = join(folder, 'main-job.ts')
  const program = ts.createProgram([file], {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    allowImportingTsExtensions: true,
    module: ts.ModuleKind.Preserve,
    types: [],
  })
  t.same(
    ts
      .getPreEmitDiagnostics(program)
      .map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, '\n')),
    [],
  )

  const [app, site, { mainJob }] = await Promise.all([
    startApp(t),
    serveInns(t),
    import(pathToFileURL(file).href),
  ])
  t.same(await mainJob(app.origin, keys.admin, site.origin), {
    status: 'done',
    names: ['Garden Court'],
    code: 'not_found',
  })
})

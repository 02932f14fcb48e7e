import type { VNode } from 'preact'
import { useLayoutEffect, useState } from 'preact/hooks'
import type { Collection } from '../../store/shapes.ts'
import { api, send } from '../lib/api.ts'
import { setQuery } from '../lib/router.ts'
import { useAction, useLoad } from '../lib/use-load.ts'
import { readSearchState } from '../search/search-state.ts'
import { buildGraphqlQuery } from '../search/snippets.ts'
import { CodeBlock, CodeEditor } from '../ui/code.tsx'
import { type Choice, Select } from '../ui/controls.tsx'
import { Card, PageHeader } from '../ui/page.tsx'
import { Await, Failure } from '../ui/states.tsx'
import { SchemaBrowser } from './schema-browser.tsx'

interface Result {
  errors?: { message: string; locations?: { line: number }[] }[]
}

function buildExampleQuery(collection?: Collection): string {
  if (!collection) return '{\n  collections {\n    name\n    count\n  }\n}'
  return buildGraphqlQuery(collection, readSearchState(new URLSearchParams()))
}

function parseVariables(text: string): unknown {
  try {
    return JSON.parse(text.trim() || '{}')
  } catch {
    throw new Error('The variables must be JSON, such as {"city": "Paris"}.')
  }
}

function Workbench({ collections, saved }: { collections: Collection[]; saved: string | null }): VNode {
  const [query, setText] = useState(saved ?? buildExampleQuery(collections[0]))
  const [variables, setVariables] = useState('')
  const [last, setLast] = useState<{ query: string; result: Result }>()
  const action = useAction()

  const run = (): void =>
    action.run(async () => {
      setQuery({ query }, { replace: true })
      const response = await send('graphql', { body: { query, variables: parseVariables(variables) } })
      setLast({ query, result: await response.json() })
    })
  // An ordinary effect waits for the next frame, and until then the keys would run the query as it was.
  useLayoutEffect(() => {
    const onKey = ({ key, ctrlKey, metaKey }: KeyboardEvent): void => {
      if (key === 'Enter' && (ctrlKey || metaKey)) run()
    }
    addEventListener('keydown', onKey)
    return () => removeEventListener('keydown', onKey)
  })

  const errors = last?.query === query ? last.result.errors : []
  const examples: Choice[] = [['', 'Examples'], ...collections.map(({ name }): Choice => [name, name])]
  const actions = (
    <>
      <Select
        label="Example"
        hideLabel
        value=""
        choices={examples}
        onChange={(chosen) => setText(buildExampleQuery(collections.find(({ name }) => name === chosen)))}
      />
      <button type="button" class="primary" disabled={action.isBusy} onClick={run}>
        Run
      </button>
    </>
  )
  return (
    <div class="explorer">
      <Card title="Request" actions={actions}>
        <CodeEditor
          label="Query"
          value={query}
          onChange={setText}
          rows={19}
          faults={errors?.map(({ message, locations }) => ({ message, line: locations?.[0]?.line }))}
        />
        <h3>Variables</h3>
        <CodeEditor label="Variables" value={variables} onChange={setVariables} rows={3} />
      </Card>
      <Card title="Answer">
        <Failure error={action.error} />
        {last ? (
          <CodeBlock text={JSON.stringify(last.result, null, 2)} />
        ) : (
          <p class="muted">Press Run, or Ctrl+Enter.</p>
        )}
      </Card>
      <SchemaBrowser />
    </div>
  )
}

export function Explorer({ query }: { query: URLSearchParams }): VNode {
  const loaded = useLoad(() => api<{ collections: Collection[] }>('v1/collections'), [])
  return (
    <>
      <PageHeader title="GraphQL" about="Each collection has its own type, filter and queries." />
      <Await loaded={loaded}>
        {({ collections }) => <Workbench collections={collections} saved={query.get('query')} />}
      </Await>
    </>
  )
}

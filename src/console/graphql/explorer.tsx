import type { VNode } from 'preact'
import { useLayoutEffect, useState } from 'preact/hooks'
import type { Collection } from '../../store/shapes.ts'
import { send } from '../lib/api.ts'
import { fetchCollections } from '../lib/collections.ts'
import { setQuery } from '../lib/router.ts'
import { useAction, useLoad } from '../lib/use-load.ts'
import { readSearchState } from '../search/search-state.ts'
import { buildGraphqlQuery } from '../search/snippets.ts'
import { CodeBlock, CodeEditor } from '../ui/code.tsx'
import { type Choice, Select } from '../ui/controls.tsx'
import { Card, PageHeader } from '../ui/page.tsx'
import { Await, Failure } from '../ui/states.tsx'
import { SchemaBrowser } from './schema-browser.tsx'

const SAVE_DELAY_MS = 400

interface Result {
  errors?: { message: string; locations?: { line: number }[] }[]
}

function buildExampleQuery(collection?: Collection): string {
  if (!collection) return '{\n  collections {\n    name\n    count\n  }\n}'
  return buildGraphqlQuery(readSearchState(new URLSearchParams(), collection, []))
}

function parseVariables(text: string): unknown {
  try {
    return JSON.parse(text.trim() || '{}')
  } catch {
    throw new Error('The variables must be JSON, such as {"city": "Paris"}.')
  }
}

function Workbench({ collections, saved }: { collections: Collection[]; saved: URLSearchParams }): VNode {
  const [query, setText] = useState(saved.get('query') ?? buildExampleQuery(collections[0]))
  const [variables, setVariables] = useState(saved.get('variables') ?? '')
  // Browsers limit how often the URL may be replaced, so it waits for a pause in the typing.
  useLoad(async () => setQuery({ query, variables }, { replace: true }), [query, variables], {
    delayMs: SAVE_DELAY_MS,
  })
  const [last, setLast] = useState<{ query: string; result: Result }>()
  const action = useAction()

  const run = (): void =>
    action.run(async () => {
      setQuery({ query, variables }, { replace: true })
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
  const loaded = useLoad(fetchCollections, [])
  return (
    <>
      <PageHeader title="GraphQL" about="Each collection has its own type, filter and queries." />
      <Await loaded={loaded}>{(collections) => <Workbench collections={collections} saved={query} />}</Await>
    </>
  )
}

import type { VNode } from 'preact'
import { useRef, useState } from 'preact/hooks'
import type { LearnReport } from '../../induce/examples/shapes.ts'
import type { Question } from '../../induce/trial/shapes.ts'
import type { PageSource } from '../../service/shapes.ts'
import type { Template } from '../../template/format/template.ts'
import { Editor } from '../editor/editor.tsx'
import { hasUnsavedEdits } from '../editor/use-draft.ts'
import { fetchPage, withScheme } from '../lib/crawling.ts'
import { linkTo, navigate, setQuery } from '../lib/router.ts'
import { useAction, useLoad } from '../lib/use-load.ts'
import { useStored } from '../lib/use-stored.ts'
import { Picker } from '../picker/picker.tsx'
import { type Choice, Form, Segments, TextInput } from '../ui/controls.tsx'
import { PageHeader } from '../ui/page.tsx'
import { Await, Empty, Failure } from '../ui/states.tsx'
import { Suggestions } from './suggestions.tsx'
import { withUniqueNames } from './unique-names.ts'

const METHODS: Choice[] = [
  ['', 'Suggestions'],
  ['pick', 'Pick values myself'],
]

interface Start {
  template: Template
  report?: LearnReport
  questions?: Question[]
}

function Warnings({ report, questions = [] }: { report: LearnReport; questions?: Question[] }): VNode | null {
  const { fields, notFound, warnings } = report
  const doubts = [
    ...notFound.map(
      ({ field, value, nearest }) =>
        `${field}: “${value}” is not on the page.${nearest ? ` The nearest text is “${nearest}”.` : ''}`,
    ),
    ...fields.flatMap(({ field, status, reasons }) =>
      status === 'sure' ? [] : `${field} is ${status}: ${reasons.join('; ')}`,
    ),
    ...warnings,
    ...questions.map(({ text }) => text),
  ]
  if (doubts.length === 0) return null
  return (
    <div class="notice warn">
      <strong>Preview another page to check these</strong>
      <ul>
        {doubts.map((doubt) => (
          <li key={doubt}>{doubt}</li>
        ))}
      </ul>
    </div>
  )
}

function Steps({ page, query }: { page: PageSource; query: URLSearchParams }): VNode {
  const [start, setStart] = useStored<Start & { round: number }>(`gleanery-start ${page.url}`)
  const draftName = `${page.url} ${start?.round}`
  const method = query.get('way') ?? ''
  const like = query.get('like') ?? ''
  const others = (like.match(/\S+/g) ?? []).map((url) => ({ url: withScheme(url, page.url) }))
  const hasPicker = useRef(false)
  hasPicker.current ||= method !== ''
  const isEditing = start && query.has('step')
  const action = useAction()
  async function open({ template, ...doubts }: Start): Promise<void> {
    setStart({ template: await withUniqueNames(template), ...doubts, round: (start?.round ?? 0) + 1 })
    setQuery({ step: 'edit' })
    scrollTo(0, 0)
  }
  const begin = (chosen: Start): void => action.run(() => open(chosen))

  // Both steps stay in the document, so that Back and Forward lose no work.
  return (
    <>
      <div class="stack" hidden={isEditing}>
        <Failure error={action.error} />
        {hasUnsavedEdits(draftName) && (
          <p class="notice row spread">
            You have unsaved edits to a template for this page.
            <button type="button" onClick={() => setQuery({ step: 'edit' })}>
              Go on editing
            </button>
          </p>
        )}
        <div class="row spread">
          <Segments
            label="How to choose the data"
            value={method}
            choices={METHODS}
            onChange={(next) => setQuery({ way: next }, { replace: true })}
          />
          <div class="like-pages">
            <TextInput
              label="URLs of similar pages"
              hideLabel
              placeholder="Optional: URLs of similar pages, for surer rules"
              whenDone
              value={like}
              onChange={(text) => setQuery({ like: text.trim() }, { replace: true })}
            />
          </div>
        </div>
        {!method && <Suggestions page={page} others={others} onChoose={(template) => begin({ template })} />}
        <div hidden={!method}>
          {hasPicker.current && <Picker page={page} others={others} onLearned={begin} />}
        </div>
      </div>
      {start && (
        <div class="stack" hidden={!isEditing}>
          <div>
            <button type="button" class="link" onClick={() => setQuery({ step: '' })}>
              Choose other data
            </button>
          </div>
          {start.report && <Warnings report={start.report} questions={start.questions} />}
          <Editor
            key={start.round}
            draftName={draftName}
            template={start.template}
            source={page}
            firstUrl={page.url}
            onSaved={({ name }) => navigate(linkTo(['templates', name]))}
          />
        </div>
      )}
    </>
  )
}

export function NewTemplate({ query }: { query: URLSearchParams }): VNode {
  const url = query.get('url') ?? ''
  const [typed, setTyped] = useState(url)
  const loaded = useLoad(async (signal) => (url ? fetchPage(url, signal) : null), [url])
  return (
    <>
      <PageHeader title="New template" back={{ link: linkTo(['templates']), label: 'Templates' }} />
      <Form
        class="url-bar large"
        onSubmit={() =>
          typed.trim() === url && loaded.error
            ? loaded.reload()
            : setQuery({ url: typed.trim(), step: '', like: '' })
        }
      >
        <TextInput
          label="URL of a page"
          hideLabel
          placeholder="https://example.com/hotels"
          required
          value={typed}
          onChange={setTyped}
        />
        <button type="submit" class={loaded.value ? undefined : 'primary'}>
          Find the data
        </button>
      </Form>
      <Await loaded={loaded} label="Fetching the page">
        {(page) =>
          page ? (
            <Steps key={page.url} page={page} query={query} />
          ) : (
            <Empty title="Paste the URL of a page with the data you want">
              It may be a list, a table, or the page of one thing, such as a hotel. You will see its data as
              rows.
            </Empty>
          )
        }
      </Await>
    </>
  )
}

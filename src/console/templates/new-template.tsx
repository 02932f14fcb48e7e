import type { VNode } from 'preact'
import { useRef, useState } from 'preact/hooks'
import type { LearnAnswer, LearnReport } from '../../induce/examples/shapes.ts'
import type { PageSource } from '../../service/shapes.ts'
import type { FetchOptions } from '../../template/format/fetch.ts'
import { Editor } from '../editor/editor.tsx'
import { SiteAccess } from '../editor/site-access.tsx'
import { hasUnsavedEdits } from '../editor/use-draft.ts'
import { fetchPage, withScheme } from '../lib/crawling.ts'
import { linkTo, navigate, setQuery } from '../lib/router.ts'
import { useAction, useLoad, withoutStale } from '../lib/use-load.ts'
import { useStored } from '../lib/use-stored.ts'
import { Picker } from '../picker/picker.tsx'
import { type Choice, Form, Segments, TextInput } from '../ui/controls.tsx'
import { PageHeader } from '../ui/page.tsx'
import { Await, Empty, Failure } from '../ui/states.tsx'
import { Doubts, LearnedQuestions } from './learned.tsx'
import { Suggestions } from './suggestions.tsx'
import { TrialSummary } from './trial-summary.tsx'
import { withUniqueNames } from './unique-names.ts'

const METHODS: Choice[] = [
  ['', 'Suggestions'],
  ['pick', 'Pick values myself'],
]

type Start = Pick<LearnAnswer, 'template' | 'trial'> & { report?: LearnReport }

/** A template may read other pages than the one that it was made from, such as a form's results. */
function choosePreviewUrl({ template, trial }: Start, { url }: PageSource): string {
  const isRead = trial?.pages.some((page) => page.url === url) ?? true
  return isRead && template.discover.type !== 'form' ? url : ''
}

interface StepsProps {
  page: PageSource
  fetch: FetchOptions | undefined
  query: URLSearchParams
}

function Steps({ page, fetch, query }: StepsProps): VNode {
  const [start, setStart] = useStored<Start & { round: number }>(`gleanery-start ${page.url}`)
  const draftName = `${page.url} ${start?.round}`
  const method = query.get('way') ?? ''
  const like = query.get('like') ?? ''
  const others = (like.match(/\S+/g) ?? []).map((url) => ({ url: withScheme(url, page.url) }))
  const hasPicker = useRef(false)
  hasPicker.current ||= method !== ''
  const isEditing = start && query.has('step')
  const action = useAction()
  const [learned, setLearned] = useState<LearnAnswer>()
  async function open({ template, trial, report }: Start): Promise<void> {
    setLearned(undefined)
    setStart({ template: await withUniqueNames(template), trial, report, round: (start?.round ?? 0) + 1 })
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
        {!method && <Suggestions page={page} others={others} fetch={fetch} onChoose={begin} />}
        <div hidden={!method}>
          {hasPicker.current && (
            <Picker
              page={page}
              request={{ pages: others, trial: true, fetch }}
              mayList
              onLearned={(answer) => (answer.questions ? setLearned(answer) : begin(answer))}
            />
          )}
        </div>
        {learned && (
          <LearnedQuestions
            learned={learned}
            onDone={(template) => begin({ ...learned, template })}
            onClose={() => setLearned(undefined)}
          />
        )}
      </div>
      {start && (
        <div class="stack" hidden={!isEditing}>
          <div>
            <button type="button" class="link" onClick={() => setQuery({ step: '' })}>
              Choose other data
            </button>
          </div>
          <Doubts report={start.report} />
          <TrialSummary trial={start.trial} />
          <Editor
            key={start.round}
            draftName={draftName}
            template={start.template}
            source={page}
            firstUrl={choosePreviewUrl(start, page)}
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
  // A login is for one site, so it is kept by the host.
  const [fetch, setFetch] = useStored<FetchOptions>(`gleanery-access ${URL.parse(withScheme(url))?.host}`)
  const loaded = useLoad(async (signal) => (url ? fetchPage(url, signal, fetch) : null), [url, fetch])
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
      {url && !query.has('step') && <SiteAccess fetch={fetch} onChange={setFetch} />}
      <Await loaded={withoutStale(loaded)} label="Fetching the page">
        {(page) =>
          page ? (
            <Steps key={page.url} page={page} fetch={fetch} query={query} />
          ) : (
            <Empty title="Paste the URL of a page with the data you want">
              It may be a list, a table, a search form, the page of one thing such as a hotel, or a file: CSV,
              Excel, PDF, XML or JSON. You will see its data as rows.
            </Empty>
          )
        }
      </Await>
    </>
  )
}

import type { VNode } from 'preact'
import { useRef } from 'preact/hooks'
import type { Issue } from '../../errors.ts'
import type { DiscoverOptions, Template } from '../../template/format/template.ts'
import { type Choice, Segments, Select, TextInput } from '../ui/controls.tsx'
import { Card } from '../ui/page.tsx'
import { Counter, FormParameters, parseNumber } from './form-parameters.tsx'
import { getModelName, guessDiscovery, type ModelName } from './guess-discovery.ts'
import { IssueList } from './issue-list.tsx'
import { PagingControls } from './paging-controls.tsx'
import { SiteAccess } from './site-access.tsx'

const MODELS: Choice<ModelName>[] = [
  ['page', 'This page'],
  ['links', 'Follow links'],
  ['sequence', 'Numbered pages'],
  ['form', 'Fill in a form'],
]

interface ModelProps {
  discover: DiscoverOptions
  set(change: object): void
}

/** URLs and patterns hold no spaces, so that several fit in one input. */
function ListInput({
  discover,
  set,
  name,
  ...props
}: ModelProps & { name: string; label: string; hint?: string }): VNode {
  const value = [discover[name] ?? []].flat().join(' ')
  return (
    <TextInput
      {...props}
      whenDone
      value={value}
      onChange={(text) => set({ [name]: text.match(/\S+/g) ?? undefined })}
    />
  )
}

function Links({ discover, set }: ModelProps): VNode {
  return (
    <>
      <ListInput
        discover={discover}
        set={set}
        name="start"
        label="Start at"
        hint="The site's home page, or a list that links to the pages."
      />
      <ListInput
        discover={discover}
        set={set}
        name="match"
        label="Read records from URLs like"
        hint="A part of the URL, or a regular expression. Empty reads every page."
      />
      <div class="fields">
        <TextInput
          label="Most clicks from the start"
          type="number"
          placeholder="No limit"
          whenDone
          value={discover.maxDepth as number}
          onChange={(text) => set({ maxDepth: parseNumber(text) })}
        />
      </div>
    </>
  )
}

function Sequence({ discover, set }: ModelProps): VNode {
  const params = discover.params as Record<string, unknown>
  return (
    <>
      <TextInput
        label="URL"
        value={discover.url as string}
        onChange={(url) => set({ url })}
        hint="The number takes the place of its name in braces, or else joins the query."
      />
      {Object.entries(params).map(([name, domain]) => (
        <div key={name} class="fields">
          <Counter
            name={name}
            domain={domain}
            onChange={(next) => set({ params: { ...params, [name]: next } })}
          />
        </div>
      ))}
      <small>With no last number, the crawl goes on until pages give nothing new.</small>
    </>
  )
}

function FormModel({ discover, set }: ModelProps): VNode {
  return (
    <>
      <TextInput
        label="URL"
        value={discover.url as string}
        onChange={(url) => set({ url })}
        hint="Every combination of the parameters' values is sent."
      />
      <div class="fields">
        <Select
          label="Method"
          value={String(discover.method ?? 'GET').toUpperCase()}
          choices={[
            ['GET', 'GET'],
            ['POST', 'POST'],
          ]}
          onChange={(method) => set({ method })}
        />
      </div>
    </>
  )
}

interface Props {
  template: Template
  pageUrl: string
  /** A page of the site, from which to guess. */
  siteUrl: string
  issues: Issue[]
  onChange(template: Template): void
}

export function DiscoveryCard({ template, pageUrl, siteUrl, issues, onChange }: Props): VNode {
  const { discover } = template
  const model = getModelName(discover)
  // Trying another model loses nothing that was set.
  const { current: tried } = useRef(new Map<string, DiscoverOptions>())
  tried.set(model, discover)
  const props = {
    discover,
    set: (change: object) => onChange({ ...template, discover: { ...discover, ...change } }),
  }
  const choose = (chosen: ModelName): void =>
    onChange({
      ...template,
      discover: { ...(tried.get(chosen) ?? guessDiscovery(chosen, siteUrl)), next: discover.next },
    })

  return (
    <Card title="Pages to crawl">
      <Segments label="How pages are found" value={model as ModelName} choices={MODELS} onChange={choose} />
      {model === 'page' && (
        <ListInput
          {...props}
          name="start"
          label="URL"
          hint="Of a page or a file. Or several, with spaces between."
        />
      )}
      {model === 'links' && <Links {...props} />}
      {model === 'sequence' && <Sequence {...props} />}
      {model === 'form' && (
        <>
          <FormModel {...props} />
          <FormParameters template={template} onChange={onChange} />
        </>
      )}
      <PagingControls template={template} pageUrl={pageUrl} onChange={onChange} />
      <SiteAccess fetch={template.fetch} onChange={(fetch) => onChange({ ...template, fetch })} />
      <IssueList issues={issues} />
    </Card>
  )
}

import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { PageSource } from '../../service/shapes.ts'
import type { NextCounter } from '../../template/format/next.ts'
import type { Template } from '../../template/format/template.ts'
import { describeControl } from '../picker/control.ts'
import type { Pick } from '../picker/messages.ts'
import { PageView } from '../picker/page-view.tsx'
import { type Choice, Select, TextInput } from '../ui/controls.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { classifyPaging, getPaging, type Paging, type PagingKind, withPaging } from './edit-paging.ts'
import { parseNumber } from './form-parameters.tsx'
import { getModelName } from './guess-discovery.ts'
import { WithPage } from './with-page.tsx'

const KINDS: Record<PagingKind, string> = {
  none: 'It does not',
  link: 'By a “Next” link or button',
  counter: 'By a number in its URL',
  click: 'By a “Load more” button',
  scroll: 'By scrolling',
  cursor: 'By a value that each page gives',
}
const DEFAULTS: Partial<Record<PagingKind, Paging>> = {
  none: {},
  counter: { next: { counter: 'page' } },
  scroll: { action: { scroll: 'bottom', repeat: true, pages: 'list' } },
}

/** What was clicked decides how it is followed. Undefined if it cannot be. */
function readPick(page: PageSource, { css, link }: Pick): Paging | undefined {
  const control = css ? describeControl(page.text, css) : undefined
  if (!control) return undefined
  const { selector, text, isFollowable } = control
  if (!/^\d+$/.test(text))
    return isFollowable ? { next: selector } : { action: { click: selector, repeat: true, pages: 'list' } }
  const [counter] = [...new URL(link ?? page.url).searchParams].find(([, value]) => value === text) ?? []
  return counter === undefined ? undefined : { next: { counter } }
}

interface DialogProps {
  template: Template
  pageUrl: string
  onPicked(paging: Paging): void
  onClose(): void
}

function PickDialog({ template, pageUrl, onPicked, onClose }: DialogProps): VNode {
  const [isRefused, setRefused] = useState(false)
  function take(paging: Paging | undefined): void {
    if (paging) onPicked(paging)
    else setRefused(true)
  }
  return (
    <Dialog title="Click what shows more of the list" wide onClose={onClose}>
      {isRefused && (
        <p class="notice warn" role="alert">
          That leads to only one page. Click “Next”, or close this and choose “Numbered pages”.
        </p>
      )}
      <WithPage template={template} url={pageUrl}>
        {(page) => <PageView page={page} onPick={(pick) => take(readPick(page, pick))} />}
      </WithPage>
    </Dialog>
  )
}

function CounterInputs({ next, onChange }: { next: NextCounter; onChange(next: NextCounter): void }): VNode {
  const numberInput = (name: 'from' | 'step', label: string): VNode => (
    <TextInput
      label={label}
      type="number"
      placeholder={name === 'from' && /(offset|skip)$/i.test(next.counter) ? '0' : '1'}
      value={next[name]}
      onChange={(text) => onChange({ ...next, [name]: parseNumber(text) })}
    />
  )
  return (
    <>
      <TextInput
        label="Its name, as in ?page=2"
        value={next.counter}
        onChange={(counter) => onChange({ ...next, counter })}
      />
      {numberInput('from', 'On the first page it is')}
      {numberInput('step', 'It goes up by')}
    </>
  )
}

/** A control's label, if its selector has it. */
function ControlName({ selector }: { selector: string }): VNode {
  const label = /(?::contains\(|\[(?:aria-label|title|value)=)"([^"]+)"/.exec(selector)?.[1]
  return <span title={selector}>{label ? `“${label}”` : 'One is chosen.'}</span>
}

interface Props {
  template: Template
  pageUrl: string
  onChange(template: Template): void
}

export function PagingControls({ template, pageUrl, onChange }: Props): VNode {
  const paging = getPaging(template)
  const kind = classifyPaging(paging)
  // Trying another kind loses nothing that was set.
  const [tried] = useState<Partial<Record<PagingKind, Paging>>>({})
  tried[kind] = paging
  const [picking, setPicking] = useState<PagingKind>()
  function change(chosen: Paging): void {
    setPicking(undefined)
    onChange(withPaging(template, chosen))
  }
  function choose(chosen: PagingKind): void {
    const known = tried[chosen] ?? DEFAULTS[chosen]
    if (known) change(known)
    else setPicking(chosen)
  }
  const none = getModelName(template.discover) === 'links' ? 'By the links that are followed' : KINDS.none
  const choices = Object.entries({ ...KINDS, none }).filter(([each]) => each !== 'cursor' || tried.cursor)
  return (
    <div class="fields">
      <Select
        label="How the list goes on"
        value={picking ?? kind}
        choices={choices as unknown as Choice<PagingKind>[]}
        onChange={choose}
      />
      {kind === 'counter' && (
        <CounterInputs next={paging.next as NextCounter} onChange={(next) => change({ next })} />
      )}
      {(kind === 'link' || kind === 'click') && (
        <div class="row">
          <ControlName selector={paging.action?.click ?? String(paging.next ?? '')} />
          <button type="button" onClick={() => setPicking(kind)}>
            Pick another
          </button>
        </div>
      )}
      {picking && (
        <PickDialog
          // A button that only a script handles may also be drawn by one.
          template={picking === 'click' ? withPaging(template, DEFAULTS.scroll as Paging) : template}
          pageUrl={pageUrl}
          onPicked={change}
          onClose={() => setPicking(undefined)}
        />
      )}
    </div>
  )
}

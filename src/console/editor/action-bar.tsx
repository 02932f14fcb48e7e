import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { StoredTemplate } from '../../service/shapes.ts'
import type { EditEffect } from '../../store/shapes.ts'
import { api, hasCode, path } from '../lib/api.ts'
import { startCrawl } from '../lib/crawling.ts'
import { useAction } from '../lib/use-load.ts'
import { type Choice, Segments } from '../ui/controls.tsx'
import { ConfirmButton } from '../ui/dialog.tsx'
import { Failure, Loading } from '../ui/states.tsx'
import { EffectsDialog } from './effects-dialog.tsx'
import { TrialDialog } from './trial-dialog.tsx'
import type { Draft } from './use-draft.ts'

const VIEWS: Choice[] = [
  ['form', 'Form'],
  ['text', 'Text'],
]

interface SaveOptions {
  thenCrawl?: boolean
  overwrite?: boolean
}

interface Props {
  draft: Draft
  onSaved(template: StoredTemplate): void
  onDiscarded?(): void
}

export function ActionBar({ draft, onSaved, onDiscarded }: Props): VNode {
  const { text, base } = draft
  const body = text ?? draft.template
  const action = useAction()
  const [isTrying, setTrying] = useState(false)
  const [pending, setPending] = useState<SaveOptions & { effects: EditEffect[] }>()

  async function store({ thenCrawl, overwrite }: SaveOptions): Promise<void> {
    setPending(undefined)
    const stored = await (base
      ? api<StoredTemplate>(path`v1/templates/${base.name}`, {
          method: 'PUT',
          query: { convert: true },
          body,
          headers: overwrite ? {} : { 'if-match': `"${base.version}"` },
        })
      : api<StoredTemplate>('v1/templates', { body }))
    draft.markSaved(stored)
    if (thenCrawl) await startCrawl(stored.name)
    else onSaved(stored)
  }

  async function listEffects({ overwrite }: SaveOptions): Promise<EditEffect[]> {
    if (!base) return []
    const route = path`v1/templates/${base.name}`
    // Against a version that was saved elsewhere, the conflict is what the user needs to see first.
    if (!overwrite && (await api<StoredTemplate>(route)).version !== base.version) return []
    return (await api<{ effects: EditEffect[] }>(`${route}/effects`, { body })).effects
  }

  function save(options: SaveOptions): void {
    action.run(async () => {
      const effects = await listEffects(options)
      if (effects.length > 0) setPending({ ...options, effects })
      else await store(options)
    })
  }

  async function discard(): Promise<void> {
    action.run(async () => draft.discard())
    onDiscarded?.()
  }

  return (
    <div class="action-bar stack tight">
      <Failure error={action.error} />
      <div class="row spread">
        <Segments
          label="View"
          value={text === undefined ? 'form' : 'text'}
          choices={VIEWS}
          onChange={(view) => action.run(view === 'text' ? draft.showText : draft.showForm)}
        />
        <div class="row">
          {action.isBusy && <Loading label="Working" />}
          {draft.isChanged && (
            <ConfirmButton
              label="Discard edits"
              title="Discard your unsaved edits?"
              confirm="Discard"
              onConfirm={discard}
            >
              <p>This cannot be undone.</p>
            </ConfirmButton>
          )}
          <button type="button" onClick={() => setTrying(true)}>
            Try on several pages
          </button>
          {hasCode(action.error, 'precondition_failed') && (
            <button type="button" onClick={() => save({ overwrite: true })}>
              Save over the other version
            </button>
          )}
          <button type="button" disabled={action.isBusy} onClick={() => save({})}>
            Save
          </button>
          <button
            type="button"
            class="primary"
            disabled={action.isBusy}
            onClick={() => save({ thenCrawl: true })}
          >
            Save and crawl
          </button>
        </div>
      </div>
      {isTrying && <TrialDialog template={body} onClose={() => setTrying(false)} />}
      {pending && (
        <EffectsDialog
          effects={pending.effects}
          onConfirm={() => action.run(() => store(pending))}
          onClose={() => setPending(undefined)}
        />
      )}
    </div>
  )
}

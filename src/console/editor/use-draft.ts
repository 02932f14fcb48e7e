import type { Issue } from '../../errors.ts'
import type { StoredTemplate } from '../../service/shapes.ts'
import type { Template } from '../../template/format/template.ts'
import { ApiError, api } from '../lib/api.ts'
import { useLoad } from '../lib/use-load.ts'
import { readStored, useStored } from '../lib/use-stored.ts'

const DEBOUNCE_MS = 250

type Base = Pick<StoredTemplate, 'name' | 'version'>

export interface Draft {
  /** The stored version that the edits began from, if there is one. */
  base?: Base
  isChanged: boolean
  /** What the form shows. */
  template: Template
  setTemplate(template: Template): void
  /** Set while the text view is open, and then it is what counts. */
  text?: string
  setText(text: string): void
  /** The last version that passed the server's check, unless a later one failed it. */
  valid?: Template
  isChecking: boolean
  issues: Issue[]
  showText(): Promise<void>
  /** Rejects while the text has faults, which the form could not show. */
  showForm(): Promise<void>
  markSaved(stored: Base): void
  discard(): void
}

function toIssues(error?: Error): Issue[] {
  if (error instanceof ApiError && error.issues.length > 0) return error.issues
  return error ? [{ path: '', message: error.message }] : []
}

interface Edit {
  template: Template
  text?: string
  base?: Base
  isChanged: boolean
}

const toKey = (name: string): string => `gleanery-draft ${name}`

export function forgetDraft(name: string): void {
  sessionStorage.removeItem(toKey(name))
}

export function hasUnsavedEdits(name: string): boolean {
  return readStored<Edit>(toKey(name))?.isChanged ?? false
}

/** One template in two views, checked by the server as it changes. It is kept under `name` until the tab closes. */
export function useDraft(name: string, initial: Template, version: number | undefined): Draft {
  const [kept, setEdit] = useStored<Edit>(toKey(name))
  const isOutdated = !kept?.isChanged && (kept?.base?.version ?? 0) < (version ?? 0)
  const edit: Edit =
    kept && !isOutdated
      ? kept
      : {
          template: initial,
          isChanged: false,
          base: version === undefined ? undefined : { name: initial.name, version },
        }
  const { template, text } = edit
  const body = text ?? template
  const check = (signal?: AbortSignal): Promise<Template> => api('v1/templates/check', { body, signal })
  const checked = useLoad(check, [body], { delayMs: DEBOUNCE_MS })

  return {
    ...edit,
    setTemplate: (changed) => setEdit({ ...edit, template: changed, isChanged: true }),
    setText: (changed) => setEdit({ ...edit, text: changed, isChanged: true }),
    valid: checked.error ? undefined : checked.value,
    isChecking: checked.isLoading,
    issues: toIssues(checked.error),
    async showText() {
      const { stringify } = await import('yaml')
      setEdit({ ...edit, text: stringify(template, { lineWidth: 0, aliasDuplicateObjects: false }) })
    },
    showForm: async () => setEdit({ ...edit, template: await check(), text: undefined }),
    markSaved: (stored) =>
      setEdit({ ...edit, base: { name: stored.name, version: stored.version }, isChanged: false }),
    discard: () => setEdit(undefined),
  }
}

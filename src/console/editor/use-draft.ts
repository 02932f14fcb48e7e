import { useState } from 'preact/hooks'
import type { Issue } from '../../errors.ts'
import type { Template } from '../../template/format/template.ts'
import { ApiError, api } from '../lib/api.ts'
import { useLoad } from '../lib/use-load.ts'

const DEBOUNCE_MS = 250

export interface Draft {
  /** What the form shows. */
  template: Template
  setTemplate(template: Template): void
  /** Set while the text view is open, and then it is what counts. */
  text?: string
  setText(text: string): void
  /** The last version that passed the server's check, unless a later one failed it. */
  valid?: Template
  issues: Issue[]
  showText(): Promise<void>
  /** Rejects while the text has faults, which the form could not show. */
  showForm(): Promise<void>
}

function toIssues(error?: Error): Issue[] {
  if (error instanceof ApiError && error.issues.length > 0) return error.issues
  return error ? [{ path: '', message: error.message }] : []
}

/** One template in two views, checked by the server as it changes. */
export function useDraft(initial: Template): Draft {
  const [template, setTemplate] = useState(initial)
  const [text, setText] = useState<string>()
  const body = text ?? template
  const check = (signal?: AbortSignal): Promise<Template> => api('v1/templates/check', { body, signal })
  const checked = useLoad(check, [body], { delayMs: DEBOUNCE_MS })

  return {
    template,
    setTemplate,
    text,
    setText,
    valid: checked.error ? undefined : checked.value,
    issues: toIssues(checked.error),
    async showText() {
      const { stringify } = await import('yaml')
      setText(stringify(template, { lineWidth: 0, aliasDuplicateObjects: false }))
    },
    async showForm() {
      setTemplate(await check())
      setText(undefined)
    },
  }
}

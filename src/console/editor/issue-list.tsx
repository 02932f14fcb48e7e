import type { VNode } from 'preact'
import type { Issue } from '../../errors.ts'
import { explainText } from '../lib/explain.ts'

export function IssueList({ issues }: { issues: Issue[] }): VNode | null {
  if (issues.length === 0) return null
  return (
    <div class="notice bad" role="alert">
      {issues.map(({ path, message }) => (
        <p key={path + message}>
          {path && <code>{path}</code>} {explainText(message)}
        </p>
      ))}
    </div>
  )
}

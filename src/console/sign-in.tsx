import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { api, saveKey } from './lib/api.ts'
import { useAction } from './lib/use-load.ts'
import { Check, Form, TextInput } from './ui/controls.tsx'
import { PageHeader } from './ui/page.tsx'
import { Failure } from './ui/states.tsx'

export type Role = 'admin' | 'read' | 'scoped' | 'none'

export async function fetchRole(key: string | null): Promise<Role> {
  return (await api<{ role: Role }>('v1/me', { key })).role
}

export function SignIn({ onDone }: { onDone(role: Role): void }): VNode {
  const [key, setKey] = useState('')
  const [remember, setRemember] = useState(false)
  const action = useAction()

  async function signIn(): Promise<void> {
    const given = key.trim()
    // A header cannot carry other characters.
    const role = /^[ -~]+$/.test(given) ? await fetchRole(given) : 'none'
    if (role === 'none') throw new Error('The server does not know that key.')
    saveKey(given, remember)
    onDone(role)
  }

  return (
    <Form class="card sign-in" onSubmit={() => action.run(signIn)}>
      <PageHeader title="Sign in" about="The admin key opens everything. The read key opens search." />
      <TextInput
        label="Key"
        type="password"
        value={key}
        onChange={setKey}
        required
        hint="It is in the file admin.key in the server's data folder, unless GLEANERY_ADMIN_KEY sets it."
      />
      <Check label="Remember on this device" checked={remember} onChange={setRemember} />
      <Failure error={action.error} />
      <button type="submit" class="primary" disabled={action.isBusy}>
        Sign in
      </button>
    </Form>
  )
}

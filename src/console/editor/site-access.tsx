import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { FetchOptions, LoginOptions } from '../../template/format/fetch.ts'
import { fetchPage } from '../lib/crawling.ts'
import { useLoad } from '../lib/use-load.ts'
import { Check, Form, TextInput } from '../ui/controls.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Await } from '../ui/states.tsx'

const TYPED_INPUTS = ['text', 'email', 'tel', 'password']

interface LoginInput {
  name: string
  label: string
  isSecret: boolean
}

/** What a person would fill in on a login page. */
async function loadLoginForm(
  url: string,
  signal: AbortSignal,
): Promise<{ url: string; inputs: LoginInput[] }> {
  const page = await fetchPage(url, signal)
  const password = new DOMParser()
    .parseFromString(page.text, 'text/html')
    .querySelector('input[type=password]')
  const inputs = [...(password?.closest('form')?.querySelectorAll('input') ?? [])]
    .filter(({ name, type }) => name && TYPED_INPUTS.includes(type))
    .map(({ name, type, labels, placeholder }) => ({
      name,
      label: labels?.[0]?.textContent?.trim() || placeholder || name,
      isSecret: type === 'password',
    }))
  if (inputs.length === 0) throw new Error('That page has no form with a password.')
  return { url: page.url, inputs }
}

interface LoginProps {
  login: LoginOptions | undefined
  onDone(login: LoginOptions): void
  onClose(): void
}

function LoginDialog({ login, onDone, onClose }: LoginProps): VNode {
  const [url, setUrl] = useState(login?.url ?? '')
  const [fields, setFields] = useState(login?.fields ?? {})
  const form = useLoad(async (signal) => (url ? loadLoginForm(url, signal) : null), [url])
  return (
    <Dialog title="The site's login" onClose={onClose}>
      <TextInput
        label="URL of its login page"
        hint="Then press Enter."
        whenDone
        value={url}
        onChange={(typed) => setUrl(typed.trim())}
      />
      <Await loaded={form}>
        {(found) =>
          found && (
            <Form class="stack" onSubmit={() => onDone({ ...login, url: found.url, fields })}>
              {found.inputs.map(({ name, label, isSecret }) => (
                <TextInput
                  key={name}
                  label={label}
                  type={isSecret ? 'password' : 'text'}
                  required={isSecret}
                  value={String(fields[name] ?? '')}
                  onChange={(value) => setFields({ ...fields, [name]: value })}
                />
              ))}
              <small>
                This is saved in the template, which only admins can read. To keep it out, type{' '}
                <code>
                  {'$'}
                  {'{GLEANERY_SECRET_NAME}'}
                </code>
                , and set that variable where the server runs.
              </small>
              <div>
                <button type="submit" class="primary">
                  Use this login
                </button>
              </div>
            </Form>
          )
        }
      </Await>
    </Dialog>
  )
}

interface Props {
  fetch: FetchOptions | undefined
  onChange(fetch: FetchOptions | undefined): void
}

/** What a site may need before it shows its data: a browser, or a login. */
export function SiteAccess({ fetch, onChange }: Props): VNode {
  const [isAsking, setAsking] = useState(false)
  function change(options: FetchOptions): void {
    const changed = { ...fetch, ...options }
    setAsking(false)
    onChange(Object.values(changed).some((value) => value !== undefined) ? changed : undefined)
  }
  return (
    <div class="row loose">
      <Check
        label="Run the site's scripts"
        checked={Boolean(fetch?.render)}
        onChange={(isOn) => change({ render: isOn || undefined })}
      />
      <Check
        label="Log in first"
        checked={isAsking || Boolean(fetch?.login)}
        onChange={(isOn) => (isOn ? setAsking(true) : change({ login: undefined }))}
      />
      {fetch?.login && (
        <button type="button" class="link" onClick={() => setAsking(true)}>
          Change the login
        </button>
      )}
      {isAsking && (
        <LoginDialog
          login={fetch?.login}
          onDone={(login) => change({ login })}
          onClose={() => setAsking(false)}
        />
      )}
    </div>
  )
}

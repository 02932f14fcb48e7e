import type { ComponentChildren, VNode } from 'preact'
import { useState } from 'preact/hooks'
import { useAction } from '../lib/use-load.ts'
import { CodeBlock } from '../ui/code.tsx'
import { Form } from '../ui/controls.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Failure } from '../ui/states.tsx'

interface Props {
  label: string
  /** Gives the new thing's secret. */
  create(): Promise<string>
  /** The form's controls. */
  children: ComponentChildren
}

/** Opens a form for something that comes with a secret, which the server gives only once. */
export function CreateButton({ label, create, children }: Props): VNode {
  const [isOpen, setOpen] = useState(false)
  const [secret, setSecret] = useState<string>()
  const action = useAction()
  function close(): void {
    setOpen(false)
    setSecret(undefined)
  }
  return (
    <>
      <button type="button" onClick={() => setOpen(true)}>
        {label}
      </button>
      {isOpen && (
        <Dialog title={label} onClose={close}>
          {secret ? (
            <>
              <p>Copy this secret now. It cannot be shown again.</p>
              <CodeBlock text={secret} />
            </>
          ) : (
            <Form class="stack" onSubmit={() => action.run(() => create().then(setSecret))}>
              {children}
              <Failure error={action.error} />
              <div>
                <button type="submit" class="primary" disabled={action.isBusy}>
                  Create
                </button>
              </div>
            </Form>
          )}
        </Dialog>
      )}
    </>
  )
}

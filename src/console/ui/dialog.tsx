import type { ComponentChildren, VNode } from 'preact'
import { useEffect, useId, useRef, useState } from 'preact/hooks'
import { useAction } from '../lib/use-load.ts'
import { RemoveButton } from './controls.tsx'
import { Failure } from './states.tsx'

interface Props {
  title: string
  /** For a whole page to click in. */
  wide?: boolean
  onClose(): void
  children: ComponentChildren
}

/** Open for as long as it is rendered. */
export function Dialog({ title, wide, onClose, children }: Props): VNode {
  const dialog = useRef<HTMLDialogElement>(null)
  const id = useId()
  useEffect(() => dialog.current?.showModal(), [])
  return (
    <dialog ref={dialog} class={wide ? 'wide' : undefined} aria-labelledby={id} onClose={onClose}>
      <div class="stack">
        <div class="row spread">
          <h2 id={id}>{title}</h2>
          <RemoveButton label="Close" onClick={() => dialog.current?.close()} />
        </div>
        {children}
      </div>
    </dialog>
  )
}

interface ConfirmProps {
  label: string
  title: string
  /** The caption of the button that goes ahead. */
  confirm: string
  onConfirm(): Promise<unknown>
  children: ComponentChildren
}

/** A button for what cannot be undone. It asks first. */
export function ConfirmButton({ label, title, confirm, onConfirm, children }: ConfirmProps): VNode {
  const [isAsking, setAsking] = useState(false)
  const action = useAction()
  const goAhead = (): void => action.run(() => onConfirm().then(() => setAsking(false)))
  return (
    <>
      <button type="button" onClick={() => setAsking(true)}>
        {label}
      </button>
      {isAsking && (
        <Dialog title={title} onClose={() => setAsking(false)}>
          {children}
          <Failure error={action.error} />
          <div>
            <button type="button" class="danger" disabled={action.isBusy} onClick={goAhead}>
              {confirm}
            </button>
          </div>
        </Dialog>
      )}
    </>
  )
}

import type { VNode } from 'preact'
import { useRef } from 'preact/hooks'

interface Fault {
  message: string
  line?: number
}

interface Props {
  label: string
  value: string
  onChange(value: string): void
  faults?: Fault[]
  rows?: number
}

/** A text area with numbered lines. Those with a fault are marked, and each message leads to its line. */
export function CodeEditor({ label, value, onChange, faults = [], rows = 24 }: Props): VNode {
  const area = useRef<HTMLTextAreaElement>(null)
  const lines = value.split('\n')
  const faultAt = (line: number): string | undefined => faults.find((fault) => fault.line === line)?.message

  function selectLine(line: number): void {
    const start = lines.slice(0, line - 1).reduce((length, text) => length + text.length + 1, 0)
    area.current?.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0))
    area.current?.focus()
  }

  return (
    <div class="stack tight">
      <div class="code-editor" style={{ height: `${rows * 1.5 + 1.2}em` }}>
        <div class="sheet">
          <ol aria-hidden="true">
            {lines.map((text, index) => (
              <li key={index} class={faultAt(index + 1) && 'faulty'} data-fault={faultAt(index + 1)}>
                {text}
              </li>
            ))}
          </ol>
          <textarea
            ref={area}
            aria-label={label}
            aria-invalid={faults.length > 0}
            value={value}
            spellcheck={false}
            autocapitalize="off"
            onInput={({ currentTarget }) => onChange(currentTarget.value)}
          />
        </div>
      </div>
      {faults.length > 0 && (
        <div class="notice bad stack tight" role="alert">
          {faults.map(({ message, line }) => (
            <p key={`${line} ${message}`}>
              {line && (
                <button type="button" class="link" onClick={() => selectLine(line)}>
                  Line {line}
                </button>
              )}{' '}
              {message}
            </p>
          ))}
        </div>
      )}
    </div>
  )
}

export function CodeBlock({ text }: { text: string }): VNode {
  // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be within the keyboard's reach
  return <pre tabIndex={0}>{text}</pre>
}

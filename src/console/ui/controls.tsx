import type { ComponentChildren, VNode } from 'preact'
import { useId, useState } from 'preact/hooks'

interface Labelled {
  label: string
  /** For a control whose place, such as a table's column, already says what it is. */
  hideLabel?: boolean
}

interface TextProps extends Labelled {
  value: string | number | undefined
  onChange(value: string): void
  type?: 'text' | 'number' | 'date' | 'time' | 'datetime-local' | 'password' | 'search'
  placeholder?: string
  hint?: string
  required?: boolean
  /** Reports the value when editing ends, and not at each key. */
  whenDone?: boolean
}

export function TextInput(props: TextProps): VNode {
  const { label, hideLabel, value, onChange, type = 'text', placeholder, hint, required, whenDone } = props
  const id = useId()
  const [typed, setTyped] = useState<string>()
  // A browser gives an impossible date as an empty value, often with no event.
  const [isBad, setBad] = useState(false)
  const note = isBad ? 'This is not a valid value, so it is not used.' : hint
  return (
    <div class="control">
      <label for={id} class={hideLabel ? 'unseen' : undefined}>
        {label}
      </label>
      <input
        id={id}
        // Preact types each kind of input apart.
        type={type as 'text'}
        step={type === 'number' ? 'any' : undefined}
        value={typed ?? value ?? ''}
        placeholder={placeholder}
        required={required}
        spellcheck={false}
        autocomplete="off"
        aria-describedby={note && `${id}-hint`}
        aria-invalid={isBad}
        onKeyUp={({ currentTarget }) => isBad && setBad(currentTarget.validity.badInput)}
        onBlur={({ currentTarget }) => setBad(currentTarget.validity.badInput)}
        onInput={({ currentTarget }) => (whenDone ? setTyped : onChange)(currentTarget.value)}
        onChange={({ currentTarget }) => {
          if (whenDone) onChange(currentTarget.value)
          setTyped(undefined)
        }}
      />
      {note && <small id={`${id}-hint`}>{note}</small>}
    </div>
  )
}

export type Choice<Value = string> = readonly [value: Value, label: string]

interface ChoiceProps<Value> extends Labelled {
  value: Value
  choices: readonly Choice<Value>[]
  onChange(value: Value): void
}

export function Select<Value extends string>(props: ChoiceProps<Value>): VNode {
  const { label, hideLabel, value, choices, onChange } = props
  const id = useId()
  return (
    <div class="control">
      <label for={id} class={hideLabel ? 'unseen' : undefined}>
        {label}
      </label>
      <select id={id} value={value} onChange={({ currentTarget }) => onChange(currentTarget.value as Value)}>
        {choices.map(([choice, text]) => (
          <option key={choice} value={choice}>
            {text}
          </option>
        ))}
      </select>
    </div>
  )
}

/** A few choices side by side. They are radio buttons, so that the arrow keys work. */
export function Segments<Value extends string>({
  label,
  value,
  choices,
  onChange,
}: ChoiceProps<Value>): VNode {
  const name = useId()
  return (
    <fieldset class="segments">
      <legend class="unseen">{label}</legend>
      {choices.map(([choice, text]) => (
        <label key={choice}>
          <input type="radio" name={name} checked={choice === value} onChange={() => onChange(choice)} />
          {text}
        </label>
      ))}
    </fieldset>
  )
}

interface CheckProps extends Labelled {
  checked: boolean
  onChange(checked: boolean): void
  children?: ComponentChildren
}

export function Check({ label, hideLabel, checked, onChange, children }: CheckProps): VNode {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={checked}
        onChange={({ currentTarget }) => onChange(currentTarget.checked)}
      />
      <span class={hideLabel ? 'unseen' : undefined}>{label}</span>
      {children}
    </label>
  )
}

export function RemoveButton({ label, onClick }: { label: string; onClick(): void }): VNode {
  return (
    <button type="button" class="quiet icon" aria-label={label} title={label} onClick={onClick}>
      ×
    </button>
  )
}

interface FormProps {
  class?: string
  onSubmit(): void
  children: ComponentChildren
}

export function Form({ onSubmit, ...rest }: FormProps): VNode {
  return (
    <form
      {...rest}
      onSubmit={(event) => {
        event.preventDefault()
        onSubmit()
      }}
    />
  )
}

interface CheckListProps<Value> {
  label: string
  choices: readonly Choice<Value>[]
  values: Value[]
  onChange(values: Value[]): void
}

export function CheckList<Value extends string>({
  label,
  choices,
  values,
  onChange,
}: CheckListProps<Value>): VNode {
  return (
    <fieldset>
      <legend>{label}</legend>
      {choices.map(([choice, text]) => (
        <Check
          key={choice}
          label={text}
          checked={values.includes(choice)}
          onChange={(checked) =>
            onChange(checked ? [...values, choice] : values.filter((value) => value !== choice))
          }
        />
      ))}
    </fieldset>
  )
}

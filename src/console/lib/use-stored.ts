import { useState } from 'preact/hooks'

export function readStored<Value>(key: string): Value | undefined {
  return JSON.parse(sessionStorage.getItem(key) ?? 'null') ?? undefined
}

/** State that outlasts its screen and a reload, for as long as the tab is open. */
export function useStored<Value>(key: string): [Value | undefined, (value: Value | undefined) => void] {
  const [value, setValue] = useState(() => readStored<Value>(key))
  return [
    value,
    (next) => {
      setValue(next)
      sessionStorage.setItem(key, JSON.stringify(next ?? null))
    },
  ]
}

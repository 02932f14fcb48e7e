import { useEffect, useState } from 'preact/hooks'

export interface Loaded<Value> {
  /** The last value stays while the next one loads. */
  value?: Value
  error?: Error
  isLoading: boolean
  reload(): void
}

interface Options {
  /** Waits this long for the inputs to settle, as while typing. */
  delayMs?: number
  refreshMs?: number
}

/** Loads whenever the inputs change. An answer to earlier inputs is dropped. */
export function useLoad<Value>(
  load: (signal: AbortSignal) => Promise<Value>,
  inputs: unknown[],
  { delayMs = 0, refreshMs }: Options = {},
): Loaded<Value> {
  const [round, setRound] = useState(0)
  const [state, setState] = useState<{ value?: Value; error?: Error; asked?: string }>({})
  const asked = JSON.stringify([round, inputs])

  useEffect(() => {
    const stop = new AbortController()
    let timer = setTimeout(run, state.asked === undefined ? 0 : delayMs)
    async function run(): Promise<void> {
      const outcome = await load(stop.signal).then(
        (value) => ({ value, error: undefined }),
        (error: Error) => ({ error }),
      )
      if (stop.signal.aborted) return
      setState((before) => ({ ...before, ...outcome, asked }))
      if (refreshMs) timer = setTimeout(run, refreshMs)
    }
    return () => {
      stop.abort()
      clearTimeout(timer)
    }
  }, [asked])

  const { value, error } = state
  return { value, error, isLoading: state.asked !== asked, reload: () => setRound((count) => count + 1) }
}

/** The same with no value while it loads, for where the last one would mislead. */
export function withoutStale<Value>(loaded: Loaded<Value>): Loaded<Value> {
  return loaded.isLoading ? { ...loaded, value: undefined, error: undefined } : loaded
}

interface Action {
  run(task: () => Promise<unknown>): void
  isBusy: boolean
  error?: Error
}

/** For what a button starts. */
export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, 'run'>>({ isBusy: false })
  return {
    ...state,
    run(task) {
      setState({ isBusy: true })
      task().then(
        () => setState({ isBusy: false }),
        (error: Error) => setState({ isBusy: false, error }),
      )
    },
  }
}

const MAX_STOP_MS = 15_000

/** `process.exit` would wait for each database thread. Every commit is on disk already, so nothing is lost. */
function endAtOnce(): void {
  process.kill(process.pid, 'SIGKILL')
}

function giveUpStopping(): void {
  console.error(`gleanery: still not stopped after ${MAX_STOP_MS / 1000} s; ending at once`)
  endAtOnce()
}

/** Resolves at the first SIGINT or SIGTERM. The process is ended if it then takes too long, or at a second one. */
export function stopRequested(): Promise<void> {
  return new Promise((resolve) => {
    let first = 0
    const onSignal = (): void => {
      // A terminal and npm each pass on the same Ctrl-C.
      if (first > 0 && Date.now() - first > 500) endAtOnce()
      first ||= Date.now()
      setTimeout(giveUpStopping, MAX_STOP_MS).unref()
      resolve()
    }
    process.on('SIGINT', onSignal).on('SIGTERM', onSignal)
  })
}

/** Resolves at the first SIGINT or SIGTERM. A second one ends the process at once, which is safe too. */
export function stopRequested(): Promise<void> {
  return new Promise((resolve) => {
    let first = 0
    const onSignal = (): void => {
      // A terminal and npm each pass on the same Ctrl-C.
      if (first > 0 && Date.now() - first > 500) process.kill(process.pid, 'SIGKILL')
      first ||= Date.now()
      resolve()
    }
    process.on('SIGINT', onSignal).on('SIGTERM', onSignal)
  })
}

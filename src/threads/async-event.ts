/** Wakes a loop that polls the store. A notification between two waits is not lost. */
export class AsyncEvent {
  #isSet = false
  #wake: (() => void) | undefined

  readonly notify = (): void => {
    this.#isSet = true
    this.#wake?.()
  }

  /** Only one caller may wait at a time. */
  async wait(timeoutMs: number): Promise<void> {
    if (!this.#isSet) {
      let timer: NodeJS.Timeout | undefined
      await new Promise<void>((resolve) => {
        this.#wake = resolve
        timer = setTimeout(resolve, timeoutMs)
      })
      clearTimeout(timer)
    }
    this.#isSet = false
  }
}

/** Wakes a loop that looks at the store. A ring between two waits is not lost. */
export class AsyncEvent {
  #rung = false
  #wake: (() => void) | undefined

  readonly notify = (): void => {
    this.#rung = true
    this.#wake?.()
  }

  /** Only one caller may wait at a time. */
  async wait(atMostMs: number): Promise<void> {
    if (!this.#rung) {
      let timer: NodeJS.Timeout | undefined
      await new Promise<void>((resolve) => {
        this.#wake = resolve
        timer = setTimeout(resolve, atMostMs)
      })
      clearTimeout(timer)
    }
    this.#rung = false
  }
}

const EMPTY = -1

/**
 * A map from whole numbers of 0 or more to 32-bit integers, by open addressing. It lies outside the JavaScript heap,
 * which the collector lets grow to several times its contents.
 */
export class IntMap {
  #keys = new Float64Array(64).fill(EMPTY)
  #values = new Int32Array(64)
  #size = 0

  #find(key: number): number {
    const mask = this.#keys.length - 1
    let at = Math.imul(key, 0x9e3779b1) >>> Math.clz32(mask)
    while (this.#keys[at] !== key && this.#keys[at] !== EMPTY) at = (at + 1) & mask
    return at
  }

  get(key: number): number | undefined {
    const at = this.#find(key)
    return this.#keys[at] === EMPTY ? undefined : this.#values[at]
  }

  set(key: number, value: number): void {
    const at = this.#find(key)
    if (this.#keys[at] === EMPTY) this.#size++
    this.#keys[at] = key
    this.#values[at] = value
    if (this.#size > this.#keys.length * 0.7) this.#grow()
  }

  #grow(): void {
    const [keys, values] = [this.#keys, this.#values]
    this.#keys = new Float64Array(keys.length * 2).fill(EMPTY)
    this.#values = new Int32Array(keys.length * 2)
    this.#size = 0
    for (let at = 0; at < keys.length; at++) if (keys[at] !== EMPTY) this.set(keys[at]!, values[at]!)
  }
}

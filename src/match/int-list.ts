/** A growing list of 32-bit integers. It takes half the memory of an array, and none of the collector's time. */
export class IntList {
  items: Int32Array = new Int32Array(256)
  length = 0

  push(value: number): void {
    const at = this.extend(1)
    this.items[at] = value
  }

  /** Adds so many zeros, and returns the position of the first. */
  extend(count: number): number {
    this.length += count
    if (this.length > this.items.length) {
      const grown = new Int32Array(this.length * 2)
      grown.set(this.items)
      this.items = grown
    }
    return this.length - count
  }
}

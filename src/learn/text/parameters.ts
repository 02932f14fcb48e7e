const RATE = 0.1
/** Keeps a weight's first steps in proportion to their slope. */
const DAMPING = 0.3
const NEGLIGIBLE = 0.005

/** Weights trained by AdaGrad: those that were often moved take smaller steps. */
export class Parameters {
  values: Float32Array
  private squares: Float32Array
  private readonly slopes = new Map<number, number>()

  constructor(size: number) {
    this.values = new Float32Array(size)
    this.squares = new Float32Array(size)
  }

  /** Makes room for this index. It may replace `values`. */
  include(index: number): void {
    if (index < this.values.length) return
    const larger = new Parameters(2 * (index + 1))
    larger.values.set(this.values)
    larger.squares.set(this.squares)
    this.values = larger.values
    this.squares = larger.squares
  }

  addSlope(index: number, slope: number): void {
    this.slopes.set(index, (this.slopes.get(index) ?? 0) + slope)
  }

  step(): void {
    for (const [index, slope] of this.slopes) {
      const squares = (this.squares[index] as number) + slope * slope
      this.squares[index] = squares
      this.values[index] = (this.values[index] as number) + (RATE * slope) / Math.sqrt(squares + DAMPING)
    }
    this.slopes.clear()
  }

  /** Indexes with their weights, without those next to nothing. */
  notable(): [number, number][] {
    const entries: [number, number][] = []
    this.values.forEach((weight, index) => {
      if (Math.abs(weight) > NEGLIGIBLE) entries.push([index, weight])
    })
    return entries
  }
}

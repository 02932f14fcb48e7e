const LEARNING_RATE = 0.1
/** Keeps a weight's first steps in proportion to their gradient. */
const DAMPING = 0.3
const NEGLIGIBLE = 0.005

/** Weights trained by AdaGrad: those that were often moved take smaller steps. */
export class AdaGradWeights {
  values: Float32Array
  private squares: Float32Array
  private readonly gradients = new Map<number, number>()

  constructor(size: number) {
    this.values = new Float32Array(size)
    this.squares = new Float32Array(size)
  }

  /** Makes room for this index. It may replace `values`. */
  include(index: number): void {
    if (index < this.values.length) return
    const larger = new AdaGradWeights(2 * (index + 1))
    larger.values.set(this.values)
    larger.squares.set(this.squares)
    this.values = larger.values
    this.squares = larger.squares
  }

  addGradient(index: number, gradient: number): void {
    this.gradients.set(index, (this.gradients.get(index) ?? 0) + gradient)
  }

  step(): void {
    for (const [index, gradient] of this.gradients) {
      const squares = (this.squares[index] as number) + gradient * gradient
      this.squares[index] = squares
      this.values[index] =
        (this.values[index] as number) + (LEARNING_RATE * gradient) / Math.sqrt(squares + DAMPING)
    }
    this.gradients.clear()
  }

  /** Indexes with their weights, without those next to nothing. */
  significant(): [number, number][] {
    const entries: [number, number][] = []
    this.values.forEach((weight, index) => {
      if (Math.abs(weight) > NEGLIGIBLE) entries.push([index, weight])
    })
    return entries
  }
}

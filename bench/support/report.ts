export function percentile(values: number[], share: number) {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))]
}

/** Prints rows as a Markdown table, ready for the docs. */
export function printTable(rows: Record<string, unknown>[]) {
  const columns = [...new Set(rows.flatMap(Object.keys))]
  const cell = (value: unknown) =>
    typeof value === 'number'
      ? value.toLocaleString('en', {
          maximumSignificantDigits: value < 1000 ? 3 : 21,
          maximumFractionDigits: value < 1000 ? 3 : 0,
          roundingPriority: 'lessPrecision',
        })
      : (value ?? '')
  const lines = [
    columns,
    columns.map(() => '---'),
    ...rows.map((row) => columns.map((column) => cell(row[column]))),
  ]
  console.log(`\n${lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}\n`)
}

/** Stands in for a test, for the helpers that benchmarks share with tests. */
export async function withScope<T>(work: (scope: { teardown(step: () => unknown): void }) => Promise<T>) {
  const steps: (() => unknown)[] = []
  try {
    return await work({ teardown: (step) => steps.unshift(step) })
  } finally {
    for (const step of steps) await step()
  }
}

/** Runs the parts that the command line names, or all. */
export async function runParts<Part>(parts: Record<string, Part>, run: (part: Part) => Promise<unknown>) {
  const names = Object.keys(parts)
  const chosen = process.argv.length > 2 ? process.argv.slice(2) : names
  const unknown = chosen.find((name) => !names.includes(name))
  if (unknown) throw new Error(`There is no part "${unknown}". The parts are ${names.join(', ')}.`)
  for (const name of chosen) await run(parts[name])
}

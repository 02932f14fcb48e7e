import { refuseModel } from './check.ts'

// A model has thousands of weights. As lists they would make a YAML template too long to read back.
// No token holds a tab, so one can part the entries.
const ENTRY = /^(-?\d{1,3}(?:\.\d+)?) (.*)$/s

/** Writes each entry as its weight, a space and its name. */
export function pack(weights: [string, number][]): string {
  return weights.map(([name, weight]) => `${weight} ${name}`).join('\t')
}

export function unpack(packed: string): [string, number][] {
  if (packed === '') return []
  return packed.split('\t').map((entry) => {
    const [, weight, name] = ENTRY.exec(entry) ?? []
    if (name === undefined) refuseModel(`${JSON.stringify(entry.slice(0, 40))} is not a weight and a name`)
    return [name, Number(weight)]
  })
}

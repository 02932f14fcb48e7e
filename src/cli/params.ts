import { InvalidArgumentError } from 'commander'
import { errorMessage } from '../errors.ts'

export type ParamOptions = Record<string, string[]>

export function collectParam(text: string, params: ParamOptions = {}): ParamOptions {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? []
  if (name === undefined || value === undefined) throw new InvalidArgumentError('Write it as name=value.')
  return { ...params, [name]: [...(Object.hasOwn(params, name) ? (params[name] ?? []) : []), value] }
}

/** For one page, where a parameter has one value. */
export function takeLastValues(params: ParamOptions): Record<string, string> {
  return Object.fromEntries(Object.entries(params).map(([name, values]) => [name, values.at(-1) as string]))
}

/** Names with commas between, in an option that may be repeated. */
export function collectNames(text: string, names: string[] = []): string[] {
  return [...names, ...text.split(',').map((name) => name.trim())]
}

export function parseJsonOption(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch (error) {
    throw new InvalidArgumentError(`It is not JSON: ${errorMessage(error)}`)
  }
}

export function parseCandidateNumber(text: string): string {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('Give a number, or put the option after the pages.')
  return text
}

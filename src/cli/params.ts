import { InvalidArgumentError } from 'commander'

export type ParamOptions = Record<string, string[]>

export function collectParam(text: string, params: ParamOptions = {}): ParamOptions {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? []
  if (name === undefined || value === undefined) throw new InvalidArgumentError('Write it as name=value.')
  return { ...params, [name]: [...(Object.hasOwn(params, name) ? (params[name] ?? []) : []), value] }
}

export function parseCandidateNumber(text: string): string {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('Give a number, or put the option after the pages.')
  return text
}

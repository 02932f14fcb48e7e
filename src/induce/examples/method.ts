import type { LearnInput } from './types.ts'

/** With fewer plain texts than this no model can be trained, but labels and lines may still give rules. */
const MIN_TEXTS = 5

export function needsModels({ examples, method = 'auto', css }: LearnInput): boolean {
  if (method !== 'auto' || css !== undefined || examples.some(({ spans }) => spans)) return true
  const texts = examples.filter(({ page, records = [] }) => page.kind === 'text' && records.length < 2)
  return texts.length === examples.length && texts.length >= MIN_TEXTS
}

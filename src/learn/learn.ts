import { GleaneryError } from '../errors.ts'
import type { LearnAnswer } from './shapes.ts'
import type { LearnInput } from './types.ts'

export function learn(input: LearnInput): LearnAnswer {
  throw new GleaneryError('examples_invalid', `No rule fits the ${input.examples.length} examples`)
}

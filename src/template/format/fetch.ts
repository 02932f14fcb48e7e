import Type, { type Static } from 'typebox'
import { Closed, Text } from './common.ts'

export const fetchDefaults = { concurrency: 4, delayMs: 0, maxPages: 100_000 }

export const FetchOptions = Closed({
  concurrency: Type.Optional(Type.Integer({ minimum: 1, maximum: 256, description: 'Requests at once' })),
  delayMs: Type.Optional(Type.Integer({ minimum: 0, description: 'Pause between requests to one host' })),
  maxPages: Type.Optional(Type.Integer({ minimum: 1, description: 'Most pages of one crawl' })),
  charset: Type.Optional(Text("The site's encoding, where it declares none or a wrong one")),
})
export type FetchOptions = Static<typeof FetchOptions>

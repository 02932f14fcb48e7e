import { MAX_RESPONSE_BYTES } from '../query/limits.ts'

const MEGABYTE = 1024 * 1024

/** What a request may hold. docs/api.md, docs/graphql.md and docs/mcp.md state these. */
export const limits = {
  bodyBytes: MEGABYTE,
  /** For bodies that carry pages, or templates with trained models. */
  largeBodyBytes: 20 * MEGABYTE,
  jsonNesting: 64,
  mcp: { answerBytes: 50_000, defaultPageSize: 20, maxPageSize: 100 },
  graphql: {
    tokens: 2000,
    depth: 10,
    aliases: 30,
    fields: 2000,
    repeats: 100,
    variableValues: 20_000,
    queries: 100,
    conditions: 300,
    records: 50_000,
    bytes: MAX_RESPONSE_BYTES,
  },
}

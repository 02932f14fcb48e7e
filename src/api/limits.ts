const MEGABYTE = 1024 * 1024

/** What a request may hold. docs/api.md and docs/graphql.md state these. */
export const limits = {
  bodyBytes: MEGABYTE,
  /** For bodies that carry pages, or templates with trained models. */
  largeBodyBytes: 20 * MEGABYTE,
  jsonNesting: 64,
  graphql: { tokens: 2000, depth: 10, aliases: 30, queries: 100, records: 50_000 },
}

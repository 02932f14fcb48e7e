// docs/querying.md states each of these.
export const DEFAULT_PAGE_SIZE = 100
export const DEFAULT_HITS = 20
export const MOST_PAGE_SIZE = 1000
export const MOST_OFFSET = 1_000_000
export const MOST_QUERY_CHARACTERS = 500
export const MOST_WHERE_DEPTH = 8
export const MOST_CONDITIONS = 100
export const MOST_IN_VALUES = 1000
export const MOST_SORT_FIELDS = 5
export const MOST_FACETS = 20
export const FACET_VALUES_SHOWN = 100
export const MOST_SERIES_POINTS = 100_000
/** A page ends with the record that passes this, even if it has fewer than were asked for. */
export const MAX_PAGE_BYTES = 8 * 1024 * 1024
/** For what does not come in pages, such as a whole GraphQL answer. */
export const MAX_ANSWER_BYTES = 32 * 1024 * 1024

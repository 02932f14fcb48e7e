// docs/querying.md states each of these.
export const DEFAULT_PAGE_SIZE = 100
export const DEFAULT_HITS = 20
export const MAX_PAGE_SIZE = 1000
export const MAX_OFFSET = 1_000_000
export const MAX_QUERY_LENGTH = 500
export const MAX_WHERE_DEPTH = 8
export const MAX_CONDITIONS = 100
export const MAX_IN_VALUES = 1000
export const MAX_SORT_FIELDS = 5
export const MAX_INCLUDES = 10
export const MAX_FACETS = 20
export const MAX_FACET_VALUES = 100
export const MAX_SYNONYM_GROUPS = 5000
export const MAX_SYNONYMS_EACH = 50
export const MAX_SYNONYM_TERMS = 10
export const MAX_SERIES_POINTS = 100_000
/** A page ends with the record that passes this, even if it has fewer than were asked for. */
export const MAX_PAGE_BYTES = 8 * 1024 * 1024
/** For what does not come in pages, such as a whole GraphQL response. */
export const MAX_RESPONSE_BYTES = 32 * 1024 * 1024

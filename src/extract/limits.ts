/** In characters. A long article has some tens of thousands, so only a selector that has gone astray comes near. */
export const MAX_VALUE_LENGTH = 1_000_000
export const MAX_RECORD_LENGTH = 4_000_000

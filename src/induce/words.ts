// Every word list of template induction.

// Page regions

// Field names, labels and links

/** Matches any one of the words, whole. Each may be a regex. */
function oneOf(words: string): RegExp {
  return new RegExp(`^(?:${words.trim().split(/\s+/).join('|')})$`)
}

/** Names of values that cannot have a fraction, with their words joined by `_`. */
export const COUNT_NAME = oneOf(String.raw`
  (?:\w+_)?id (?!avg|average|mean)(?:[a-z]+_)?count rank position year
  (?:(?:total|num|number_of|no_of)_)?(?:reviews|comments|votes|views|likes|downloads|pages|seats|guests|stops)`)

/** Words in the names of fields that make a key, from the best to the worst. */
export const ID_WORD = oneOf('id sku ref reference')
export const CODE_WORD = oneOf(String.raw`code isbn gtin\d* docket identifier symbol iso`)
export const TITLE_WORD = oneOf('name title headline currency country')
export const SUBJECT_WORD = oneOf('number type url link flight room hotel product')
/** These change while the record stays the same, or say only where it stands in the list. */
export const CHANGING_WORD = oneOf(
  'rank position pos score price rate rating count total image updated status postal zip logo thumbnail section',
)
/** Field names that are believed to be a key even with only one or two records. */
export const KEY_NAME = oneOf('id sku isbn code url name title headline')

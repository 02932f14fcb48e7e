/** Below this, a candidate may be only what surrounds a search form, or a list that a script draws. */
export const MIN_SURE_SCORE = 0.5
/** A weaker list may be only the details of the one thing that its page describes. */
export const MIN_PLAIN_LIST_SCORE = 0.75

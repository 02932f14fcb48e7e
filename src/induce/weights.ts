// Every tuned number of template induction. `npm run bench:accuracy` shows what a change does.

// Finding records and main text

// Selectors, rules and findings

/** How fit a field is to be a key. */
export const KEY_SCORE = {
  id: 6,
  mainUrl: 5,
  currencyCode: 4,
  otherId: 3.5,
  title: 3,
  subject: 2,
  text: 1,
}

/** A field's vote for the locales that read it. A date has `format` to fall back on, and a number has nothing. */
export const LOCALE_VOTE = { date: 1, other: 3 }

/** The share of records or values that must have a property for it to count as the rule. */
export const MOST = 0.7

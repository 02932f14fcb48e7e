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

/** How little a text without a colon looks like a label, by its markup. */
export const LABEL_DOUBT = {
  tag: 0.2,
  class: 0.9,
  bold: 1.3,
  cell: 1.6,
  otherClass: 2.4,
  plain: 3.2,
  control: 4,
}

/** Conditions up to this cost are names. */
export const NAME_COST = 1.5

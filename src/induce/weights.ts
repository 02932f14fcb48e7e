// Every tuned number of template induction. `npm run bench:accuracy` shows what a change does.

// Finding records and main text

/** The similarity to an example, from 0 to 1, that makes a segment a record. */
export const LIKE_EXAMPLE = {
  /** The part of the similarity that comes from having the places of the example's values. The rest is tree matching. */
  valuePlaces: 0.6,
  /** What is needed under a parent like an example's, under the same tags with other names, and anywhere else. */
  inPlace: 0.58,
  underSameTags: 0.88,
  elsewhere: 0.93,
  /** Added to the first two when the examples share a class. */
  withClass: -0.28,
  withoutClass: 0.2,
  /** Out of place and without that class, a smaller segment is alike only by chance. */
  minNodesElsewhere: 6,
  /** A selector may take or leave a segment that falls short by less than this. */
  doubt: 0.2,
}

/** Factors on the score of a region that holds the examples. */
export const EXAMPLE_REGION = {
  /** Examples show that even a list that looks like a menu is wanted. */
  baseScore: 0.01,
  exactnessPower: 8,
  countPower: 0.5,
  /** For records of several siblings, where one element would do. */
  siblingRun: 0.5,
}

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

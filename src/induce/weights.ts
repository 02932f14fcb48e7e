// The tuned weights of template induction. `npm run bench:accuracy` shows what a change does.

// Finding records and main text

/** What two nodes of one tag add to a tree matching, where two of the same name add 1. */
export const NODE_MATCH = {
  sharedClass: 0.8,
  oneUnnamed: 0.6,
  otherClasses: 0.3,
  otherLabel: 0.2,
  /** Trees that differ more in size are not compared. */
  maxSizeRatio: 4,
}

/** DEPTA's score for putting two nodes in one column: two factors on their tree matching, and a bonus. */
export const ALIGNMENT = { emptyElement: 0.4, unequalLength: 0.4, sameText: 1 }

/** When a record is several siblings rather than its head alone. */
export const SIBLING_RUN = {
  /** This share of the heads must be followed by more. */
  minShare: 0.2,
  /** A run that is this many times the usual length has taken in something else. */
  maxStretch: 2,
  /** A sibling this like the head is the next record, and few runs may hold one. */
  nextRecordSimilarity: 0.7,
  maxSwallowedShare: 0.15,
}

/** The similarity to a list's typical record, from 0 to 1, that makes a segment a record. */
export const LIKE_TYPICAL = {
  min: 0.5,
  minBetweenRecords: 0.3,
  /** At either end of a list, how far below the records' median. Page links have only a short share of their text. */
  maxDropAtEnds: 0.4,
  maxDropIfShort: 0.25,
  shortShare: 1 / 3,
  /** A less similar one is a record if this share of its nodes match, and it is no row of short links. */
  contained: 0.9,
  minCharsPerLink: 15,
}

/** A region's score is the length of its text, times these factors. */
export const REGION_SCORE = {
  /** Longer text is prose, which makes a record no likelier. */
  maxValueChars: 110,
  /** The power of the records' mean similarity. A short list must be more regular, as a few blocks agree by chance. */
  similarityPower: 1.5,
  shortListPower: 4,
  shortList: 4,
  /** This many of a page's records are not counted. The factor never falls below `oneRecord`. */
  chanceRecords: 1.5,
  oneRecord: 0.1,
  menuItem: 0.35,
  fewTexts: 0.75,
  noLink: 0.7,
  /** For a record of several siblings, by what it begins with. */
  titledHead: 0.99,
  plainHead: 0.96,
  emptyHead: 0.8,
  /** A line of more texts than this is no label with its value. */
  maxLabelledRuns: 3,
}

/** The factor for how many values a record has. A link counts as part of one. */
export const RICHNESS = { oneValue: 0.15, perValue: 0.42, maxValues: 4, link: 0.8 }

/** A menu's items are short and nearly all link. A short menu of very short ones is no list at all. */
export const MENU = { linkShare: 0.85, maxLinkChars: 25, trivialChars: 16, trivialItems: 12 }

/** Choosing among regions, and writing their layout. */
export const REGION = {
  /** A region is offered if it has this share of the best score. */
  minRelativeScore: 0.15,
  /** Inner records replace the rows that group them if they are this many more, and nearly as good. */
  minInnerRatio: 1.4,
  minInnerScore: 0.6,
  maxInnerSimilarityDrop: 0.1,
  /** A list replaces a subset of itself if it has this share of the subset's score. */
  minWholeScore: 0.85,
  stackedCellSimilarity: 0.8,
  /** A condition that costs no more than this is the element's own name. */
  maxNameCost: 1.2,
  /** A selector that is off by a greater share of the records gives way to a longer one. */
  maxSelectorErrorShare: 0.05,
  /** A `table` group is tried if this share of the table's rows are records. */
  minTableRowShare: 0.9,
}

/** When the blocks inside a list's records are a list themselves. */
export const INNER_LIST = {
  /** A title, and two items of two texts each. */
  minOuterRuns: 5,
  /** Items for each outer record. */
  minRatio: 1.3,
  minSimilarity: 0.8,
}

/** When records elsewhere on a page are a further section of a list. */
export const SECTION = {
  maxTitleChars: 100,
  minSimilarity: 0.85,
  /** With no title to go by, smaller records are alike only by chance. */
  minUntitledNodes: 8,
}

/** How much a node counts as data. */
export const NOISE = {
  /** The Site Style Tree's factor on a node's content for each further style that it has. */
  attenuation: 0.9,
  template: 0.15,
  boilerplate: 0.35,
  hidden: 0.3,
  /** An element with this share of the page's text wraps the page, whatever its name. */
  wrapperShare: 0.85,
  titledWrapperShare: 0.15,
  /** All of a kind of inline element are emphasis if this share of them stand within sentences. */
  emphasisShare: 0.25,
}

export const PARAGRAPH = {
  minChars: 40,
  /** Past either of these, a block is a whole text whose paragraphs are set apart by line breaks. */
  maxChars: 1200,
  maxBreaks: 3,
  /** The factor for prose in comments, a sidebar or the like. */
  aside: 0.08,
  /** Above 1, so that prose in one element outweighs as much spread over many. */
  norm: 1.5,
}

/** The main text of a page. Prose is measured in characters. */
export const CONTENT = {
  minProse: 200,
  /** On a single page, less prose than this is as likely an introduction to other data. */
  articleProse: 3000,
  /** The highest scores. */
  onePage: 0.7,
  severalPages: 0.9,
  /** A page has a layout if that holds this share of its best text. */
  minLayoutFit: 0.1,
  maxGrowthForTitle: 1.2,
  /** A block within the text is left out if it passes one of these. */
  minImportance: 0.3,
  minLooseProse: 120,
  maxLinkShare: 0.5,
  maxLinkShareOfParagraph: 0.9,
}

/** Which findings `suggest` offers, and which ranks first where two claim the same part of a page. */
export const OFFER = {
  /** Below these, a finding is no more than a menu or a footer. */
  minScore: 0.1,
  minRelativeScore: 0.4,
  /** A list is a table's if this share of its records are the table's rows. */
  tableOverlap: 0.6,
  /** Factors for the loser. */
  layoutTable: 0.9,
  listInArticle: 0.8,
  articleInList: 0.35,
  /** Blocks of prose that are this similar are records, as reviews are. */
  alikeProseRecords: 0.75,
  /** A list with no more records on a page than this may be the page's own details. */
  maxLinkedDetails: 2,
  maxPlainDetails: 6,
}

/** How plainly a place holds an example's value, where a whole text counts 1. */
export const EXACTNESS = { attribute: 0.9, partOfText: 0.75, partOfJson: 0.5, partOfAttribute: 0.4 }

/** What speaks for a layout in `learn`, in the units of a rule's cost. The last two count against it. */
export const LAYOUT_PRIOR = { table: 1, notMarkup: -1.5, logCount: 2.5, missingField: 14, lostRecord: 5 }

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
export const NEARLY_ALL = 0.8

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

/** Names, headings and table columns cost no more than this. */
export const CHEAP_COST = 2.7

/** What a rule saves by resting on a word of the field's name. */
export const NAME_BONUS = 0.8

/** Up to this cost, a rule rests on a label, a name or structured data. */
export const ROBUST_COST = 2.5

/** Tags that say what an element is, even without a name. */
export const SEMANTIC_TAG_COSTS: Record<string, number> = {
  h1: 1.1,
  h2: 2.2,
  h3: 2.8,
  title: 2,
  address: 1.8,
  time: 2,
}

/** What a wrong result costs on a user's example, and on a stored value, which may just be out of date. */
export const PENALTIES = {
  example: { nothing: 8, other: 10, surplus: 8 },
  stored: { nothing: 3, other: 2, surplus: 2.5 },
}

/** What a condition in a selector costs. The lower, the better it reads and the longer it lasts. */
export const CONDITION_COST = {
  layoutClass: 2.4,
  class: 1,
  partOfName: 1.1,
  id: 0.9,
  namingAttribute: 1.2,
  styleAttribute: 3,
  hasAttribute: 3.2,
  linkStart: 3.5,
  fileType: 2,
  hasTag: 2.6,
  hasPath: 2.8,
  hasSeveralCells: 3.4,
  perPathStep: 0.2,
  hasNamed: 1.8,
  /** The share of an inner element's own cost that `:has()` adds. */
  innerShare: 0.6,
  negation: 1,
  column: 2,
  position: 3.6,
  fromEnd: 0.5,
  anyTag: 0.1,
  notFirst: 0.5,
  fromNth: 1.5,
  everyNth: 2,
  afterNamed: 3.2,
  afterTag: 3.8,
  childOfRecord: 2.8,
  ancestor: 0.4,
  perLevel: 0.05,
  inHeading: 0.6,
  inTag: 1.6,
  perWrittenLevel: 0.5,
}

/** How a condition is chosen: by the share of negatives that it shuts out, less these. */
export const REFINEMENT = {
  /** For each unit of its cost. */
  perCost: 0.09,
  /** The share of positives that it may give up. */
  maxLoss: 0.12,
  anyLoss: 0.6,
}

/** The parts of a selector that is written from one example. A `Risk` fades as the rule holds on other pages. */
export const SELECTOR_COST = {
  style: 2.7,
  perStep: 0.3,
  nth: 1.5,
  spellsDataRisk: 3,
  cell: 0.7,
  first: 0.9,
  tagInRecord: 1.6,
  tagInPage: 3.6,
  afterSibling: 1.4,
  narrowed: 0.2,
  anchorDivisor: 5,
  descendant: 0.6,
  semanticBonus: 0.3,
  child: 0.8,
  fromRecord: 1.3,
  fromPage: 2.5,
}

/** Where a value stands, and the way by which a rule gets there. */
export const SOURCE_COST = {
  contentAttribute: 0.9,
  otherAttribute: 1.9,
  unselectedOption: 12,
  aside: 1.2,
  hidden: 1,
  /** The cost grows with the logarithm of the surrounding characters over this. */
  excessScale: 40,
  ownAttribute: 0.5,
  byDataAttribute: 1.3,
  byAttribute: 3,
  maxAncestor: 2.3,
  perAncestor: 0.6,
  after: 0.6,
  wholeRecord: 2.8,
  recordText: 1.4,
  namedColumn: -1,
  column: -0.4,
  columnNumber: 1.5,
  inCellDivisor: 3,
  pageScope: 2,
  heading: 1.8,
  labelledLine: 0.6,
  textColumn: 2,
  rowDivisor: 2,
  otherMatches: 1.1,
  splitList: 0.5,
  maxSurrounding: 2.5,
  otherCase: 2,
}

/** Rules that start from a label, or from words in the same text as the value. */
export const LABEL_COST = {
  digitsRisk: 1.5,
  base: 0.8,
  doubtDivisor: 2.5,
  echoesDataRisk: 3,
  perTextBetween: 0.7,
  asSelector: 0.9,
  repeated: 0.3,
  inContainer: 0.4,
  wordsBeside: 2,
  wordsBesideRisk: 1.2,
  unit: 2.4,
  unitRisk: 2.5,
  titleRisk: 4,
  ownLabelInSource: 2.1,
  ownLabel: 1.4,
}

/** Rules that read JSON. */
export const JSON_COST = {
  response: 1,
  jsonLd: 1.3,
  dataScript: 2.4,
  codeScript: 3.2,
  perKey: 0.15,
  idInKeyRisk: 4,
  byType: 0.2,
  perIndex: 1.5,
  anyValue: 0.1,
  anyItem: 0.4,
  filterBonus: 0.1,
  assignment: 5,
}

/** Steps that take a part of an element's text. */
export const STEP_COST = {
  last: 0.9,
  first: 0.4,
  counted: 0.6,
  perPosition: 0.3,
  omit: 0.5,
  omitByTag: 0.2,
  firstOfLinks: -0.05,
  textNodeInList: 0.3,
}

/** The parts of a regex that cuts a value out of its text. */
export const REGEX_COST = {
  base: 0.7,
  wordRisk: 1.2,
  echoesDataRisk: 3,
  caption: 0.2,
  word: 0.45,
  noPrefix: 0.9,
  firstMark: 0.5,
  lastSeparator: 0.45,
  lastMark: 0.7,
  countedMarks: 1.2,
  countedWords: 0.8,
  countDivisor: 5,
  countedWordsRisk: 1,
  digit: 1,
  noSuffix: 0.4,
  nextMark: 0.4,
  marksToEnd: 0.5,
  number: -0.1,
  price: -0.3,
  distinctForm: 0.1,
  form: 0.7,
  code: 0.3,
  oneWord: 0.8,
  /** The cost grows with the logarithm of the text's length over this. */
  lengthScale: 150,
}

/** How rules are ranked by what they read from the other pages or records. */
export const CHOICE = {
  /** The weight of the mean fault on unlabelled cases. */
  evidence: 5,
  perAlternative: 1.5,
  /** How much more than the best rule another may cost, and still show that values vary. */
  voterMargin: 2.2,
  voteForNothing: 0.15,
  dissent: 0.4,
  nothingFound: 0.3,
  constant: 1,
  unlabelledSupport: 0.5,
  riskDecay: 1.3,
  /** Fields with equal values in the examples are still likelier to come from different elements. */
  sharedOrigin: 5,
  /** For a rule that gives another field's value where its own is missing. */
  shift: 12,
  /** A record that leaves a field out probably lacks it, but the user may just have saved the typing. */
  silentSurplus: 2.5,
}

/** How much more than a fitting rule another may cost and still be tried. */
export const SEARCH_MARGIN = {
  twin: 5,
  perMiss: 2.6,
  surplus: 3,
  minSimilarity: 0.9,
  base: 0.8,
  worstFault: 2,
  meanFault: 3,
}

/** The shares of the stored records that verify a repair. */
export const REPAIR_SHARE = {
  sameOrNear: 0.8,
  maxEmpty: 0.4,
  inRange: 0.7,
  maxFar: 0.1,
  volatileHits: 0.75,
  takenByOther: 0.6,
  alwaysFilled: 0.95,
  allFound: 0.9,
  valuesInRecord: 0.6,
}

/** The evidence that each page describes one thing, from several pages or from one. */
export const DETAIL_SCORE = {
  unlabelled: 0.4,
  aloneInList: 0.05,
  aloneLabelled: 0.3,
  aloneUnlabelled: 0.15,
  perHeading: 0.1,
  maxUnlabelled: 4,
  aloneMaxUnlabelled: 0.6,
  max: 0.9,
  halfAt: 3,
  minHeadingImportance: 0.2,
  minListImportance: 0.05,
  /** With this many values such as an address, the page ranks just above a list of its own that is no longer than this. */
  minNamedFields: 2,
  maxOwnRecords: 15,
  overOwnList: 0.01,
}

/** The factors on a table's share of the page's text. */
export const TABLE_SCORE = {
  menu: 0.1,
  sideways: 0.5,
  headed: 2.2,
  unheaded: 0.4,
  /** Added, so that a small table of data is still offered. */
  plainlyData: 0.12,
  halfAtRows: 1.5,
  minMainShare: 0.1,
  /** A table is not `headed` if its columns with no header have this many times the text of the others. */
  maxUnnamedRatio: 4,
}

/** The highest score of each kind of structured data, and how many values give half of it. */
export const STRUCTURED_SCORE = {
  aboutSite: 0.2,
  item: 0.9,
  itemHalfAt: 8,
  embedded: 0.3,
  embeddedHalfAt: 60,
  response: 0.95,
  /** What a value counts for in an inner array, which makes a series of its own. */
  innerArray: 0.3,
  xmlText: 0.5,
}

/** The shares of aligned records that make something a column. */
export const COLUMN_SHARE = {
  ownField: 0.6,
  maxInSentence: 0.3,
  delimiter: 0.85,
  attribute: 0.3,
  maxUnlabelled: 0.1,
  rowWidth: 0.6,
  colons: 0.6,
  sameKind: 0.9,
}

/** How surely each sign marks the link to the next page. */
export const NEXT_LINK_SCORE = { rel: 4, name: 3, label: 2.5, text: 2, arrow: 1 }

/** How much a text must look like the known values, from 0 to 1. */
export const SIMILARITY = {
  plausible: 0.6,
  changed: 0.4,
  unremarkable: 0.35,
  newRecord: 0.3,
  /** The most that a text of another shape gets. */
  otherShape: 0.9,
}

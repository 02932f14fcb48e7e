// The words and units that tell the variants of one thing apart. Two names that differ only in one are most alike,
// so similarity alone would link them.

/** The words of one kind exclude each other. Those that a slash joins are one word in several spellings. */
const ALTERNATIVES = [
  `black/blk/schwarz/noir/negro/nero white/wht/weiss/blanc/blanco/bianco red/rot/rouge/rojo/rosso
   blue/blau/bleu/azul green/grun/vert/verde yellow/gelb/jaune/amarillo/giallo grey/gray/grau/gris/grigio
   silver/silber gold pink purple orange brown/braun beige`,
  'xxs xs s m l xl xxl/2xl xxxl/3xl small medium large',
  'north/nord/norte south/sud/sur east/ost/est/este west/ouest/oeste/ovest',
  'mens/men/herren/homme womens/women/damen/femme kids',
  // The outlets of one hotel share its name, address and phone number.
  'restaurant/ristorante/restaurante cafe/caffe bar grill dining bistro lounge',
  'left right',
  'aa aaa',
]

/** A name with one of these is another model than the name without it. */
const EDITIONS = ['plus', 'max', 'ultra', 'mini', 'lite', 'pro']

/** For each unit, the one that it is converted to, and the factor. */
const UNITS = new Map<string, [unit: string, factor: number]>([
  ...['g', 'mg', 'ml', 'mm', 'mb', 'gb', 'oz', 'lb', 'mah', 'pack'].map(
    (unit): [string, [string, number]] => [unit, [unit, 1]],
  ),
  ['kg', ['g', 1000]],
  ['l', ['ml', 1000]],
  ['cl', ['ml', 10]],
  ['cm', ['mm', 10]],
  ['tb', ['gb', 1000]],
  ['lbs', ['lb', 1]],
  ['pk', ['pack', 1]],
])
const QUANTITY = new RegExp(
  `(?<![\\w./-])(\\d+(?:\\.\\d+)?)[ -]?(${[...UNITS.keys()].join('|')})(?![\\w-])`,
  'g',
)

/** Each kind is one bit, so that the kinds in a name add up to one integer. */
export const EDITION = 1
const KINDS = new Map(EDITIONS.map((word) => [word, EDITION]))
const UNIT_KINDS = new Map<string, number>()
export const SPELLINGS = new Map<string, string>()
for (const [index, words] of ALTERNATIVES.entries()) {
  for (const [word, ...others] of words.split(/\s+/).map((spellings) => spellings.split('/'))) {
    KINDS.set(word!, 2 << index)
    for (const other of others) SPELLINGS.set(other, word!)
  }
}
for (const [index, [unit]] of [...UNITS.values()].entries())
  if (!UNIT_KINDS.has(unit)) UNIT_KINDS.set(unit, 2 << (ALTERNATIVES.length + index))

/** Makes `1.5 l` and `1500ml` one token. */
export function normalizeQuantities(text: string): string {
  return text.replace(QUANTITY, (_, amount: string, written: string) => {
    const [unit, factor] = UNITS.get(written)!
    return String(Number((Number(amount) * factor).toFixed(2))).replace('.', 'p') + unit
  })
}

export function isQuantity(token: string): boolean {
  return findUnitKind(token) !== undefined
}

function findUnitKind(token: string): number | undefined {
  return UNIT_KINDS.get(/^\d+(?:p\d+)?([a-z]+)$/.exec(token)?.[1] ?? '')
}

/** The bit of the token's kind, or 0 if it tells no variants apart. */
export function findVariantKind(token: string): number {
  return KINDS.get(token) ?? findUnitKind(token) ?? 0
}

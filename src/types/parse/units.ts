// Words that may follow a number and leave it as it is, and the minor units of currencies, which do not.
import { currencyCodes } from './currency-signs.ts'
import { listWords, memoizeByLocale, splitWords, type WordsByLanguage } from './text.ts'

/** Units and endings that Intl lacks. */
const OTHER_UNITS: WordsByLanguage = {
  '*': `st nd rd th er re e º ª x pc pcs pk qty pax pt pts px dpi ppi mp fps rpm bpm bps hz khz mhz ghz
    w kw mw gw wh kwh mwh gwh v kv a ma ah mah va kva db hp bhp ps cv cc nm µm μm mcg µg cl dl t kj cal psi bar hpa
    kpa ppm iu lm lx btu sq sf sqm sqf qm kph kmh kn kt kts nmi kib mib gib tib lbs kgs gr gm gms hrs mins mo mos
    wks yrs yo bd br ba bhk rk cup cups tsp tbsp bed core cores pp`,
  cs: 'ks',
  de: 'stk zi',
  'es pt': 'ud uds un',
  fr: 'mn ch ème ère lac lacs',
  it: 'pz mq',
  pl: 'szt os',
  'ru uk bg': 'шт бр вт квт в й я го',
}

/** What shops write after a price. */
const QUALIFIERS: WordsByLanguage = {
  '*': `a an the per each ea every for from to at in on of off or and with without w by if when after before until
    plus inc incl including includes included inclusive ex exc excl excluding exclusive tax taxes vat gst hst duty
    net nett gross total only just now was today save sale new used approx approximately about around max minimum
    maximum avg average up upwards onwards onward starting under over more less extra additional flat fixed
    pp pppn pn pw pcm pm pa psf ono ovno obo neg negotiable firm rrp msrp mrp list retail regular special price
    prices value cost fee fees fare rate rent deposit discount credit cash cashback bonus gift voucher coupon
    shipping delivery postage free due down paid raised pledged spent one single double return round roundtrip
    night nights nightly hourly daily weekly monthly quarterly yearly annual annually billed person adult adults
    child children guest room item unit piece pair pack set box case ticket member members online all apiece
    add buy book out us usd cdn`,
  'cs sk': 'za s bez vč včetně dph od na',
  da: 'pr inkl ekskl moms om fra',
  de: 'pro je für ab inkl exkl zzgl mwst ust netto brutto vb vhb uvp statt mtl monatlich kalt warm im mit ohne und nacht gesamt versand',
  es: 'por al la el c cada con sin más iva desde de en y o mensual mensuales noche antes ahora mn',
  fi: 'sis alv alk per',
  fr: 'par le la les l pour ttc ht hors avec sans dès à de d en et ou cc hc nuit seulement chacun taxe',
  'id ms': 'sahaja saja untuk termasuk nego setiap sebulan semalam seorang malam',
  it: 'al a cad cadauno iva con senza da di e più notte mensili',
  'nb no sv': 'pr inkl exkl eks mva moms för fra från',
  nl: 'p voor vanaf btw met zonder kk von k v nacht stuk',
  pl: 'za z bez od netto brutto do',
  pt: 'por à no na em ou cada com sem iva de e mensais noite',
  ro: 'pe cu fără tva de la',
  'ru uk bg': 'за в с з без от від до на и ндс пдв',
  tr: 'kdv den dan dahil gecelik aylık',
  ar: 'لكل في شامل فقط شهريا سنويا لليلة',
  he: 'ללילה לחודש ליחידה לאדם כולל בלבד',
  hi: 'प्रति से में का की के तक मात्र',
  vi: 'mỗi một cho đã từ',
}

/** Short names of currencies that the table of signs leaves out, as they have several meanings. */
const OTHER_CURRENCY_WORDS =
  'bucks quid rmb rs dh dhs kd bd jd qr sr le ksh tk лв ден сом сум جن جم دك رس دإ تومان'

/** A hundredth of the currency, wherever these words are used. */
const HUNDREDTHS: WordsByLanguage = {
  '*': `cent cents eurocent eurocents pence penny pennies paisa paise kopek kopeks kopeck kopecks centime centimes
    centavo centavos céntimo céntimos cêntimo cêntimos centesimo centesimi øre öre rappen grosz grosze groszy kuruş
    satang kobo pesewas halala halalas piastre piastres agorot stotinki senttiä коп копейка копейки копеек
    копійка копійки копійок стотинки пайса पैसा पैसे هللة هللات قرش قروش אגורות אג`,
  'da nb no sv': 'ore',
  'id ms': 'sen',
  ro: 'bani',
}

/** Minor units whose size varies by country, or that are also something else. */
const UNCLEAR_MINOR_UNITS: WordsByLanguage = {
  '*': 'c ct cts gbx zac ila usc fils فلس فلوس baisa baiza بيسة millimes مليم kop ctvs pfennig jiao fen tiyin tetri qəpik',
  en: 'ore sen bani mao',
  bg: 'ст',
  cs: 'hal haléřů',
  'de fr it': 'rp',
  hu: 'fillér',
  pl: 'gr',
  'ru uk': 'к',
  tr: 'kr krş',
}

const SAMPLE_COUNTS = [1, 1.5, 2, 5]

function listFormattedWords(locale: string, options: Intl.NumberFormatOptions): string[] {
  const format = new Intl.NumberFormat(locale, {
    ...options,
    maximumFractionDigits: 1,
    minimumFractionDigits: 0,
  })
  return SAMPLE_COUNTS.flatMap((count) => splitWords(format.format(count)))
}

const listIntlUnits = memoizeByLocale((locale) =>
  Intl.supportedValuesOf('unit').flatMap((unit) =>
    (['narrow', 'short', 'long'] as const).flatMap((unitDisplay) =>
      listFormattedWords(locale, { style: 'unit', unit, unitDisplay }),
    ),
  ),
)

/** In lower case, as are all the words here. */
export const getUnits = memoizeByLocale(
  (locale) => new Set([...listIntlUnits('en'), ...listIntlUnits(locale), ...listWords(OTHER_UNITS, locale)]),
)

export const getQualifiers = memoizeByLocale((locale) => new Set(listWords(QUALIFIERS, locale)))

/** The words in the names of currencies: `dollars`, `Canadian`, `złotych`. */
export const getCurrencyWords = memoizeByLocale((locale) => {
  const names = [...currencyCodes].flatMap((currency) =>
    [...new Set(['en', locale])].flatMap((language) =>
      listFormattedWords(language, { style: 'currency', currency, currencyDisplay: 'name' }),
    ),
  )
  return new Set([
    ...names.filter(({ length }) => length > 2),
    ...splitWords([...currencyCodes, OTHER_CURRENCY_WORDS].join(' ')),
  ])
})

/** From a minor unit to its power of ten, or to null where that is unclear. */
export const getMinorUnits = memoizeByLocale(
  (locale) =>
    new Map<string, number | null>([
      ...listWords(HUNDREDTHS, locale).map((word) => [word, -2] as const),
      ...listWords(UNCLEAR_MINOR_UNITS, locale)
        // In French these are sons or threads.
        .filter((word) => word !== 'fils' || !locale.startsWith('fr'))
        .map((word) => [word, null] as const),
    ]),
)

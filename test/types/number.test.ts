import t from 'tap'
import { compileValueParser, ParseFailure, scale } from '../../src/types/index.ts'
import { needsCorpus, truthOf } from '../support/corpus.ts'
import { seeded } from '../support/random.ts'
import { problem, reads } from '../support/values.ts'

const number = { type: 'number', locale: 'en' }

t.test('the locale decides a spelling with two readings', (t) =>
  reads(t, number, [
    ['1.085', 1.085],
    ['1.085', 1085, { locale: 'de' }],
    ['1,085', 1.085, { locale: 'de' }],
    ['1.085', problem, { locale: undefined }],
    [1.085, 1.085, { locale: 'de' }],
  ]),
)

t.test('a spelling with one reading is the same in every locale', (t) =>
  reads(t, number, [
    ['2\u00a0450,00', 2450, { locale: 'fr' }],
    ['25.340,00', 25340, { locale: 'vi' }],
    ['１，２８０', 1280, { locale: 'zh' }],
    ['12,50', 12.5],
    ['1.5', 1.5, { locale: 'de' }],
    ['0,085', 0.085],
    ['1234,567', 1234.567],
    ['1.234,5', 1234.5],
    ['12,34,567.5', 1234567.5],
    ['CHF 1’049.95', 1049.95],
    ['١٢٣٫٥', 123.5],
    ['1.5e3', 1500],
    ['$.99', 0.99],
    ['Rs.99', 99],
  ]),
)

t.test('separators that fit no convention are a problem', (t) =>
  reads(t, number, [
    ['1.234,5,6', problem],
    ['1,23,4', problem],
    ['1.2.3', problem],
    ['2027-03-04', problem],
    ['12:30', problem],
    ['1/2', problem],
    ['4½', problem],
  ]),
)

t.test('a dash or n/a is absent, while other words are a problem', (t) =>
  reads(t, number, [
    ['-', null],
    ['—', null],
    ['', null],
    ['N/A', null],
    ['Sold out', problem],
    [true, problem],
  ]),
)

t.test('a minus counts where it cannot be a hyphen', (t) =>
  reads(t, number, [
    ['−5', -5],
    ['-$5.50', -5.5],
    ['$-5', -5],
    ['Change: -0,25 %', -0.25],
    ['-0', 0],
    ['Price - 20', 20],
    ['Gate B-12', 12],
    ['12,- €', 12],
    ['(1,234.50)', problem],
    ['123.45-', problem],
    ['▼ 0.5', problem],
  ]),
)

t.test('the number is found among words', (t) =>
  reads(t, number, [
    ['Rooms: 212', 212],
    ['(212 reviews)', 212],
    ['2 nights for $300', 300],
    ['4.5 out of 5', 4.5],
    ['8,7/10', 8.7],
    ['45 m²', 45],
    ['45 m2', 45],
    ['AED 8000 (USD 2179)', 8000],
    ['-20% $80', 80],
    ['2 nights for 1 300 €', 1300],
  ]),
)

t.test('two prices or a range are a problem', (t) =>
  reads(t, number, [
    ['$281.40 $265.70', problem],
    ['£6.95 - £9.95', problem],
    ['10-20 €', problem],
    ['$10 to 20', problem],
    ['3 beds, 2 baths', problem],
    ['2 beds 1200 ft', problem],
  ]),
)

t.test('digits set apart are cents, and are never glued on', (t) =>
  reads(t, number, [
    ['$12⁹⁹', 12.99],
    ['$12\n99', 12.99],
    ['1.299\n99 €', 1299.99],
    ['$119. 95', 119.95],
    ['35€ 99', 35.99],
    ['12\n.99', 12.99],
    ['1,200¹', 1200],
    ['$3\n499', problem],
    ['12 99', problem],
    ['$12.50 10', problem],
  ]),
)

t.test('a dash in place of zero, or a stray mark, never changes the size of a price', (t) =>
  reads(t, number, [
    ['-,99 €', 0.99],
    ['€ -,50', 0.5],
    ['Fr. -.50', 0.5],
    ['-.50', -0.5],
    ['1.299,-', 1299],
    ['$1, 299', problem],
    ['12:50 kr', problem],
  ]),
)

t.test('a sign that is written as a word or a mark is never dropped', (t) =>
  reads(t, number, [
    ['minus 5', -5],
    ['负5', -5],
    ['12.50 CR', problem],
    ['12.50 DR', problem],
    ['▲1,200', problem, { locale: 'ja' }],
    ['▲1,200', 1200],
  ]),
)

t.test('local multipliers are applied or refused, never passed over', (t) =>
  reads(t, number, [
    ['1億2,000万円', 120_000_000],
    ['1만 2천원', 12_000],
    ['1万5', problem],
    ['3억 5,000', problem],
    ['2 ล้านบาท', 2_000_000],
    ['2.5 מיליון', 2_500_000, { locale: 'he' }],
    ['25 de mii', 25_000, { locale: 'ro' }],
    ['2,5 mkr', 2_500_000],
    ['500 TEUR', 500_000],
    ['$3MM', 3_000_000],
    ['Rp 2 M', problem, { locale: 'id' }],
    ['₹45 L', 4_500_000, { locale: 'en-IN' }],
    ['$12 T-shirt', 12],
  ]),
)

t.test('multipliers are applied', (t) =>
  reads(t, number, [
    ['1.2万', 12000],
    ['3千万', 3e7],
    ['1.1k', 1100],
    ['$2.3m', 2.3e6],
    ['2.3 million', 2.3e6],
    ['1,5 Mio. €', 1.5e6, { locale: 'de' }],
    ['2 triệu', 2e6, { locale: 'vi' }],
    ['300 m', 300],
    ['5 km', 5],
    ['12B', problem],
    ['$120 B&B', 120],
    ['1,5 M€', 1.5e6],
    ['3 mil millones', 3e9, { locale: 'es' }],

    ['3万5000円', 35000],
  ]),
)

const british = { locale: 'en-GB' }
const indian = { locale: 'en-IN' }

/** Rows for `reads`, from texts that a bar separates. */
const all = (texts: string, expected: unknown, locale = 'en') =>
  texts.split('|').map((text) => [text, expected, { locale }])

t.test('a minor unit is converted or refused, never taken for the major one', (t) =>
  reads(t, number, [
    ...all('85p|85p each|85p/kg|85 pence|85¢|85 cents|85 øre|85 paise|85 коп.', 0.85, 'en-GB'),
    ['142.9p', 1.429, british],
    ['5角', 0.5, { locale: 'zh' }],
    ...all('1080p|85 p|£1.50p|¢99|50 ct|50c|GBX 1,234|1,234 GBp|500 fils', problem, 'en-GB'),
    ...all('85p|3 pounds 50|5 dollars 50 cents|$5 and 50 cents|12 руб. 50 коп.|3元5角|5元5', problem),
    ['50 gr', problem, { locale: 'pl' }],
    ['50 Kr', problem, { locale: 'tr' }],
  ]),
)

t.test("a region's multipliers are applied", (t) =>
  reads(t, number, [
    ...all('₹35 Lacs|₹35L|Rs. 35 lakhs onwards|0.35 Cr|3.5+ million|3.5-million', 3_500_000, 'en-IN'),
    ['₹2 lakh crore', 2e12, indian],
    ['Rp1,5jt', 1.5e6, { locale: 'id' }],
    ['Rp 50rb', 50_000, { locale: 'id' }],
    ['2tr', 2e6, { locale: 'vi' }],
    ['2 Mds €', 2e9, { locale: 'fr' }],
    ['5 t. kr.', 5000, { locale: 'da' }],
  ]),
)

t.test('an unknown, misspelt, foreign or stray multiplier is a problem', (t) =>
  reads(t, number, [
    ...all('25L|Rs 5 laks|₹2 karod|2 crors|₹5 Arab|12 LPA|₹5 zorks', problem, 'en-IN'),
    ...all('2 milion|2 millon|3 thousnad|2 mill|5 squillion|5 grand|2 dozen|2 triệu|5 млн|$5 mil', problem),
    ...all(
      "12abc|35 foo €|1.5m|2 m users|5 USD m|TEUR 500|5 (in millions)|1,200 ('000)|10多万|5(万元)",
      problem,
    ),
    ['5 т.р.', problem, { locale: 'ru' }],
    ['10w+', problem, { locale: 'zh' }],
    ['5 ลบ.', problem, { locale: 'th' }],
    ['$5 mm', problem],
    ['5 T€', problem, { locale: 'de' }],
    ['3 Bio Eier', problem, { locale: 'de' }],
  ]),
)

t.test('counts, units and the words of a price leave the number as it is', (t) =>
  reads(t, number, [
    ...all(
      '5 rooms|5rooms|5-star|5kg|5mm|5 miles|5 mi|5 min|5 cores|5 missions|5 lakes|5th|5+|5L|5 per cent',
      5,
    ),
    ...all('£5pp|£5 p/w|£5pcm|from $5 per night|$5 lb|$5 dollars|£5 m²|$5/100g|$5 / 2 nights|3 for $5', 5),
    ...all('5 Zimmer|5 Hunde|5 Bilder|€ 5 pro Nacht|5 € Frühstück', 5, 'de'),
    ...all('5 grands lits|5 fils|5 mn|5 billets', 5, 'fr'),
    ...all('5 millas|$5 pesos|$5 M.N.', 5, 'es-MX'),
    ...all('5 phòng|5 ngày|5 номеров|5间客房|¥5起|5分|5개|5 غرف', 5),
  ]),
)

t.test('an amount in several parts, a fraction or a range is never read as one of its parts', (t) =>
  reads(t, number, [
    ...all('1h 1m|5 ft 5 in|₹1 crore 20 lakh|$1 million 500 thousand|$1k5|2 and a half|3万半', problem),
    ...all('1/2 €|1/10 oz|10-20%|between 10 and 20 €|10 bis 20 €|от 10 до 20 руб|10至20元', problem),
    ...all('$(5.00)|(1.2m)|5 €-|5 below zero|Change: - 5|<5|±5', problem),
    ...all('negative 5|minus $5|零下5度', -5),
  ]),
)

t.test('raised and lowered digits are decimals, a footnote or a problem', (t) =>
  reads(t, number, [
    ['1,79⁹ €', 1.799],
    ['1.79₉', 1.799, { locale: 'de' }],
    ...all('10³|5²|10⁻³|179⁹|1.0854²|$19.99¹|120₂|0.0₅12|$3.45⁹⁄₁₀|12⁹⁹', problem),
  ]),
)

t.test(
  "whatever Intl writes compactly is read right or refused, in its own locale or another's",
  async (t) => {
    const random = seeded(3)
    const wrong: unknown[] = []
    let [tried, right] = [0, 0]
    const english = compileValueParser({ type: 'number', locale: 'en' })
    for (const locale of 'en en-IN de fr es pt it nl pl ru uk cs ro hu fi sv da tr el vi id th ar he fa hi ta sw zh ja ko'.split(
      ' ',
    )) {
      const read = compileValueParser({ type: 'number', locale })
      for (const compactDisplay of ['short', 'long'] as const) {
        const format = new Intl.NumberFormat(locale, { notation: 'compact', compactDisplay })
        for (let power = 3; power <= 12; power++) {
          const value = random.int(11, 99) * 10 ** (power - 1)
          const text = format.format(value)
          const own = read(text, '')
          tried++
          if (own === value) right++
          else if (!(own instanceof ParseFailure)) wrong.push([locale, text, own])
          const foreign = english(text, '')
          if (/\p{L}{4}/u.test(text) && typeof foreign === 'number' && foreign < 1000)
            wrong.push(['en', text])
        }
      }
    }
    t.same(wrong, [])
    t.ok(right > tried * 0.75, `${right} of ${tried} are read`)
  },
)

t.test('a label after a price leaves it as it is', (t) =>
  reads(t, number, [
    ...all('$120 Deluxe|£120 Guide Price|£120 freehold|$120 King room|$120 Sold out', 120),
    ...all('$5 Grand|$5 Milion|$5 Millones|Rs 5 Hazaar|$5 Loss|$5 Thou|$5 xyz', problem),
    ...all('₹5 Lkhs|$5 Thsd|$5 Bllns|$5 Mils|₹5 Kodi|₹5 Laksha|₹5 Latcham|$5 ninety-nine|$5 Fifty', problem),
  ]),
)

t.test('a multiplier that is fused with a currency, or stands before it, is never passed over', (t) =>
  reads(t, number, [
    ...all('5 USDm|5 EURk|5 MHUF|$M 5|€m 5|k€ 5|T€ 5|€bn 5', problem),
    ...all('3 mdkr|3 mnkr|3 mdSEK', problem, 'sv'),
    ...all('12 eFt|12 MFt', problem, 'hu'),
    ...all('3 mdp|3 mdd', problem, 'es-MX'),
    ...all('120 тр|120 тыр|5 млнруб', problem, 'ru'),
    ...all(`2 מלש"ח|3 אש"ח|1.2 מ' ₪`, problem, 'he'),
    ...all('5 USDT|5 balls|NT$5|5 ש"ח|3 m $5', 5),
    ...all('2 हजार|0.0002 करोड', 2000, 'hi'),
    ['5 ألفاً', 5000, { locale: 'ar' }],
  ]),
)

t.test('a fraction in words, or a minor unit after another word, is never passed over', (t) =>
  reads(t, number, [
    ...all('साढ़े 3 लाख|सवा 2 लाख|पौने 2 लाख', problem, 'hi'),
    ['সাড়ে ৩ লাখ', problem, { locale: 'bn' }],
    ...all('3个亿|5 US cents|5 euro cents|5 euro cents each|5 U.S. cents', problem),
  ]),
)

t.test('a slash marks a scale only where it can be one', (t) =>
  reads(t, number, [
    ...all('۲/۵ میلیون|۱۲/۵|۴/۵', problem, 'fa'),
    ...all('12/5|1/5 cup|2/5 million', problem),
    ...all('5/5|5.0 / 10|5 out of 100', 5),
  ]),
)

t.test('the last letter of a duration or a code is no multiplier', (t) =>
  reads(t, number, [...all('PT30M|PT2H|P3D|P1M|X5M|RTX4K', problem), ...all('USD5M|RM5M|Over 5M', 5e6)]),
)

t.test('a JSON object gives its only value, or the URL that it names', (t) =>
  reads(t, number, [
    ['{"@type":"xsd:decimal","@value":"12.5"}', 12.5],
    ['{"value":1.085}', 1.085, { locale: 'de' }],
    ...all('{"value":12,"unit":"k"}|{"a":{"b":1}}|{"a":1,}|{"id":9007199254740993}', problem),
    ['{"@type":"ImageObject","url":"/a.jpg","width":9}', 'https://inns.example/a.jpg', { type: 'url' }],
    ['{"url":"/page","contentUrl":"/a.jpg"}', 'https://inns.example/a.jpg', { type: 'url' }],
    ['{"small":"/s.jpg","large":"/l.jpg"}', problem, { type: 'url' }],
    ['{"@type":"Brand","name":"Acme"}', problem, { type: 'url' }],
  ]),
)

t.test('an integer is whole and exact', (t) =>
  reads(t, { ...number, type: 'integer' }, [
    ['4.0', 4],
    ['5,000,000,000', 5e9],
    ['4.5', problem],
    [4.5, problem],
    ['9007199254740993', problem],
  ]),
)

t.test('division is decimal', async (t) => {
  t.equal(scale(61.2345, 1, 100), 0.612345)
  t.equal(scale(0.3, 1, 0.1), 3)
  t.equal(scale(1.1, 100), 110)
  t.equal(scale(1, 3, 3), 1)
})

t.test('whatever Intl writes reads back', async (t) => {
  const random = seeded(1)
  const wrong = []
  for (const locale of 'en de fr vi ru pt-BR de-CH en-IN ar-EG fa bn sv ja es nl'.split(' ')) {
    const read = compileValueParser({ type: 'number', locale })
    const formats = [{}, { style: 'currency', currency: 'EUR' }].map(
      (style) => new Intl.NumberFormat(locale, { ...style, maximumFractionDigits: 3 }),
    )
    for (let round = 0; round < 200; round++) {
      const value =
        random.int(-(10 ** random.int(1, 9)), 10 ** random.int(1, 9)) / random.pick([1, 100, 1000])
      const text = random.pick(formats).format(value)
      if (read(text, '') !== value) wrong.push([locale, text, read(text, '')])
    }
  }
  t.same(wrong.slice(0, 8), [])
})

t.test('at least 97% of real prices are read right, and none wrong', needsCorpus(), async (t) => {
  const cases = truthOf('prices').cases.filter(({ hard }) => !hard)
  const readings = cases.map(({ text, amount }) => {
    // No locale is labelled: a point that the label takes for thousands, or a comma for decimals, means German.
    const [, whole, mark, rest] = /(\d+)([.,])(\d{3})(?!\d)/.exec(text ?? '') ?? []
    const isDecimal = amount === Number(`${whole}.${rest}`)
    const locale = mark && isDecimal === (mark === ',') ? 'de' : 'en'
    const value = compileValueParser({ type: 'number', locale })(text ?? '', '')
    return { text, amount, value: value instanceof ParseFailure ? null : value }
  })
  const right = readings.filter(({ value, amount }) => value === amount)
  const wrong = readings.filter(({ value, amount }) => value !== null && value !== amount)
  t.comment(`${right.length} right and ${wrong.length} wrong of ${cases.length}`)
  t.ok(right.length >= cases.length * 0.97)
  t.same(wrong, [])
})

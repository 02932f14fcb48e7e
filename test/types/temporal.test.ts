import t from 'tap'
import { compileValueParser, ParseFailure } from '../../src/types/index.ts'
import { problem, reads } from '../support/values.ts'

const date = { type: 'date', locale: 'en-US' }
const day = '2027-03-04'

t.test('the locale decides the order of day and month, and a date in another order is a problem', (t) =>
  reads(t, date, [
    ['2027年3月4日', day],
    ['04/03/2027', day, { locale: 'vi' }],
    ['04/03/2027', '2027-04-03'],
    ['13/03/2027', problem],
    ['13/03/2027', problem, { locale: 'en' }],
    ['13/03/2027', problem, { locale: 'zh' }],
    ['03/13/2027', problem, { locale: 'de' }],
    ['13/03/2027', '2027-03-13', { locale: undefined }],
    ['03/03/2027', '2027-03-03', { locale: 'zh' }],
    ['4/3/55', problem],
    ['4/3/55', '2055-04-03', { format: 'M/d/yy' }],
    [day, day, { locale: 'de' }],
    ['20270304', day],
    ['4.3.27', day, { locale: 'de' }],
    ['3/4/98', '1998-03-04'],
    ['04/03/2027', problem, { locale: 'zh' }],
  ]),
)

t.test('month names are read in the locale and in English', (t) =>
  reads(t, date, [
    ['Posted Thursday, March 4th, 2027', day],
    ['04-MAR-27', day],
    ['04MAR2027', day],
    ['4 Mar 2027', day, { locale: 'ru' }],
    ['ngày 04 tháng 03 năm 2027', day, { locale: 'vi' }],
    ['1er fevrier 2027', '2027-02-01', { locale: 'fr' }],
    ['mar., 4 may 2027', '2027-05-04', { locale: 'es' }],
    ['4 März 2027', problem],
    ['Sept. 4, 2027', '2027-09-04'],
  ]),
)

t.test('a day that is partial, impossible or one of several is a problem', (t) =>
  reads(t, date, [
    ['March 4', problem],
    ['March 2027', problem],
    ['yesterday', problem],
    ['2027-02-29', problem],
    ['4 March 10:30', problem],
    ['4-6 March 2027', problem],
    ['28 Feb - 4 Mar 2027', problem],
    ['4 May 12 people', problem],
    ['27-03-04', problem],
    ['2027-03-04 to 2027-03-06', problem],
    ['1405/12/13', problem, { locale: 'fa' }],
  ]),
)

t.test('whatever Intl writes reads back', async (t) => {
  const wrong = []
  for (const locale of 'en-US en-GB de fr es pt it nl pl ru uk cs fi hu sv tr el vi id zh ja ko th ar he hi ca lt'.split(
    ' ',
  )) {
    const read = compileValueParser({ type: 'date', locale })
    for (const dateStyle of ['medium', 'long', 'full'] as const) {
      const format = new Intl.DateTimeFormat(locale, { dateStyle, timeZone: 'UTC' })
      for (let month = 0; month < 12; month++) {
        const moment = new Date(Date.UTC(2027, month, 2 + month * 2))
        const text = format.format(moment)
        if (read(text, '') !== moment.toISOString().slice(0, 10)) wrong.push(`${locale} ${text}`)
      }
    }
  }
  t.same(wrong.slice(0, 12), [])
})

t.test('a format overrides the locale', (t) =>
  reads(t, date, [
    ['04/03/2027', day, { format: 'dd/MM/yyyy' }],
    ['4/3/2027', day, { format: 'DD/MM/YYYY' }],
    ['040327', day, { format: 'ddMMyy' }],
    ['4 de marzo, 2027', day, { format: "d 'de' MMMM, yyyy", locale: 'es' }],
    [day, problem, { format: 'dd/MM/yyyy' }],
    [1804111200, day, { format: 't', timezone: 'Asia/Shanghai' }],
    [1804111200000, problem, { format: 't' }],
  ]),
)

t.test('a format that cannot give the value is refused', async (t) => {
  t.throws(() => compileValueParser({ type: 'date', format: 'dd/mm/yyyy' }), /no month \(M is the month/)
  t.throws(() => compileValueParser({ type: 'date', format: 'dd MMM' }), /no year/)
  t.throws(() => compileValueParser({ type: 'date', format: 'qq' }), /"qq" means nothing/)
})

t.test('times are read on either clock', (t) =>
  reads(t, { type: 'time' }, [
    ['14:05', '14:05:00'],
    ['2:05 p.m.', '14:05:00'],
    ['12:30 AM', '00:30:00'],
    ['12pm', '12:00:00'],
    ['2:05p', '14:05:00'],
    ['14h05', '14:05:00'],
    ['下午2:05', '14:05:00'],
    ['14时5分', '14:05:00'],
    ['14.05 Uhr', '14:05:00'],
    ['1405', '14:05:00'],
    ['06:05 +1', '06:05:00'],
    ['24:00', '00:00:00'],
    ['2027-03-04T14:05:09+08:00', '14:05:09'],
    ['25:00', problem],
    ['13:00 am', problem],
    ['10:00-12:00', problem],
    ['14', problem],
    ['9-11am', problem],
    ['中午1:30', '13:30:00'],
  ]),
)

t.test('a datetime moves to UTC from its own zone, or else from the template’s', (t) =>
  reads(t, { ...date, type: 'datetime', timezone: 'Asia/Shanghai' }, [
    ['2027-03-04 14:05', '2027-03-04T06:05:00.000Z'],
    ['2027-03-04T14:05:09.25Z', '2027-03-04T14:05:09.250Z'],
    ['2027-03-04T14:05:00-05:00', '2027-03-04T19:05:00.000Z'],
    ['Thu, 04 Mar 2027 14:05:00 +0530', '2027-03-04T08:35:00.000Z'],
    ['March 4, 2027 at 2:05 PM EST', '2027-03-04T19:05:00.000Z'],
    ['Thu Mar 04 14:05:00 CST 2027', '2027-03-04T06:05:00.000Z'],
    ['4 Mar 2027 14:05 GMT+1', '2027-03-04T13:05:00.000Z'],
    ['2027年3月4日 下午2点', '2027-03-04T06:00:00.000Z'],
    [day, '2027-03-03T16:00:00.000Z'],
    ['/Date(1804111200000)/', '2027-03-03T22:00:00.000Z', { format: 'T' }],
    ['04.03.2027 2:05 PM', problem, { format: 'dd.MM.yyyy HH:mm' }],
    ['2027-03-04 14:05 IST', problem],
    ['2027-03-04 14:05 WAT', problem],
    ['2027-03-04 14', problem],
    ['20270304T140500Z', '2027-03-04T14:05:00.000Z'],
    ['2027-03-04 14:05 Europe/Paris', '2027-03-04T13:05:00.000Z'],
    ['2027-03-04 14:05 Europe/Atlantis', problem],
    ['July 4, 2027 2:05 PM ET', '2027-07-04T18:05:00.000Z'],
    ['2027-03-04 14:05 Pacific Time', '2027-03-04T22:05:00.000Z'],
    ['2027-03-04 10:00-12:00', problem],
  ]),
)

t.test('a time that the clocks skip or repeat is a problem', (t) =>
  reads(t, { type: 'datetime', timezone: 'Europe/Berlin' }, [
    ['2027-03-28 02:30', problem],
    ['2027-03-28 03:30', '2027-03-28T01:30:00.000Z'],
    ['2027-10-31 02:30', problem],
    ['2027-10-31 02:30 CET', '2027-10-31T01:30:00.000Z'],
  ]),
)

t.test('a date of another calendar is not taken for a Gregorian one', (t) =>
  reads(t, date, [
    ['H31.03.04', problem, { locale: 'ja' }],
    ['04/03/70', problem, { locale: 'th' }],
    ['1448/09/25', problem, { locale: 'ar' }],
    ['1448/09/25', problem],
    ['2570-03-04', problem],
    ['2083-11-20', problem, { locale: 'ne' }],
    ['农历2027年3月4日', problem],
    ['4 March 1200 BC', problem],
    ['4 March 1450', '1450-03-04'],
  ]),
)

t.test('months and years are read as sites spell them', (t) =>
  reads(t, date, [
    ["Mar 4 '27", day],
    ['4. Mrz. 2027', day, { locale: 'de' }],
    ['4 NİSAN 2027', '2027-04-04', { locale: 'tr' }],
    ['2027年3月4日(木)～6日(土)', problem],
  ]),
)

t.test("the locale's words for the parts of the day decide the hour", (t) =>
  reads(t, { type: 'time', locale: 'de' }, [
    ['8 Uhr abends', '20:00:00'],
    ['14 Uhr 30', '14:30:00'],
    ['12:30 am Bahnhof', '12:30:00'],
    ['11:30 at night', '23:30:00'],
    ['2:30 at night', '02:30:00'],
    ['8:30 de la noche', '20:30:00', { locale: 'es' }],
    ['1:00 de la mañana', '01:00:00', { locale: 'es' }],
    ['8:30 вечера', '20:30:00', { locale: 'ru' }],
    ['晚8:00', '20:00:00'],
    ['3晚', problem],
    ['Tue下午2:05', '14:05:00'],
    ['PM 8:35', '20:35:00', { locale: 'ko' }],
    ['PM8:35', '20:35:00', { locale: 'ja' }],
    ['夜8時', '20:00:00', { locale: 'ja' }],
    ['2:05 م', '14:05:00', { locale: 'ar' }],
    ['اليوم 2:05', '02:05:00', { locale: 'ar' }],
    ['14:00, 2 malam', '14:00:00', { locale: 'id' }],
  ]),
)

t.test("a zone is not passed over, nor taken for a day's time", (t) =>
  reads(t, { type: 'datetime', locale: 'en' }, [
    ['2027-03-04 14:05 МСК', '2027-03-04T11:05:00.000Z'],
    ['2027-03-04 14:05 WIB', '2027-03-04T07:05:00.000Z'],
    ['2027-03-04+01:00', '2027-03-03T23:00:00.000Z'],
  ]),
)

const inJuly = (words: string, expected: string | symbol, options?: object) => [
  `2027-07-04 15:00 ${words}`,
  typeof expected === 'string' ? `2027-07-04T${expected}:00.000Z` : expected,
  options,
]

t.test('a zone is read from its name, before or after the time', (t) =>
  reads(t, { type: 'datetime', locale: 'en' }, [
    inJuly('Central European Summer Time', '13:00'),
    inJuly('Central European Time', '13:00'),
    inJuly('Mitteleuropäische Sommerzeit', '13:00', { locale: 'de' }),
    inJuly('(London time)', '14:00'),
    inJuly('Eastern', '19:00'),
    inJuly('Pacific Time (US & Canada)', '22:00'),
    inJuly('Australian Eastern Standard Time', '05:00'),
    inJuly('UTC+5:30', '09:30'),
    inJuly('GMT-0700 (Mountain Standard Time)', '22:00'),
    inJuly('EDT', '19:00', { format: 'yyyy-MM-dd HH:mm' }),
    ['(GMT+8) 2027-07-04 15:00', '2027-07-04T07:00:00.000Z'],
    ['美东时间2027年7月4日 15:00', '2027-07-04T19:00:00.000Z'],
  ]),
)

t.test('words that may move the instant are a problem, and others are not', (t) =>
  reads(t, { type: 'datetime', locale: 'en' }, [
    ...'Narnia time|Tokyo|in Tokyo|hrs WAT|Zulu|local time|+1|-1|+1 day|(+1)|+10 min|next day|Eastern Standard Time|CET / EST'
      .split('|')
      .map((words) => inJuly(words, problem)),
    inJuly('Tokyo', problem, { format: 'yyyy-MM-dd HH:mm' }),
    ['WAT 2027-07-04 15:00', problem],
    ['Germany time: 2027-07-04 15:00', problem],
    ['伦敦时间2027年7月4日 15:00', problem, { locale: 'zh' }],
    ['2027年7月4日 下午3点一刻', problem],
    ['July 4, 2027 8:30 tonight', problem],
    ['July 4, 2027 +1 day', problem, { type: 'date' }],
    ['quarter past 3pm', problem, { type: 'time' }],
    ...['hrs', 'by Ann', 'at Main Hall', '· Main Hall', 'UTC Main Hall', 'Source: wire'].map((words) =>
      inJuly(words, '15:00'),
    ),
    inJuly('local time', '13:00', { timezone: 'Europe/Berlin' }),
    ['Start time: Sunday, July 4, 2027 at 3 PM', '2027-07-04T15:00:00.000Z'],
    ['发布时间:2027-07-04 15:00 来源:新华网', '2027-07-04T15:00:00.000Z', { locale: 'zh' }],
  ]),
)

t.test("a date or a time is that of the template's zone", (t) =>
  reads(t, { type: 'time', locale: 'en', timezone: 'Europe/Berlin' }, [
    ['15:00 CEST', '15:00:00'],
    ['15:00 EST', problem],
    ['2027-03-04T14:00Z', '15:00:00'],
    ['2027-03-04T23:30Z', '2027-03-05', { type: 'date' }],
    ['2027-03-04T10:00-05:00', day, { type: 'date' }],
    ['2027-03-04T23:30-05:00', problem, { type: 'date' }],
  ]),
)

t.test('a moment that Intl writes with the name of its zone is read right or refused', async (t) => {
  const wrong: unknown[] = []
  let [tried, right] = [0, 0]
  const zones = Intl.supportedValuesOf('timeZone').filter((_, index) => index % 12 === 0)
  for (const locale of 'en-US en-GB de fr es pt ru vi zh ja ko'.split(' ')) {
    const read = compileValueParser({ type: 'datetime', locale })
    for (const timeZone of zones) {
      const format = new Intl.DateTimeFormat(locale, { dateStyle: 'long', timeStyle: 'full', timeZone })
      for (const instant of ['2027-01-20T09:05:00.000Z', '2027-07-20T09:05:00.000Z']) {
        const text = format.format(new Date(instant))
        const value = read(text, '')
        tried++
        if (value === instant) right++
        else if (!(value instanceof ParseFailure)) wrong.push([locale, text, value])
      }
    }
  }
  t.same(wrong.slice(0, 12), [])
  t.ok(right > tried * 0.8, `${right} of ${tried} are read`)
})

const each = (texts: string, expected: unknown, locale = 'en') =>
  texts.split('|').map((text) => [text, expected, { locale }])

t.test('a part of the day counts before and after the hour', (t) =>
  reads(t, { type: 'time' }, [
    ...each('PM 2:05|P.M. 2:05|PM2:05|1405 hrs', '14:05:00'),
    ...each('2:05 مساءً|2:05 مساء|2:05 ظهراً|2:05 بعد الظهر', '14:05:00', 'ar'),
    ...each('۲:۰۵ بعد از ظهر|۲:۰۵ ب.ظ', '14:05:00', 'fa'),
    ...each('2:05 אחה"צ', '14:05:00', 'he'),
    ...each('2:05 μμ', '14:05:00', 'el'),
    ...each('บ่าย 2:05', '14:05:00', 'th'),
    ...each('2:05 شام', '14:05:00', 'ur'),
    ...each('রাত ৯:৩০', '21:30:00', 'bn'),
    ...each('abends 8 Uhr', '20:00:00', 'de'),
    ...each("8.00 uur 's avonds", '20:00:00', 'nl'),
    ...each('12:05 صباحاً|AM 12:05', '00:05:00', 'ar'),
    ...each('am 12:05', '12:05:00', 'de'),
    ...each('下午2点半|午後2時半|오후 2시 반', '14:30:00'),
    ...each('10:30 2晚|入住1晚, 10:30', '10:30:00', 'zh'),
    ['10:30 del 4 de marzo de 2027', '2027-03-04T10:30:00.000Z', { type: 'datetime', locale: 'es' }],
    ...each('noon|Closes at noon', '12:00:00'),
    ...each('noon to 2|7 or 9pm|quarter to 3pm|half 8 uur|साढ़े 8 बजे', problem),
  ]),
)

t.test('a part of the day that Intl knows is applied or refused, on either side of the hour', async (t) => {
  const wrong: unknown[] = []
  for (const locale of 'en de fr es pt it nl pl ru uk cs el tr ar fa he hi bn ur ta th vi id ms zh ja ko'.split(
    ' ',
  )) {
    const read = compileValueParser({ type: 'time', locale })
    const format = new Intl.DateTimeFormat(locale, {
      hour: 'numeric',
      hour12: true,
      dayPeriod: 'long',
      timeZone: 'UTC',
    })
    for (const hour of [15, 19, 22]) {
      const word = format
        .formatToParts((hour + 0.5) * 3_600_000)
        .find(({ type }) => type === 'dayPeriod')?.value
      for (const text of [
        `${word} ${hour - 12}:30`,
        `${hour - 12}:30 ${word}`,
        `${hour - 12}:30 (${word})`,
      ]) {
        const value = read(text, '')
        if (value !== `${hour}:30:00` && !(value instanceof ParseFailure)) wrong.push([locale, text, value])
      }
    }
  }
  t.same(wrong, [])
})

t.test('a list of days is never read as one of them', (t) =>
  reads(t, date, [
    ...each(
      '4/5 March 2027|4, 5 March 2027|4th/5th March 2027|4 or 5 March 2027|Sat 6 - Sun 7 March 2027',
      problem,
      'en-GB',
    ),
    ...each(
      '4./5.3.2027|4. und 5. März 2027|4.+5. März 2027|30. April/1. Mai 2027|4.3.-6.3.2027|4. bis zum 6. März 2027',
      problem,
      'de',
    ),
    ...each('4 et 5 mars 2027|du jeudi 4 au samedi 6 mars 2027', problem, 'fr'),
    ...each('4 y 5 de marzo de 2027|del 28 de febrero al 4 de marzo de 2027', problem, 'es'),
    ...each('2027年3月4日・5日|2027年3月4、5日', problem, 'ja'),
    ...each(
      'No. 4, 4 March 2027|3 comments - 4 March 2027|14.30 / 4 March 2027|10:30 - 4 March 2027',
      day,
      'en-GB',
    ),
    ['4. Jänner 2027', '2027-01-04', { locale: 'de' }],
  ]),
)

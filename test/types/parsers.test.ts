import t from 'tap'
import { FieldType } from '../../src/template/format/field.ts'
import { compileValueParser, inferType } from '../../src/types/index.ts'
import { seeded } from '../support/random.ts'
import { problem, reads } from '../support/values.ts'

t.test('a currency is its ISO code, and the locale decides a shared sign', (t) =>
  reads(t, { type: 'currency', locale: 'en-US' }, [
    ['usd', 'USD'],
    ['12,50 €', 'EUR'],
    ['$12', 'USD'],
    ['$12', 'CAD', { locale: 'en-CA' }],
    ['US$12', 'USD', { locale: 'en-CA' }],
    ['$1,190.00 AUD', 'AUD'],
    ['CAD $12', 'CAD'],
    ['AU $12', 'AUD'],
    ['¥880', 'CNY', { locale: 'zh' }],
    ['￥880', 'JPY', { locale: 'ja' }],
    ['¥880', problem],
    ['200.000đ', 'VND'],
    ['172 kr', 'SEK', { locale: 'sv' }],
    ['172 kr', problem],
    ['Swiss Franc', 'CHF'],
    ['ALL ROOMS £80', 'GBP'],
    ['100 日元', 'JPY'],
    ['€10 / £9', problem],
    ['€10 / 9 CHF', problem],
    ['ABC', problem],
    ['120', problem],
  ]),
)

t.test('an address resolves as in a browser, and only http and https pass', (t) =>
  reads(t, { type: 'url' }, [
    ['../inn 4?a=1#map', 'https://inns.example/city/inn%204?a=1#map'],
    ['//cdn.example/a.png', 'https://cdn.example/a.png'],
    ['#', null],
    [' JavaScript:alert(1)', problem],
    ['data:text/html,x', problem],
    ['http://', problem],
  ]),
)

t.test('a boolean is a word for yes or no', (t) =>
  reads(t, { type: 'boolean' }, [
    ['Yes', true],
    ['否', false],
    ['✔️', true],
    [0, false],
    [true, true],
    ['maybe', problem],
    ['constructor', problem],
  ]),
)

t.test('a point is read from pairs, degrees, maps and JSON', (t) => {
  const point = { lat: -33.85, lng: 151.2 }
  return reads(t, { type: 'geo' }, [
    ['-33.85,151.2', point],
    ['-33,85; 151,2', point],
    ['33°51′S 151°12′E', point],
    ['https://maps.example/@-33.85,151.2,15z', point],
    ['{"longitude":151.2,"latitude":"-33.85"}', point],
    ['{"type":"Point","coordinates":[151.2,-33.85]}', point],
    ['151.2, -33.85', problem],
    ['48,85', problem],
  ])
})

t.test('a string keeps what other types take for absent', (t) =>
  reads(t, { type: 'string' }, [
    ['-', '-'],
    ['', null],
    [7, '7'],
  ]),
)

t.test('no text makes a reader throw or give NaN', async (t) => {
  const random = seeded(2)
  const pieces = [
    ...'0123456789.,:-/ ()$€万年T\n²',
    '2027',
    'Mar',
    'pm',
    'e999',
    'GMT+',
    '99999999999',
    '__proto__',
    '\ud800',
  ]
  const readers = FieldType.enum.map((type) =>
    compileValueParser({ type, locale: 'en', timezone: 'Asia/Tokyo' }),
  )
  const texts = Array.from({ length: 3000 }, () =>
    Array.from({ length: random.int(1, 12) }, () => random.pick(pieces)).join(''),
  )
  t.same(
    texts.filter((text) => readers.some((read) => Number.isNaN(read(text, 'http://a.example/')))),
    [],
  )
})

t.test('a type is inferred when it reads every sample', async (t) => {
  for (const [samples, expected, hints] of [
    [['12', '1,280', '-'], { type: 'integer', locale: 'en' }],
    [['$12', '$1,280'], { type: 'number', locale: 'en' }],
    [['1.085', '12,50'], { type: 'number', locale: 'de' }],
    [['1.085', '0.85'], { type: 'number', locale: 'en' }, { locale: 'fr' }],
    [['25.340'], { type: 'integer', locale: 'vi-VN' }, { locale: 'vi_VN' }],
    [['March 4, 2027', 'Friday, March 5, 2027'], { type: 'date', locale: 'en' }, { locale: '{{lang}}' }],
    [['04/03/2027', '25/03/2027'], { type: 'date', locale: 'en', format: 'd/M/yyyy' }],
    [['2027-03-04T10:00:00+01:00'], { type: 'datetime', locale: 'en' }],
    [['06:05', '2:30 pm'], { type: 'time' }],
    [['USD', 'EUR'], { type: 'currency' }],
    [['Yes', 'no'], { type: 'boolean' }],
    [['https://a.example/'], { type: 'url' }],
    [['48.8566, 2.3522'], { type: 'geo' }],
  ])
    t.strictSame(inferType(samples, hints), expected, samples.join(' | '))
})

t.test('codes, phone numbers and prose stay strings', async (t) => {
  for (const samples of [
    ['007', '123'],
    ['+33 123 456 789'],
    ['555-0100'],
    ['4155550100'],
    ['CA1234'],
    ['R2', 'R15'],
    ['1.2.10'],
    ['192.168.100.200'],
    ['12', 'many'],
    ['3 beds'],
    ['Opened on March 4, 2027 by the mayor'],
    [],
  ])
    t.equal(inferType(samples).type, 'string', samples.join(' | '))
  t.equal(inferType(['75001'], { name: 'postalCode' }).type, 'string')
})

t.test("another country's dollar is not taken for the American one", (t) =>
  reads(t, { type: 'currency', locale: 'en-US' }, [
    ['AR$ 5', 'ARS'],
    ['COL$5', 'COP'],
    ['U$S 5', 'USD'],
    ['N$5', problem],
    ['N$5', 'NAD', { locale: 'en-NA' }],
  ]),
)

t.test('labelled coordinates keep their hemispheres, minutes and decimals', (t) =>
  reads(t, { type: 'geo' }, [
    ['Latitude: 33.85 S, Longitude: 70.6 W', { lat: -33.85, lng: -70.6 }],
    ["Lat: 48°51'N Lon: 2°15'E", { lat: 48.85, lng: 2.25 }],
    ['S 33.85 W 70.6', { lat: -33.85, lng: -70.6 }],
    ['lat: 48,85, lng: 2,29', { lat: 48.85, lng: 2.29 }],
    ["Lat: 48° 51' Lon: 2° 17'", problem],
    ['Latitude: 33.85 South Longitude: 70.6 West', problem],
  ]),
)

t.test("a map's address is read in that map's order", (t) =>
  reads(t, { type: 'geo' }, [
    ['https://yandex.ru/maps/?ll=37.62,55.75&z=10', { lat: 55.75, lng: 37.62 }],
    ['https://www.google.com/maps/embed?pb=!1m18!2d2.29!3d48.85', { lat: 48.85, lng: 2.29 }],
    ['https://www.openstreetmap.org/#map=17/48.85/2.29', { lat: 48.85, lng: 2.29 }],
  ]),
)

import t from 'tap'
import { collectionOf, idsOf } from '../support/records.ts'
import { onEveryEngine } from './engines.ts'

/** For each behaviour: the names that a collection holds, and what each query finds among them. */
const behaviours = {
  'a code is found with or without its separators': [
    [
      ['f150', 'F-150', 'f.150', 'F 150', 'f–150', 'ford f15'],
      ['Ford F-150', 'Ford F150', 'Ford F 150'],
    ],
    [['f250'], ['Ford F-250']],
    [
      ['wh1000xm4', 'WH-1000XM4', 'wh 1000xm4', 'wh-1000-xm4'],
      ['WH-1000XM4', 'WH1000XM4'],
    ],
    [
      ['9780134685991', '978-0-13-468599-1', '978 0134685991', '97801'],
      ['978-0-13-468599-1', '9780134685991'],
    ],
    [
      ['0986452041', '0.986.452.041', '0 986 452 041'],
      ['0 986 452 041', '0.986.452.041'],
    ],
    [
      ['sw1a1aa', 'SW1A 1AA'],
      ['SW1A 1AA', 'SW1A1AA'],
    ],
    [
      ['iphone15', 'iphone 15 128gb', 'iphone-15 128 gb'],
      ['iPhone 15 Pro 128 GB', 'iPhone15 128GB'],
    ],
    [
      ['аи95', 'АИ-95'],
      ['АИ-95', 'АИ95'],
    ],
    [
      ['wifi', 'wi-fi', 'wi-fi free'],
      ['Free Wi-Fi', 'Free WiFi'],
    ],
    [
      ['obrien', "o'brien"],
      ['O’Brien', 'Obrien'],
    ],
    [
      ['usa', 'U.S.A.'],
      ['U.S.A.', 'USA'],
    ],
    [
      ['6250 piece', '6,250 piece', 'piece 6.250', 'piece 625'],
      ['6,250 piece', '6250 piece', '6.250 piece', '6 250 piece'],
    ],
    [[], ['6-250 piece', '62,50 piece']],
    [['3-star'], ['3-star', '3 star', '3star']],
    [['paris-lyon'], ['Lyon to Paris']],
    [['xl-2024'], ['2024 XL']],
    [['25l', '34', '1299', '1012', '5g', 'iphone7', 'riverside 7'], []],
    [[], ['2.5L', '3/4', '12.99', '10-12', '5 guests', 'Riverside']],
  ],
  'the forms of a letter or digit are equal': [
    [
      ['كيش', 'کیش', 'كيــش'],
      ['کیش', 'كيش', 'کـیـش'],
    ],
    [
      ['احمد', 'أحمد'],
      ['أَحْمَد', 'احمد'],
    ],
    [['مدرسه'], ['مدرسة']],
    [
      ['میخواهم', 'می\u200cخواهم'],
      ['می\u200cخواهم', 'میخواهم'],
    ],
    [
      ['472', '٤٧٢', '۴۷۲', '४७२', '๔๗๒', '４７２'],
      ['472', '٤٧٢', '۴۷۲', '४७२', '๔๗๒', '৪৭২'],
    ],
    [
      ['ガイド', 'ｶﾞｲﾄﾞ', 'がいど'],
      ['ガイド', 'ｶﾞｲﾄﾞ', 'がいど'],
    ],
    [
      ['国际', '國際'],
      ['国际', '國際飯店'],
    ],
    [
      ['елка', 'ЁЛКА'],
      ['Ёлка', 'елка'],
    ],
    [
      ['οδοσ', 'ΟΔΟΣ', 'οδός'],
      ['Οδός', 'ΟΔΟΣ'],
    ],
    [['isik', 'IŞIK', 'İSİK'], ['Işık']],
    [['שלום', 'שלומ'], ['שָׁלוֹם']],
    [['hawaii'], ['Hawaiʻi']],
    [['acme donau'], ['Acme™ Do\u00adnau']],
    [['فندق جده'], ['فندق، جدة']],
    [[], ['カイト']],
  ],
  'a sign that is part of a word counts': [
    [
      ['C++', 'c++ developer'],
      ['C++ developer', 'Developer (C/C++17)'],
    ],
    [['C#', 'c♯'], ['C# developer']],
    [
      ['.NET', '.net developer', '.ne'],
      ['.NET developer', 'ASP.NET developer'],
    ],
    [['A+'], ['Class A+']],
    [['A++'], ['Class A++']],
    [['S24+'], ['Galaxy S24+']],
    [['R&D'], ['R&D lead']],
    [['disney', 'Disney+'], ['Disney+']],
    [['paramount+'], ['Paramount Plus']],
    [['bed+bath', 'bed#bath'], ['Bath and bed']],
    [['F#', 'g++', '.org'], []],
    [[], ['Cook', 'Cleaner', 'C developer', 'Network developer', 'Galaxy S24', 'Main Rd', 'Organ']],
  ],
  'plurals and little words lose no record': [
    [
      [
        'hotel paris',
        'hotels in paris',
        'Hotels In Paris',
        'the hotels of paris',
        'paris hotels',
        'paris hotels near',
      ],
      ['Hotel Lux, Paris', 'Paris Hotels'],
    ],
    [
      ['car rome', 'cars in rome', 'rome cars'],
      ['Car, Rome', 'Cars, Rome'],
    ],
    [
      ['city', 'cities', 'citi', 'city tour'],
      ['City tour', 'Tour of cities'],
    ],
    [
      ['box red', 'red boxes'],
      ['Red box', 'Red boxes'],
    ],
    [['room with a view', 'rooms view'], ['Sea view room']],
    [['the ritz', 'a ritz'], ['Ritz']],
    [['the who'], ['The Who']],
    [['vitamin a tablets'], ['Vitamin A tablets']],
    [['gary IN motel'], ['Motel, Gary, IN']],
    [['to the'], ['To the end']],
    [['news'], ['News']],
    [['hotels in oslo', 'hotels without paris'], []],
    [[], ['Carpet, Rome', 'Doctor Who', 'Vitamin C tablets', 'Motel, Gary, SD', 'New', 'Hotel Lyon']],
  ],
}
const collections = Object.keys(behaviours).map((_, place) => collectionOf(`c${place}`, { name: 'string' }))
const cars = collectionOf('cars', { name: 'string', year: 'integer' })

onEveryEngine(t, [...collections, cars], async (t, { queries, put, caughtUp, engine }) => {
  for (const [place, [behaviour, cases]] of Object.entries(behaviours).entries()) {
    t.test(behaviour, async (t) => {
      const names = cases.flatMap(([, found]) => found)
      await put(
        `c${place}`,
        names.map((name) => ({ _id: name, name })),
      )
      await caughtUp()
      for (const [spellings, found] of cases) {
        for (const q of spellings) {
          const answer = await queries.search(`c${place}`, { q, highlight: true })
          const marked = answer.records.filter(({ _highlights }) => _highlights.name).length
          t.strictSame(
            [answer.engine, idsOf(answer).sort(), answer.total, marked],
            [engine, found.toSorted(), found.length, found.length],
            q,
          )
        }
      }
    })
  }

  t.test('a filter does not change how the words are read', async (t) => {
    await put('cars', [
      { _id: 'exact', name: 'Q-70', year: 2020 },
      { _id: 'apart', name: 'Q line, 70 hp', year: 2021 },
    ])
    await caughtUp()
    t.same(idsOf(await queries.search('cars', { q: 'q-70' })), ['exact'])
    t.has(await queries.search('cars', { q: 'q-70', where: { year: 2021 } }), { total: 0 })
    t.same(idsOf(await queries.search('cars', { q: 'line-70hp', where: { year: 2021 } })), ['apart'])
    t.same((await queries.searchAll({ q: 'line-70hp' })).collections, { cars: 1 })
  })
})

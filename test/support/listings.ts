// Small collections of several kinds, written for these tests. A line is a thing's label, its site, and its values.
// Many things have a near miss on another site, and no partner there.

interface Listing {
  /** A field is a string unless a type follows its name. */
  fields: string
  lines: string
}

export const listings: Record<string, Listing> = {
  'chain branches on three sites': {
    fields: 'name | address | city | place:geo | price:number',
    lines: `
      1 a | ibis Berlin Mitte | Prenzlauer Allee 4 | Berlin | 52.5288,13.4169 | 89
      1 b | Hotel Ibis Berlin-Mitte | Prenzlauer Allee 4, 10405 | Berlin | 52.5289,13.4171 | 102
      1 c | Ibis Mitte | 4 Prenzlauer Allee | Berlin | | 710
      2 a | ibis Berlin Messe | Messedamm 10 | Berlin | 52.5069,13.2811 | 79
      2 c | Ibis Messe | 10 Messedamm | Berlin | | 640
      3 b | Hotel Ibis Berlin City Nord | Alt-Reinickendorf 4, 13407 | Berlin | 52.5751,13.3561 | 80
      4 a | ibis Berlin City West | Brandenburgische Straße 11 | Berlin | 52.4899,13.3183 | 85
      5 a | ibis Styles Berlin Mitte | Brunnenstraße 1 | Berlin | 52.5301,13.4011 | 95
      5 b | Hotel Ibis Styles Berlin-Mitte | Brunnenstr. 1, 10119 | Berlin | 52.5302,13.4009 | 110
      6 a | ibis budget Berlin Ost | Allee der Kosmonauten 33 | Berlin | 52.5259,13.5331 | 55
      7 c | Ibis Spandau | 4 Klosterstrasse | Berlin | | 520
      12 c | Ibis Ost | 35 Allee der Kosmonauten | Berlin | | 520
      8 a | Motel One Berlin Hauptbahnhof | Invalidenstraße 54 | Berlin | 52.5261,13.3662 | 99
      8 c | Motel One Hauptbahnhof | 54 Invalidenstrasse | Berlin | | 800
      9 b | Hotel Ibis Berlin Hauptbahnhof | Invalidenstr. 53, 10557 | Berlin | 52.5263,13.3667 | 115
      10 b | Motel One Berlin Mitte | Prinzenstr. 40, 10969 | Berlin | 52.5031,13.4101 | 104
      11 a | Hotel Adlon Kempinski | Unter den Linden 77 | Berlin | 52.5161,13.3801 | 420
      11 b | Adlon Kempinski Berlin | Unter den Linden 77, 10117 | Berlin | 52.516,13.3803 | 495
      11 c | Adlon Kempinski | 77 Unter den Linden | Berlin | | 3400`,
  },
  'branches with one name and one hotline': {
    fields: 'name | address | city | phone',
    lines: `
      1 a | Bean There | 12 High Street | Leeds | 0800 123 4567
      1 b | Bean There Coffee | 12 High St | Leeds | +44 800 123 4567
      2 a | Bean There | 210 High Street | Leeds | 0800 123 4567
      3 b | Bean There Coffee | 95 High St | Leeds | +44 800 123 4567
      4 a | Bean There | 7 Park Row | Leeds | 0800 123 4567
      4 b | Bean There Coffee | 7 Park Row | Leeds | +44 800 123 4567
      5 a | Bean There | 3 Station Road | Leeds | 0800 123 4567
      6 b | Bean There Coffee | 3 Otley Rd | Leeds | +44 800 123 4567
      7 a | The Grill at Queens Hotel | 1 City Square | Leeds | 0113 496 0100
      8 b | Terrace Bar at Queens Hotel | 1 City Sq | Leeds | +44 113 496 0100
      9 a | Olive Tree | 55 Rodley Lane | Leeds | 0113 496 0222
      9 b | The Olive Tree Restaurant | 55 Rodley Ln | Leeds | +44 113 496 0222
      10 a | Red Lion | 5 Church Street | Leeds | 0113 496 0301
      11 b | Red Lion | 5 Church St | York | +44 1904 496 077`,
  },
  'products that differ in size, model or colour': {
    fields: 'name | price:number',
    lines: `
      1 a | Apple iPhone 15 128GB Black | 799
      1 b | iPhone 15 (128 GB) - Black | 779
      2 a | Apple iPhone 15 256GB Black | 899
      3 b | iPhone 15 (512 GB) - Black | 1079
      4 a | Apple iPhone 15 Pro 128GB Blue | 999
      5 b | iPhone 15 Pro Max (128 GB) - Blue | 1099
      6 a | Samsung Galaxy S24 256GB Grey | 859
      7 b | Samsung Galaxy S23 (256 GB) - Gray | 699
      8 a | Sony WH-1000XM5 Wireless Headphones Black | 349
      8 b | Sony WH1000XM5 headphones, black | 329
      9 a | Sony WH-1000XM4 Wireless Headphones Silver | 249
      10 b | Sony WF-1000XM4 headphones, silver | 199
      11 a | Coca-Cola Zero 1.5L | 1.9
      11 b | Coca Cola Zero 1,5 l | 2.1
      12 a | Coca-Cola Zero 330ml | 0.9
      13 b | Coca Cola Zero 500 ml | 1.2
      14 a | Nivea Soft Cream 200ml | 3.5
      14 b | NIVEA Soft cream, 200 ml | 3.2
      15 a | Levi's Housemark T-Shirt White XL | 25
      16 b | Levis Housemark T-shirt, white, M | 25
      17 a | Le Creuset Signature Casserole 24cm Red | 285
      18 b | Le Creuset Signature casserole 24 cm, blue | 285
      19 a | Canon EOS R6 Body | 1999
      20 b | Canon EOS R5 body | 2999
      21 a | Lavazza Oro Beans 1kg | 19
      21 b | Lavazza Oro beans 1000 g | 18
      22 a | Duracell Plus AA 12 pack | 9
      23 b | Duracell Plus AAA 12 pack | 9
      24 a | Samsung QE55Q60C 55" QLED TV | 599
      25 b | Samsung QE65Q60C 65 inch QLED TV | 799
      26 a | Samsung Galaxy Tab S9+ | 899
      27 b | Samsung Galaxy Tab S9 | 799
      28 a | Bosch Serie 4 Washing Machine WAN28281GB | 449
      28 b | Bosch WAN28281GB washer | 429`,
  },
  'variants in fields of their own': {
    fields: 'name | brand | size | volume:integer | price:number',
    lines: `
      1 a | Trail Runner Jacket | Norvik | M | | 120
      1 b | Norvik Trail Runner jacket | Norvik | M | | 110
      2 a | Trail Runner Jacket | Norvik | L | | 120
      3 b | Norvik Trail Runner jacket | Norvik | S | | 110
      4 a | Summit Backpack | Norvik | | 30 | 90
      4 b | Norvik Summit backpack | Norvik | | 30 | 99
      5 a | Summit Backpack | Norvik | | 35 | 95
      6 b | Norvik Summit backpack | Norvik | | 40 | 105
      7 a | Merino Base Layer | Alpa | S | | 60
      8 b | Alpa Merino base layer | Alpa | XL | | 55
      9 a | Dry Bag | Alpa | | 10 | 15
      9 b | Alpa dry bag | Alpa | | 10 | 21`,
  },
  flights: {
    fields: 'airline | flight | from | to | day:date | departs:time | price:number',
    lines: `
      1 a | British Airways | BA117 | LHR | JFK | 2027-03-01 | 08:25:00 | 540
      1 b | British Airways | BA 0117 | LHR | JFK | 2027-03-01 | 08:25:00 | 565
      2 a | British Airways | BA117 | LHR | JFK | 2027-03-02 | 08:25:00 | 510
      2 b | British Airways | BA 0117 | LHR | JFK | 2027-03-02 | 08:25:00 | 530
      3 a | British Airways | BA117 | LHR | JFK | 2027-03-03 | 08:25:00 | 510
      4 b | British Airways | BA 0117 | LHR | JFK | 2027-03-04 | 08:25:00 | 520
      5 a | British Airways | BA175 | LHR | JFK | 2027-03-01 | 09:35:00 | 600
      6 b | British Airways | BA 0177 | LHR | JFK | 2027-03-01 | 13:05:00 | 600
      7 a | Virgin Atlantic | VS3 | LHR | JFK | 2027-03-01 | 09:00:00 | 480
      7 b | Virgin Atlantic Airways | VS 0003 | LHR | JFK | 2027-03-01 | 09:00:00 | 495
      8 a | Lufthansa | LH901 | LHR | FRA | 2027-03-01 | 09:30:00 | 140
      9 b | Lufthansa | LH 0900 | FRA | LHR | 2027-03-01 | 09:30:00 | 140
      10 a | Air France | AF1681 | LHR | CDG | 2027-03-02 | 09:00:00 | 120
      10 b | Air France | AF 1681 | LHR | CDG | 2027-03-02 | 09:00:00 | 131`,
  },
  'trains with no number': {
    fields: 'from | to | departs:datetime | price:number',
    lines: `
      1 a | Paris | Lyon | 2027-03-01T08:00:00.000Z | 45
      1 b | Paris | Lyon | 2027-03-01T08:00:00.000Z | 49
      2 a | Lyon | Paris | 2027-03-01T09:00:00.000Z | 45
      3 b | Paris | Lyon | 2027-03-01T09:00:00.000Z | 45
      4 a | Paris | Lille | 2027-03-01T08:00:00.000Z | 30
      4 b | Paris | Lille | 2027-03-01T08:00:00.000Z | 32
      5 a | Paris | Nantes | 2027-03-01T10:00:00.000Z | 50
      6 b | Paris | Rennes | 2027-03-01T10:00:00.000Z | 50
      7 a | Paris | Lyon | 2027-03-01T12:00:00.000Z | 60
      7 b | Paris | Lyon | 2027-03-01T12:00:00.000Z | 66`,
  },
  'films, their sequels and remakes': {
    fields: 'title | year:integer | rating:number',
    lines: `
      1 a | Dune | 2021 | 8
      2 b | Dune | 1984 | 6.5
      3 a | Dune: Part Two | 2024 | 8.5
      3 b | Dune Part 2 | 2024 | 9.1
      4 a | Toy Story | 1995 | 8.3
      5 b | Toy Story 2 | 1999 | 8.6
      6 a | The Lion King | 1994 | 8.5
      7 b | Lion King, The | 2019 | 6.8
      8 a | Spirited Away | 2001 | 8.6
      8 b | Spirited Away | 2002 | 9.6
      9 a | Alien | 1979 | 8.5
      10 b | Aliens | 1986 | 8.4
      11 a | Amélie | 2001 | 8.3
      11 b | Amelie | 2001 | 8.9`,
  },
  'books with their numbers': {
    fields: 'title | author | isbn',
    lines: `
      1 a | The Left Hand of Darkness | Ursula K. Le Guin | 978-0-441-47812-5
      1 b | Left Hand of Darkness (Paperback) | Le Guin, Ursula | 9780441478125
      2 a | Harry Potter and the Goblet of Fire | J. K. Rowling | 978-1-4088-5568-3
      3 b | Harry Potter and the Chamber of Secrets | Rowling, J.K. | 9781408855669
      4 a | Nineteen Eighty-Four | George Orwell | 978-0-14-103614-4
      4 b | 1984 | Orwell, George | 9780141036144
      5 a | Foundation | Isaac Asimov | 978-0-553-29335-7
      6 b | Foundation and Empire | Asimov, Isaac | 9780553293371
      7 a | Emma | Jane Austen | 978-0-14-143958-7
      7 b | Emma (Penguin Classics) | Austen, Jane |`,
  },
  'other scripts': {
    fields: 'name | address | phone',
    lines: `
      1 a | Гостиница Метрополь | Театральный проезд, 2 |
      1 b | Hotel Metropol | 2 Teatralny Proezd |
      2 a | Ибис Москва Павелецкая | улица Щипок, 22 |
      3 b | Ibis Moscow Kievskaya | 2 Kievskaya Ulitsa |
      4 a | 北京饭店 | 东长安街33号 | 010-6513 7766
      4 b | Beijing Hotel | 33 East Chang'an Avenue | +86 10 6513 7766
      5 a | 如家酒店(北京西站店) | 莲花池东路120号 |
      5 b | 如家酒店 北京西站店 | 丰台区莲花池东路120号 |
      6 a | 如家酒店(北京南站店) | 开阳路8号 |
      7 b | 如家酒店 北京北站店 | 西城区西直门北大街8号 |
      8 a | 호텔 신라 | 동호로 249 | 02-2233-3131
      8 b | The Shilla Hotel | 249 Dongho-ro | +82 2 2233 3131
      9 a | ホテルニューオータニ | 紀尾井町4-1 | 03-3265-1111
      9 b | ホテル ニューオータニ 東京 | 千代田区紀尾井町４−１ | +81 3 3265 1111
      10 a | 東横INN 新宿歌舞伎町 | 歌舞伎町2-20-15 |
      11 b | 東横INN 新宿御苑前 | 新宿2-7-4 |
      12 a | فندق النيل الأزرق | ١٢ شارع التحرير |
      12 b | فندق النيل الازرق | 12 شارع التحرير |
      14 a | Космос | проспект Мира, 150 | 8 (495) 234-12-06
      14 b | Cosmos Moscow VDNH | | +7 495 234 1206
      13 a | Ξενοδοχείο Ακρόπολη | Ερμού 5 |
      13 b | Akropoli Hotel | 5 Ermou Street |`,
  },
  'five records': {
    fields: 'name | city',
    lines: `
      1 a | Grand Hotel Bellevue | Gstaad
      1 b | Bellevue Grand Hotel | Gstaad
      2 a | Park Hotel | Vitznau
      3 b | Park Hotel | Winterthur
      4 b | Grand Hotel Kronenhof | Pontresina`,
  },
}

function readValue(type: string, text: string) {
  if (text === '') return null
  if (type !== 'geo') return type === 'number' || type === 'integer' ? Number(text) : text
  const [lat, lng] = text.split(',').map(Number)
  return { lat, lng }
}

export function readListing(listing: Listing) {
  const fields = listing.fields.split(' | ').map((field) => {
    const [name, type = 'string'] = field.split(':')
    return { name, type }
  })
  const records = listing.lines
    .trim()
    .split('\n')
    .map((line) => {
      const [head, ...cells] = line.split('|').map((cell) => cell.trim())
      const [thing, site] = head.split(' ')
      const values = Object.fromEntries(
        fields.map(({ name, type }, at) => [name, readValue(type, cells[at])]),
      )
      return { thing, site, values }
    })
  return { types: Object.fromEntries(fields.map(({ name, type }) => [name, type])), records }
}

import { type Random, seededRandom } from './random.ts'

export interface Room {
  type: string
  sleeps: number
  /** Absent when sold out. */
  price?: number
  hasBreakfast: boolean
}

export interface Hotel {
  id: number
  name: string
  street: string
  city: City
  stars: number
  rating: number
  reviews: number
  lat: string
  lng: string
  checkIn: string
  description: string
  amenities: string[]
  rooms: Room[]
}

interface City {
  name: string
  centre: [lat: number, lng: number]
  /** How its hotels write a price, and what a euro is worth there. */
  money: [pattern: string, perEuro: number]
  /** A name is one of `brands` put into one of `forms`. */
  brands: string
  forms: string
  streets: string
  sight: string
}

const euros: City['money'] = ['€#', 1]
const yuan: City['money'] = ['CN¥#', 8]
const dong: City['money'] = ['# ₫', 12_000]
const chineseBrands = '国际|花园|锦绣|明月|长安|云水|东方|和悦'
const vietnameseBrands = 'Hoa Sen|Đông Phương|Ánh Dương|Bình Minh|Sông Xanh|Hải Âu|Phố Cổ|Ngọc Lan'

export const cities: City[] = [
  {
    name: 'Paris',
    centre: [48.8566, 2.3522],
    money: euros,
    brands: 'Lumière|Belle Étoile|Marais Garden|Rive Gauche|Saint-Clair|Mirabelle|Opéra Bleu|Tilleul',
    forms: 'Hôtel #|Maison #|Résidence #',
    streets: '# Rue de Rivoli|# Rue Oberkampf|# Boulevard Voltaire',
    sight: 'the Louvre',
  },
  {
    name: '北京',
    centre: [39.9042, 116.4074],
    money: yuan,
    brands: chineseBrands,
    forms: '北京#饭店|北京#酒店|北京#宾馆',
    streets: '东城区王府井大街#号|朝阳区建国路#号|西城区西四北大街#号',
    sight: 'the Forbidden City',
  },
  {
    name: 'London',
    centre: [51.5074, -0.1278],
    money: ['£#', 0.9],
    brands: 'Rose Garden|Kingfisher|Old Mill|Wren|Lantern|Copper Beech|Garden Gate|Riverside',
    forms: 'The # Hotel|# House|The # Inn',
    streets: '# Baker Street|# Gower Street|# Borough High Street',
    sight: 'the British Museum',
  },
  {
    name: 'Đà Nẵng',
    centre: [16.0544, 108.2022],
    money: dong,
    brands: vietnameseBrands,
    forms: 'Khách sạn # Đà Nẵng|# Beach Resort|Nhà nghỉ #',
    streets: '# Bạch Đằng|# Võ Nguyên Giáp|# Trần Phú',
    sight: 'the Dragon Bridge',
  },
  {
    name: 'Rome',
    centre: [41.9028, 12.4964],
    money: euros,
    brands: 'Aurora|Fontana|Orange Garden|Bellavista|Sette Colli|Gelsomino|Tevere|Cipresso',
    forms: 'Albergo #|Villa #|Palazzo #',
    streets: 'Via del Corso #|Via Nazionale #|Via Giulia #',
    sight: 'the Pantheon',
  },
  {
    name: '上海',
    centre: [31.2304, 121.4737],
    money: yuan,
    brands: chineseBrands,
    forms: '上海#酒店|上海#饭店|上海#公寓',
    streets: '黄浦区南京东路#号|静安区愚园路#号|徐汇区衡山路#号',
    sight: 'the Bund',
  },
  {
    name: 'Hà Nội',
    centre: [21.0285, 105.8542],
    money: dong,
    brands: vietnameseBrands,
    forms: 'Khách sạn #|# Boutique Hotel|# Garden Hà Nội',
    streets: '# Hàng Bạc|# Tràng Tiền|# Lý Thường Kiệt',
    sight: 'Hoàn Kiếm Lake',
  },
]

const amenities = [
  'Free Wi-Fi',
  'Restaurant',
  'Pool',
  'Spa',
  'Gym',
  'Parking',
  'Airport shuttle',
  'Pets welcome',
]
const roomTypes = [
  ['Single', 1, 1],
  ['Double', 2, 1.3],
  ['Twin', 2, 1.35],
  ['Family room', 4, 1.9],
  ['Suite', 3, 2.8],
] as const

function describe(name: string, city: City, random: Random): string {
  const [year, rooms, minutes] = [random.between(1902, 2022), random.between(12, 240), random.between(3, 25)]
  const opening = random.pick([
    `${name} opened in ${year} and has ${rooms} rooms.`,
    `With ${rooms} rooms, ${name} has welcomed guests since ${year}.`,
    `Built in ${year}, this house offers ${rooms} rooms on a quiet street.`,
  ])
  const charm = random.pick([
    'Breakfast is served in a shaded garden.',
    'The roof terrace looks over the old town.',
    'A small library and a tea room open onto the courtyard.',
    'The kitchen cooks with produce from the morning market.',
  ])
  return `${opening} It is a ${minutes}-minute walk from ${city.sight}. ${charm}`
}

function generateHotel(id: number): Hotel {
  const random = seededRandom(`hotel ${id}`)
  const city = cities[(id - 1) % cities.length] as City
  const turn = Math.floor((id - 1) / cities.length)
  const [brands, forms] = [city.brands.split('|'), city.forms.split('|')]
  const name = `${forms[turn % forms.length]}`.replace('#', `${brands[turn % brands.length]}`)
  const stars = random.between(2, 5)
  const base = (stars * 30 + random.between(0, 50)) * city.money[1]
  const near = (degrees: number): string => (degrees + random.between(-200, 200) / 10_000).toFixed(4)
  return {
    id,
    name,
    city,
    stars,
    street: random.pick(city.streets.split('|')).replace('#', String(random.between(1, 180))),
    rating: (60 + stars * 5 + random.between(0, 13)) / 10,
    reviews: random.between(18, 2400),
    lat: near(city.centre[0]),
    lng: near(city.centre[1]),
    checkIn: random.pick(['1:00 PM', '2:00 PM', '3:00 PM']),
    description: describe(name, city, random),
    amenities: amenities.filter((_, index) => index === 0 || random.between(1, 7) <= stars),
    rooms: roomTypes.slice(0, random.between(2, 5)).map(([type, sleeps, factor]) => ({
      type,
      sleeps,
      price: random.between(1, 15) === 1 ? undefined : Number((base * factor).toPrecision(3)),
      hasBreakfast: random.between(1, 3) > 1,
    })),
  }
}

/** Ids run from 1 to 140, with gaps where hotels have closed. */
export function allHotels(): Hotel[] {
  return Array.from({ length: 140 }, (_, index) => index + 1)
    .filter((id) => id % 11 !== 0 && id % 17 !== 0)
    .map(generateHotel)
}

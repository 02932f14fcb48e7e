import t from 'tap'
import { BUY, framed, jsonLd, readItem } from './support.ts'

const readHotel = (html: string) => readItem('hotel', html, 'https://stays.example/hotel/aurora')
const aurora = {
  name: 'Hotel Aurora',
  address: 'Via Appia 4',
  city: 'Roma',
  country: 'Italy',
  location: { lat: 41.8712, lng: 12.5034 },
  stars: 4,
  rating: 8.7,
  phone: '+39 06 555 0101',
  image: 'https://stays.example/aurora.jpg',
}
const others = [1, 2, 3]
  .map(
    (id) =>
      `<div class="h"><a href="/hotel/${id}"><img src="/${id}.jpg">Hotel ${id}</a><p class="address">Via Nova ${id}, Roma</p><p>★★</p><p class="score">6.${id}</p><i data-lat="41.${id}" data-lng="12.${id}"></i></div>`,
  )
  .join('')

t.test('markup, state and the visible page each give the whole hotel', async (t) => {
  const marked = jsonLd({
    '@type': 'Hotel',
    name: aurora.name,
    telephone: aurora.phone,
    image: { url: '/aurora.jpg' },
    address: { streetAddress: aurora.address, addressLocality: 'Roma', addressCountry: { name: 'Italy' } },
    geo: { latitude: '41.8712', longitude: 12.5034 },
    starRating: { ratingValue: '4' },
    aggregateRating: { ratingValue: '8,7', bestRating: 10 },
  })
  t.same(readHotel(framed(marked + others)), aurora)
  const hotel = {
    name: aurora.name,
    address: { street: aurora.address, city: 'Roma', country: 'Italy' },
    coordinates: aurora.location,
    stars: 4,
    reviewScore: 8.7,
    phone: aurora.phone,
    image: '/aurora.jpg',
  }
  t.same(readHotel(framed(`<script>window.state = ${JSON.stringify({ hotel })}</script>`)), aurora)
  const shown = `<h1>Hotel Aurora</h1><span aria-label="4 stars"></span><p>Via Appia 4, 00179 Roma, Italy</p><img src="/aurora.jpg" alt="Hotel Aurora">
    <p>Guest rating: 8.7/10</p><p>Phone: ${aurora.phone}</p><a href="https://maps.example/?q=41.8712,12.5034">Map</a>`
  t.same(readHotel(framed(shown + others)), { ...aurora, address: 'Via Appia 4, 00179 Roma, Italy' })
})

t.test("stars are the hotel's class, not its guests' rating", async (t) => {
  const read = (html: string) =>
    readHotel(framed(`<h1>Hotel Aurora</h1>${html}<address>Via Appia 4, Roma</address>`))
  for (const html of [
    '<p>★★★</p>',
    '<p><i>★</i><i>★</i><i>★</i></p>',
    '<p>3-star hotel</p>',
    '<p>3 Sterne</p>',
    '<p>Set on a quiet street, this 3-star hotel has a garden, a terrace and free parking.</p>',
    `<p class="stars">${'<i class="fas fa-star"></i>'.repeat(3)}<i class="far fa-star"></i></p>`,
    '<i class="stars-3"></i>',
    '<p class="stars">3</p>',
    '<p>Stars: <b>3</b></p>',
  ])
    t.match(read(html), { stars: 3, rating: null }, html)
  t.match(read('<p class="reviews">4.5 out of 5 stars</p>'), { stars: null, rating: 4.5 })
})

t.test('an address is split where its form is clear', async (t) => {
  for (const [address, city, country] of [
    ['12 Harbour St, Portland, OR 97201, USA', 'Portland', 'USA'],
    ['Seestraße 3<br>10115 Berlin<br>Germany', 'Berlin', 'Germany'],
    ['7 Mill Lane, York YO1 7HH', 'York', null],
    ['7 Mill Lane', null, null],
  ])
    t.match(
      readHotel(framed(`<h1>The Mill Inn</h1><address>${address}</address>`)),
      { city, country },
      address,
    )
})

t.test("a footer gives the address on the hotel's own site, but not on a booking site", async (t) => {
  const footer =
    '<footer><b>Hotel Aurora</b><address>Via Appia 4, Roma</address><a href="tel:+39065550101">Call us</a></footer>'
  t.match(readHotel(`<h1>Hotel Aurora</h1>${footer}`), {
    address: 'Via Appia 4, Roma',
    phone: '+39065550101',
  })
  const greeting = `<title>Hotel Seeblick | Urlaub</title><h1>Willkommen im Hotel Seeblick</h1>
    <footer><p>Hotel Seeblick<br>Seestraße 3<br>82319 Starnberg</p><p>Tel. +49 8151 1234</p></footer>`
  t.match(readHotel(greeting), { name: /^Hotel Seeblick$/, city: 'Starnberg', phone: '+49 8151 1234' })
  t.equal(
    readHotel(greeting.replace('Willkommen im Hotel Seeblick', 'Herzlich willkommen!')).name,
    'Hotel Seeblick',
  )
  t.match(readHotel(framed(jsonLd({ '@type': 'Hotel', name: 'Hotel Aurora' }))), {
    address: null,
    phone: null,
  })
})

t.test('a page that is not about one hotel gives no record', async (t) => {
  for (const html of [
    `<h1>Hotels in Roma</h1>${others}`,
    `<h1>Hotels in Roma</h1>${[1, 2, 3].map((id) => `<h2>Hotel ${id}</h2><address>Via Nova ${id}, Roma</address>`).join('')}`,
    '<h1>Page not found</h1><address>Via Appia 4, Roma</address> Hotels',
    '<h1>Contact us</h1><address>Via Appia 4, Roma</address>',
    `<h1>Hotel slippers</h1><p class="price">$9.00</p>${BUY}`,
  ])
    t.equal(readHotel(framed(html)), undefined, html.slice(0, 40))
})

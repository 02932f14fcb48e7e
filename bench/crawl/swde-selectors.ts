/** What every crawler reads from each site of the corpus set `swde`. */
export const swdeSelectors: Record<string, Record<string, string>> = {
  'auto-aol': { model: 'h1', price: 'span.msrp', economy: 'li.mpg > div.value' },
  'auto-msn': { model: '#BannerTitle', price: 'tr.twhite:nth-of-type(3) > td.ttext:nth-child(2)' },
  'book-amazon': {
    title: '#btAsinTitle',
    author: '#handleBuy > div.buying > span > a',
    price: 'b.priceLarge',
  },
  'book-booksamillion': {
    title: 'h2',
    author: 'h3 > a',
    isbn: 'ul.overview-details > li',
    publisher: 'ul.overview-details > li:nth-of-type(3)',
  },
  'camera-amazon': { model: '#btAsinTitle', maker: 'div.buying > span > a', price: 'b.priceLarge' },
  'job-dice': { company: 'div.job_overview a', place: 'div.job_overview > dl:nth-of-type(5) > dd' },
  'job-monster': { title: '#jobcopy > h1', company: '#companyNameHeader', place: 'span.wrappable' },
  'movie-imdb': {
    title: 'h1.header',
    director: '#overview-top > div.txt-block > a',
    genre: 'div.infobar > a',
  },
  'nbaplayer-espn': { name: 'div.name', born: 'table.metaData td td:nth-child(2)' },
  'restaurant-fodors': { address: '#entity-address li', cuisine: '#entity-details a' },
  'restaurant-opentable': { name: 'h1.RestProfileTitle', address: 'div.RestProfileAddress' },
  'university-usnews': {
    phone: 'span.value',
    kind: 'tr.textline-field > td.value',
    website: 'span.url > span',
  },
}

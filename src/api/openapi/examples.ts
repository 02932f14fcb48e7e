const url = 'https://hotels.example/hotel/17.html'
const html = '<h1>Garden Inn</h1><p class="city">Paris</p><p class="stars">4</p>'
const at = '2027-03-04T06:05:00.000Z'
const hotel = { id: 17, name: 'Garden Inn', city: 'Paris', stars: 4 }

const template = {
  name: 'hotels',
  locale: 'en-US',
  discover: {
    type: 'sequence',
    url: 'https://hotels.example/hotel/{id}.html',
    params: { id: { from: 1, to: 5000 } },
  },
  extract: [
    {
      collection: 'hotels',
      key: ['id'],
      fields: {
        id: { param: 'id', type: 'integer' },
        name: 'h1',
        city: { css: '.city', facet: true },
        stars: { css: '.stars', type: 'integer' },
      },
    },
  ],
}

const record = {
  _id: 'q3Xb0mJcT1yVw8Kd',
  _parent: null,
  ...hotel,
  _meta: { url, template: 'hotels', firstSeen: at, lastSeen: at },
}

const found = {
  records: [record],
  total: 1,
  facets: { city: { Paris: 1 } },
  ranges: {},
  engine: 'meilisearch',
}

const point = { date: '2027-03-01', first: 120, last: 110, min: 105, max: 120, mean: 112.5, count: 31 }

/** By operation. A test checks each against its schema. */
export const examples: Record<string, { request?: unknown; answer?: unknown }> = {
  getHealth: { answer: { status: 'ok', search: 'meilisearch' } },
  createTemplate: { request: template, answer: { ...template, version: 1, updatedAt: at, nextRunAt: null } },
  putTemplate: { request: template },
  checkTemplate: { request: template },
  listTemplateEffects: {
    request: template,
    answer: {
      effects: [{ kind: 'renamed', collection: 'hotels', field: 'rating', to: 'stars', records: 120 }],
    },
  },
  tryTemplate: { request: { template: 'hotels' } },
  rollbackTemplate: { request: { version: 1 } },
  preview: {
    request: { template, url, html, params: { id: 17 } },
    answer: { status: 'done', records: { hotels: [hotel] }, problems: [], next: null },
  },
  suggest: { request: { pages: [{ url }] } },
  learn: { request: { examples: [{ url, html, records: [{ name: 'Garden Inn', stars: 4 }] }] } },
  fetchPage: { request: { url }, answer: { url, kind: 'html', text: html } },
  startCrawl: { request: { template: 'hotels' } },
  listCrawlPages: {
    answer: { pages: [{ url, params: { id: 17 }, status: 'failed', cause: 'HTTP 503' }], next: null },
  },
  retypeCollection: { request: { fields: { stars: { type: 'number' } } } },
  decideMatch: { request: { a: record._id, b: 'Zt7pLw2nRk4sHc9A', same: true } },
  search: { answer: found },
  searchByPost: {
    request: { q: 'garden', where: { stars: { gte: 4 } }, sort: '-stars,name', facets: ['city'] },
    answer: found,
  },
  listRecords: { answer: { records: [record], total: 1, next: null } },
  getRecord: { answer: record },
  getSeries: { answer: { field: 'price', interval: 'month', series: [{ group: null, points: [point] }] } },
  createKey: {
    request: {
      name: 'Paris guide',
      collections: ['hotels'],
      actions: ['search'],
      where: { hotels: { city: 'Paris' } },
    },
  },
  createWebhook: {
    request: {
      url: 'https://alerts.example/hook',
      events: ['records.changed'],
      collection: 'rooms',
      where: { price: { lt: 400 } },
    },
  },
}

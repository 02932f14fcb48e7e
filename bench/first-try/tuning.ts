// The kinds of site that may be looked at while the code is tuned.
import { chunk, range } from 'es-toolkit'
import {
  addSearchValues,
  column,
  formatAmount,
  formatDay,
  formatDayInWords,
  listOrNothing,
  makeDay,
  makeName,
  makePrice,
  selectBox,
  splitPages,
  TOWNS,
} from './parts.ts'
import type { Kinds, Markup, Navigation } from './types.ts'

const subject: Kinds['subject'] = {
  products: {
    title: 'Lamps',
    hasPages: true,
    columns: [column('name', 'text'), column('price', 'money'), column('stock', 'count')],
    row: (index, random) => ({
      name: `${makeName(index)} Lamp`,
      price: makePrice(index, random),
      stock: random.int(1, 90),
    }),
  },
  readings: {
    title: 'River levels',
    columns: [column('station', 'text'), column('date', 'date'), column('level', 'count')],
    row: (index, random) => ({
      station: TOWNS[index % 10],
      date: makeDay(Math.floor(index / 10) * 7),
      level: random.int(20, 480),
    }),
  },
  hotels: {
    title: 'Hotels',
    hasPages: true,
    columns: [
      column('name', 'text'),
      column('town', 'text'),
      column('price', 'money'),
      column('manager', 'text', true),
      column('rooms', 'count', true),
    ],
    row: (index, random) => ({
      name: `${makeName(index)} Inn`,
      town: random.pick(TOWNS),
      price: makePrice(index, random),
      manager: `${makeName(random.int(0, 142))} Estates`,
      rooms: random.int(8, 240),
    }),
  },
  jobs: {
    title: 'Vacancies',
    columns: [column('role', 'text'), column('reference', 'text'), column('closes', 'date')],
    row: (index, random) => ({
      role: random.pick(['Night porter', 'Head gardener', 'Pastry cook', 'Tour guide', 'Bookkeeper']),
      reference: `VC-${4100 + index * 7}`,
      closes: makeDay(index),
    }),
  },
}

const locale: Kinds['locale'] = {
  american: {
    lang: 'en-US',
    money: (amount) => `$${formatAmount('en', amount)}`,
    date: (day) => formatDay(day, '$2/$3/$1'),
  },
  british: {
    lang: 'en',
    money: (amount) => `£${formatAmount('en', amount)}`,
    date: (day) => formatDay(day, '$3/$2/$1'),
  },
  german: {
    lang: 'de',
    money: (amount) => `${formatAmount('de', amount)} €`,
    date: (day) => formatDay(day, '$3.$2.$1'),
  },
  raisedCents: {
    lang: 'en',
    money: (amount) => `$${formatAmount('en', amount).replace(/\.\d+/, '<sup>$&</sup>')}`,
    date: (day) => formatDayInWords('en-US', day),
  },
}

const table: Markup = (rows) =>
  `<table><thead><tr>${rows[0].map(({ label }) => `<th>${label}</th>`).join('')}</tr></thead>
<tbody>${rows.map((cells) => `<tr>${cells.map(({ html }) => `<td>${html}</td>`).join('')}</tr>`).join('\n')}</tbody></table>`

const cards: Markup = (rows) =>
  `<div class="results">${rows
    .map(
      ([title, ...cells]) =>
        `<article class="card"><h3>${title.html}</h3>${cells.map(({ name, html }) => `<p class="${name}">${html}</p>`).join('')}</article>`,
    )
    .join('\n')}</div>`

const markup: Kinds['markup'] = {
  table,
  cards,
  bullets: (rows) =>
    `<ul class="entries">${rows
      .map(
        ([title, ...cells]) =>
          `<li><strong>${title.html}</strong> ${cells.map(({ label, html }) => `<span><b>${label}:</b> ${html}</span>`).join(' ')}</li>`,
      )
      .join('\n')}</ul>`,
  sections: (rows) =>
    chunk(rows, 5)
      .map(
        (part, index) =>
          `<section><h2>${['Featured', 'Popular', 'More'][index % 3]}</h2>${cards(part)}</section>`,
      )
      .join(''),
}

/** A list at `?page=n`. `pager` gets the current and the last number. */
const numbered =
  (entry: string, pager: (current: number, last: number) => string): Navigation =>
  (parts) => {
    const pages = splitPages(parts)
    return {
      entry,
      respond({ path, params }) {
        const current = Number(params.get('page') ?? 1)
        if (path !== '/list' || !pages[current - 1]) return undefined
        return parts.page(
          `${parts.list(pages[current - 1])}<div class="pager">${pager(current, pages.length)}</div>`,
        )
      },
    }
  }

const numberLinks = (current: number, from: number, to: number): string =>
  range(from, to + 1)
    .map((page) => (page === current ? `<b>${page}</b>` : `<a href="/list?page=${page}">${page}</a>`))
    .join(' ')

const navigation: Kinds['navigation'] = {
  onePage: ({ page, list, rows }) => ({
    entry: '/list',
    respond: ({ path }) => (path === '/list' ? page(list(rows)) : undefined),
  }),
  nextLink: numbered('/list', (current, last) =>
    current < last ? `<a href="?page=${current + 1}">Next page</a>` : '',
  ),
  numbersOnly: numbered('/list', (current, last) => numberLinks(current, 1, last)),
  thirdPage: numbered('/list?page=3', (current, last) =>
    numberLinks(current, Math.max(1, current - 1), Math.min(last, current + 1)),
  ),
  offsets: ({ page, list, rows, pageSize }) => ({
    entry: '/list?sort=new',
    respond({ path, params }) {
      if (path !== '/list') return undefined
      const start = Number(params.get('start') ?? 0)
      const shown = rows.slice(start, start + pageSize)
      const links = range(0, rows.length, pageSize).map(
        (from) => `<a href="/list?sort=new&amp;start=${from}">${from + 1}–${from + pageSize}</a>`,
      )
      return page(`${shown.length ? list(shown) : ''}<p class="ranges">${links.join(' | ')}</p>`)
    },
  }),
  scriptAndApi(parts) {
    const pages = splitPages(parts)
    const shown = parts.columns.filter(({ isDetail }) => !isDetail).map(({ name }) => name)
    const script = `let page = 0
async function load() {
  const { items, pages } = await (await fetch('/api/items?page=' + ++page)).json()
  for (const item of items) out.insertAdjacentHTML('beforeend', '<li>' + ${JSON.stringify(shown)}.map((name) => '<span class="' + name + '">' + item[name] + '</span>').join(' ') + '</li>')
  more.hidden = page >= pages
}
more.onclick = load
load()`
    return {
      entry: '/list',
      respond({ path, params }) {
        if (path === '/api/items')
          return { items: pages[Number(params.get('page') ?? 1) - 1] ?? [], pages: pages.length }
        if (path !== '/list') return undefined
        return parts.page(`<ul id="out"></ul><button id="more">Show more</button><script>${script}</script>`)
      },
    }
  },
  getForm(parts) {
    const region = ['North', 'South', 'East', 'West']
    const { searchColumns, search } = addSearchValues(parts, { region })
    const form = `<form action="/results">${selectBox('region', region)}<button>Search</button></form>`
    return {
      entry: '/search',
      searchColumns,
      respond({ path, params }) {
        if (path === '/search') return parts.page(form)
        if (path !== '/results') return undefined
        const pages = chunk(search(params), 8)
        const current = Number(params.get('p') ?? 1)
        const next = `<a href="/results?region=${params.get('region')}&amp;p=${current + 1}">More results</a>`
        return parts.page(
          form + listOrNothing(parts, pages[current - 1] ?? []) + (pages[current] ? next : ''),
        )
      },
    }
  },
  postForm(parts) {
    const choices = { area: ['Coast', 'Hills', 'Plains'], grade: ['Basic', 'Premium'] }
    const { searchColumns, search } = addSearchValues(parts, choices)
    const form = `<form method="post" action="/find"><input type="hidden" name="token" value="f3a91c">
${selectBox('area', choices.area)}${selectBox('grade', choices.grade)}<input type="submit" value="Find"></form>`
    return {
      entry: '/find',
      searchColumns,
      respond: ({ path, params }) =>
        path === '/find'
          ? parts.page(params.get('token') === 'f3a91c' ? listOrNothing(parts, search(params)) : form)
          : undefined,
    }
  },
}

export const tuningKinds: Kinds = { subject, locale, markup, navigation }

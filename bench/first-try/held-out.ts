// The kinds of site that are kept aside. Tuning the code to them would spoil the measure.
import { range } from 'es-toolkit'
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
  splitPages,
  TOWNS,
} from './parts.ts'
import type { Kinds } from './types.ts'

const subject: Kinds['subject'] = {
  // Titles are unique for 24 rows, and then the programme repeats on other days.
  concerts: {
    title: 'Concerts',
    columns: [column('title', 'text'), column('day', 'date'), column('ticket', 'money')],
    row: (index, random) => ({
      title: `${makeName(index % 24)} Quartet`,
      day: makeDay(index),
      ticket: makePrice(0, random),
    }),
  },
  // No set of fields is a key, and late in the list some rows are equal.
  donations: {
    title: 'Donations',
    columns: [column('donor', 'text'), column('town', 'text'), column('gift', 'money')],
    row: (index, random) =>
      index > 25 && index % 4 === 0
        ? { donor: 'Anonymous', town: TOWNS[0], gift: 50 }
        : { donor: `${makeName(index)} Trust`, town: random.pick(TOWNS), gift: makePrice(index, random) },
  },
}

const locale: Kinds['locale'] = {
  french: {
    lang: 'fr',
    money: (amount) => `${formatAmount('fr', amount)}&nbsp;€`,
    date: (day) => formatDayInWords('fr', day),
  },
  undeclared: {
    money: (amount) => `R$ ${formatAmount('pt-BR', amount)}`,
    date: (day) => formatDay(day, '$3/$2/$1'),
  },
}

const markup: Kinds['markup'] = {
  utilityClasses: (rows) =>
    `<div class="flex flex-col gap-2">${rows
      .map(
        (cells) =>
          `<div class="flex p-2 border-b">${cells.map(({ html }, index) => `<div class="${index ? 'w-32 text-sm' : 'grow font-bold'}">${html}</div>`).join('')}</div>`,
      )
      .join('\n')}</div>`,
  definitions: (rows) =>
    `<div id="content">${rows
      .map(
        ([title, ...cells]) =>
          `<h4>${title.html}</h4><dl>${cells.map(({ label, html }) => `<dt>${label}</dt><dd>${html}</dd>`).join('')}</dl>`,
      )
      .join('\n')}</div>`,
}

const navigation: Kinds['navigation'] = {
  // The first page has no number, and the arrows have no text.
  pathsAndArrows(parts) {
    const pages = splitPages(parts)
    const link = (page: number, icon: string) =>
      pages[page - 1]
        ? `<a href="/archive/${page > 1 ? `page/${page}/` : ''}"><i class="icon-${icon}"></i></a>`
        : ''
    return {
      entry: '/archive/page/2/',
      respond({ path }) {
        const match = /^\/archive\/(?:page\/(\d+)\/)?$/.exec(path)
        const current = Number(match?.[1] ?? 1)
        if (!match || !pages[current - 1]) return undefined
        return parts.page(
          `${parts.list(pages[current - 1])}<div>${link(current - 1, 'left')}${link(current + 1, 'right')}</div>`,
        )
      },
    }
  },
  cursors(parts) {
    const pages = splitPages(parts)
    const cursors = range(pages.length).map((page) => (page ? btoa(`row:${page * 7919}`) : ''))
    return {
      entry: '/feed',
      respond({ path, params }) {
        const current = cursors.indexOf(params.get('after') ?? '')
        if (path !== '/feed' || current < 0) return undefined
        const older = `<a class="btn" href="/feed?after=${encodeURIComponent(cursors[current + 1])}">Older entries</a>`
        return parts.page(parts.list(pages[current]) + (pages[current + 1] ? older : ''))
      },
    }
  },
  loadMore(parts) {
    const pages = splitPages(parts)
    const script = `let loaded = 1
document.querySelector('.js-more').addEventListener('click', async ({ target }) => {
  const part = document.createElement('template')
  part.innerHTML = await (await fetch('/part/' + ++loaded)).text()
  const box = document.querySelector('#box')
  const into = box.querySelector('tbody') ?? (box.querySelector('section') ? box : box.firstElementChild)
  const from = part.content.querySelector('tbody') ?? (into === box ? part.content : part.content.firstElementChild)
  into.append(...from.children)
  if (loaded === ${pages.length}) target.remove()
})`
    return {
      entry: '/browse',
      respond({ path }) {
        const part = pages[Number(/^\/part\/(\d+)$/.exec(path)?.[1]) - 1]
        if (part) return parts.list(part)
        if (path !== '/browse') return undefined
        return parts.page(
          `<div id="box">${parts.list(pages[0])}</div><button class="js-more">Load more</button><script>${script}</script>`,
        )
      },
    }
  },
  radioForm(parts) {
    const season = ['spring', 'summer', 'autumn']
    const { searchColumns, search } = addSearchValues(parts, { season })
    const buttons = season.map(
      (value, index) =>
        `<label><input type="radio" name="season" value="${value}"${index ? '' : ' checked'}> ${value}</label>`,
    )
    const form = `<form><fieldset><legend>Season</legend>${buttons.join('')}</fieldset><button name="go" value="1">Show</button></form>`
    return {
      entry: '/lookup',
      searchColumns,
      respond: ({ path, params }) =>
        path === '/lookup'
          ? parts.page(form + (params.has('season') ? listOrNothing(parts, search(params)) : ''))
          : undefined,
    }
  },
}

export const heldOutKinds: Kinds = { subject, locale, markup, navigation }

import { uniq } from 'es-toolkit'
import { dayFromToday, formatAmount, link, longDate, renderEach, type Site, type SitePage } from './layout.ts'
import { seededRandom } from './random.ts'

/** Each with its usual price in đồng, and whether the bank takes its notes. */
const currencies = [
  ['USD', 'US Dollar', 25_400, true],
  ['EUR', 'Euro', 27_600, true],
  ['GBP', 'Pound Sterling', 32_300, true],
  ['JPY', 'Japanese Yen', 168, true],
  ['CNY', 'Chinese Yuan', 3510, true],
  ['SGD', 'Singapore Dollar', 18_900, true],
  ['AUD', 'Australian Dollar', 16_500, true],
  ['INR', 'Indian Rupee', 301, false],
] as const

/** The weekdays of the last three months, the newest first. */
function bankDays(): string[] {
  return Array.from({ length: 92 }, (_, age) => dayFromToday(-age)).filter(
    (day) => new Date(day).getUTCDay() % 6 !== 0,
  )
}

function rateRow(day: string, [code, name, usual, takesCash]: (typeof currencies)[number]): string {
  const phase = Date.parse(day) / 86_400_000 / 11 + usual
  const middle =
    usual * (1 + 0.015 * Math.sin(phase) + seededRandom(`${code} ${day}`).between(-20, 20) / 10_000)
  const prices = [
    takesCash ? formatAmount(middle * 0.985, 2) : '-',
    formatAmount(middle * 0.993, 2),
    formatAmount(middle * 1.007, 2),
  ]
  return `<tr>${[code, name, ...prices].map((cell) => `<td>${cell}</td>`).join('')}</tr>`
}

const dayLink = (day: string): string => link(longDate(day), `/bank/rates/${day}.html`)
const monthName = (month: string): string => longDate(`${month}-01`).replace(' 1,', '')

function dayPage(day: string, earlier?: string): SitePage {
  const content = `<h1>Exchange rates for <time>${longDate(day)}</time></h1>
<p>Vietnamese đồng for one unit of each currency.</p>
<table class="rates">
<thead><tr><th>Code</th><th>Currency</th><th>Cash</th><th>Transfer</th><th>Sell</th></tr></thead>
<tbody>${renderEach(currencies, (currency) => rateRow(day, currency))}</tbody>
</table>
<nav class="pager">${earlier ? dayLink(earlier) : ''} ${link(monthName(day.slice(0, 7)), `/bank/archive/${day.slice(0, 7)}.html`)}</nav>`
  return { title: `Exchange rates for ${longDate(day)}`, content }
}

function indexPage(title: string, introduction: string, links: string[]): SitePage {
  const list = `<ul class="cards">${renderEach(links, (item) => `<li>${item}</li>`)}</ul>`
  return { title, content: `<h1>${title}</h1>\n<p>${introduction}</p>\n${list}` }
}

export const bankSite: Site = {
  name: 'Red River Bank',
  home: '/bank/',
  tagline: 'Ngân hàng Sông Hồng',
  color: '#962a2a',
  menu: [
    ['Exchange rates', '/bank/'],
    ['Hotels', '/hotels/'],
    ['Flights', '/flights/'],
  ],
  render({ pathname }) {
    const days = bankDays()
    const months = uniq(days.map((day) => day.slice(0, 7)))
    if (pathname === '/bank/') {
      const archive = months.map((month) => link(monthName(month), `/bank/archive/${month}.html`))
      return indexPage(
        'Exchange rates',
        `We publish our rates every weekday. Latest: ${dayLink(days[0] as string)}.`,
        archive,
      )
    }
    const month = months.find((month) => pathname === `/bank/archive/${month}.html`)
    if (month)
      return indexPage(
        monthName(month),
        'Choose a day.',
        days.filter((day) => day.startsWith(month)).map(dayLink),
      )
    const index = days.findIndex((day) => pathname === `/bank/rates/${day}.html`)
    return index < 0 ? undefined : dayPage(days[index] as string, days[index + 1])
  },
}

import { escapeMarkup } from '../../export/markup.ts'

export interface Site {
  name: string
  home: string
  tagline: string
  color: string
  menu: [title: string, path: string][]
  /** The page at an address below `home`, or nothing where there is none. */
  render(url: URL): SitePage | undefined
}

export interface SitePage {
  title: string
  /** HTML. */
  content: string
}

export function renderEach<Item>(items: readonly Item[], write: (item: Item) => string): string {
  return items.map(write).join('\n')
}

export function link(title: string, path: string): string {
  return `<a href="${escapeMarkup(path)}">${escapeMarkup(title)}</a>`
}

export function formatAmount(value: number, decimals = 0): string {
  return value.toLocaleString('en-US', { minimumFractionDigits: decimals, maximumFractionDigits: decimals })
}

/** The ISO date of a day counted from today. */
export function dayFromToday(days: number): string {
  return new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10)
}

export function longDate(day: string): string {
  return new Date(day).toLocaleDateString('en-US', { dateStyle: 'long', timeZone: 'UTC' })
}

const style = `
body { margin: 0; font: 16px/1.55 system-ui, sans-serif; color: #1f2933; background: #f5f6f8 }
header, footer, main { padding: 1rem max(1rem, 50vw - 28rem) }
header { display: flex; flex-wrap: wrap; gap: .5rem 1.2rem; align-items: baseline; background: var(--brand); color: #fff }
header a { color: inherit; text-decoration: none }
header nav { margin-left: auto; display: flex; gap: 1.2rem }
.brand { font-size: 1.4rem; font-weight: 700 }
footer { color: #59636e; font-size: .85rem; border-top: 1px solid #dde1e6; margin-top: 2rem }
a { color: var(--brand) }
h1 { margin: .6rem 0 .2rem; line-height: 1.2 }
h3, .cards p { margin: 0 }
table { width: 100%; border-collapse: collapse; background: #fff; margin: 1rem 0 }
th, td { padding: .5rem .8rem; text-align: left; border-bottom: 1px solid #e4e7eb }
thead th { background: #e9ecf0 }
.cards { list-style: none; padding: 0; display: grid; gap: .7rem }
.cards > li, form, aside { background: #fff; border: 1px solid #e4e7eb; border-radius: 8px; padding: .8rem 1rem }
.cards > li, form { display: flex; flex-wrap: wrap; gap: 1rem; justify-content: space-between; align-items: center }
.cards > li > div { flex: 1 } .cards > li > div:last-child { text-align: right }
.tags { list-style: none; padding: 0; display: flex; flex-wrap: wrap; gap: .4rem }
.tags li { background: #e4e9f0; border-radius: 1rem; padding: .1rem .8rem }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .2rem 1.5rem } dt, small { color: #59636e } dd { margin: 0 }
.stars { color: #a86500 } .price, .fare { font-weight: 700 }
.pager { display: flex; justify-content: space-between }
select, input, button { font: inherit; padding: .35rem .6rem }
button { background: var(--brand); color: #fff; border: 0; border-radius: 6px }`

export function layout(site: Site, { title, content }: SitePage): string {
  return `<!doctype html>
<html lang="en-US">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeMarkup(title)} | ${site.name}</title>
<style>:root { --brand: ${site.color} }${style}</style>
</head>
<body>
<header>
<a class="brand" href="${site.home}">${site.name}</a> <span class="tagline">${site.tagline}</span>
<nav class="menu">${renderEach(site.menu, ([name, path]) => link(name, path))}</nav>
</header>
<main>
${content}
</main>
<footer><p>${site.name} is a sample site that comes with Gleanery. Its names, prices and rates are made up.
${link('All sample sites', '/')}</p></footer>
</body>
</html>
`
}

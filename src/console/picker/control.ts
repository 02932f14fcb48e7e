// Finds a selector for a clicked link or button that will also fit on the list's other pages.
const CONTROL = 'a, button, input, [role=button]'
const TELLING = /next|more|forward/i
const ICON_ATTRIBUTES = ['alt', 'href', 'src', 'd', 'points']
const MAX_ICON_LENGTH = 200

export interface Control {
  selector: string
  text: string
  /** Whether it leads to a URL or submits a form, so that no browser is needed. */
  isFollowable: boolean
}

const readText = (element: Element): string =>
  (element.getAttribute('value') ?? element.textContent ?? '').replace(/\s+/g, ' ').trim()

/** A name with a digit may be generated, or may hold the page's number. */
function listNames({ id, classList }: Element): string[] {
  return [...(id ? [`#${id}`] : []), ...[...classList].map((name) => `.${name}`)].filter((name) =>
    /^.[a-z_][a-z_-]*$/i.test(name),
  )
}

function findNamedAncestor(element: Element): string {
  for (let above = element.parentElement; above; above = above.parentElement) {
    const [name] = above.localName === 'nav' ? ['nav'] : listNames(above)
    if (name) return `${name} `
  }
  return ''
}

/** An icon tells "Next" from "Previous" as a label does. */
function listIcons(control: Element): string[] {
  return [...control.querySelectorAll('*')].reverse().flatMap((part) => {
    const names = listNames(part).join('')
    const drawn = ICON_ATTRIBUTES.flatMap((name) => {
      const value = part.getAttribute(name)
      return value && value.length <= MAX_ICON_LENGTH ? `[${name}=${JSON.stringify(value)}]` : []
    })
    return [...drawn, ...(names ? [names] : [])].map((condition) => `:has(${condition})`)
  })
}

interface Candidate {
  css: string
  /** What the element must contain. */
  text?: string
  /** It may also match a link back, which the first page lacks. */
  isVague?: boolean
}

function listCandidates(control: Element): Candidate[] {
  const tag = control.localName
  const named = [
    ...listNames(control).map((name) => tag + name),
    ...(control.parentElement ? listNames(control.parentElement).map((name) => `${name} > ${tag}`) : []),
  ]
  const stated = ['aria-label', 'title', 'value'].flatMap((name) => {
    const value = control.getAttribute(name)
    return value && !/\d/.test(value) ? `${tag}[${name}=${JSON.stringify(value)}]` : []
  })
  const words = (control.textContent ?? '').split(/[\d"\\()]+|\s{2,}|[^\S ]/).map((part) => part.trim())
  const [text] = words.sort((a, b) => b.length - a.length)
  const sure = [`${tag}[rel~=next]`, ...named.filter((css) => TELLING.test(css)), ...stated]
  const within = findNamedAncestor(control) + tag
  const vague = [...listIcons(control).map((icon) => within + icon), ...named, `${within}:last-child`]
  return [
    ...sure.map((css) => ({ css })),
    ...(text ? [{ css: within, text }] : []),
    ...vague.map((css) => ({ css, isVague: true })),
  ]
}

function isFollowable(control: Element): boolean {
  const href = control.getAttribute('href')?.trim()
  if (href !== undefined) return /__doPostBack/.test(href) || !/^(#|javascript:|$)/i.test(href)
  const { form, type } = control as HTMLButtonElement
  return Boolean(form) && type === 'submit'
}

/** `path` selects what was clicked. */
export function describeControl(html: string, path: string): Control | undefined {
  const page = new DOMParser().parseFromString(html, 'text/html')
  const clicked = page.querySelector(path)
  const control = clicked?.closest(CONTROL) ?? clicked?.querySelector(CONTROL) ?? clicked
  if (!control) return undefined
  // A pager is often shown both above and below its list.
  const isTwin = (other: Element): boolean =>
    readText(other) === readText(control) && other.getAttribute('href') === control.getAttribute('href')
  const { css, text, isVague }: Candidate = listCandidates(control).find(
    ({ css: candidate, text: words = '' }) => {
      const matches = [...page.querySelectorAll(candidate)].filter(({ textContent }) =>
        textContent?.includes(words),
      )
      return matches.includes(control) && matches.every(isTwin)
    },
  ) ?? { css: path }
  // A link back comes before the one that leads on.
  const position = isVague && isFollowable(control) ? ':last' : ''
  return {
    selector: text ? `${css}:contains("${text}")` : css + position,
    text: readText(control),
    isFollowable: isFollowable(control),
  }
}

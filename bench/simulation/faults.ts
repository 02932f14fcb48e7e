// The ways in which a site goes wrong for a while. None of them changes what the site really has.
import {
  type Distortion,
  frame,
  type Page,
  render,
  renderNotFound,
  type Style,
  sectionPath,
} from './markup.ts'
import { type Item, type Random, someOf } from './stock.ts'

export type Response = { status?: number; location?: string; body?: string }
type Scene = { style: Style; pages: Page[]; random: Random; otherOrigin: string; isKeyed: boolean }
/** `step` counts the crawls that the fault has lasted, from 0. */
type Respond = (page: Page, step: number) => Response | undefined
type Plan = { targets: Page[]; respond: Respond; crawls?: number; isOnce?: boolean; blocksRobots?: boolean }
export type Fault = Plan & { name: string; step: number; isSpent: boolean }

const withRecords = ({ pages }: Scene): Page[] =>
  pages.filter(({ role, items }) => (role === 'list' || role === 'item') && items.length)
const withRole = ({ pages }: Scene, role: Page['role']): Page[] => pages.filter((page) => page.role === role)
const oneOf = ({ random }: Scene, pages: Page[]): Page[] => random.shuffle(pages).slice(0, 1)
const midList = (scene: Scene): Page[] =>
  oneOf(
    scene,
    scene.pages.filter((page) => page.previous && page.next),
  )
const withNext = (scene: Scene): Page[] =>
  oneOf(
    scene,
    scene.pages.filter((page) => page.next),
  )
/** Spreads items evenly between 0 and 1, so that a growing share of them can be chosen. */
const rank = (item: Item): number => (item.id * 0.618034) % 1

function distort(
  scene: Scene,
  targets: Page[],
  distortion: (step: number) => Distortion,
  crawls?: number,
): Plan {
  return { targets, crawls, respond: (page, step) => ({ body: render(scene.style, page, distortion(step)) }) }
}

function insertColumn(scene: Scene, columnBefore: 'code' | 'price'): Plan {
  return distort(scene, scene.style.layout === 'columns' ? withRole(scene, 'list') : [], () => ({
    columnBefore,
  }))
}

const plans: Record<string, (scene: Scene) => Plan> = {
  'a list page gives 404': (scene) => ({ targets: midList(scene), respond: () => ({ status: 404 }) }),
  // A page of its own that gives 404 for a whole crawl cannot be told from one that is gone.
  'a page gives 404': (scene) => ({
    targets: oneOf(scene, [...withRecords(scene), ...withRole(scene, 'detail')]),
    respond: () => ({ status: 404 }),
    isOnce: true,
  }),
  'a page gives 500': (scene) => ({
    targets: oneOf(scene, withRecords(scene)),
    respond: () => ({ status: 500 }),
  }),
  'a list page redirects to the first': (scene) => ({
    targets: midList(scene),
    respond: () => ({ status: 302, location: '/list/1' }),
  }),
  'a list page repeats the one before': (scene) => ({
    targets: midList(scene),
    respond: (page) => ({
      body: render(scene.style, scene.pages.find(({ path }) => path === page.previous) ?? page),
    }),
  }),
  'a next link is missing': (scene) => ({
    targets: withNext(scene),
    respond: (page) => ({ body: render(scene.style, { ...page, next: undefined }) }),
  }),
  'a next link is "#"': (scene) => ({
    targets: withNext(scene),
    respond: (page) => ({ body: render(scene.style, { ...page, next: '#' }) }),
  }),
  'a page has only navigation': (scene) => ({
    targets: oneOf(
      scene,
      scene.pages.filter(({ role, links }) => role === 'list' || links?.length),
    ),
    respond: (page) => ({ body: frame(scene.style, page.title, '') }),
  }),
  'the HTML stops inside a price': (scene) => ({
    targets: oneOf(scene, withRecords(scene)),
    respond(page) {
      const body = render(scene.style, page)
      const prices = [...body.matchAll(/\$\d/g)]
      return { body: body.slice(0, (prices[prices.length >> 1]?.index ?? body.length >> 1) + 2) }
    },
  }),
  'items redirect to their category': (scene) => ({
    targets: someOf(scene.random, withRole(scene, 'item'), 0.4),
    respond: ({ items }) => ({ status: 302, location: sectionPath(items[0].section) }),
  }),
  'pages say "not found" with status 200': (scene) => ({
    targets: someOf(scene.random, [...withRole(scene, 'item'), ...withRole(scene, 'detail')], 0.3),
    respond: () => ({ body: renderNotFound(scene.style) }),
  }),
  'detail pages redirect to the home page': (scene) => ({
    targets: withRole(scene, 'detail'),
    respond: () => ({ status: 302, location: '/' }),
  }),
  'rows read "Loading..."': (scene) =>
    distort(scene, withRole(scene, 'list'), () => ({
      item: (item) => ({ ...item, name: 'Loading...', isSoldOut: false }),
      price: () => '$0.00',
    })),
  'a column is inserted before the price': (scene) => insertColumn(scene, 'price'),
  'a column is inserted before the key': (scene) => insertColumn(scene, 'code'),
  'prices are in yen': (scene) =>
    distort(scene, withRecords(scene), () => ({ price: (amount) => `¥${amount * 150}` })),
  'ever more rows change their class': (scene) =>
    distort(
      scene,
      withRecords(scene),
      (step) => ({ hasOtherRowClass: (item) => rank(item) < (step + 1) / 10 }),
      4,
    ),
  'ever more prices change their class': (scene) =>
    distort(
      scene,
      withRecords(scene),
      (step) => ({ hasOtherPriceClass: (item) => rank(item) > 0.51 ** (step + 1) }),
      4,
    ),
  'robots.txt blocks all, then prices change their class': (scene) => ({
    ...distort(scene, withRecords(scene), () => ({ hasOtherPriceClass: () => true }), 2),
    blocksRobots: true,
  }),
  'an old price stands beside the new': (scene) =>
    distort(scene, withRecords(scene), () => ({
      price: (amount, item) =>
        rank(item) < 0.45 ? `<span>$${amount + 30}</span> <span>$${amount}</span>` : undefined,
    })),
  'rows share a key': (scene) =>
    distort(scene, scene.isKeyed ? withRole(scene, 'list') : [], () => ({
      item: (item, index, page) => ({ ...item, code: page.items[index - (index % 3)].code }),
    })),
  'every page is a block page': (scene) => ({
    targets: scene.pages,
    respond: () => ({
      body: '<html><title>One moment</title><body><h1>Checking your browser</h1></body></html>',
    }),
  }),
  'every page redirects to another host': (scene) => ({
    targets: scene.pages,
    respond: () => ({ status: 302, location: `${scene.otherOrigin}/` }),
  }),
}

/** A fault that this site can have, for one request or for whole crawls. */
export function chooseFault(scene: Scene): Fault {
  const [name, plan] = scene.random.pick(
    Object.entries(plans)
      .map(([name, plan]) => [name, plan(scene)] as const)
      .filter(([, { targets }]) => targets.length),
  )
  const isOnce = plan.isOnce ?? (!plan.crawls && scene.random.chance(0.35))
  const targets = isOnce ? oneOf(scene, plan.targets) : plan.targets
  const where = targets.length === 1 ? ` at ${targets[0].path}` : ''
  return {
    ...plan,
    targets,
    isOnce,
    name: `${name}${where}${isOnce ? ', once' : ''}`,
    step: 0,
    isSpent: false,
  }
}

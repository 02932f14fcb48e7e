import { isTag } from 'domhandler'
import { findAll } from 'domutils'

const NAME = /^[a-z][\w-]*$/i
const PSEUDOS = [
  ':first-child',
  ':last-child',
  ':nth-child(2)',
  ':nth-of-type(odd)',
  ':nth-last-child(1)',
  ':last-of-type',
  ':empty',
  ':only-child',
  ':has(a)',
  ':has(> b)',
  ':has(~ .a)',
  ':has(+ * ~ p)',
  ':has(~ * > b)',
  ':not(.a)',
  ':not([href])',
  ':not(div *)',
  ':not(:scope > *)',
  ':is(p, .a)',
  ':has(div a)',
  ':has(+ :not(b))',
  ':contains(x)',
  ':icontains(PRICE)',
  ':header',
  ':input',
  ':parent',
]
// biome-ignore format: a list of cases
const POSITIONS = [':first', ':last', ':eq(0)', ':eq(1)', ':eq(-1)', ':eq(-2)', ':lt(2)', ':lt(-1)', ':gt(0)', ':gt(-2)', ':even', ':odd', ':not(:first)']
const STARTS = ['> ', '+ ', '~ ', ':scope ', ':scope > ', ':scope:not(.a) ~ ']

function compoundFor(element, random) {
  const tag = NAME.test(element.name) ? element.name : '*'
  const classes = (element.attribs.class ?? '').split(/\s+/).filter((name) => NAME.test(name))
  const attributes = Object.entries<string>(element.attribs).filter(
    ([name, value]) => NAME.test(name) && /^[\w ./:-]{1,60}$/.test(value),
  )
  const ways = [
    '',
    random.pick(PSEUDOS),
    ...classes.flatMap((name) => [`.${name}`, `.${name}.${random.pick(classes)}`]),
    ...attributes.map(([name, value]) => `[${name}${random.pick(['=', '=', '~=', '*=', '^='])}"${value}"]`),
  ]
  const way = random.pick(ways)
  return (way && random.chance(0.5) ? way : tag + way) + (random.chance(0.15) ? random.pick(POSITIONS) : '')
}

function previousElement(element) {
  let node = element.prev
  while (node && !isTag(node)) node = node.prev
  return node
}

/** Selectors that are built from a tree's own elements, so that most of them match something. */
export function selectorsFor(document, random, count) {
  const elements = findAll(() => true, document.children)
  return Array.from({ length: count }, () => {
    let element = random.pick(elements)
    let css = compoundFor(element, random)
    for (let steps = random.int(0, 3); steps > 0; steps--) {
      const combinator = random.pick([' ', ' ', ' > ', ' + ', ' ~ '])
      element = combinator === ' + ' || combinator === ' ~ ' ? previousElement(element) : element.parent
      if (element && combinator === ' ' && element.parent && random.chance(0.5)) element = element.parent
      if (!element || !isTag(element)) break
      css = compoundFor(element, random) + combinator + css
    }
    if (random.chance(0.15)) css = random.pick(STARTS) + css
    return random.chance(0.1) ? `${css}, ${compoundFor(random.pick(elements), random)}` : css
  })
}

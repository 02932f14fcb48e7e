import { TAG_NAMES } from '../../../src/document/fast-html/tags.ts'

const THEMES = [
  'a b i font nobr p div span li ul h1 h2 button form br',
  'table tbody thead tr td th caption col colgroup b a p div form input select option script',
  'select option optgroup hr input textarea table tr td b',
  'svg math g path title desc style a foreignObject mi p b table td',
  'html head body title meta link script style noscript template base p',
  'template b p select style svg textarea div form',
  'dl dd dt ruby rt rp rb rtc object marquee pre listing address b u image x-card o:p',
].map((names) => names.split(' '))

// biome-ignore format: a list of fragments
const ATTRIBUTES = [
  '', '', '', '', ' class=a', ' class="a b"', " CLASS='b\tc'", ' id="x"', ' id=y class=c', ' class="&#97;"', ' type=hidden',
  ' class="a\u00a0b"', ' title="a>b"', ' href="?a=1&copy=2&amp;b"', ' a = b', ' a="1"b="2"', ' =x', ' a=b/', '/', ' /', ' x/y',
  ' class=a class=b', ' __proto__=1', ' data-v="1\r\n2"', ' color=red', ' hidden', ' viewBox="0"', ' xlink:href=z', ' shadowrootmode=open', ' slot=a', ' a=', " class=a'b",
]

// biome-ignore format: a list of fragments
const TEXTS = [
  'x', 'Price', ' price: ', 'Pr', 'ice:', '&#80;rice', '12', ' ', '\n', '\r\n', ' y ', '&amp;', '&nbsp;', '&notit;', '&am', 'p;', '< ', '<3', '>', '"', "'",
  '价格', '<!-- c -->', '<!-->', '<!--->', '<!-- a --!>', '<!--<b>-->', '<!---->', '<!-- - -- --->', '-->', '<?php ?>', '<!x>', '</ b>',
  '<!DOCTYPE html>', '<![CDATA[<b>]]>', '<script><!--<script></script>--></script>', '<script>a<b</script >',
  '<script><!--', '<script><!--><script>', '</SCRIPT/>', '</scripts>', '<!---!>', '<!--!>--!>', 'é\ufeff𐐀',
]
const RARE_TEXTS = ['&#32;', '&#10;', '\0', '</>', '<!--', '<', '</', '<a href="', '\r', '\f', '\ud800']
const STARTS = [
  '',
  '',
  '<!doctype html>',
  '<!DOCTYPE HTML PUBLIC "-//W3C//DTD HTML 4.01 Transitional//EN">',
  '<body>',
  '<table><tr><td>',
]

/** Tag soup: a few names that interact, in any order, with odd attributes, texts and comments. */
export function brokenMarkup(random) {
  const names = random
    .shuffle([...random.pick(THEMES), random.pick(TAG_NAMES.slice(1))])
    .slice(0, random.int(3, 14))
  const name = () => (random.chance(0.05) ? random.pick(names).toUpperCase() : random.pick(names))
  const piece = () => {
    const roll = random.next()
    if (roll < 0.45) return `<${name()}${random.pick(ATTRIBUTES)}>`
    if (roll < 0.72) return `</${name()}${random.chance(0.05) ? random.pick(ATTRIBUTES) : ''}>`
    return random.pick(roll < 0.996 ? TEXTS : RARE_TEXTS)
  }
  return random.pick(STARTS) + Array.from({ length: random.int(1, 50) }, piece).join('')
}

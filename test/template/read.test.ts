import iconv from 'iconv-lite'
import t from 'tap'
import { detectFileFormat, readTemplate } from '../../src/template/read.ts'
import { load, refusal } from './support.ts'

const yaml = `name: inns
label: 宾馆
discover: { type: links, start: 'https://inns.example/' }
extract:
  - collection: inns
    fields:
      name: h1
`
const xml = `<template><key>inns</key><name>宾馆</name><type>links</type><link>https://inns.example/</link>
<props><group><table>inns</table><type>1</type><prop field="name" css="h1"/></group></props></template>`
const template = load(yaml)
const json = JSON.stringify(template, null, '\t')
const withLine = (line) => `${yaml}      ${line}\n`

t.test('a file reads the same however it was saved', async (t) => {
  for (const text of [yaml, json, xml]) {
    const windows = `\ufeff${text.replaceAll('\n', '\r\n')}`
    for (const source of [
      windows,
      `\n${text}`,
      ...['utf8', 'utf16-le', 'utf16-be'].map((encoding) => iconv.encode(windows, encoding)),
    ])
      t.strictSame(load(source), load(text))
  }
  t.equal(load(iconv.encode(`<?xml version="1.0" encoding="GB2312"?>${xml}`, 'gbk')).label, '宾馆')
  t.strictSame(load(`// mine\n${json.replace(/\n}$/, ',}')}`), template)
  t.equal(detectFileFormat('INNS.YML'), 'yaml')
})

t.test('an undeclared legacy encoding is refused, and a meta tag in the text changes nothing', async (t) => {
  t.match(
    refusal(() => load(iconv.encode(yaml, 'gbk'))),
    /^line 2: .*save the file as UTF-8/,
  )
  t.equal(load(Buffer.from(withLine(`x: { regex: '<meta charset="gbk">' }`))).label, '宾馆')
})

t.test('a fault has the line of its place', async (t) => {
  t.match(
    refusal(() => load(withLine('price:\n        css: b\n        typ: url'))),
    /^line 10, extract\[0\]\.fields\.price\.typ/,
  )
  t.match(
    refusal(() => load(json.replace('"h1"', '{\n"atr": "x"}'))),
    /^line 13, extract\[0\]\.fields\.name\.atr/,
  )
  t.match(
    refusal(() => load(xml.replace('css=', 'cs='))),
    /^line 2, .*did you mean "css"/,
  )
  t.match(
    refusal(() => load(yaml.replace('- collection: inns', '- each: li'))),
    /^line 5, extract\[0\]\.collection: is required/,
  )
})

t.test('an unquoted # gets a message that says to quote it', async (t) => {
  for (const line of [
    'price: #price',
    'price: div #price',
    'price: { css: #price, type: url }',
    'price:\n        - #price',
    'price:\n        css: #price',
  ])
    t.match(
      refusal(() => load(withLine(line))),
      /^line \d.*#price as a comment; quote/,
      line,
    )
  t.equal(load(withLine('price: #mine\n        css: b # the price')).extract[0].fields.price.css, 'b')
})

t.test('other slips of syntax name their cause', async (t) => {
  for (const [source, message] of [
    [withLine('price: { regex: "\\d+" }'), /^line 8.*single quotes/],
    [withLine('price: [itemprop=price] b'), /^line 8.*single quotes/],
    [withLine('price: [itemprop=price]'), /^line 8.*quote/],
    [withLine('name: h2'), /^line 8.*given twice/],
    [`${yaml}schedule: */5 * * * *`, /^line 8.*quote/],
    [yaml.replace('    fields', '\tfields'), /^line 6.*indent with spaces/],
    [json.replace('h1', '\\d'), /^line 12.*backslash must be doubled/],
    ['{"name": "a", "name": "b"}', /given twice/],
    [xml.replace('example/', 'example/?a=1&b=2'), /^line 1.*write & as &amp;/],
    [' \n', /is empty/],
    ['just words', /a template is an object/],
  ])
    t.match(
      refusal(() => load(source)),
      message,
    )
})

t.test('digits stay as typed where text is meant', async (t) => {
  const read = load(
    `${withLine('code: { value: 007, label: 1.10, map: { 007: 010, 1.0: 5 } }')}fetch: { maxPages: 010 }`,
  )
  t.strictSame(read.extract[0].fields.code, { value: '007', label: '1.10', map: { '007': '010', '1.0': 5 } })
  t.equal(read.fetch.maxPages, 10)
})

t.test('anchors and merges share rules', async (t) => {
  t.same(
    load(withLine('a: &link { css: a, attr: href }\n      b: { <<: *link, css: b }')).extract[0].fields.b,
    { css: 'b', attr: 'href' },
  )
})

t.test('bombs and deep nesting are refused', async (t) => {
  const laughs = Array.from(
    { length: 12 },
    (_, level) => `a${level + 1}: &a${level + 1} [${`*a${level},`.repeat(9)}]`,
  )
  t.match(
    refusal(() => load(`a0: &a0 x\n${laughs.join('\n')}`)),
    /alias/i,
  )
  t.match(
    refusal(() => load('a: &a [*a]')),
    /nested/,
  )
  t.match(
    refusal(() => load(`<!DOCTYPE t [<!ENTITY a "b">]>${xml}`)),
    /entity declarations/,
  )
  for (const [format, opening] of [
    ['json', '['],
    ['yaml', '['],
    ['yaml', '- '],
    ['xml', '<a>'],
  ])
    t.match(
      refusal(() => load(opening.repeat(20_000), format)),
      /nested more than 32/,
      format,
    )
  t.throws(() => readTemplate(' '.repeat(5_000_001)), { code: 'too_large' })
})

t.test('an id that JSON would round is refused', async (t) => {
  t.match(
    refusal(() => load('{"discover": {"params": {"id": [1, 12345678901234567890]}}}')),
    /discover\.params\.id\[1\]: has too many digits/,
  )
})

import t from 'tap'
import { fieldOf, recordsOf } from '../extract/support/read.ts'

const shadow = (content: string, mode = 'open') => `<template shadowrootmode="${mode}">${content}</template>`

t.test('records are read from open and closed shadow roots, also nested ones', async (t) => {
  const card = (name: string, mode: string) =>
    `<x-card>${shadow(`<style>b{}</style><h2>${name}</h2><x-price>${shadow('<b>12</b>')}</x-price>`, mode)}</x-card>`
  const group = {
    each: 'x-card',
    fields: { name: '> h2', price: { css: 'b', type: 'number' }, all: ':scope' },
  }
  t.same(recordsOf(group, card('A', 'open') + card('B', 'CLOSED')), [
    { name: 'A', price: 12, all: 'A 12' },
    { name: 'B', price: 12, all: 'B 12' },
  ])
})

t.test("a host's children stand in their slots, in place of the fallback", async (t) => {
  const layout = shadow(
    '<p>Price: <slot name=price>none</slot> EUR</p><p><slot></slot> <slot name=x>new</slot>',
  )
  const page = `<x-card>${layout}Lamp<i slot=price>12</i><u slot=other>spare</u></x-card>`
  t.equal(fieldOf('x-card', page), 'Price: 12 EUR Lamp new')
  t.equal(fieldOf({ afterLabel: 'Price' }, page), '12 EUR')
  t.equal(fieldOf('x-card u', page), 'spare', 'a child with no slot is hidden, but can be selected')
})

t.test('a slot passes its content on to an inner component', async (t) => {
  const inner = `<x-inner>${shadow('(<slot></slot>)')}<slot></slot></x-inner>`
  t.equal(fieldOf('x-outer', `<x-outer>${shadow(`[${inner}]`)}a</x-outer>`), '[(a)]')
})

t.test('a shadow root counts wherever it stands in the page', async (t) => {
  const filler = '<p>filler</p>'.repeat(500)
  t.equal(fieldOf('b', `<div><b>light</b>${filler}${shadow('<b>shadow</b><slot></slot>')}</div>`), 'shadow')
  t.equal(fieldOf('.a', `${filler}<div>${shadow('<table><tr><td class=a>cell</table>')}</div>`), 'cell')
})

t.test('templates that a browser leaves inert stay out of the page', async (t) => {
  for (const page of [
    '<div><template><b>a</b></template></div>',
    `<div>${shadow('<b>a</b>', 'other')}</div>`,
    `<ul>${shadow('<b>a</b>')}</ul>`,
    `<div>${shadow('first')}${shadow('<b>a</b>')}</div>`,
    `<template><div>${shadow('<b>a</b>')}</div></template>`,
  ]) {
    t.equal(fieldOf('b', page), null, page)
  }
})

import type { Parsed } from '../syntax/parsed.ts'
import { Conversion } from './conversion.ts'
import { convertDiscover } from './discover.ts'
import { childrenNamed, childrenOtherThan, parseElements } from './elements.ts'
import { convertGroups } from './groups.ts'

const ownElements = ['key', 'name', 'locale', 'timezone', 'schedule', 'repair', 'fetch']

export function parseXmlTemplate(text: string): Parsed {
  const root = parseElements(text)
  const conversion = new Conversion(text)
  conversion.note('', root)
  conversion.required(root, 'key')
  const discovery = { ...root, children: childrenOtherThan(root, ...ownElements, 'props') }
  const value = {
    ...conversion.properties(childrenNamed(root, ...ownElements), '', { key: 'name', name: 'label' }),
    discover: convertDiscover(discovery, conversion),
    extract: convertGroups(root, conversion),
  }
  return { value, offsets: conversion.offsets }
}

import type { ParseResult } from '../syntax/parsed.ts'
import { XmlConverter } from './converter.ts'
import { convertDiscover } from './discover.ts'
import { childrenNamed, childrenOtherThan, parseElements } from './elements.ts'
import { convertGroups } from './groups.ts'

const TEMPLATE_ELEMENTS = ['key', 'name', 'locale', 'timezone', 'schedule', 'repair', 'fetch', 'tests']

export function parseXmlTemplate(text: string): ParseResult {
  const root = parseElements(text)
  const converter = new XmlConverter(text)
  converter.recordPosition('', root)
  converter.required(root, 'key')
  const discovery = { ...root, children: childrenOtherThan(root, ...TEMPLATE_ELEMENTS, 'props') }
  const value = {
    ...converter.properties(childrenNamed(root, ...TEMPLATE_ELEMENTS), '', { key: 'name', name: 'label' }),
    discover: convertDiscover(discovery, converter),
    extract: convertGroups(root, converter),
  }
  return { value, offsets: converter.offsets }
}

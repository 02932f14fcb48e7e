import { errorMessage } from '../../errors.ts'
import { joinPath } from '../path.ts'
import type { Properties, XmlConverter } from './converter.ts'
import { childrenNamed, childrenOtherThan, type XmlElement } from './elements.ts'
import { type ForeignRegex, parseForeignRegex } from './regex.ts'

/** A `<prop>`, with the number of its group when it stands in a `<regx>`. */
interface Prop {
  element: XmlElement
  field: string
  capture?: number
}

interface Regx {
  exp: XmlElement
  regex: ForeignRegex
  props: Prop[]
}

function readProp(element: XmlElement, converter: XmlConverter): Prop {
  return { element, field: converter.required(element, 'field').text.trim() }
}

function readRegx(regx: XmlElement, converter: XmlConverter): Regx {
  const [unexpected] = childrenOtherThan(regx, 'exp', 'prop')
  if (unexpected) throw converter.error(unexpected, '<regx> holds only <exp> and <prop>')
  const [markup] = converter.optional(regx, 'exp')?.children ?? []
  if (markup) throw converter.error(markup, `stands inside <exp>; write < as &lt;, or use <![CDATA[ ]]>`)
  const exp = converter.required(regx, 'exp')
  const attempt = <Result>(element: XmlElement, work: () => Result): Result => {
    try {
      return work()
    } catch (error) {
      throw converter.error(element, errorMessage(error))
    }
  }
  // A space at either end may be meant; a line break there, with its indentation, is the file's layout.
  const regex = attempt(exp, () => parseForeignRegex(exp.text.replace(/^[ \t]*\n\s*|\n\s*$/g, '')))
  const props = childrenNamed(regx, 'prop').map((element) => {
    const group = converter.required(element, 'group')
    return {
      ...readProp(element, converter),
      capture: attempt(group, () => regex.groupNumber(group.text.trim())),
    }
  })
  if (props.length === 0) throw converter.error(regx, 'needs <prop>')
  return { exp, regex, props }
}

/** The regex that starts each record. With others to follow, a record runs on to the next start. */
function buildRecordRegex({ regex, props }: Regx, hasOthers: boolean): string {
  const names = new Map(props.toReversed().map(({ capture = 0, field }) => [capture, field]))
  const start = regex.write(names)
  if (!hasOthers) return regex.flags + start
  const nextStart = regex.write(new Map(), regex.captures + Number(names.has(0)))
  return String.raw`${regex.flags}(?:${start})[\s\S]*?(?=${nextStart}|$)`
}

function convertSource(
  { field, capture = 0 }: Prop,
  { regex, props }: Regx,
  startsRecord: boolean,
): Properties {
  if (!startsRecord) return { regex: regex.flags + regex.write(new Map([[capture, 'value']])) }
  const first = props.find((prop) => prop.capture === capture)?.field
  return first === field ? {} : { from: first }
}

function convertGroup(group: XmlElement, count: number, path: string, converter: XmlConverter): Properties {
  converter.recordPosition(path, group)
  converter.required(group, 'table')
  const others = childrenOtherThan(group, 'type', 'regx', 'prop')
  const properties = converter.properties(others, path, { table: 'collection' })
  const regxes = childrenNamed(group, 'regx').map((regx) => readRegx(regx, converter))
  const isSelected = childrenNamed(group, 'each', 'json').length > 0
  const starter = count === 1 || isSelected ? undefined : regxes[0]
  if (count !== 1 && !starter && !isSelected) throw converter.error(group, 'needs <regx>, <each> or <json>')

  const fields = new Map<string, Properties>()
  const addField = ({ element, field }: Prop, source: Properties, exp = element): void => {
    if (fields.has(field)) throw converter.error(element, `the field ${field} is given twice`)
    const at = joinPath(`${path}.fields`, field)
    converter.recordPosition(at, element)
    converter.recordPosition(`${at}.regex`, exp)
    const steps = childrenOtherThan(element, 'field', ...(exp === element ? [] : ['group']))
    const rule = converter.properties(steps, at, { name: 'label' })
    if ('regex' in rule && 'regex' in source) throw converter.error(element, 'has both <regex> and an <exp>')
    fields.set(field, { ...source, ...rule })
  }
  for (const regx of regxes)
    for (const prop of regx.props) addField(prop, convertSource(prop, regx, regx === starter), regx.exp)
  for (const element of childrenNamed(group, 'prop')) addField(readProp(element, converter), {})

  if (starter) converter.recordPosition(`${path}.regex`, starter.exp)
  return {
    ...properties,
    ...(starter && { regex: buildRecordRegex(starter, regxes.length > 1) }),
    ...((count > 1 || (count === 1 && isSelected)) && { limit: count }),
    fields: Object.fromEntries(fields),
  }
}

/** Groups of type 1 come first, and the first of them is the parent of the repeated ones. */
export function convertGroups(root: XmlElement, converter: XmlConverter): Properties[] {
  const groups = converter.items(root, 'props', 'group').map((element) => {
    const type = converter.required(element, 'type')
    if (!/^\d+$/.test(type.text.trim()))
      throw converter.error(type, 'must be how many matches to take, 0 for all')
    return { element, count: Number(type.text) }
  })
  if (groups.length === 0) throw converter.error(root, 'needs <props> with a <group>')
  const ordered = groups.toSorted((a, b) => Number(b.count === 1) - Number(a.count === 1))
  const converted = ordered.map(({ element, count }, index) =>
    convertGroup(element, count, `extract[${index}]`, converter),
  )
  const parent = ordered[0]?.count === 1 && !converted[0]?.limit ? converted[0]?.collection : undefined
  return converted.map((group, index) =>
    parent && ordered[index]?.count !== 1 && group.collection !== parent ? { parent, ...group } : group,
  )
}

import { errorMessage } from '../../errors.ts'
import { pathTo } from '../path.ts'
import type { Conversion, Properties } from './conversion.ts'
import { childrenNamed, childrenOtherThan, type Element } from './elements.ts'
import { type Expression, readExpression } from './expression.ts'

/** A `<prop>`, with the number of its group when it stands in a `<regx>`. */
interface Prop {
  element: Element
  field: string
  capture?: number
}

interface Regx {
  exp: Element
  expression: Expression
  props: Prop[]
}

function readProp(element: Element, conversion: Conversion): Prop {
  return { element, field: conversion.required(element, 'field').text.trim() }
}

function readRegx(regx: Element, conversion: Conversion): Regx {
  const [stranger] = childrenOtherThan(regx, 'exp', 'prop')
  if (stranger) throw conversion.fault(stranger, '<regx> holds only <exp> and <prop>')
  const [markup] = conversion.optional(regx, 'exp')?.children ?? []
  if (markup) throw conversion.fault(markup, `stands inside <exp>; write < as &lt;, or use <![CDATA[ ]]>`)
  const exp = conversion.required(regx, 'exp')
  const attempt = <Result>(element: Element, work: () => Result): Result => {
    try {
      return work()
    } catch (error) {
      throw conversion.fault(element, errorMessage(error))
    }
  }
  // A space at either end may be meant; a line break there, with its indentation, is the file's layout.
  const expression = attempt(exp, () => readExpression(exp.text.replace(/^[ \t]*\n\s*|\n\s*$/g, '')))
  const props = childrenNamed(regx, 'prop').map((element) => {
    const group = conversion.required(element, 'group')
    return {
      ...readProp(element, conversion),
      capture: attempt(group, () => expression.numberOf(group.text.trim())),
    }
  })
  if (props.length === 0) throw conversion.fault(regx, 'needs <prop>')
  return { exp, expression, props }
}

/** The expression that starts each record. With others to follow, a record runs on to the next start. */
function recordExpression({ expression, props }: Regx, hasOthers: boolean): string {
  const names = new Map(props.toReversed().map(({ capture = 0, field }) => [capture, field]))
  const start = expression.write(names)
  if (!hasOthers) return expression.flags + start
  const nextStart = expression.write(new Map(), expression.captures + Number(names.has(0)))
  return String.raw`${expression.flags}(?:${start})[\s\S]*?(?=${nextStart}|$)`
}

function sourceOf(
  { field, capture = 0 }: Prop,
  { expression, props }: Regx,
  startsRecord: boolean,
): Properties {
  if (!startsRecord) return { regex: expression.flags + expression.write(new Map([[capture, 'value']])) }
  const first = props.find((prop) => prop.capture === capture)?.field
  return first === field ? {} : { from: first }
}

function convertGroup(group: Element, count: number, path: string, conversion: Conversion): Properties {
  conversion.note(path, group)
  conversion.required(group, 'table')
  const others = childrenOtherThan(group, 'type', 'regx', 'prop')
  const properties = conversion.properties(others, path, { table: 'collection' })
  const regxes = childrenNamed(group, 'regx').map((regx) => readRegx(regx, conversion))
  const isSelected = childrenNamed(group, 'each', 'json').length > 0
  const starter = count === 1 || isSelected ? undefined : regxes[0]
  if (count !== 1 && !starter && !isSelected) throw conversion.fault(group, 'needs <regx>, <each> or <json>')

  const fields = new Map<string, Properties>()
  const addField = ({ element, field }: Prop, source: Properties, exp = element): void => {
    if (fields.has(field)) throw conversion.fault(element, `the field ${field} is given twice`)
    const at = pathTo(`${path}.fields`, field)
    conversion.note(at, element)
    conversion.note(`${at}.regex`, exp)
    const steps = childrenOtherThan(element, 'field', ...(exp === element ? [] : ['group']))
    const rule = conversion.properties(steps, at, { name: 'label' })
    if ('regex' in rule && 'regex' in source) throw conversion.fault(element, 'has both <regex> and an <exp>')
    fields.set(field, { ...source, ...rule })
  }
  for (const regx of regxes)
    for (const prop of regx.props) addField(prop, sourceOf(prop, regx, regx === starter), regx.exp)
  for (const element of childrenNamed(group, 'prop')) addField(readProp(element, conversion), {})

  if (starter) conversion.note(`${path}.regex`, starter.exp)
  return {
    ...properties,
    ...(starter && { regex: recordExpression(starter, regxes.length > 1) }),
    ...((count > 1 || (count === 1 && isSelected)) && { limit: count }),
    fields: Object.fromEntries(fields),
  }
}

/** Groups of type 1 come first, and the first of them is the parent of the repeated ones. */
export function convertGroups(root: Element, conversion: Conversion): Properties[] {
  const groups = conversion.items(root, 'props', 'group').map((element) => {
    const type = conversion.required(element, 'type')
    if (!/^\d+$/.test(type.text.trim()))
      throw conversion.fault(type, 'must be how many matches to take, 0 for all')
    return { element, count: Number(type.text) }
  })
  if (groups.length === 0) throw conversion.fault(root, 'needs <props> with a <group>')
  const ordered = groups.toSorted((a, b) => Number(b.count === 1) - Number(a.count === 1))
  const converted = ordered.map(({ element, count }, index) =>
    convertGroup(element, count, `extract[${index}]`, conversion),
  )
  const parent = ordered[0]?.count === 1 && !converted[0]?.limit ? converted[0]?.collection : undefined
  return converted.map((group, index) =>
    parent && ordered[index]?.count !== 1 && group.collection !== parent ? { parent, ...group } : group,
  )
}

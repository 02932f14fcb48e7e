import type { GleaneryError } from '../../errors.ts'
import { pathTo } from '../path.ts'
import { faultAt } from '../syntax/parsed.ts'
import { childrenNamed, childrenOtherThan, type Element } from './elements.ts'

export type Properties = Record<string, unknown>

/** Turns elements into the values of a JSON template, noting where each came from. */
export class Conversion {
  readonly offsets = new Map<string, number>()
  readonly #text: string

  constructor(text: string) {
    this.#text = text
  }

  fault(element: Element, message: string): GleaneryError {
    return faultAt(this.#text, element.offset, message, `<${element.name}>`)
  }

  note(path: string, element: Element): void {
    this.offsets.set(path, element.offset)
  }

  optional(parent: Element, name: string): Element | undefined {
    const [child, second] = childrenNamed(parent, name)
    if (second) throw this.fault(second, 'is given twice')
    return child
  }

  required(parent: Element, name: string): Element {
    const child = this.optional(parent, name)
    if (!child?.text.trim()) throw this.fault(child ?? parent, child ? 'is empty' : `needs <${name}>`)
    return child
  }

  /** The children of a wrapper such as `<params>`, which must all be of one kind. */
  items(parent: Element, wrapperName: string, name: string): Element[] {
    const wrapper = this.optional(parent, wrapperName)
    const [stranger] = wrapper ? childrenOtherThan(wrapper, name) : []
    if (stranger) throw this.fault(stranger, `<${wrapperName}> holds only <${name}>`)
    return wrapper?.children ?? []
  }

  value(element: Element, path: string): unknown {
    this.note(path, element)
    return element.children.length ? this.properties(element.children, path) : element.text.trim()
  }

  /**
   * Elements as the properties of the same names, a repeated one as a list; an empty one is left out.
   * The template's check then gives texts their types and refuses unknown names.
   */
  properties(elements: Element[], path: string, renamed: Record<string, string> = {}): Properties {
    const byName = new Map<string, Element[]>()
    for (const element of elements.filter(({ children, text }) => children.length || text.trim())) {
      const lower = element.name.toLowerCase()
      const name = (Object.hasOwn(renamed, lower) && renamed[lower]) || element.name
      byName.get(name)?.push(element) ?? byName.set(name, [element])
    }
    return Object.fromEntries(
      [...byName].map(([name, same]) => {
        const at = pathTo(path, name)
        this.note(at, same[0] as Element)
        const values = same.map((element, index) =>
          this.value(element, same.length > 1 ? pathTo(at, index) : at),
        )
        return [name, same.length > 1 ? values : values[0]]
      }),
    )
  }
}

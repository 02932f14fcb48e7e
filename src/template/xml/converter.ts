import type { GleaneryError } from '../../errors.ts'
import { joinPath } from '../path.ts'
import { syntaxErrorAt } from '../syntax/parsed.ts'
import { childrenNamed, childrenOtherThan, isNamed, type XmlElement } from './elements.ts'

export type Properties = Record<string, unknown>

/** A replacement may be a single space. */
function readText(element: XmlElement): string {
  return isNamed(element, 'with') && !element.text.includes('\n') ? element.text : element.text.trim()
}

/** Turns elements into the values of a JSON template, noting where each came from. */
export class XmlConverter {
  readonly offsets = new Map<string, number>()
  readonly #text: string

  constructor(text: string) {
    this.#text = text
  }

  error(element: XmlElement, message: string): GleaneryError {
    return syntaxErrorAt(this.#text, element.offset, message, `<${element.name}>`)
  }

  recordPosition(path: string, element: XmlElement): void {
    this.offsets.set(path, element.offset)
  }

  optional(parent: XmlElement, name: string): XmlElement | undefined {
    const [child, second] = childrenNamed(parent, name)
    if (second) throw this.error(second, 'is given twice')
    return child
  }

  required(parent: XmlElement, name: string): XmlElement {
    const child = this.optional(parent, name)
    if (!child?.text.trim()) throw this.error(child ?? parent, child ? 'is empty' : `needs <${name}>`)
    return child
  }

  /** The children of a wrapper such as `<params>`, which must all be of one kind. */
  items(parent: XmlElement, wrapperName: string, name: string): XmlElement[] {
    const wrapper = this.optional(parent, wrapperName)
    const [unexpected] = wrapper ? childrenOtherThan(wrapper, name) : []
    if (unexpected) throw this.error(unexpected, `<${wrapperName}> holds only <${name}>`)
    return wrapper?.children ?? []
  }

  value(element: XmlElement, path: string): unknown {
    this.recordPosition(path, element)
    return element.children.length ? this.properties(element.children, path) : readText(element)
  }

  /**
   * Elements as the properties of the same names, a repeated one as a list; an empty one is left out.
   * The template's check then gives texts their types and refuses unknown names.
   */
  properties(elements: XmlElement[], path: string, renamed: Record<string, string> = {}): Properties {
    const byName = new Map<string, XmlElement[]>()
    for (const element of elements.filter((each) => each.children.length || readText(each))) {
      const lower = element.name.toLowerCase()
      const name = (Object.hasOwn(renamed, lower) && renamed[lower]) || element.name
      byName.get(name)?.push(element) ?? byName.set(name, [element])
    }
    return Object.fromEntries(
      [...byName].map(([name, same]) => {
        const at = joinPath(path, name)
        this.recordPosition(at, same[0] as XmlElement)
        const values = same.map((element, index) =>
          this.value(element, same.length > 1 ? joinPath(at, index) : at),
        )
        return [name, same.length > 1 ? values : values[0]]
      }),
    )
  }
}

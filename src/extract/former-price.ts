// How a page marks a price that no longer holds.
import type { Element } from 'domhandler'

const FORMER_PRICE =
  /(?:\b|price)(?:old|was|regular|original|before|previous|compare|rrp|msrp)(?:\b|price)|\blist ?price|^list$/i

/** Whether the name of a field or a class, such as `oldPrice` or `price--was`, suggests a former price. */
export function namesFormerPrice(name: string): boolean {
  return FORMER_PRICE.test(name.replace(/(?<=[a-z])(?=[A-Z\d])|_/g, ' '))
}

/** Whether a reader sees a line through an element's text. */
export function isStruckOut({ name, attribs }: Pick<Element, 'name' | 'attribs'>): boolean {
  const { style = '', class: classes = '' } = attribs
  return (
    name === 'del' ||
    name === 's' ||
    name === 'strike' ||
    style.includes('line-through') ||
    /(?:^|\s)(?:text-decoration-)?line-through(?:\s|$)/.test(classes)
  )
}

// The picture that an <img> shows once the page's lazy loader has run.
import { type Element, isTag } from 'domhandler'
import { type Content, parentElement, searchElements, siblingElement } from '../../document/nodes.ts'
import { rawText } from '../../document/text.ts'
import { parseFragment } from '../../document/xml.ts'
import { findDeclaredUrl, guessUrl } from './attributes.ts'

function findInPicture(image: Element): string | undefined {
  const picture = parentElement(image)
  const sources = picture?.name === 'picture' ? picture.children.filter(isTag) : []
  return sources.map(({ attribs }) => findDeclaredUrl(attribs)).find(Boolean)
}

function findFirstImage(content: Content): Element | undefined {
  let image: Element | undefined
  searchElements(content, { names: ['img'] }, (element) => {
    if (element.name === 'img') image = element
    return image !== undefined
  })
  return image
}

/** Lazy loaders put a plain copy of the image beside it, for browsers that run no scripts. */
function findInNoscript(image: Element): string | undefined {
  const parent = parentElement(image)
  const shown = parent?.name === 'picture' ? parent : image
  const noscript = [siblingElement(shown, 'next'), siblingElement(shown, 'prev')].find(
    (sibling) => sibling?.name === 'noscript',
  )
  const copy = noscript && findFirstImage(parseFragment(rawText(noscript), false))
  return copy && findImageUrl(copy)
}

/** The URL, as written, of an `<img>`, a `<picture>` or a `<source>`. */
export function findImageUrl(element: Element): string | undefined {
  const image = element.name === 'picture' ? (findFirstImage(element) ?? element) : element
  return (
    findDeclaredUrl(image.attribs) ?? findInPicture(image) ?? findInNoscript(image) ?? guessUrl(image.attribs)
  )
}

import { Document, Element, Text } from 'domhandler'
import { appendChild } from 'domutils'
import type { PageFormat } from './format.ts'

/** Plain text is a tree with a block for each line, so that labels and lines are read as in HTML. */
export const text: PageFormat = {
  mediaTypes: /^text\/|(?:(?:java|ecma)script|json-?p)$/,
  matches: () => true,
  parse(page) {
    const document = new Document([])
    for (const line of page.text.split(/\r\n?|\n/)) {
      const block = new Element('p', {})
      appendChild(block, new Text(line))
      appendChild(document, block)
    }
    return document
  },
}

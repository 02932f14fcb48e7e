import { Document, Element, Text } from 'domhandler'
import { appendChild } from 'domutils'

/** Plain text as a tree with a block for each line, so that labels and lines are read as in HTML. */
export function parsePlainText(text: string): Document {
  const document = new Document([])
  for (const line of text.split(/\r\n?|\n/)) {
    const block = new Element('p', {})
    appendChild(block, new Text(line))
    appendChild(document, block)
  }
  return document
}

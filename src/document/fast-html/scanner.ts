// Finds the tokens of a page as the HTML standard's tokenizer does (13.2.5), but only notes where they lie.

import {
  AMPERSAND,
  APOSTROPHE,
  decodeRange,
  EQUALS,
  endsName,
  GREATER_THAN,
  isSpace,
  LESS_THAN,
  QUOTE,
  SLASH,
  startsWithAt,
  startsWithLettersAt,
} from '../bytes.ts'
import {
  ALL_BLOOM_BITS,
  extendHash,
  hashToBloomBits,
  isHashable,
  isIndexedAttribute,
} from './bloom-filter.ts'
import { characterData, comment, endOfPage, endTag, startTag, text } from './dispatch.ts'
import { NO_ATTRIBUTES, NONE, RAW_TEXT, TEXT } from './flat-tree.ts'
import { findRawTextEnd } from './raw-text.ts'
import { codes, find, loadPage } from './scan-buffer.ts'
import { stepInTrie, type TagTable, TRIE_ROOT, tagInTrie } from './tag-names.ts'
import { RAW, Tag, tagFlags } from './tags.ts'
import type { TreeBuilder } from './tree-builder.ts'
import { bailOut } from './unsupported.ts'

const BANG = 0x21
const QUESTION = 0x3f
const { pre: PRE, listing: LISTING, textarea: TEXTAREA, title: TITLE } = Tag

const isLetter = (code: number): boolean => ((code | 0x20) - 0x61) >>> 0 < 26

export class Scanner {
  readonly #length: number
  readonly #builder: TreeBuilder
  readonly #tags: TagTable
  /** How far the page has been scanned. */
  position = 0
  /** The tag that was read last. */
  #tag = 0

  constructor(builder: TreeBuilder, tags: TagTable) {
    loadPage(builder.source)
    this.#length = builder.source.length
    this.#builder = builder
    this.#tags = tags
  }

  /** Scans past `until`, to a point where later markup can only append. Returns whether it reached the page's end. */
  run(until: number): boolean {
    const length = this.#length
    const builder = this.#builder
    let textStart = this.position
    for (let at = textStart; ; ) {
      if (codes[at] !== LESS_THAN) at = find(LESS_THAN, at)
      if (at >= length) break
      const next = codes[at + 1] as number
      const opensTag = isLetter(next)
      if (!opensTag && next !== SLASH && next !== BANG && next !== QUESTION) {
        at++
        continue
      }
      if (textStart < at) text(builder, textStart, at)
      if (opensTag) at = this.#startTag(at + 1)
      else if (next === SLASH && isLetter(codes[at + 2] as number)) {
        at = this.#readTag(at + 2)
        endTag(builder, this.#tag)
      } else at = this.#declaration(at)
      textStart = at
      if (at >= until && builder.isAppendOnly) {
        this.position = at
        return false
      }
    }
    if (textStart < length) text(builder, textStart, length)
    endOfPage(builder)
    return true
  }

  /** Reads a tag from its name on, and gives the position after it. */
  #readTag(start: number): number {
    const builder = this.#builder
    let at = start
    let state = TRIE_ROOT
    let code = codes[at] as number
    do {
      state = stepInTrie(state, code)
      code = codes[++at] as number
    } while (!endsName(code))
    this.#tag = tagInTrie(state) || this.#tags.add(decodeRange(builder.source, start, at))
    if (code === GREATER_THAN) {
      builder.attributes = NO_ATTRIBUTES
      builder.bloomBits = 0
      builder.selfClosing = false
    } else at = this.#readAttributes(at)
    if (at >= this.#length) bailOut('the page ends inside a tag')
    return at + 1
  }

  /** Gives the position of the tag's `>`. */
  #readAttributes(start: number): number {
    let at = start
    let bloomBits = 0
    let code = codes[at] as number
    for (;;) {
      const gap = at
      while (code === SLASH || isSpace(code)) code = codes[++at] as number
      if (code === GREATER_THAN) {
        this.#builder.selfClosing = at > gap && codes[at - 1] === SLASH
        break
      }
      const isIndexed = isIndexedAttribute(code)
      do code = codes[++at] as number
      while (code > GREATER_THAN || (code !== EQUALS && !endsName(code)))
      while (isSpace(code)) code = codes[++at] as number
      if (code !== EQUALS) continue
      do code = codes[++at] as number
      while (isSpace(code))

      const quote = code === QUOTE || code === APOSTROPHE ? code : 0
      if (quote !== 0 && !isIndexed) {
        at = find(quote, at + 1)
      } else if (quote !== 0) {
        do {
          let hash = 0
          for (code = codes[++at] as number; isHashable(code); code = codes[++at] as number)
            hash = extendHash(hash, code)
          bloomBits |= code === AMPERSAND ? ALL_BLOOM_BITS : hashToBloomBits(hash)
        } while (code !== quote)
      } else {
        let hash = 0
        for (; code !== GREATER_THAN && !isSpace(code); code = codes[++at] as number) {
          if (isIndexed && !isHashable(code)) bloomBits = ALL_BLOOM_BITS
          hash = extendHash(hash, code)
        }
        if (isIndexed) bloomBits |= hashToBloomBits(hash)
        continue
      }
      code = codes[++at] as number
    }
    this.#builder.attributes = start
    this.#builder.bloomBits = bloomBits
    return at
  }

  #startTag(start: number): number {
    const builder = this.#builder
    const end = this.#readTag(start)
    const tag = this.#tag
    builder.inserted = NONE
    builder.contentStart = end
    startTag(builder, tag)
    if (builder.inserted === NONE) return end
    if (tagFlags(tag) & RAW) return this.#rawText(tag, tag === TEXTAREA ? this.#skipLineBreak(end) : end)
    return tag === PRE || tag === LISTING ? this.#skipLineBreak(end) : end
  }

  #skipLineBreak(at: number): number {
    if (startsWithAt(codes, at, '&#') || startsWithAt(codes, at, '&NewLine;'))
      bailOut('a line break written as an entity')
    if (startsWithAt(codes, at, '\r\n')) return at + 2
    return startsWithAt(codes, at, '\n') || startsWithAt(codes, at, '\r') ? at + 1 : at
  }

  #rawText(tag: number, start: number): number {
    const { tree, inserted: made } = this.#builder
    const end = findRawTextEnd(tag, start, this.#length)
    if (start < end)
      tree.append(made, tree.create(tag === TITLE || tag === TEXTAREA ? TEXT : RAW_TEXT, start, end))
    return end < this.#length ? this.#readTag(end + 2) : end
  }

  #comment(start: number): number {
    for (let at = find(GREATER_THAN, start); at < this.#length; at = find(GREATER_THAN, at + 1)) {
      // The dashes that open a comment may close it too, but not before a `!`.
      const hasBang = at - 3 >= start && startsWithAt(codes, at - 3, '--!')
      if (!hasBang && !startsWithAt(codes, at - 2, '--')) continue
      comment(this.#builder, start, Math.max(start, at - (hasBang ? 3 : 2)))
      return at + 1
    }
    return bailOut('the page ends inside a comment')
  }

  /** A comment, a doctype, a CDATA section, or something that the standard takes for a comment. */
  #declaration(at: number): number {
    const builder = this.#builder
    if (startsWithAt(codes, at, '<!--')) return this.#comment(at + '<!--'.length)
    if (startsWithAt(codes, at, '<![CDATA[') && characterData(builder, at + '<![CDATA['.length)) {
      return builder.source.indexOf(']]>', at) + ']]>'.length
    }
    const end = find(GREATER_THAN, at)
    if (end >= this.#length || startsWithAt(codes, at, '</>')) bailOut('a tag with no name or no end')
    if (codes[at + 1] === BANG && startsWithLettersAt(codes, at + 2, 'doctype'))
      builder.doctypeEnd ||= end + 1
    else comment(builder, codes[at + 1] === QUESTION ? at + 1 : at + 2, end)
    return end + 1
  }
}

// Finds the tokens of a page as the HTML standard's tokenizer does (13.2.5), but only notes where they lie.
import type { Builder } from './builder.ts'
import {
  AMPERSAND,
  APOSTROPHE,
  EQUALS,
  endsName,
  GREATER,
  hasAt,
  hasLettersAt,
  isSpace,
  LESS,
  QUOTE,
  SLASH,
  textIn,
} from './bytes.ts'
import { characterData, comment, endOfPage, endTag, startTag, text } from './construct.ts'
import { NO_ATTRIBUTES, NONE, RAW_TEXT, TEXT } from './flat-tree.ts'
import { codes, find, loadPage } from './padded-page.ts'
import { endOfRawText } from './raw-text.ts'
import { type PageTags, stepInTrie, TRIE_ROOT, tagInTrie } from './tag-names.ts'
import { kindOf, RAW, Tag } from './tags.ts'
import { giveUp } from './unsure.ts'
import { ANY_WORDS, bitsOfHash, extendHash, isNamingAttribute, isPlainInWord } from './words.ts'

const BANG = 0x21
const QUESTION = 0x3f
const { pre: PRE, listing: LISTING, textarea: TEXTAREA, title: TITLE } = Tag

const isLetter = (code: number): boolean => ((code | 0x20) - 0x61) >>> 0 < 26

export class Scanner {
  readonly #length: number
  readonly #builder: Builder
  readonly #tags: PageTags
  /** How far the page has been scanned. */
  position = 0
  /** The tag that was read last. */
  #tag = 0

  constructor(builder: Builder, tags: PageTags) {
    loadPage(builder.source)
    this.#length = builder.source.length
    this.#builder = builder
    this.#tags = tags
  }

  /** Goes on until the tree is settled past some position. Returns whether it came to the page's end instead. */
  run(until: number): boolean {
    const length = this.#length
    const builder = this.#builder
    let textStart = this.position
    for (let at = textStart; ; ) {
      if (codes[at] !== LESS) at = find(LESS, at)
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
      if (at >= until && builder.isSettled) {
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
    this.#tag = tagInTrie(state) || this.#tags.add(textIn(builder.source, start, at))
    if (code === GREATER) {
      builder.attributes = NO_ATTRIBUTES
      builder.words = 0
      builder.selfClosing = false
    } else at = this.#readAttributes(at)
    if (at >= this.#length) giveUp('the page ends inside a tag')
    return at + 1
  }

  /** Gives the position of the tag's `>`. */
  #readAttributes(start: number): number {
    let at = start
    let words = 0
    let code = codes[at] as number
    for (;;) {
      const gap = at
      while (code === SLASH || isSpace(code)) code = codes[++at] as number
      if (code === GREATER) {
        this.#builder.selfClosing = at > gap && codes[at - 1] === SLASH
        break
      }
      const isNaming = isNamingAttribute(code)
      do code = codes[++at] as number
      while (code > GREATER || (code !== EQUALS && !endsName(code)))
      while (isSpace(code)) code = codes[++at] as number
      if (code !== EQUALS) continue
      do code = codes[++at] as number
      while (isSpace(code))

      const quote = code === QUOTE || code === APOSTROPHE ? code : 0
      if (quote !== 0 && !isNaming) {
        at = find(quote, at + 1)
      } else if (quote !== 0) {
        do {
          let hash = 0
          for (code = codes[++at] as number; isPlainInWord(code); code = codes[++at] as number)
            hash = extendHash(hash, code)
          words |= code === AMPERSAND ? ANY_WORDS : bitsOfHash(hash)
        } while (code !== quote)
      } else {
        let hash = 0
        for (; code !== GREATER && !isSpace(code); code = codes[++at] as number) {
          if (isNaming && !isPlainInWord(code)) words = ANY_WORDS
          hash = extendHash(hash, code)
        }
        if (isNaming) words |= bitsOfHash(hash)
        continue
      }
      code = codes[++at] as number
    }
    this.#builder.attributes = start
    this.#builder.words = words
    return at
  }

  #startTag(start: number): number {
    const builder = this.#builder
    const end = this.#readTag(start)
    const tag = this.#tag
    builder.made = NONE
    builder.contentStart = end
    startTag(builder, tag)
    if (builder.made === NONE) return end
    if (kindOf(tag) & RAW) return this.#rawText(tag, tag === TEXTAREA ? this.#skipLineBreak(end) : end)
    return tag === PRE || tag === LISTING ? this.#skipLineBreak(end) : end
  }

  #skipLineBreak(at: number): number {
    if (hasAt(codes, at, '&#') || hasAt(codes, at, '&NewLine;')) giveUp('a line break written as an entity')
    if (hasAt(codes, at, '\r\n')) return at + 2
    return hasAt(codes, at, '\n') || hasAt(codes, at, '\r') ? at + 1 : at
  }

  #rawText(tag: number, start: number): number {
    const { tree, made } = this.#builder
    const end = endOfRawText(tag, start, this.#length)
    if (start < end)
      tree.append(made, tree.create(tag === TITLE || tag === TEXTAREA ? TEXT : RAW_TEXT, start, end))
    return end < this.#length ? this.#readTag(end + 2) : end
  }

  #comment(start: number): number {
    for (let at = find(GREATER, start); at < this.#length; at = find(GREATER, at + 1)) {
      // The dashes that open a comment may close it too, but not before a `!`.
      const hasBang = at - 3 >= start && hasAt(codes, at - 3, '--!')
      if (!hasBang && !hasAt(codes, at - 2, '--')) continue
      comment(this.#builder, start, Math.max(start, at - (hasBang ? 3 : 2)))
      return at + 1
    }
    return giveUp('the page ends inside a comment')
  }

  /** A comment, a doctype, a CDATA section, or something that the standard takes for a comment. */
  #declaration(at: number): number {
    const builder = this.#builder
    if (hasAt(codes, at, '<!--')) return this.#comment(at + '<!--'.length)
    if (hasAt(codes, at, '<![CDATA[') && characterData(builder, at + '<![CDATA['.length)) {
      return builder.source.indexOf(']]>', at) + ']]>'.length
    }
    const end = find(GREATER, at)
    if (end >= this.#length || hasAt(codes, at, '</>')) giveUp('a tag with no name or no end')
    if (codes[at + 1] === BANG && hasLettersAt(codes, at + 2, 'doctype')) builder.doctypeEnd ||= end + 1
    else comment(builder, codes[at + 1] === QUESTION ? at + 1 : at + 2, end)
    return end + 1
  }
}

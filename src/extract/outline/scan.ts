// Finds the tokens of a page as the HTML standard's tokenizer does (13.2.5), but only notes where they lie.
import { isSpace } from './attributes.ts'
import type { Builder } from './builder.ts'
import { characterData, comment, endOfPage, endTag, startTag, text } from './construct.ts'
import { NO_ATTRIBUTES, NONE, RAW_TEXT, TEXT } from './flat-tree.ts'
import { endOfRawText } from './raw-text.ts'
import { type PageTags, stepInTrie, TRIE_ROOT, tagInTrie } from './tag-names.ts'
import { kindOf, RAW, Tag } from './tags.ts'
import { giveUp } from './unsure.ts'
import { ANY_WORDS, bitsOfHash, extendHash, isNamingAttribute, isPlainInWord } from './words.ts'

const LESS = 0x3c
const GREATER = 0x3e
const SLASH = 0x2f
const EQUALS = 0x3d
const QUOTE = 0x22
const APOSTROPHE = 0x27
const AMPERSAND = 0x26
const BANG = 0x21
const QUESTION = 0x3f

/** Follows the source, so that every loop ends without a test for the end. */
export const SENTINELS = `<"'>>`

/** Up to here a loop is faster than the call of a native search. */
const NEARBY = 4
const COMMENT_END = /--!?>/g
const { pre: PRE, listing: LISTING, textarea: TEXTAREA, title: TITLE } = Tag

const isLetter = (code: number): boolean => ((code | 0x20) - 0x61) >>> 0 < 26
const endsName = (code: number): boolean =>
  code <= GREATER && (code === GREATER || code === SLASH || isSpace(code))

export class Scanner {
  readonly #source: string
  readonly #codes: Uint16Array
  readonly #builder: Builder
  readonly #tags: PageTags
  /** The tag that was read last. */
  #tag = 0

  constructor(codes: Uint16Array, builder: Builder, tags: PageTags) {
    this.#source = builder.source
    this.#codes = codes
    this.#builder = builder
    this.#tags = tags
  }

  run(): void {
    const codes = this.#codes
    const builder = this.#builder
    const { length } = this.#source
    let textStart = 0
    for (let at = 0; ; ) {
      at = this.#find(LESS, '<', at)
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
    }
    if (textStart < length) text(builder, textStart, length)
    endOfPage(builder)
  }

  /** The next position of a character, at worst that of its sentinel. */
  #find(code: number, character: string, from: number): number {
    const codes = this.#codes
    for (let at = from; at < from + NEARBY; at++) if (codes[at] === code) return at
    const found = this.#source.indexOf(character, from + NEARBY)
    return found < 0 ? this.#source.length + SENTINELS.indexOf(character) : found
  }

  /** Reads a tag from its name on, and gives the position after it. */
  #readTag(start: number): number {
    const codes = this.#codes
    const builder = this.#builder
    let at = start
    let state = TRIE_ROOT
    let code = codes[at] as number
    do {
      state = stepInTrie(state, code)
      code = codes[++at] as number
    } while (!endsName(code))
    this.#tag = tagInTrie(state) || this.#tags.add(this.#source.slice(start, at))
    if (code === GREATER) {
      builder.attributes = NO_ATTRIBUTES
      builder.words = 0
      builder.selfClosing = false
    } else at = this.#readAttributes(at)
    if (at >= this.#source.length) giveUp('the page ends inside a tag')
    return at + 1
  }

  /** Gives the position of the tag's `>`. */
  #readAttributes(start: number): number {
    const codes = this.#codes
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
        at = this.#find(quote, quote === QUOTE ? '"' : "'", at + 1)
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
    const source = this.#source
    if (source.startsWith('&#', at) || source.startsWith('&NewLine;', at))
      giveUp('a line break written as an entity')
    if (source.startsWith('\r\n', at)) return at + 2
    return source[at] === '\n' || source[at] === '\r' ? at + 1 : at
  }

  #rawText(tag: number, start: number): number {
    const { tree, made } = this.#builder
    const end = endOfRawText(this.#source, tag, start)
    if (start < end)
      tree.append(made, tree.create(tag === TITLE || tag === TEXTAREA ? TEXT : RAW_TEXT, start, end))
    return end < this.#source.length ? this.#readTag(end + 2) : end
  }

  /** A comment, a doctype, a CDATA section, or something that the standard takes for a comment. */
  #declaration(at: number): number {
    const source = this.#source
    const builder = this.#builder
    if (source.startsWith('<!--', at)) {
      const start = at + '<!--'.length
      const isAbrupt = source[start] === '>' || source.startsWith('->', start)
      COMMENT_END.lastIndex = isAbrupt ? at + '<!'.length : start
      const end = COMMENT_END.exec(source) ?? giveUp('the page ends inside a comment')
      comment(builder, start, Math.max(start, end.index))
      return COMMENT_END.lastIndex
    }
    if (source.startsWith('<![CDATA[', at) && characterData(builder, at + '<![CDATA['.length)) {
      return source.indexOf(']]>', at) + ']]>'.length
    }
    const end = source.indexOf('>', at)
    if (end < 0 || source.startsWith('</>', at)) giveUp('a tag with no name or no end')
    if (source.slice(at, at + '<!doctype'.length).toLowerCase() === '<!doctype')
      builder.doctypeEnd ||= end + 1
    else comment(builder, source[at + 1] === '?' ? at + 1 : at + 2, end)
    return end + 1
  }
}

import {
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  Parser,
  parseDocument,
  type Scalar,
  type YAMLError,
} from 'yaml'
import { errorMessage } from '../../errors.ts'
import { TOO_DEEP, templateLimits } from '../limits.ts'
import { joinPath } from '../path.ts'
import { type ParseResult, syntaxErrorAt } from './parsed.ts'

const { depth, yamlAliases, yamlTokens } = templateLimits

const describeHashComment = (comment: string): string =>
  `YAML reads ${comment} as a comment; quote the whole value, as in '${comment}', or put a space after # if it is one`

/** Paths whose text may well go on with ` #id`, where YAML would cut it off without a word. */
const SELECTOR_PATH =
  /(?:\.(?:css|each|until|since|within|after|heading|form|waitFor|omit|link|next|empty|regex|afterLabel|select)|\.fields\.[^.]+)$/

/** Paths where the format asks for no kind, so YAML's own stands. */
const FREE_FORM_PATH = /\.fields\.[^.]+\.model\.|^discover\.json[.[]|^tests(?:\[\d+\])?\.records[.[]/

function toSyntaxError(
  text: string,
  { code, message, pos: [offset] }: Pick<YAMLError, 'message' | 'pos'> & { code?: string },
): Error {
  const lineEnd = (text.indexOf('\n', offset) + 1 || text.length + 1) - 1
  const hashInBraces = /^[^#\n]{0,200}[{[][^#\n}\]]{0,200} (#[\w-]+)/m.exec(text.slice(0, lineEnd))
  if (hashInBraces)
    return syntaxErrorAt(text, hashInBraces.index, describeHashComment(hashInBraces[1] as string))
  if (code === 'MULTIPLE_DOCS')
    return syntaxErrorAt(text, offset, 'a file holds one template; remove the second `---`')
  const line = text.slice(text.lastIndexOf('\n', offset - 1) + 1, lineEnd)
  if (/:\u00a0|^ *\u00a0/.test(line))
    return syntaxErrorAt(text, offset, 'holds a no-break space; type a plain one')
  const needsQuotes = code === 'BAD_DQ_ESCAPE' || /: +[*@%`[{!&]|: [^{]{0,200}: /.test(line)
  const hint =
    code === 'TAB_AS_INDENT' ? '; indent with spaces' : needsQuotes ? '; put the value in single quotes' : ''
  return syntaxErrorAt(text, offset, `not valid YAML: ${message}${hint}`)
}

/**
 * `007` and `1.10` would lose digits as numbers. They stay text, which becomes a number again wherever
 * the format asks for one. `1.500` does not, since as text a locale could read it as 1500.
 */
function keepSourceText(node: Scalar): void {
  const { value, source = '' } = node
  if (typeof value === 'number' && String(value) !== source && !/^[1-9]\d*\.\d{3}$/.test(source))
    node.value = source
}

/** The library builds its whole tree before it refuses anything, so the limits are checked on a first pass. */
function checkLimits(text: string): void {
  const parser = new Parser()
  let [tokens, aliases] = [0, 0]
  for (const token of new Lexer().lex(text)) {
    for (const done of parser.next(token))
      if (done.type === 'error')
        throw toSyntaxError(text, { message: done.message, pos: [done.offset, done.offset] })
    // The stack also holds the document, and the scalar being read.
    if (parser.stack.length > depth + 2) throw syntaxErrorAt(text, parser.offset, TOO_DEEP)
    if (++tokens > yamlTokens)
      throw syntaxErrorAt(text, parser.offset, 'is too long for YAML; write it as JSON')
    if (token.startsWith('*') && ++aliases > yamlAliases)
      throw syntaxErrorAt(text, parser.offset, `has more than ${yamlAliases} aliases`)
  }
}

export function parseYaml(text: string): ParseResult {
  checkLimits(text)
  // Its own check of repeated keys takes quadratic time.
  const document = parseDocument(text, {
    prettyErrors: false,
    stringKeys: true,
    uniqueKeys: false,
    merge: true,
  })
  const [error] = [...document.errors, ...document.warnings]
  if (error) throw toSyntaxError(text, error)

  const offsets = new Map<string, number>()
  const walk = (node: unknown, path: string): void => {
    if (!isNode(node)) return
    const [start = 0, end = 0] = node.range ?? []
    if (!offsets.has(path)) offsets.set(path, start)
    if (
      isSeq(node) &&
      node.flow &&
      SELECTOR_PATH.test(path) &&
      /^\[[\w-]+[~|^$*]?=/.test(text.slice(start, end))
    )
      throw syntaxErrorAt(text, start, 'YAML reads [ ] as a list; quote the selector', path)
    if (isSeq(node)) for (const [index, item] of node.items.entries()) walk(item, joinPath(path, index))
    if (isMap<Scalar>(node)) {
      const names = new Set<string>()
      for (const { key, value } of node.items) {
        const [name, offset] = [key.source ?? '', key.range?.[0] ?? start]
        if (names.has(name)) throw syntaxErrorAt(text, offset, 'is given twice', joinPath(path, name))
        names.add(name)
        offsets.set(joinPath(path, name), offset)
        walk(value, joinPath(path, name))
      }
    }
    if (!isScalar(node) || node.type !== 'PLAIN') return
    if (!FREE_FORM_PATH.test(path)) keepSourceText(node)
    const comment = /^[ \t]*(#[^\s#]+)/.exec(text.slice(end, end + 200))?.[1]
    if (comment && (start === end || SELECTOR_PATH.test(path)))
      throw syntaxErrorAt(text, end, describeHashComment(comment), path)
  }
  walk(document.contents, '')

  try {
    return { value: document.toJS({ maxAliasCount: yamlAliases }), offsets }
  } catch (cause) {
    const alias = Math.max(0, text.search(/(?<=[:-] +)\*/))
    throw syntaxErrorAt(
      text,
      alias,
      `not valid YAML: ${errorMessage(cause)}; quote a value that starts with *`,
    )
  }
}

import { type ParseErrorCode, parse, printParseErrorCode, visit } from 'jsonc-parser'
import { TOO_DEEP, TOO_MANY_VALUES, templateLimits } from '../limits.ts'
import { joinPath } from '../path.ts'
import { type ParseResult, syntaxErrorAt } from './parsed.ts'

const options = { allowTrailingComma: true }

function explain(code: ParseErrorCode): string {
  const name = printParseErrorCode(code)
  if (name === 'InvalidEscapeCharacter') return 'a backslash must be doubled, as in "\\\\d+"'
  if (name === 'InvalidSymbol')
    return 'a name or a text needs straight double quotes, and a number only digits'
  return name.replace(/(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase()
}

/** Comments and trailing commas are accepted. A repeated property is not, since one of the two would be lost. */
export function parseJson(text: string): ParseResult {
  const offsets = new Map<string, number>()
  const open: { path: string; items?: number; names: Set<string> }[] = []
  let path = ''
  const enterValue = (offset: number): void => {
    const parent = open.at(-1)
    if (offsets.size > templateLimits.values) throw syntaxErrorAt(text, offset, TOO_MANY_VALUES)
    if (parent?.items === undefined) return
    path = joinPath(parent.path, parent.items++)
    offsets.set(path, offset)
  }
  const begin = (offset: number, items?: number): void => {
    enterValue(offset)
    if (open.push({ path, items, names: new Set() }) > templateLimits.depth)
      throw syntaxErrorAt(text, offset, TOO_DEEP)
  }
  visit(
    text,
    {
      onObjectBegin: (offset) => begin(offset),
      onArrayBegin: (offset) => begin(offset, 0),
      onObjectEnd: () => void open.pop(),
      onArrayEnd: () => void open.pop(),
      onLiteralValue(value, offset, length) {
        enterValue(offset)
        if (!Number.isSafeInteger(value) && /^-?\d+$/.test(text.slice(offset, offset + length)))
          throw syntaxErrorAt(text, offset, 'has too many digits for a number; put it in quotes', path)
      },
      onObjectProperty(name, offset) {
        const parent = open.at(-1)
        path = joinPath(parent?.path ?? '', name)
        if (parent?.names.has(name)) throw syntaxErrorAt(text, offset, 'is given twice', path)
        if (name === '__proto__') throw syntaxErrorAt(text, offset, 'is not allowed as a name', path)
        parent?.names.add(name)
        offsets.set(path, offset)
      },
      onError(code, offset) {
        throw syntaxErrorAt(text, offset, `not valid JSON: ${explain(code)}`)
      },
    },
    options,
  )
  return { value: parse(text, [], options), offsets }
}

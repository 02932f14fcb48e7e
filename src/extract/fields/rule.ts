import { DIGIT_BREAK } from '../../document/text/digits.ts'
import { cleanText } from '../../document/text.ts'
import type { Rule } from '../../template/format/field.ts'
import { DEFAULT_TYPE, fieldTypes } from '../../types/registry.ts'
import { IssueCollector } from '../issue-collector.ts'
import type { Scope } from '../records/scope.ts'
import { compileRegex, findMatches, getCapture } from '../regex.ts'
import { compileTextModel } from '../text-model/index.ts'
import { MachineValue, type RawValue } from './machine-value.ts'
import { compileReplacement } from './replace.ts'
import { compileSource, type FieldShape, type LookUp, MAPPED_TO_NULL, orEmptyItem } from './source.ts'

type Step = (raw: RawValue) => RawValue[]

export interface CompiledRule {
  /** The values after the steps and before the type: at most one unless the field is a list. '' is a gap. */
  read(scope: Scope, lookUp: LookUp): RawValue[]
  readsPage: boolean
}

/** What was a number must not be read again by the locale, which may take its point for a separator. */
function keepNumber(raw: RawValue, text: string, numeric: boolean): RawValue {
  return numeric && typeof raw === 'number' && /^-?\d+\.\d+$/.test(text) ? Number(text) : text
}

function regexStep(regex: RegExp, limit: number, numeric: boolean): Step {
  return (raw) => {
    const text = String(raw)
    // The regex sees a space where the markup parts two digits, but the value must remember the break.
    const seen = text.replaceAll(DIGIT_BREAK, ' ')
    return findMatches(regex, seen, limit).map((match) => {
      const capture = getCapture(match).trim()

      const start = seen === text ? -1 : seen.indexOf(capture, match.index)
      return keepNumber(raw, start < 0 ? capture : text.slice(start, start + capture.length), numeric)
    })
  }
}

function replaceStep(replace: NonNullable<Rule['replace']>, numeric: boolean, issues: IssueCollector): Step {
  const replacements = Array.isArray(replace)
    ? replace.map((each, index) => compileReplacement(each, issues.at(index)))
    : [compileReplacement(replace, issues)]
  return (raw) => {
    // A regex such as `^` must not make a value out of nothing.
    if (raw === '') return []
    return [
      keepNumber(
        raw,
        replacements.reduce((text, apply) => apply(text), String(raw)),
        numeric,
      ),
    ]
  }
}

function mapStep(map: NonNullable<Rule['map']>): Step {
  const replacements = new Map(Object.entries(map).map(([text, value]) => [cleanText(text), value]))
  return (raw) => {
    const replacement = replacements.get(
      raw instanceof MachineValue && replacements.has(raw.visibleText) ? raw.visibleText : String(raw),
    )
    return replacement === null ? [MAPPED_TO_NULL] : [replacement ?? raw]
  }
}

export function compileRule(rule: Rule, field: FieldShape, issues: IssueCollector): CompiledRule {
  const source = compileSource(rule, field, issues)
  const limit = field.list ? Infinity : 1
  const regex = source.usesRegex ? undefined : issues.compile(rule, 'regex', compileRegex)
  const model = issues.compile(rule, 'model', compileTextModel)
  const steps = [
    regex && regexStep(regex, limit, fieldTypes[field.type].isNumeric),
    model && ((raw: RawValue): RawValue[] => model(String(raw)).slice(0, limit).map(cleanText)),
    rule.replace && replaceStep(rule.replace, fieldTypes[field.type].isNumeric, issues.at('replace')),
    rule.map && mapStep(rule.map),
  ].filter((step) => step !== undefined)

  return {
    readsPage: source.readsPage,
    read(scope, lookUp) {
      let values = source.read(scope, lookUp)
      if (values.length > limit) values = values.slice(0, limit)
      for (const step of steps) values = values.flatMap((value) => orEmptyItem(step(value)))
      return values
    },
  }
}

/** One rule by itself, for trying rules out: its non-blank texts before the type. Throws `template_invalid`. */
export function compileTexts(rule: Rule): (scope: Scope) => string[] {
  const issues = new IssueCollector()
  const field = { name: '', type: rule.type ?? DEFAULT_TYPE, list: rule.list ?? false, captured: false }
  const { read } = compileRule(rule, field, issues)
  issues.throwIfAny()
  return (scope) =>
    read(scope, () => null)
      .map(String)
      .filter((text) => text !== '' && text !== MAPPED_TO_NULL)
}

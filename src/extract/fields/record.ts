import { toStorableString } from '../../document/strings.ts'
import { DIGIT_BREAK } from '../../document/text/digits.ts'
import { describeField, type FieldInfo } from '../../template/fields.ts'
import type { Fields } from '../../template/format/field.ts'
import type { IssueCollector } from '../issue-collector.ts'
import type { Scope } from '../records/scope.ts'
import type { Values } from '../types.ts'
import { type CompiledField, compileField, type FieldContext, type RecordState } from './field.ts'

export interface RecordReader {
  fields: FieldInfo[]
  /** Problems go to the scope's page. */
  read(scope: Scope, parent?: Values): RecordResult
}

export interface RecordResult extends Pick<RecordState, 'found' | 'answered' | 'length'> {
  values: Values
}

const PARENT = 'parent.'
const MAX_RAW_LENGTH = 200

/** Each field after those that it needs. The template's check has refused cycles. */
function sortByDependencies(fields: CompiledField[]): CompiledField[] {
  const waiting = new Map(fields.map((field) => [field.name, field]))
  const ordered: CompiledField[] = []
  const add = (name: string): void => {
    const field = waiting.get(name)
    if (!field) return
    waiting.delete(name)
    field.dependencies.forEach(add)
    ordered.push(field)
  }
  for (const { name } of fields) add(name)
  return ordered
}

export function compileRecordReader(
  declared: Fields,
  context: FieldContext,
  issues: IssueCollector,
): RecordReader {
  const { collection } = context
  const undeclared = context.captures
    .filter((name) => !Object.hasOwn(declared, name))
    .map((name) => [name, {}] as const)
  const fields = [...Object.entries(declared), ...undeclared].map(([name, field]) =>
    compileField(describeField(name, field), field, context, issues.at(name)),
  )
  const ordered = sortByDependencies(fields)
  const blank: Values = Object.fromEntries(fields.map(({ name }) => [name, null]))
  const needsEvidence = fields.some(({ isEvidence }) => isEvidence)

  return {
    fields,
    read(scope, parent = {}) {
      const values = { ...blank }
      const state: RecordState = {
        scope,
        found: !needsEvidence,
        answered: undefined,
        length: 0,
        lookUp(name) {
          const [owner, own] = name.startsWith(PARENT) ? [parent, name.slice(PARENT.length)] : [values, name]
          return Object.hasOwn(owner, own) ? (owner[own] ?? null) : null
        },
        reportProblem(field, cause, text) {
          const raw = toStorableString(String(text).slice(0, MAX_RAW_LENGTH).replaceAll(DIGIT_BREAK, ' '))
          scope.open.problems.push({ message: `The text ${cause}`, collection, field, raw })
        },
      }
      for (const field of ordered) values[field.name] = field.read(state)
      return { values, found: state.found, answered: state.answered, length: state.length }
    },
  }
}

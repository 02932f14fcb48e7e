import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { LearnAnswer, LearnRequest } from '../../induce/examples/shapes.ts'
import type { PageSource } from '../../service/shapes.ts'
import { api } from '../lib/api.ts'
import { toPageInput } from '../lib/crawling.ts'
import { useAction } from '../lib/use-load.ts'
import { useStored } from '../lib/use-stored.ts'
import { Check, RemoveButton, TextInput } from '../ui/controls.tsx'
import { Card } from '../ui/page.tsx'
import { Failure, Loading } from '../ui/states.tsx'
import {
  areInOneRecord,
  type PickedField,
  suggestFieldName,
  toExampleRecords,
  withNamesBeside,
  withoutIds,
  withSecondPick,
  withValue,
} from './examples.ts'
import type { Pick } from './messages.ts'
import { PageView } from './page-view.tsx'

interface RowProps {
  fields: PickedField[]
  row: number
  isList: boolean
  suggestName(hint: string): string
  onChange(fields: PickedField[]): void
}

function FieldRow({ fields, row, isList, suggestName, onChange }: RowProps): VNode {
  const { name, values } = fields[row] as PickedField
  const link = values[0]?.link
  const hasLinkField = fields.some((field) => field.values[0]?.text === link)
  const valueInput = (record: number, label: string): VNode => (
    <TextInput
      label={`${label} of ${name}`}
      hideLabel
      placeholder={label}
      value={values[record]?.text}
      onChange={(text) => onChange(withValue(fields, row, record, { text }))}
    />
  )
  const addLink = (): void =>
    onChange([
      ...fields,
      { name: suggestName('link'), values: values.map((value) => ({ text: value?.link })) },
    ])
  return (
    <li>
      <div class="url-bar">
        <TextInput
          label={`Name of field ${row + 1}`}
          hideLabel
          value={name}
          onChange={(next) => onChange(fields.with(row, { name: next, values }))}
        />
        <RemoveButton label={`Drop ${name}`} onClick={() => onChange(fields.toSpliced(row, 1))} />
      </div>
      {valueInput(0, 'Value')}
      {isList && valueInput(1, 'Second value')}
      {link && !hasLinkField && (
        <button type="button" class="link" onClick={addLink}>
          Take its link too
        </button>
      )}
    </li>
  )
}

interface Props {
  page: PageSource
  /** The rest of what is sent to the learner. */
  request: Omit<LearnRequest, 'examples'>
  /** The fields that there are already. */
  taken?: { name: string }[]
  /** Whether the user may pick the records of a list. */
  mayList?: boolean
  onLearned(answer: LearnAnswer): void
}

interface Picks {
  fields: PickedField[]
  isList: boolean
}

export function Picker({ page, request, taken = [], mayList, onLearned }: Props): VNode {
  const [kept, keep] = useStored<Picks>(`gleanery-picks ${page.url} ${request.collection ?? ''}`)
  const [{ fields, isList }, setPicks] = useState(kept ?? { fields: [], isList: false })
  function change(picks: Picks): void {
    setPicks(picks)
    keep({ ...picks, fields: withoutIds(picks.fields) })
  }
  const setFields = (changed: PickedField[]): void => change({ fields: changed, isList })
  // A list becomes a collection of its own, in which no name is taken yet.
  const listTaken = (asList: boolean): { name: string }[] => (asList ? [] : taken)
  const setList = (asList: boolean): void =>
    change({ fields: withNamesBeside(fields, listTaken(isList), listTaken(asList)), isList: asList })
  const seemsList = mayList && !isList && areInOneRecord(fields)
  const action = useAction()
  const waiting = isList ? fields.findIndex(({ values }) => !values[1]?.text) : -1

  const suggestName = (hint: string): string => suggestFieldName(hint, [...listTaken(isList), ...fields])

  function take(pick: Pick): void {
    if (!pick.text) return
    setFields(
      waiting < 0
        ? [...fields, { name: suggestName(pick.hint), values: [pick] }]
        : withSecondPick(fields, waiting, pick),
    )
  }
  async function learn(): Promise<void> {
    const examples = [{ ...toPageInput(page), records: toExampleRecords(fields, isList ? 2 : 1) }]
    const answer = await api<LearnAnswer>('v1/learn', { body: { ...request, examples } })
    // Fields that have joined a template are done with, but a new template may be learned again.
    if (request.template) keep(undefined)
    onLearned(answer)
  }

  const marks = fields.flatMap(({ values }) =>
    values.slice(0, isList ? 2 : 1).flatMap((value) => value?.id ?? []),
  )
  return (
    <div class="picker">
      <PageView page={page} marks={marks} onPick={take} />
      <Card title="Values to collect">
        <p class="notice" role="status">
          {waiting < 0 ? (
            'Click each value of one record, or select a part of its text.'
          ) : (
            <>
              Now click the <strong>{fields[waiting]?.name}</strong> of a second record.
            </>
          )}
        </p>
        {mayList && <Check label="The page lists many such records" checked={isList} onChange={setList} />}
        {seemsList && (
          <p class="notice warn">
            The page has more records like this one. Tick the box to collect them all.
          </p>
        )}
        <ul class="picked">
          {fields.map((_, row) => (
            <FieldRow
              key={row}
              fields={fields}
              row={row}
              isList={isList}
              suggestName={suggestName}
              onChange={setFields}
            />
          ))}
        </ul>
        <Failure error={action.error} />
        {action.isBusy && <Loading label="Writing the rules, and testing them on more pages" />}
        <div class="row spread">
          <button type="button" onClick={() => setFields([...fields, { name: suggestName(''), values: [] }])}>
            Type a value
          </button>
          <button
            type="button"
            class="primary"
            disabled={fields.length === 0 || action.isBusy}
            onClick={() => action.run(learn)}
          >
            Learn the rules
          </button>
        </div>
      </Card>
    </div>
  )
}

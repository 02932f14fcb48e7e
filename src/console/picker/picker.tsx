import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { LearnAnswer } from '../../induce/examples/shapes.ts'
import type { PageInput, PageSource } from '../../service/shapes.ts'
import { api } from '../lib/api.ts'
import { toPageInput } from '../lib/crawling.ts'
import { useAction } from '../lib/use-load.ts'
import { Check, RemoveButton, TextInput } from '../ui/controls.tsx'
import { Card } from '../ui/page.tsx'
import { Failure, Loading } from '../ui/states.tsx'
import {
  type PickedField,
  suggestFieldName,
  toExampleRecords,
  withSecondPick,
  withValue,
} from './examples.ts'
import type { Pick } from './messages.ts'
import { PageFrame } from './page-frame.tsx'

interface RowProps {
  fields: PickedField[]
  row: number
  isList: boolean
  onChange(fields: PickedField[]): void
}

function FieldRow({ fields, row, isList, onChange }: RowProps): VNode {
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
      { name: suggestFieldName('link', fields), values: values.map((value) => ({ text: value?.link })) },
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
  /** Like pages, on which the learner tries its rules. */
  others: PageInput[]
  onLearned(answer: LearnAnswer): void
}

export function Picker({ page, others, onLearned }: Props): VNode {
  const [fields, setFields] = useState<PickedField[]>([])
  const [isList, setList] = useState(false)
  const [isPlain, setPlain] = useState(false)
  const action = useAction()
  const waiting = isList ? fields.findIndex(({ values }) => !values[1]?.text) : -1

  function take(pick: Pick): void {
    setFields(
      waiting < 0
        ? [...fields, { name: suggestFieldName(pick.hint, fields), values: [pick] }]
        : withSecondPick(fields, waiting, pick),
    )
  }
  async function learn(): Promise<void> {
    const examples = [{ ...toPageInput(page), records: toExampleRecords(fields, isList ? 2 : 1) }]
    onLearned(await api<LearnAnswer>('v1/learn', { body: { examples, pages: others } }))
  }

  const marks = fields.flatMap(({ values }) =>
    values.slice(0, isList ? 2 : 1).flatMap((value) => value?.id ?? []),
  )
  return (
    <div class="picker">
      <div class="stack tight">
        <PageFrame
          page={page}
          isPlain={isPlain}
          marks={marks}
          onPick={take}
          onSheetsMissing={() => setPlain(true)}
        />
        <div class="row spread">
          <small>The page's scripts and images are off.</small>
          <Check label="Leave out the site's styles" checked={isPlain} onChange={setPlain} />
        </div>
      </div>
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
        <Check label="The page lists many such records" checked={isList} onChange={setList} />
        <ul class="picked">
          {fields.map((_, row) => (
            <FieldRow key={row} fields={fields} row={row} isList={isList} onChange={setFields} />
          ))}
        </ul>
        <Failure error={action.error} />
        {action.isBusy && <Loading label="Writing the rules" />}
        <div class="row spread">
          <button
            type="button"
            onClick={() => setFields([...fields, { name: suggestFieldName('', fields), values: [] }])}
          >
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

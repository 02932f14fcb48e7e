import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { LearnAnswer } from '../../induce/examples/shapes.ts'
import type { Preview } from '../../service/shapes.ts'
import { describeFields } from '../../template/fields.ts'
import type { Group } from '../../template/format/group.ts'
import type { Template } from '../../template/format/template.ts'
import { listWrittenGroups } from '../../template/groups.ts'
import { fieldTypes } from '../../types/registry.ts'
import { uniqueName } from '../lib/names.ts'
import type { Loaded } from '../lib/use-load.ts'
import { Doubts, LearnedQuestions } from '../templates/learned.tsx'
import { AddDetail, AddFields } from './add-fields.tsx'
import { withCrawlDay, withGroup, withoutCollection } from './edit-fields.ts'

interface Props {
  template: Template
  group: Group
  pageUrl: string
  preview: Loaded<Preview | null>
  onChange(template: Template): void
}

/** The buttons that add to a group by picking, or drop it. */
export function GroupActions({ template, group, pageUrl, preview, onChange }: Props): VNode {
  const [step, setStep] = useState<'fields' | 'detail' | 'questions'>()
  const [learned, setLearned] = useState<LearnAnswer>()
  const close = (): void => setStep(undefined)
  function finish(changed: Template): void {
    close()
    onChange(changed)
  }
  function take(answer: LearnAnswer): void {
    setLearned(answer)
    if (answer.questions) setStep('questions')
    else finish(answer.template)
  }
  const fields = describeFields(group)
  const addDay = (): void =>
    onChange(
      withGroup(
        template,
        listWrittenGroups(template).indexOf(group),
        withCrawlDay(group, uniqueName('day', fields)),
      ),
    )
  const props = {
    template,
    group,
    pageUrl,
    preview: preview.value ?? undefined,
    isLoading: preview.isLoading,
    onLearned: take,
    onClose: close,
  }
  return (
    <>
      <div class="row">
        <button type="button" onClick={() => setStep('fields')}>
          Add a field
        </button>
        {template.extract.includes(group) && (
          <button type="button" onClick={() => setStep('detail')}>
            Add from each record's own page
          </button>
        )}
        {!fields.some(({ type }) => fieldTypes[type].hasDate) && (
          <button type="button" onClick={addDay}>
            Add the day of the crawl
          </button>
        )}
        {group.collection !== template.extract[0]?.collection && (
          <button type="button" onClick={() => onChange(withoutCollection(template, group.collection))}>
            Drop {group.collection}
          </button>
        )}
      </div>
      <Doubts report={learned?.report} />
      {step === 'fields' && <AddFields {...props} />}
      {step === 'detail' && <AddDetail {...props} onAdded={onChange} />}
      {step === 'questions' && learned && (
        <LearnedQuestions learned={learned} onDone={finish} onClose={close} />
      )}
    </>
  )
}

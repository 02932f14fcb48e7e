import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Issue } from '../../errors.ts'
import { describeFields } from '../../template/fields.ts'
import type { Template } from '../../template/format/template.ts'
import { listGroups } from '../../template/groups.ts'
import { fieldTypes } from '../../types/registry.ts'
import { browserTimeZone } from '../lib/format.ts'
import { type Choice, Select, TextInput } from '../ui/controls.tsx'
import { Card } from '../ui/page.tsx'
import { IssueList } from './issue-list.tsx'

export const SCHEDULES = new Map([
  ['', 'Only when asked'],
  ['0 * * * *', 'Every hour'],
  ['0 3 * * *', 'Every day at 03:00'],
  ['0 3 * * 1', 'Every Monday at 03:00'],
])

const LOCALES = 'en-US en-GB en-IN ar de es fr id it ja ko nl pl pt-BR ru sv th tr vi zh-CN zh-TW'.split(' ')

const languages = new Intl.DisplayNames('en', { type: 'language', languageDisplay: 'standard' })

function describeLocale(locale: string): string {
  try {
    return languages.of(locale) ?? locale
  } catch {
    return locale
  }
}

function localeChoices(current?: string): Choice[] {
  const locales = new Set(current ? [...LOCALES, current] : LOCALES)
  return [['', 'Not set'], ...[...locales].map((locale): Choice => [locale, describeLocale(locale)])]
}

function readsTimes(template: Template): boolean {
  return listGroups(template)
    .flatMap(describeFields)
    .some(({ type }) => fieldTypes[type].isTemporal)
}

interface Props {
  template: Template
  /** A stored template keeps its name. */
  isNew: boolean
  issues: Issue[]
  onChange(template: Template): void
}

export function SettingsCard({ template, isNew, issues, onChange }: Props): VNode {
  const { name, schedule = '', timezone, locale } = template
  const [isCustom, setCustom] = useState(template.schedule === '' || !SCHEDULES.has(schedule))
  const set =
    (property: keyof Template) =>
    (text: string): void =>
      onChange({ ...template, [property]: text || undefined })
  function chooseSchedule(choice: string): void {
    setCustom(choice === 'custom')
    // The zone also says how times are read, so stored ones keep theirs.
    const mayTakeZone = choice !== '' && !template.schedule && (isNew || !readsTimes(template))
    onChange({
      ...template,
      schedule: choice === 'custom' ? schedule : choice || undefined,
      timezone: timezone ?? (mayTakeZone ? browserTimeZone : undefined),
    })
  }

  return (
    <Card title="Schedule and settings">
      <div class="fields">
        {isNew && <TextInput label="Template name" value={name} onChange={set('name')} />}
        <Select
          label="Schedule"
          value={isCustom ? 'custom' : schedule}
          choices={[...SCHEDULES, ['custom', 'Other…']]}
          onChange={chooseSchedule}
        />
        {isCustom && (
          <TextInput
            label="Cron expression"
            placeholder="30 6 * * 1-5"
            value={schedule}
            onChange={(text) => onChange({ ...template, schedule: text })}
          />
        )}
        <TextInput label="Time zone" placeholder="UTC" value={timezone} onChange={set('timezone')} />
        <Select
          label="Locale of numbers and dates"
          value={locale ?? ''}
          choices={localeChoices(locale)}
          onChange={set('locale')}
        />
      </div>
      {schedule && <small>The schedule's times are in {timezone ?? 'UTC'}.</small>}
      <IssueList issues={issues} />
    </Card>
  )
}

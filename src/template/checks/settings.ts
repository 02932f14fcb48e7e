import { Cron } from 'croner'
import { errorMessage, type Issue } from '../../errors.ts'
import { fieldsOf } from '../fields.ts'
import type { Template } from '../format/template.ts'
import { templateNameFault } from './names.ts'

function succeeds(attempt: () => unknown): boolean {
  try {
    return Boolean(attempt())
  } catch {
    return false
  }
}

function localeFault({ locale, extract }: Template): string | undefined {
  if (locale !== undefined) {
    const isKnown = succeeds(() => Intl.NumberFormat.supportedLocalesOf(locale).length)
    return isKnown ? undefined : `"${locale}" is not a known locale; write it like en-US, de or zh-CN`
  }
  const field = extract.flatMap(fieldsOf).find(({ type }) => /^(?:integer|number|date|datetime)$/.test(type))
  return (
    field &&
    `is required, since "${field.name}" is of type ${field.type}; say how the site writes, such as en-US`
  )
}

function timezoneFault(timeZone: string): string | undefined {
  if (succeeds(() => new Intl.DateTimeFormat('en', { timeZone }))) return undefined
  return `"${timeZone}" is not a known time zone; write it like Asia/Shanghai`
}

function scheduleFault(schedule: string): string | undefined {
  const hint = 'write minute, hour, day, month and weekday, such as "0 3 * * *"'
  // Croner would take a text with a colon for one moment.
  if (schedule.includes(':')) return `is not a cron expression; ${hint}`
  try {
    return new Cron(schedule).nextRun() ? undefined : 'names a day that never comes'
  } catch (error) {
    return `is not a cron expression (${errorMessage(error).replace(/^CronPattern: /, '')}); ${hint}`
  }
}

export function settingIssues(template: Template): Issue[] {
  const faults = {
    name: templateNameFault(template.name),
    locale: localeFault(template),
    timezone: template.timezone && timezoneFault(template.timezone),
    schedule: template.schedule && scheduleFault(template.schedule),
  }
  return Object.entries(faults).flatMap(([path, message]) => (message ? { path, message } : []))
}

import { Cron } from 'croner'
import { errorMessage, type Issue } from '../../errors.ts'
import { fieldTypes } from '../../types/registry.ts'
import { describeFields, findCrawlTimeFields, getOwnFields, listRules } from '../fields.ts'
import type { Template } from '../format/template.ts'
import { listGroups } from '../groups.ts'
import { checkTemplateName } from './names.ts'

function succeeds(attempt: () => unknown): boolean {
  try {
    return Boolean(attempt())
  } catch {
    return false
  }
}

function checkLocale(template: Template): string | undefined {
  const { locale } = template
  const extract = listGroups(template)
  if (locale !== undefined) {
    const isKnown = succeeds(() => Intl.NumberFormat.supportedLocalesOf(locale).length)
    return isKnown ? undefined : `"${locale}" is not a known locale; write it like en-US, de or zh-CN`
  }
  const field = extract
    .flatMap((group) => {
      const dated = findCrawlTimeFields(group)
      // The cells of a spreadsheet need none. Where one turns out to be ambiguous text, it is a problem then.
      // Nor does `auto`, which works out how each site writes.
      const fields = { ...getOwnFields(group), ...group.detail?.fields }
      const needsNone = (name: string): boolean =>
        listRules(fields[name] ?? {}).every(
          ({ column, cell, auto }) => (column ?? cell ?? auto) !== undefined,
        )
      return describeFields(group).filter(({ name }) => !dated.has(name) && !needsNone(name))
    })
    .find(({ type }) => fieldTypes[type].needsLocale)
  return (
    field &&
    `is required, since "${field.name}" is of type ${field.type}; say how the site writes, such as en-US`
  )
}

function checkTimezone(timeZone: string): string | undefined {
  if (succeeds(() => new Intl.DateTimeFormat('en', { timeZone }))) return undefined
  return `"${timeZone}" is not a known time zone; write it like Asia/Shanghai`
}

function checkSchedule(schedule: string): string | undefined {
  const hint = 'write minute, hour, day, month and weekday, such as "0 3 * * *"'
  // Croner would take a text with a colon for a single date and time.
  if (schedule.includes(':')) return `is not a cron expression; ${hint}`
  try {
    return new Cron(schedule).nextRun() ? undefined : 'names a day that never comes'
  } catch (error) {
    return `is not a cron expression (${errorMessage(error).replace(/^CronPattern: /, '')}); ${hint}`
  }
}

export function checkSettings(template: Template): Issue[] {
  const errors = {
    name: checkTemplateName(template.name),
    locale: checkLocale(template),
    timezone: template.timezone && checkTimezone(template.timezone),
    schedule: template.schedule && checkSchedule(template.schedule),
  }
  return Object.entries(errors).flatMap(([path, message]) => (message ? { path, message } : []))
}

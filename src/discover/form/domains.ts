import { GleaneryError, type Issue } from '../../errors.ts'
import { compileSelector } from '../../extract/select.ts'
import { issuesOf, verifyAddress, verifySecrets } from '../../fetch/check.ts'
import { choicesOf } from '../../fetch/form/controls.ts'
import type { HtmlPage } from '../../fetch/form/html-page.ts'
import type { Params, Scalar } from '../../template/format/common.ts'
import type { DomainOptions } from '../../template/format/discover.ts'
import { checkCounter, counterDomain, type Domain, listDomain, narrowingOf, valuesDomain } from '../domain.ts'
import type { SeedContext } from '../types.ts'
import { checkDates, datesDomain, todayOf } from './dates.ts'

export type Setting = Pick<SeedContext, 'template' | 'createdAt' | 'narrowed'>

function isRows(options: DomainOptions): options is Params[] {
  return Array.isArray(options) && typeof options[0] === 'object'
}

/** The parameters that one entry of `params` sets. For a list of objects, its own name is only a label. */
export function namesOf(name: string, options: DomainOptions): string[] {
  return isRows(options) ? [...new Set(options.flatMap(Object.keys))] : [name]
}

/** Narrowing keeps the rows that fit. Where none does, its values take their place in each row. */
function rowsDomain(names: string[], rows: Params[], narrowed: Setting['narrowed']): Domain {
  let kept = rows
  for (const name of names) {
    kept =
      narrowingOf(narrowed, name)?.flatMap((value) => {
        const fitting = kept.filter((row) => String(row[name]) === String(value))
        return fitting.length > 0 ? fitting : kept.map((row) => ({ ...row, [name]: value }))
      }) ?? kept
  }
  const distinct = new Map(kept.map((params) => [JSON.stringify(params), { params }]))
  return listDomain(names, [...distinct.values()])
}

/** The domain, if it can be known without a request or a query. */
export function fixedDomain(name: string, options: DomainOptions, setting: Setting): Domain | undefined {
  if (isRows(options)) return rowsDomain(namesOf(name, options), options, setting.narrowed)
  const narrowed = narrowingOf(setting.narrowed, name)
  if (typeof options !== 'object' || Array.isArray(options))
    return valuesDomain(name, narrowed ?? [options].flat())
  if ('from' in options) return counterDomain(name, options, narrowed)
  if ('fromDate' in options) {
    return datesDomain(name, options, todayOf(setting.createdAt, setting.template.timezone), narrowed)
  }
  return narrowed && valuesDomain(name, narrowed)
}

/** The values of a `<select>` or of a stored field. With none, a crawl would look like an empty site. */
export async function lookUpDomain(
  name: string,
  options: DomainOptions,
  context: SeedContext,
  pageAt: (url: string | undefined) => Promise<HtmlPage>,
): Promise<Domain> {
  const orRefuse = (values: Scalar[], why: string): Domain => {
    if (values.length === 0)
      throw new GleaneryError('crawl_refused', `Parameter ${name} has no values: ${why}`)
    return valuesDomain(name, values)
  }
  if (typeof options === 'object' && 'select' in options) {
    const page = await pageAt(options.url)
    return orRefuse(
      page.all(options.select).flatMap(choicesOf),
      `"${options.select}" finds no options on ${page.url}`,
    )
  }
  const { collection, field } = options as Extract<DomainOptions, { collection: string }>
  return orRefuse(await context.valuesOf(collection, field), `no record of ${collection} has a ${field}`)
}

export function checkDomain(name: string, options: DomainOptions): Issue[] {
  const path = `discover.params.${name}`
  if (typeof options !== 'object' || Array.isArray(options)) {
    return issuesOf(path, JSON.stringify(options), verifySecrets)
  }
  if ('fromDate' in options) return checkDates(path, options)
  if ('select' in options) {
    return [
      ...issuesOf(`${path}.select`, options.select, compileSelector),
      ...issuesOf(`${path}.url`, options.url, verifyAddress),
    ]
  }
  if (!('from' in options)) return []
  return options.to === undefined
    ? [{ path, message: "needs `to`: a form's counter must end" }]
    : checkCounter(path, options)
}

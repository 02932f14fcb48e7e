import { uniq } from 'es-toolkit'
import { listOptionValues } from '../../document/form-controls.ts'
import { compileSelector } from '../../document/select.ts'
import { GleaneryError, type Issue } from '../../errors.ts'
import { collectIssues, verifySecrets, verifyUrl } from '../../fetch/check.ts'
import type { HtmlPage } from '../../fetch/form/html-page.ts'
import type { Params, Scalar } from '../../template/format/common.ts'
import type { DomainOptions } from '../../template/format/discover.ts'
import {
  checkCounter,
  counterDomain,
  getOverride,
  listDomain,
  type ParamDomain,
  valuesDomain,
} from '../domain.ts'
import type { SeedContext } from '../types.ts'
import { checkDates, datesDomain, todayInZone } from './dates.ts'

export type DomainContext = Pick<SeedContext, 'template' | 'createdAt' | 'narrowed'>

function isRows(options: DomainOptions): options is Params[] {
  return Array.isArray(options) && typeof options[0] === 'object'
}

/** The parameters that one entry of `params` sets. For a list of objects, its own name is only a label. */
export function parameterNames(name: string, options: DomainOptions): string[] {
  return isRows(options) ? uniq(options.flatMap(Object.keys)) : [name]
}

/** Narrowing keeps the matching rows. If none matches, the given value replaces that of each row. */
function rowsDomain(names: string[], rows: Params[], narrowed: DomainContext['narrowed']): ParamDomain {
  let kept = rows
  for (const name of names) {
    kept =
      getOverride(narrowed, name)?.flatMap((value) => {
        const fitting = kept.filter((row) => String(row[name]) === String(value))
        return fitting.length > 0 ? fitting : kept.map((row) => ({ ...row, [name]: value }))
      }) ?? kept
  }
  const distinct = new Map(kept.map((params) => [JSON.stringify(params), { params }]))
  return listDomain(names, [...distinct.values()])
}

/** The domain, if it can be known without a request or a query. */
export function fixedDomain(
  name: string,
  options: DomainOptions,
  context: DomainContext,
): ParamDomain | undefined {
  if (isRows(options)) return rowsDomain(parameterNames(name, options), options, context.narrowed)
  const narrowed = getOverride(context.narrowed, name)
  if (typeof options !== 'object' || Array.isArray(options))
    return valuesDomain(name, narrowed ?? [options].flat())
  if ('from' in options) return counterDomain(name, options, narrowed)
  if ('fromDate' in options) {
    return datesDomain(name, options, todayInZone(context.createdAt, context.template.timezone), narrowed)
  }
  return narrowed && valuesDomain(name, narrowed)
}

/** The values of a `<select>` or of a stored field. With none, a crawl would look like an empty site. */
export async function lookUpDomain(
  name: string,
  options: DomainOptions,
  context: SeedContext,
  pageAt: (url: string | undefined) => Promise<HtmlPage>,
): Promise<ParamDomain> {
  const orRefuse = (values: Scalar[], why: string): ParamDomain => {
    if (values.length === 0)
      throw new GleaneryError('crawl_refused', `Parameter ${name} has no values: ${why}`)
    return valuesDomain(name, values)
  }
  if (typeof options === 'object' && 'select' in options) {
    const page = await pageAt(options.url)
    return orRefuse(
      page.all(options.select).flatMap(listOptionValues),
      `"${options.select}" finds no options on ${page.url}`,
    )
  }
  const { collection, field } = options as Extract<DomainOptions, { collection: string }>
  return orRefuse(await context.valuesOf(collection, field), `no record of ${collection} has a ${field}`)
}

export function checkDomain(name: string, options: DomainOptions): Issue[] {
  const path = `discover.params.${name}`
  if (typeof options !== 'object' || Array.isArray(options)) {
    return collectIssues(path, JSON.stringify(options), verifySecrets)
  }
  if ('fromDate' in options) return checkDates(path, options)
  if ('select' in options) {
    return [
      ...collectIssues(`${path}.select`, options.select, compileSelector),
      ...collectIssues(`${path}.url`, options.url, verifyUrl),
    ]
  }
  if (!('from' in options)) return []
  return options.to === undefined
    ? [{ path, message: "needs `to`: a form's counter must end" }]
    : checkCounter(path, options)
}

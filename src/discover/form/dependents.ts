// Parameters whose value follows from another's, such as a check-out two days after the check-in.
import { errorMessage, GleaneryError, type Issue } from '../../errors.ts'
import { collectIssues } from '../../fetch/check.ts'
import type { Scalar } from '../../template/format/common.ts'
import type { Dependent, DomainOptions } from '../../template/format/discover.ts'
import type { Assignment } from '../domain.ts'
import { assignDay, parseIsoDay, verifyDateFormat } from './dates.ts'

type Domains = Record<string, DomainOptions>

export function isDependent(options: DomainOptions | undefined): options is Dependent {
  return typeof options === 'object' && 'param' in options
}

/** A date is sent in the format of the one that it depends on, unless it has its own. */
export function findDateFormat(name: string, domains: Domains): string | undefined {
  const options = domains[name]
  if (typeof options === 'object' && 'format' in options) return options.format
  return isDependent(options) ? findDateFormat(options.param, domains) : undefined
}

function derive(name: string, source: Scalar, domains: Domains): Assignment {
  const { param, addDays } = domains[name] as Dependent
  const format = findDateFormat(name, domains)
  if (addDays === undefined && !format) return { params: { [name]: source } }
  try {
    return assignDay(name, parseIsoDay(String(source)).add({ days: addDays ?? 0 }), format)
  } catch (error) {
    throw new GleaneryError('crawl_refused', `${name} needs a day in ${param}: ${errorMessage(error)}`)
  }
}

/** Adds the dependent parameters, except those that the crawl was narrowed to and so are set already. */
export function compileDependents(domains: Domains): (assignment: Assignment) => Assignment {
  const dependents = Object.entries(domains).filter(([, options]) => isDependent(options))
  return (assignment) =>
    dependents.reduce((known, [name, options]) => {
      const source = known.params[(options as Dependent).param]
      if (source === undefined || Object.hasOwn(known.params, name)) return known
      const { params, sent } = derive(name, source, domains)
      return { params: { ...known.params, ...params }, sent: { ...known.sent, ...sent } }
    }, assignment)
}

export function checkDependents(domains: Domains, parameters: string[]): Issue[] {
  const unresolved = new Set(Object.keys(domains).filter((name) => isDependent(domains[name])))
  return [...unresolved].flatMap((name) => {
    const { param, addDays, format } = domains[name] as Dependent
    const path = `discover.params.${name}`
    const issues = collectIssues(`${path}.param`, param, () => {
      if (!parameters.includes(param))
        throw new Error(`${param} is not a parameter; there are: ${parameters.join(', ')}`)
      if (unresolved.has(param)) throw new Error(`${param} depends on a parameter too, so it must come first`)
      const listed = [domains[param]]
        .flat()
        .filter((value) => value !== undefined && typeof value !== 'object')
      if (addDays !== undefined || format) for (const value of listed) parseIsoDay(String(value))
    })
    unresolved.delete(name)
    return [...issues, ...collectIssues(`${path}.format`, format, verifyDateFormat)]
  })
}

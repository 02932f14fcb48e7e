import { compileSelector } from '../../document/select.ts'
import { GleaneryError, type Issue } from '../../errors.ts'
import { inferContentType, isJsonType } from '../../fetch/body.ts'
import { collectIssues, verifyContentType, verifyPlaceholders, verifySecrets } from '../../fetch/check.ts'
import { PermanentError } from '../../fetch/errors.ts'
import { requireForm } from '../../fetch/form/form.ts'
import { type HtmlPage, parseHtmlPage } from '../../fetch/form/html-page.ts'
import type { PageRequest } from '../../fetch/types.ts'
import type { Scalar } from '../../template/format/common.ts'
import { type DomainOptions, FormOptions } from '../../template/format/discover.ts'
import { findPlaceholders } from '../../template/parameters.ts'
import { type Assignment, combinations, inBatches, type ParamDomain, refuseIfTooMany } from '../domain.ts'
import { checkUrlTemplate } from '../placeholders.ts'
import type { Discovery, DiscoveryModel, SeedContext } from '../types.ts'
import { checkDependents, compileDependents, findDateFormat, isDependent } from './dependents.ts'
import { areDistinct, countDistinct } from './distinct.ts'
import { checkDomain, type DomainContext, fixedDomain, lookUpDomain, parameterNames } from './domains.ts'
import { createFormRequestBuilder, createUrlRequestBuilder, type RequestBuilder } from './requests.ts'

interface FormPlan {
  domains: ParamDomain[]
  build: RequestBuilder
}

/** A dependent parameter that the crawl is narrowed to has values of its own. */
function listIndependent(
  { params = {} }: FormOptions,
  { narrowed }: DomainContext,
): [string, DomainOptions][] {
  return Object.entries(params).flatMap(([name, domain]): [string, DomainOptions][] => {
    if (!isDependent(domain)) return [[name, domain]]
    return Object.hasOwn(narrowed, name)
      ? [[name, { fromDate: 'today', format: findDateFormat(name, params) }]]
      : []
  })
}

/** Reads the pages that the form and its options come from. */
async function plan(options: FormOptions, context: SeedContext): Promise<FormPlan> {
  const charset = context.template.fetch?.charset
  const pages = new Map<string, HtmlPage>()
  const pageAt = async (url = options.url): Promise<HtmlPage> => {
    const page = pages.get(url) ?? parseHtmlPage(url, await context.session.fetch({ url }), charset)
    pages.set(url, page)
    return page
  }
  const domains: ParamDomain[] = []
  for (const [name, domain] of listIndependent(options, context)) {
    domains.push(fixedDomain(name, domain, context) ?? (await lookUpDomain(name, domain, context, pageAt)))
  }
  if (!options.form) {
    const [pageOfOptions] = pages.values()
    return { domains, build: createUrlRequestBuilder(options, charset ?? pageOfOptions?.encoding) }
  }
  const form = requireForm(await pageAt(), options.form)
  return {
    domains,
    build: createFormRequestBuilder(options, form, { page: options.url, selector: options.form }),
  }
}

async function* seeds(options: FormOptions, context: SeedContext): AsyncGenerator<PageRequest[]> {
  const { distinct = [] } = options
  const { domains, build } = await plan(options, context).catch((error: unknown) => {
    throw error instanceof PermanentError ? new GleaneryError('page_failed', error.message) : error
  })
  refuseIfTooMany(countDistinct(domains, distinct), context.template)
  const addDependents = compileDependents(options.params ?? {})
  function* wanted(): Generator<Assignment> {
    for (const combination of combinations(domains)) {
      const assignment = addDependents(combination)
      if (areDistinct(assignment.params, distinct)) yield assignment
    }
  }
  yield* inBatches(wanted(), ({ params, sent }) => ({ ...build({ ...params, ...sent }), params }))
}

function size(options: FormOptions, context: DomainContext): number {
  const known = listIndependent(options, context).flatMap(
    ([name, domain]) => fixedDomain(name, domain, context) ?? [],
  )
  return countDistinct(known, options.distinct ?? [])
}

/** A `<select>` may lose options by a fault, so only a change in the template's own values retires a search. */
function compileRetirement({ params = {} }: FormOptions): NonNullable<Discovery['isRetired']> {
  const readsOptions = Object.values(params).some(
    (domain) => typeof domain === 'object' && 'select' in domain,
  )
  let asked: Map<string, Set<Scalar | undefined>> | undefined
  return (request, context) => {
    if (!readsOptions) return true
    asked ??= new Map(
      Object.entries(params)
        .flatMap(([name, domain]) => fixedDomain(name, domain, context) ?? [])
        .flatMap(({ names, size, at }) =>
          names.map(
            (name) =>
              [name, new Set(Array.from({ length: size }, (_, index) => at(index).params[name]))] as const,
          ),
        ),
    )
    return [...asked].some(([name, values]) => !values.has(request.params?.[name]))
  }
}

function parameters({ params = {} }: FormOptions): string[] {
  return Object.entries(params).flatMap(([name, domain]) => parameterNames(name, domain))
}

function verifyBody({ json, body, form, method, url, params = {} }: FormOptions, names: string[]): void {
  if (form || method?.toUpperCase() === 'GET') throw new Error('cannot be used with `form` or with GET')
  if (json && body) throw new Error('give `json` or `body`, not both')
  if (json === true) return
  const text = body ?? JSON.stringify(json)
  verifySecrets(text)
  const sources = Object.values(params).flatMap((domain) => (isDependent(domain) ? domain.param : []))
  const unused = names.find((name) => ![...findPlaceholders(text + url), ...sources].includes(name))
  if (unused) throw new Error(`has no {${unused}}, so that parameter would never be sent`)
}

function check(options: FormOptions, lateParams: string[] = []): Issue[] {
  const { params = {} } = options
  const names = parameters(options)
  return [
    ...checkUrlTemplate(options.url, [...names, ...lateParams]),
    ...checkDependents(params, names),
    ...Object.entries(params).flatMap(([name, domain]) => checkDomain(name, domain)),
    ...collectIssues('discover.form', options.form, (selector) => {
      if (findPlaceholders(options.url).some((name) => names.includes(name)))
        throw new Error('needs a `url` without parameters')
      compileSelector(selector)
    }),
    ...collectIssues('discover.json', options.json || undefined, () => verifyBody(options, names)),
    ...collectIssues('discover.body', options.body, (body) => {
      verifyBody(options, names)
      // In JSON, braces may also be a GraphQL selection.
      if (!isJsonType(options.contentType ?? inferContentType(body)))
        verifyPlaceholders(body, [...names, ...lateParams])
    }),
    ...collectIssues('discover.contentType', options.contentType, (contentType) => {
      if (!options.body && !options.json) throw new Error('needs `body`')
      verifyContentType(contentType)
    }),
    ...collectIssues('discover.params', names, () => {
      const twice = names.find((name, index) => names.indexOf(name) < index)
      if (twice) throw new Error(`${twice} is set twice`)
    }),
    ...collectIssues('discover.distinct', options.distinct, (distinct) => {
      const unknown = distinct.find((name) => !names.includes(name))
      if (unknown) throw new Error(`${unknown} is not a parameter; there are: ${names.join(', ')}`)
    }),
  ]
}

export const formModel: DiscoveryModel<FormOptions> = {
  type: 'form',
  schema: FormOptions,
  check,
  parameters,
  size,
  open: (options) => ({ seeds: (context) => seeds(options, context), isRetired: compileRetirement(options) }),
}

import { errorFromIssues, type Issue } from '../errors.ts'
import { coerceToSchema } from './checks/coerce.ts'
import { didYouMean } from './checks/did-you-mean.ts'
import { checkGroups } from './checks/groups.ts'
import { checkNext } from './checks/next.ts'
import { checkSettings } from './checks/settings.ts'
import { checkSize } from './checks/size.ts'
import { Next } from './format/next.ts'
import { type DiscoverOptions, Template } from './format/template.ts'
import { getPagingParam, listBeforeNames } from './late-params.ts'
import { templateLimits } from './limits.ts'
import { isObject, joinPath } from './path.ts'

/** What the check needs of a discovery model. */
export interface DiscoverFormat {
  schema: object
  /** Paths are relative to `discover`, or start with it. */
  check?(options: DiscoverOptions, lateParams: string[]): Issue[]
  parameters?(options: DiscoverOptions): string[]
}

type FindDiscoverFormat = (type: string) => DiscoverFormat | undefined

function throwIssues(issues: Issue[]): never {
  throw errorFromIssues('template_invalid', issues.slice(0, templateLimits.issues))
}

/** Puts the options in their model's shape, and gives the model's parameters where it tells them. */
function checkDiscover(
  template: Template,
  findFormat: FindDiscoverFormat,
  types: string[],
  issues: Issue[],
): string[] | undefined {
  const { type } = template.discover
  const format = findFormat(type) ?? findFormat(type.toLowerCase())
  if (!format) {
    issues.push({
      path: 'discover.type',
      message: `"${type}" is not a discovery model${didYouMean(type, types)}`,
    })
    return undefined
  }
  const known = issues.length
  // Every model takes `next`, whether or not a plug-in's schema lists it.
  const { properties } = format.schema as { properties?: object }
  const schema = { ...format.schema, properties: { ...properties, next: Next } }
  template.discover = coerceToSchema(schema, template.discover, 'discover', issues) as DiscoverOptions
  if (issues.length > known) return undefined
  const sound = issues.some(({ path }) => /^fetch/i.test(path)) ? { ...template, fetch: {} } : template
  const lateParams = listBeforeNames(sound).concat(getPagingParam(sound) ?? [])
  issues.push(...checkNext(sound))
  for (const { path, message } of format.check?.(template.discover, lateParams) ?? [])
    issues.push({
      path: /^discover\b/.test(path) ? path : joinPath('discover', path).replace(/\.$/, ''),
      message,
    })
  return format.parameters?.(template.discover)
}

/**
 * Gives a checked copy in the format's own spelling, or throws `template_invalid` with every fault.
 * Selectors, expressions and JSONPaths are checked when the template is compiled.
 */
export function checkTemplate(
  value: unknown,
  findFormat: FindDiscoverFormat,
  types = ['links', 'sequence', 'form'],
): Template {
  if (!isObject(value))
    throwIssues([{ path: '', message: 'a template is an object with name, discover and extract' }])
  const sizeError = checkSize(value)
  if (sizeError) throwIssues([{ path: '', message: `the template ${sizeError}` }])

  // Editors find the schema through `$schema`.
  const { $schema: _, ...properties } = value
  const issues: Issue[] = []
  const template = coerceToSchema(Template, properties, '', issues) as Template
  // The later checks rely on the shape of the part that they read.
  const isValid = (...parts: (keyof Template)[]): boolean =>
    parts.every((part) => !issues.some(({ path }) => path.toLowerCase().startsWith(part)))
  const hasGroups = template.extract !== undefined && isValid('extract')
  const parameters =
    template.discover?.type && isValid('discover')
      ? checkDiscover(template, findFormat, types, issues)
      : undefined
  if (hasGroups && template.name && isValid('name', 'locale', 'timezone', 'schedule'))
    issues.push(...checkSettings(template))
  if (isValid('tests'))
    for (const [index, { file, url }] of (template.tests ?? []).entries())
      if (!file && !url) issues.push({ path: `tests[${index}]`, message: 'needs a `file` or a `url`' })
  const all = hasGroups ? issues.concat(checkGroups(template.extract, parameters)) : issues
  return all.length > 0 ? throwIssues(all) : template
}

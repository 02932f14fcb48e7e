import { errorFromIssues, type Issue } from '../errors.ts'
import { groupIssues } from './checks/groups.ts'
import { nearestHint } from './checks/nearest.ts'
import { settingIssues } from './checks/settings.ts'
import { conform } from './checks/shape.ts'
import { oversize } from './checks/size.ts'
import { type DiscoverOptions, Template } from './format/template.ts'
import { templateLimits } from './limits.ts'
import { isObject, pathTo } from './path.ts'

/** What the check needs of a discovery model. */
export interface DiscoverFormat {
  schema: object
  /** Paths are relative to `discover`, or start with it. */
  check?(options: DiscoverOptions): Issue[]
  parameters?(options: DiscoverOptions): string[]
}

type FormatOf = (type: string) => DiscoverFormat | undefined

function refuse(issues: Issue[]): never {
  throw errorFromIssues('template_invalid', issues.slice(0, templateLimits.issues))
}

/** Puts the options in their model's shape, and gives the model's parameters where it tells them. */
function checkDiscover(
  template: Template,
  formatOf: FormatOf,
  types: string[],
  issues: Issue[],
): string[] | undefined {
  const { type } = template.discover
  const format = formatOf(type) ?? formatOf(type.toLowerCase())
  if (!format) {
    issues.push({
      path: 'discover.type',
      message: `"${type}" is not a discovery model${nearestHint(type, types)}`,
    })
    return undefined
  }
  const known = issues.length
  template.discover = conform(format.schema, template.discover, 'discover', issues) as DiscoverOptions
  if (issues.length > known) return undefined
  for (const { path, message } of format.check?.(template.discover) ?? [])
    issues.push({
      path: /^discover\b/.test(path) ? path : pathTo('discover', path).replace(/\.$/, ''),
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
  formatOf: FormatOf,
  types = ['links', 'sequence', 'form'],
): Template {
  if (!isObject(value))
    refuse([{ path: '', message: 'a template is an object with name, discover and extract' }])
  const excess = oversize(value)
  if (excess) refuse([{ path: '', message: `the template ${excess}` }])

  // Editors find the schema through `$schema`.
  const { $schema: _, ...properties } = value
  const issues: Issue[] = []
  const template = conform(Template, properties, '', issues) as Template
  // The later checks rely on the shape of the part that they read.
  const isSound = (...parts: (keyof Template)[]): boolean =>
    parts.every((part) => !issues.some(({ path }) => path.toLowerCase().startsWith(part)))
  const hasGroups = template.extract !== undefined && isSound('extract')
  const parameters =
    template.discover?.type && isSound('discover')
      ? checkDiscover(template, formatOf, types, issues)
      : undefined
  if (hasGroups && template.name && isSound('name', 'locale', 'timezone', 'schedule'))
    issues.push(...settingIssues(template))
  const all = hasGroups ? issues.concat(groupIssues(template.extract, parameters)) : issues
  return all.length > 0 ? refuse(all) : template
}

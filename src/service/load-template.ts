import type { DiscoveryModel } from '../discover/types.ts'
import { errorFromIssues, GleaneryError } from '../errors.ts'
import { compileTemplate } from '../extract/compile.ts'
import { checkFetchOptions } from '../fetch/check.ts'
import { checkTemplate } from '../template/check.ts'
import type { Template } from '../template/format/template.ts'
import { isObject } from '../template/path.ts'
import { readTemplate, type TemplateFormat, withLineNumbers } from '../template/read.ts'

/** A template as it arrived: a file's content, or an object that is not yet checked. */
export type TemplateSource = { content: Uint8Array | string; format?: TemplateFormat } | { value: unknown }

/** A template that came inside JSON, as an object or as text. */
export function toTemplateSource(template: unknown): TemplateSource {
  return typeof template === 'string' ? { content: template } : { value: template }
}

/** A template that was fetched from the API can be sent back as it is. */
function withoutState(value: unknown): unknown {
  if (!isObject(value) || !('version' in value && 'updatedAt' in value)) return value
  const { version: _version, updatedAt: _updatedAt, nextRunAt: _nextRunAt, ...template } = value
  return template
}

function check(value: unknown, models: ReadonlyMap<string, DiscoveryModel>): Template {
  const template = checkTemplate(withoutState(value), (type) => models.get(type), [...models.keys()])
  const issues = checkFetchOptions(
    template,
    models.get(template.discover.type)?.parameters?.(template.discover),
  )
  if (issues.length > 0) throw errorFromIssues('template_invalid', issues)
  compileTemplate(template)
  return template
}

/** Reads a template and makes every check that needs no store. A fault in a file names its line. */
export function loadTemplate(source: TemplateSource, models: ReadonlyMap<string, DiscoveryModel>): Template {
  if ('value' in source) return check(source.value, models)
  const file = readTemplate(source.content, source.format)
  return withLineNumbers(file, () => check(file.value, models))
}

/** The request did not hold the template, so a fault says which one it is in. */
export function checkRewritten(template: Template, models: ReadonlyMap<string, DiscoveryModel>): Template {
  try {
    return loadTemplate({ value: template }, models)
  } catch (error) {
    if (!(error instanceof GleaneryError)) throw error
    throw new GleaneryError(
      error.code,
      `This would break the template "${template.name}": ${error.message}`,
      error.issues,
    )
  }
}

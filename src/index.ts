import { builtInModels } from './discover/models.ts'
import { compileTemplate as compileChecked } from './extract/compile.ts'
import type { Extractor, Page } from './extract/types.ts'
import { buildPreview } from './service/authoring/preview.ts'
import { loadTemplate } from './service/load-template.ts'
import type { Preview } from './service/shapes.ts'
import type { Template } from './template/format/template.ts'

export { buildServer, type Server } from './app.ts'
export type { Discovery, DiscoveryModel, SeedContext } from './discover/types.ts'
export { type ErrorCode, GleaneryError, type Issue } from './errors.ts'
export type { Extraction, Extractor, Page, Problem, Value } from './extract/types.ts'
export type { PageRequest } from './fetch/types.ts'
export { learn } from './induce/examples/learn.ts'
export { suggest } from './induce/suggest/suggest.ts'
export type { Settings } from './settings.ts'
export type { Template }

export interface CompiledTemplate extends Extractor {
  template: Template
  /** A page's records by collection, as a preview shows them. */
  extract(html: string, page: Pick<Page, 'url' | 'params'>): Preview
}

/** Checks a template, given as an object or as JSON, YAML or XML text, and compiles it to read many pages. */
export function compileTemplate(source: string | object): CompiledTemplate {
  const template = loadTemplate(
    typeof source === 'string' ? { content: source } : { value: source },
    builtInModels,
  )
  const extractor = compileChecked(template)
  return {
    ...extractor,
    template,
    extract: (html, page) => buildPreview(template, extractor.read({ ...page, text: html, kind: 'html' })),
  }
}

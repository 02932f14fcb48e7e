import { partition } from 'es-toolkit'
import type { DiscoveryModels } from '../crawl/plan.ts'
import { endCrawl, loadActiveCrawls, saveCrawl, toIsoTime } from '../crawl/state.ts'
import { errorFromIssues, GleaneryError } from '../errors.ts'
import { describeValue } from '../query/input.ts'
import type { Catalog } from '../store/catalog.ts'
import { convertFields, retypesFields } from '../store/edits/convert-fields.ts'
import { listFieldEffects, listRecordEffects } from '../store/edits/effects.ts'
import { rehearse } from '../store/rehearse.ts'
import { deleteTemplate, saveTemplate } from '../store/save-template.ts'
import type { DbContext, Store, WriteContext } from '../store/store.ts'
import {
  type CurrentTemplate,
  loadCurrentTemplates,
  loadVersions,
  type VersionOrigin,
} from '../store/templates.ts'
import type { Template } from '../template/format/template.ts'
import { checkRewritten, loadTemplate, type TemplateSource } from './load-template.ts'
import type { ExpectedVersions, TemplateService } from './services.ts'
import type { StoredTemplate } from './shapes.ts'

export function presentTemplate({ template, version, createdAt, dueAt }: CurrentTemplate): StoredTemplate {
  return { ...template, version, updatedAt: new Date(createdAt).toISOString(), nextRunAt: toIsoTime(dueAt) }
}

export async function getTemplate(reader: DbContext, name: string): Promise<CurrentTemplate> {
  const [current] = await loadCurrentTemplates(reader, name)
  if (!current) throw new GleaneryError('not_found', `There is no template "${name}"`)
  return current
}

function assertExpectedVersion(
  name: string,
  current: CurrentTemplate | undefined,
  expected: ExpectedVersions,
): void {
  if (current && (expected === 'any' || expected.includes(current.version))) return
  throw new GleaneryError(
    'precondition_failed',
    current
      ? `The template "${name}" is at version ${current.version}, which is not the one that you edited. Get it again, and repeat your change.`
      : `There is no template "${name}" to replace`,
  )
}

function suggestConvert(error: unknown): unknown {
  if (!(error instanceof GleaneryError) || error.code !== 'template_conflict') return error
  const advice = 'To convert the stored values as you save, add ?convert=true'
  return new GleaneryError(error.code, `${error.message}. ${advice}`, error.issues)
}

export function createTemplateService(
  store: Store,
  catalog: Catalog,
  models: DiscoveryModels,
): TemplateService {
  /** When this resolves, the change shows in this server's REST and GraphQL. */
  async function change<T>(work: (writer: WriteContext) => Promise<T>): Promise<T> {
    const result = await store.write(work)
    await catalog.refresh()
    return result
  }

  const check = (template: Template): Template => checkRewritten(template, models)

  function loadNamed(source: TemplateSource, name: string | undefined): Template {
    const template = loadTemplate(source, models)
    if (name === undefined || name === template.name) return template
    throw errorFromIssues('template_invalid', [{ path: 'name', message: `must be "${name}", as in the URL` }])
  }

  async function save(
    writer: WriteContext,
    template: Template,
    origin: VersionOrigin,
  ): Promise<StoredTemplate> {
    await saveTemplate(writer, template, origin)
    return presentTemplate(await getTemplate(writer, template.name))
  }

  return {
    list: async () => (await loadCurrentTemplates(store)).map(presentTemplate),
    get: async (name) => presentTemplate(await getTemplate(store, name)),
    check: async (source) => loadTemplate(source, models),

    async create(source) {
      const template = loadTemplate(source, models)
      return change(async (writer) => {
        if ((await loadCurrentTemplates(writer, template.name)).length > 0) {
          throw new GleaneryError(
            'template_exists',
            `The template "${template.name}" exists. Replace it with PUT /v1/templates/${template.name}.`,
          )
        }
        return save(writer, template, 'edit')
      })
    },

    async put(source, { name, expected, convert } = {}) {
      const template = loadNamed(source, name)
      return change(async (writer) => {
        const [current] = await loadCurrentTemplates(writer, template.name)
        if (expected) assertExpectedVersion(template.name, current, expected)
        if (convert && current) await convertFields(writer, current.template, template, check)
        const saved = await save(writer, template, 'edit').catch((error) => {
          throw !convert && current && retypesFields(current.template, template)
            ? suggestConvert(error)
            : error
        })
        return { template: saved, created: !current }
      })
    },

    async listEffects(source, name) {
      const template = loadNamed(source, name)
      return rehearse(store, async (writer) => {
        const before = (await getTemplate(writer, template.name)).template
        const effects = await listFieldEffects(writer, before, template)
        const since = (await writer.reserve('seq', 0)) - 1
        // Only doing it shows which values cannot be converted, and whether two records would share a key.
        const losses = await convertFields(writer, before, template, check)
        await saveTemplate(writer, template, 'edit')
        const [rekeyed, gone] = partition(
          await listRecordEffects(writer, since),
          ({ kind }) => kind === 'rekeyed',
        )
        return [...gone, ...effects, ...rekeyed].map((effect) => {
          const loss = effect.kind === 'retyped' && losses.get(effect.collection)?.get(effect.field as string)
          return loss ? { ...effect, lost: loss.count, example: describeValue(loss.example) } : effect
        })
      })
    },

    remove: (name, options) =>
      change(async (writer) => {
        // The records that a deleted template left can still be erased.
        const isErasable = options.records && (await loadVersions(writer, name, 'latest')).length > 0
        if (!isErasable) await getTemplate(writer, name)
        for (const crawl of await loadActiveCrawls(writer, name)) {
          await endCrawl(writer, crawl, 'cancelled', 'Its template was deleted')
          await saveCrawl(writer, crawl)
        }
        await deleteTemplate(writer, name, options)
      }),

    async versions(name) {
      await getTemplate(store, name)
      return (await loadVersions(store, name)).map((version) => ({
        ...version,
        createdAt: new Date(version.createdAt).toISOString(),
      }))
    },

    rollback: (name, version) =>
      change(async (writer) => {
        const { schedule } = (await getTemplate(writer, name)).template
        const [old] = Number.isSafeInteger(version) ? await loadVersions(writer, name, version) : []
        if (!old) throw new GleaneryError('not_found', `The template "${name}" has no version ${version}`)
        // Whoever has stopped the schedule does not mean a rollback to start it again.
        const value: Template = { ...old.template }
        if (schedule === undefined) delete value.schedule
        return save(writer, loadTemplate({ value }, models), 'rollback')
      }),
  }
}

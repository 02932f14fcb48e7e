import { errorFromIssues } from '../errors.ts'
import { listDescendantCollections } from '../template/groups.ts'
import { findParamsReading } from '../template/rewrite-fields.ts'
import { loadCollections, notifyCatalogChanged } from './catalog.ts'
import { loadSources } from './edits/change-fields.ts'
import { listCollections } from './edits/compare-versions.ts'
import { eraseRecords } from './records.ts'
import { deleteTemplate } from './save-template.ts'
import type { WriteContext } from './store.ts'
import { loadCurrentTemplates, loadVersions } from './templates.ts'

/** Erases a collection that no template uses any more, with its children and their history. */
export async function deleteCollection(writer: WriteContext, name: string): Promise<void> {
  const all = (await loadCollections(writer)).map(({ name: collection, parent }) => ({ collection, parent }))
  const doomed = [name, ...listDescendantCollections(all, name)]
  const current = (await loadCurrentTemplates(writer)).map(({ template }) => template)
  const issues = current.flatMap((template) => {
    const filled = doomed.find((each) => listCollections(template).has(each))
    const read = doomed.find((each) => findParamsReading(template, each).length > 0)
    const use = filled ? `fills ${filled}` : read && `takes parameters from ${read}`
    const message = `The template "${template.name}" ${use}. Delete or change that template first`
    return use ? { path: '', message } : []
  })
  if (issues.length > 0) throw errorFromIssues('template_conflict', issues)

  const sources = new Set<string>()
  for (const each of doomed) for (const source of await loadSources(writer, each)) sources.add(source.name)
  for (const source of sources) {
    const fed = listCollections(...(await loadVersions(writer, source)).map(({ template }) => template))
    const isNeeded =
      current.some((template) => template.name === source) ||
      all.some(({ collection }) => fed.has(collection) && !doomed.includes(collection))
    // A deleted template's crawls and cached pages hold the same values, so they go with its last records.
    if (!isNeeded) await deleteTemplate(writer, source, { records: true })
    else for (const each of doomed) await eraseRecords(writer, each, source)
  }
  await writer.db.deleteFrom('collections').where('name', 'in', doomed).execute()
  await notifyCatalogChanged(writer)
}

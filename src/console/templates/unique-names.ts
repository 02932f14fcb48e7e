import type { Template } from '../../template/format/template.ts'
import { listGroups } from '../../template/groups.ts'
import { withCollectionName } from '../editor/edit-fields.ts'
import { api } from '../lib/api.ts'
import { fetchCollections } from '../lib/collections.ts'
import { uniqueName } from '../lib/names.ts'

type Named = { name: string }[]

/** A generated template joins an existing collection only if its author types that name. */
export async function withUniqueNames(template: Template): Promise<Template> {
  const [{ templates }, collections] = await Promise.all([
    api<{ templates: Named }>('v1/templates'),
    fetchCollections(),
  ])
  return listGroups(template).reduce(
    (renamed, { collection }) => withCollectionName(renamed, collection, uniqueName(collection, collections)),
    { ...template, name: uniqueName(template.name, templates) },
  )
}

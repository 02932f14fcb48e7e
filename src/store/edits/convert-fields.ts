import { partition } from 'es-toolkit'
import type { Template } from '../../template/format/template.ts'
import { loadCollections } from '../catalog.ts'
import { addVersion } from '../save-template.ts'
import type { WriteContext } from '../store.ts'
import { changeFields } from './change-fields.ts'
import { findRemovedCollections, findRetypedFields, listCollections } from './compare-versions.ts'
import type { ConversionLosses } from './edit-records.ts'

export function retypesFields(before: Template, after: Template): boolean {
  return [...listCollections(before)].some((name) => findRetypedFields(before, name, after, name).size > 0)
}

/** Gives stored fields the types that a new version has for them, so that it can be saved. Returns the losses by collection. */
export async function convertFields(
  writer: WriteContext,
  before: Template,
  after: Template,
  check: (template: Template) => Template,
): Promise<Map<string, ConversionLosses>> {
  const successors = findRemovedCollections(before, after)
  const retyped = (await loadCollections(writer))
    .map((collection) => ({
      collection,
      types: findRetypedFields(
        before,
        collection.name,
        after,
        successors.get(collection.name) ?? collection.name,
      ),
    }))
    .filter(({ types }) => types.size > 0)
  const { locale, timezone } = after
  // Values are read again by the stored version's locale and zone, which the same edit may have set.
  if (retyped.length > 0 && (locale !== before.locale || timezone !== before.timezone))
    await addVersion(writer, { ...before, locale, timezone }, 'edit')
  const losses = new Map<string, ConversionLosses>()
  for (const { collection, types } of retyped) {
    // A field that is also renamed parts from the one of that name in other templates, which keeps its type.
    const [own, shared] = partition([...types], ([, { isRenamed }]) => isRenamed)
    const convert = async (some: typeof own, onlyIn?: string): Promise<ConversionLosses> =>
      some.length === 0
        ? new Map()
        : changeFields(
            writer,
            collection,
            { types: new Map(some), names: new Map(), force: true, onlyIn },
            check,
          )
    losses.set(collection.name, new Map([...(await convert(shared)), ...(await convert(own, after.name))]))
  }
  return losses
}

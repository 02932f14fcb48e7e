import type { VNode } from 'preact'
import type { CountedCollection } from '../../service/shapes.ts'
import { listDescendantCollections } from '../../template/groups.ts'
import { path, request } from '../lib/api.ts'
import { fetchCollections } from '../lib/collections.ts'
import { formatCount } from '../lib/format.ts'
import { linkTo, navigate, type Route } from '../lib/router.ts'
import { useLoad } from '../lib/use-load.ts'
import { ConfirmButton } from '../ui/dialog.tsx'
import { Card, PageHeader } from '../ui/page.tsx'
import { Await, Empty } from '../ui/states.tsx'
import { CollectionSettings } from './collection-settings.tsx'
import { Keys } from './keys.tsx'
import { Webhooks } from './webhooks.tsx'

function DeleteButton({
  collection,
  collections,
}: {
  collection: CountedCollection
  collections: CountedCollection[]
}): VNode {
  const { name } = collection
  const children = listDescendantCollections(
    collections.map((each) => ({ collection: each.name, parent: each.parent })),
    name,
  )
  const counts = collections
    .filter((each) => each === collection || children.includes(each.name))
    .map((each) => `${formatCount(each.count, 'record')} of ${each.name}`)
  const remove = (): Promise<void> =>
    request(path`v1/collections/${name}`, { method: 'DELETE' }).then(() => navigate(linkTo(['settings'])))
  return (
    <ConfirmButton
      label="Delete the collection"
      title={`Delete ${name}?`}
      confirm="Erase the records"
      onConfirm={remove}
    >
      <p>
        No template fills it any more. This erases {counts.join(' and ')}, with their history, and cannot be
        undone.
      </p>
    </ConfirmButton>
  )
}

export function SettingsPage({ route }: { route: Route }): VNode {
  const loaded = useLoad(fetchCollections, [])
  const [, name] = route.segments
  const collection = loaded.value?.find((each) => each.name === name)
  const back = name ? { link: linkTo(['settings']), label: 'Settings' } : undefined
  return (
    <>
      <PageHeader title={name ? `Settings of ${name}` : 'Settings'} back={back}>
        {collection?.templates.length === 0 && (
          <DeleteButton collection={collection} collections={loaded.value ?? []} />
        )}
      </PageHeader>
      <Await loaded={loaded}>
        {(collections) => {
          if (collection) return <CollectionSettings collection={collection} onSaved={loaded.reload} />
          if (name) return <Empty title={`There is no collection “${name}”`} />
          const names = collections.map((each) => each.name)
          return (
            <>
              <Card title="Collections">
                <p class="muted">
                  Each has settings for matching, synonyms and exchange rates. One that no template fills can
                  be deleted there.
                </p>
                <div class="row">
                  {names.map((each) => (
                    <a key={each} class="button" href={linkTo(['settings', each])}>
                      {each}
                    </a>
                  ))}
                </div>
              </Card>
              <Keys collections={collections} />
              <Webhooks collections={collections} />
            </>
          )
        }}
      </Await>
    </>
  )
}

import type { VNode } from 'preact'
import { fetchCollections } from '../lib/collections.ts'
import { linkTo, type Route } from '../lib/router.ts'
import { useLoad } from '../lib/use-load.ts'
import { Card, PageHeader } from '../ui/page.tsx'
import { Await, Empty } from '../ui/states.tsx'
import { CollectionSettings } from './collection-settings.tsx'
import { Keys } from './keys.tsx'
import { Webhooks } from './webhooks.tsx'

export function SettingsPage({ route }: { route: Route }): VNode {
  const loaded = useLoad(fetchCollections, [])
  const [, name] = route.segments
  const back = name ? { link: linkTo(['settings']), label: 'Settings' } : undefined
  return (
    <>
      <PageHeader title={name ? `Settings of ${name}` : 'Settings'} back={back} />
      <Await loaded={loaded}>
        {(collections) => {
          const collection = collections.find((each) => each.name === name)
          if (collection) return <CollectionSettings collection={collection} onSaved={loaded.reload} />
          if (name) return <Empty title={`There is no collection “${name}”`} />
          const names = collections.map((each) => each.name)
          return (
            <>
              <Card title="Collections">
                <p class="muted">Each has settings for matching, synonyms and exchange rates.</p>
                <div class="row">
                  {names.map((each) => (
                    <a key={each} class="button" href={linkTo(['settings', each])}>
                      {each}
                    </a>
                  ))}
                </div>
              </Card>
              <Keys collections={names} />
              <Webhooks collections={names} />
            </>
          )
        }}
      </Await>
    </>
  )
}

import type { VNode } from 'preact'
import { fetchCollections } from '../lib/collections.ts'
import { linkTo, type Route } from '../lib/router.ts'
import { useLoad } from '../lib/use-load.ts'
import { RecordPage } from '../record/record-page.tsx'
import { PageHeader } from '../ui/page.tsx'
import { Await, Empty } from '../ui/states.tsx'
import { AllCollections } from './all-collections.tsx'
import { SearchPage } from './search-page.tsx'

function NoCollections({ isAdmin }: { isAdmin: boolean }): VNode {
  return (
    <>
      <PageHeader title="Search" />
      <Empty title="Nothing to search yet">
        <p>Records appear here once a template has been saved and crawled.</p>
        {isAdmin && (
          <a class="button primary" href={linkTo(['new'])}>
            Start from a page's URL
          </a>
        )}
      </Empty>
    </>
  )
}

export function SearchSection({ route, isAdmin }: { route: Route; isAdmin: boolean }): VNode {
  const loaded = useLoad(fetchCollections, [])
  const [, name, id] = route.segments
  return (
    <Await loaded={loaded}>
      {(collections) => {
        if (collections.length === 0) return <NoCollections isAdmin={isAdmin} />
        if (!name) return <AllCollections collections={collections} query={route.query} />
        const collection = collections.find((other) => other.name === name)
        if (!collection) {
          return (
            <>
              <PageHeader title="Search" />
              <Empty title={`There is no collection “${name}”`}>
                <a href={linkTo(['search'])}>See the collections</a>
              </Empty>
            </>
          )
        }
        if (id)
          return (
            <RecordPage
              collections={collections}
              collection={collection}
              id={id}
              isAdmin={isAdmin}
              currency={route.query.get('currency') ?? ''}
            />
          )
        return (
          <SearchPage
            collections={collections}
            collection={collection}
            query={route.query}
            isAdmin={isAdmin}
          />
        )
      }}
    </Await>
  )
}

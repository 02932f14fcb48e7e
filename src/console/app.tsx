import type { VNode } from 'preact'
import { useEffect, useErrorBoundary, useRef } from 'preact/hooks'
import { CrawlList } from './crawls/crawl-list.tsx'
import { CrawlPage } from './crawls/crawl-page.tsx'
import { Explorer } from './graphql/explorer.tsx'
import { onKeyLost, savedKey, signOut } from './lib/api.ts'
import { linkTo, navigate, type Route, useRoute } from './lib/router.ts'
import { useLoad } from './lib/use-load.ts'
import { SearchSection } from './search/search-section.tsx'
import { SettingsPage } from './settings/settings-page.tsx'
import { fetchRole, type Role, SignIn } from './sign-in.tsx'
import { NewTemplate } from './templates/new-template.tsx'
import { TemplateList } from './templates/template-list.tsx'
import { TemplatePage } from './templates/template-page.tsx'
import { Await, Failure } from './ui/states.tsx'

const SECTIONS = {
  search: 'Search',
  templates: 'Templates',
  crawls: 'Crawls',
  settings: 'Settings',
  graphql: 'GraphQL',
}

function Content({ route, role, onSignIn }: { route: Route; role: Role; onSignIn(role: Role): void }): VNode {
  const [crash, retry] = useErrorBoundary()
  const [section = 'search', name] = route.segments
  if (crash) return <Failure error={crash} retry={retry} />
  if (section === 'search' && role !== 'none')
    return <SearchSection route={route} isAdmin={role === 'admin'} />
  if (role !== 'admin' || section === 'sign-in') return <SignIn onDone={onSignIn} />
  if (section === 'new') return <NewTemplate key={route.query.get('url')} query={route.query} />
  if (section === 'templates') return name ? <TemplatePage name={name} /> : <TemplateList />
  if (section === 'crawls') return name ? <CrawlPage id={name} /> : <CrawlList />
  if (section === 'settings') return <SettingsPage route={route} />
  return section === 'graphql' ? <Explorer query={route.query} /> : <SearchSection route={route} isAdmin />
}

function TopBar({ section, role }: { section: string; role?: Role }): VNode {
  return (
    <header class="top-bar">
      <a class="brand" href={linkTo([])}>
        <img src="icon.svg" alt="" width={26} height={26} />
        Gleanery
      </a>
      {role === 'admin' && (
        <nav aria-label="Sections">
          {Object.entries(SECTIONS).map(([name, label]) => (
            <a key={name} href={linkTo([name])} aria-current={name === section ? 'page' : undefined}>
              {label}
            </a>
          ))}
        </nav>
      )}
      <div class="row account">
        <a href="docs">API reference</a>
        {role === 'read' && !savedKey() && <a href={linkTo(['sign-in'], { from: location.hash })}>Sign in</a>}
        {savedKey() && (
          <button type="button" class="quiet" onClick={signOut}>
            Sign out
          </button>
        )}
      </div>
    </header>
  )
}

export function App(): VNode {
  const route = useRoute()
  const role = useLoad(() => fetchRole(savedKey()), [])
  const [section = 'search'] = route.segments
  const page = route.segments.join('/')

  useEffect(() => onKeyLost(role.reload), [])

  // As after a page load: at the top, and with the keyboard's next stop in the new content.
  const main = useRef<HTMLElement>(null)
  useEffect(() => {
    scrollTo(0, 0)
    main.current?.focus({ preventScroll: true })
  }, [page])

  function signedIn(given: Role): void {
    const from = route.query.get('from') ?? ''
    if (section === 'sign-in' || (given !== 'admin' && section !== 'search'))
      navigate(from.startsWith('#/search') ? from : linkTo([]), { replace: true })
    role.reload()
  }

  return (
    <>
      <TopBar section={section === 'new' ? 'templates' : section} role={role.value} />
      <main ref={main} tabIndex={-1} class="stack">
        <Await loaded={role}>
          {(value) => <Content key={page} route={route} role={value} onSignIn={signedIn} />}
        </Await>
      </main>
    </>
  )
}

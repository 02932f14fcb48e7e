import type { ComponentChildren, VNode } from 'preact'
import type { PageSource } from '../../service/shapes.ts'
import type { Template } from '../../template/format/template.ts'
import { api } from '../lib/api.ts'
import { useLoad, withoutStale } from '../lib/use-load.ts'
import { Await } from '../ui/states.tsx'
import { withPaging } from './edit-paging.ts'

interface Props {
  template: Template
  /** Empty for the template's first page. */
  url: string
  children(page: PageSource): ComponentChildren
}

/** Fetches a page as the template would, with its login and its browser, but loads no more of its list. */
export function WithPage({ template, url, children }: Props): VNode {
  const body = { template: withPaging(template, {}), url: url || undefined }
  const loaded = useLoad((signal) => api<PageSource>('v1/fetch', { body, signal }), [url])
  return (
    <Await loaded={withoutStale(loaded)} label="Fetching the page">
      {children}
    </Await>
  )
}

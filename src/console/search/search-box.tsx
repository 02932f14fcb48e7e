import type { VNode } from 'preact'
import { MAX_QUERY_LENGTH } from '../../query/limits.ts'
import type { CountedCollection } from '../../service/shapes.ts'
import { linkTo, navigate, setQuery } from '../lib/router.ts'
import { type Choice, Select } from '../ui/controls.tsx'

export const TYPING_DELAY_MS = 80

interface Props {
  collections: CountedCollection[]
  /** Empty for all of them. */
  collection: string
  words: string
}

export function SearchBox({ collections, collection, words }: Props): VNode {
  const choices: Choice[] = [['', 'Everywhere'], ...collections.map(({ name }): Choice => [name, name])]
  return (
    <search class="search-box">
      <Select
        label="Collection"
        hideLabel
        value={collection}
        choices={choices}
        onChange={(name) => navigate(linkTo(name ? ['search', name] : ['search'], words ? { q: words } : {}))}
      />
      <input
        type="search"
        aria-label="Search words"
        placeholder={`Search ${collection || 'everything'}`}
        maxLength={MAX_QUERY_LENGTH}
        value={words}
        onInput={({ currentTarget }) => setQuery({ q: currentTarget.value, page: '' }, { replace: true })}
      />
    </search>
  )
}

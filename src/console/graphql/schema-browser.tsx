import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { api } from '../lib/api.ts'
import { useLoad } from '../lib/use-load.ts'
import { TextInput } from '../ui/controls.tsx'
import { Card } from '../ui/page.tsx'
import { Await } from '../ui/states.tsx'

const TYPE_QUERY = `query ($name: String!) {
  __type(name: $name) {
    description
    fields { name description type { ...Reference } args { name type { ...Reference } } }
    inputFields { name description type { ...Reference } }
    enumValues { name }
  }
}
fragment Reference on __Type { kind name ofType { kind name ofType { kind name ofType { kind name } } } }`

interface Reference {
  kind: string
  name: string | null
  ofType?: Reference | null
}

interface Member {
  name: string
  description?: string | null
  type?: Reference
  args?: Member[]
}

type TypeInfo = { description: string | null } & Record<
  'fields' | 'inputFields' | 'enumValues',
  Member[] | null
>

function TypeLink({
  type: { kind, name, ofType },
  open,
}: {
  type: Reference
  open(name: string): void
}): VNode {
  if (ofType) {
    const inner = <TypeLink type={ofType} open={open} />
    return kind === 'LIST' ? <>[{inner}]</> : <>{inner}!</>
  }
  if (kind === 'SCALAR') return <span class="muted">{name}</span>
  return (
    <button type="button" class="link" onClick={() => open(name as string)}>
      {name}
    </button>
  )
}

function Signature({ member: { name, type }, open }: { member: Member; open(name: string): void }): VNode {
  return (
    <code>
      {name}
      {type && (
        <>
          : <TypeLink type={type} open={open} />
        </>
      )}
    </code>
  )
}

export function SchemaBrowser(): VNode {
  const [trail, setTrail] = useState(['Query'])
  const [words, setWords] = useState('')
  const name = trail.at(-1) as string
  const body = { query: TYPE_QUERY, variables: { name } }
  const loaded = useLoad(
    async () => (await api<{ data: { __type: TypeInfo } }>('graphql', { body })).data.__type,
    [name],
  )
  const show = (names: string[]): void => {
    setTrail(names)
    setWords('')
  }
  const open = (next: string): void => show([...trail, next])
  const turn = (
    <button
      type="button"
      class="link"
      onClick={() => (trail.length > 1 ? show(trail.slice(0, -1)) : open('Mutation'))}
    >
      {trail.length > 1 ? `Back to ${trail.at(-2)}` : 'Mutation'}
    </button>
  )

  return (
    <Card title={name} actions={turn}>
      <TextInput
        label="Find a field"
        hideLabel
        type="search"
        placeholder="Find a field"
        value={words}
        onChange={setWords}
      />
      <Await loaded={loaded}>
        {({ fields, inputFields, enumValues }) => (
          <ul class="members">
            {(fields ?? inputFields ?? enumValues ?? [])
              .filter((member) => member.name.toLowerCase().includes(words.toLowerCase()))
              .map((member) => (
                <li key={member.name}>
                  <Signature member={member} open={open} />
                  {member.description && <small>{member.description}</small>}
                  {!!member.args?.length && (
                    <details>
                      <summary>Arguments</summary>
                      {member.args.map((argument) => (
                        <Signature key={argument.name} member={argument} open={open} />
                      ))}
                    </details>
                  )}
                </li>
              ))}
          </ul>
        )}
      </Await>
    </Card>
  )
}

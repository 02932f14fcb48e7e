import type { ComponentChildren, VNode } from 'preact'
import { useEffect, useId } from 'preact/hooks'

interface HeaderProps {
  title: string
  back?: { link: string; label: string }
  about?: ComponentChildren
  /** The page's actions. */
  children?: ComponentChildren
}

export function PageHeader({ title, back, about, children }: HeaderProps): VNode {
  useEffect(() => {
    document.title = `${title} · Gleanery`
  }, [title])
  return (
    <div class="page-header">
      <div>
        {back && (
          <a class="back" href={back.link}>
            {back.label}
          </a>
        )}
        <h1>{title}</h1>
        {about && <p class="muted">{about}</p>}
      </div>
      <div class="row">{children}</div>
    </div>
  )
}

interface CardProps {
  title: string
  actions?: ComponentChildren
  children: ComponentChildren
}

export function Card({ title, actions, children }: CardProps): VNode {
  const id = useId()
  return (
    <section class="card" aria-labelledby={id}>
      <div class="row spread">
        <h2 id={id}>{title}</h2>
        {actions && <div class="row">{actions}</div>}
      </div>
      {children}
    </section>
  )
}

interface TableProps {
  label: string
  /** A text is a plain heading. */
  headings: (string | VNode)[]
  children: ComponentChildren
}

export function Table({ label, headings, children }: TableProps): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be within the keyboard's reach
    <div class="table" tabIndex={0}>
      <table aria-label={label}>
        <thead>
          <tr>{headings.map((cell) => (typeof cell === 'string' ? <th key={cell}>{cell}</th> : cell))}</tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  )
}

export function VisuallyHiddenHeading({ label }: { label: string }): VNode {
  return (
    <th>
      <span class="unseen">{label}</span>
    </th>
  )
}

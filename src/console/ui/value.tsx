import { decodeXML } from 'entities/decode'
import type { ComponentChildren, VNode } from 'preact'
import type { GeoPoint } from '../../extract/types.ts'
import type { FieldType } from '../../template/format/field.ts'
import { fieldTypes } from '../../types/registry.ts'
import { formatBoolean, formatInstant } from '../lib/format.ts'

/** Only http and https URLs become links. */
export function UrlLink({ url }: { url: string }): VNode {
  if (!/^https?:\/\//i.test(url)) return <span>{url}</span>
  return (
    <a class="url" href={url} target="_blank" rel="noopener noreferrer">
      {url.replace(/^https?:\/\//i, '')}
    </a>
  )
}

/** Rebuilds a highlight from its pieces, so that none of it is ever parsed as markup. */
function renderHighlight(html: string): ComponentChildren {
  return html.split(/<\/?mark>/).map((piece, index) => {
    const text = decodeXML(piece)
    return index % 2 ? <mark key={index}>{text}</mark> : text
  })
}

interface Props {
  value: unknown
  type?: FieldType
  highlight?: string | string[]
}

export function Value({ value, type, highlight }: Props): VNode {
  if (value === null || value === undefined) return <span class="muted">–</span>
  if (Array.isArray(value)) {
    const items = value.map((item, index) => (
      <Value key={index} value={item} type={type} highlight={highlight?.[index]} />
    ))
    return <>{items.flatMap((item, index) => (index ? [', ', item] : item))}</>
  }
  if (typeof highlight === 'string') return <>{renderHighlight(highlight)}</>
  if (typeof value === 'boolean') return <>{formatBoolean(value)}</>
  if (typeof value === 'object') return <>{`${(value as GeoPoint).lat}, ${(value as GeoPoint).lng}`}</>
  const text = String(value)
  if (type && fieldTypes[type].isUrl) return <UrlLink url={text} />
  if (!type || !fieldTypes[type].isInstant || Number.isNaN(Date.parse(text))) return <>{text}</>
  return (
    <time dateTime={text} title={text}>
      {formatInstant(text)}
    </time>
  )
}

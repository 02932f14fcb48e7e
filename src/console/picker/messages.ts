/** A value that was clicked or selected in the page. */
export interface Pick {
  /** Names the element in later messages. */
  id: number
  text: string
  /** Selects the element in the page's source, to tell it from others with the same text. */
  css?: string
  /** The selectors of the elements around it that may be records of a list. */
  records?: string[]
  /** Where it links to, or an image's source. */
  link?: string
  /** The words beside it or the markup's name for it, as a first name for the field. */
  hint: string
}

export type ToFrame =
  | { kind: 'page'; url: string; text: string; format: 'html' | 'xml' | 'json' | 'text' }
  | { kind: 'sheets'; sheets: string[] }
  | { kind: 'look'; isPlain: boolean }
  | { kind: 'marks'; ids: number[] }

export type FromFrame = { kind: 'ready' } | { kind: 'sheets'; urls: string[] } | { kind: 'pick'; pick: Pick }

// The questions about a list that a trial could not read to its ends.
import type { FetchOptions } from '../../template/format/fetch.ts'
import { writePointer } from './answer.ts'
import type { Question } from './shapes.ts'

const ACCEPT = { id: 'enough', label: 'These rows are enough', patch: [] }

/** `untried` is a browser action that may reach the rest. */
export function askAboutPaging(
  rows: number,
  total?: number,
  untried?: { fetch: FetchOptions; cause: string },
): Question {
  const sign =
    total && total > rows ? `The site says that the list has ${total} rows` : 'The list seems to go on'
  const advice = untried
    ? `Its button could not be tried: ${untried.cause}`
    : 'Set `discover.next`, or search more narrowly'
  const options = untried
    ? [
        {
          id: 'browser',
          label: 'Press the button in a browser',
          patch: [{ op: 'add' as const, path: writePointer('fetch'), value: untried.fetch }],
        },
      ]
    : []
  return {
    field: '_paging',
    text: `${sign}, but only ${rows} were reached. Are they enough? ${advice}.`,
    options: [...options, ACCEPT],
  }
}

export function askAboutStart(url: string): Question {
  return {
    field: '_paging',
    text: `The list may begin before ${url}, which is as far back as it was followed. What is the URL of its first page?`,
    options: [ACCEPT],
    valuesAt: writePointer('discover', 'start'),
  }
}

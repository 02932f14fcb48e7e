import { isEqual } from 'es-toolkit'
import type { OpenPage } from '../../extract/open-page.ts'
import type { Evidence } from '../discovery/types.ts'
import { completeTemplate } from '../schema/complete.ts'
import { readFirstPage } from './records.ts'
import type { Candidate } from './shapes.ts'

/** Gives a candidate its route, its key and its questions. */
export function completeCandidate(
  draft: Candidate,
  pages: OpenPage[],
  evidence: Evidence | undefined,
): Candidate {
  const { template, questions, trial } = completeTemplate(draft.template, pages, { evidence })

  return {
    ...draft,
    template,
    ...(!isEqual(template.extract, draft.template.extract) && readFirstPage(template, pages)),
    ...(questions.length > 0 && { questions }),
    ...(trial && { trial }),
  }
}

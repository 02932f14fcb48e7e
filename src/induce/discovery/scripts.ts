import { compileSelector } from '../../document/select.ts'
import { hasMoreTextThan, visibleText } from '../../document/text.ts'
import type { OpenPage } from '../../extract/open-page.ts'

const SCRIPTS = compileSelector('script:not([type*=json])')
const CONTAINERS = compileSelector(
  'ul, ol, tbody, table, main, section, div[id], div[class*=list], div[class*=result], div[class*=grid]',
)
const MAX_SHELL_LENGTH = 200
const MAX_PLACEHOLDER_LENGTH = 50
const PLACEHOLDER = /^(?:(?:loading|please wait|lädt|wird geladen|chargement|cargando)\b.{0,30})?$/i

/** Whether a page has scripts, and an empty place into which they may draw a list. */
export function mayBeDrawnByScript(open: OpenPage): boolean {
  if (open.page.kind !== 'html' || !SCRIPTS.first(open.document)) return false
  return (
    !hasMoreTextThan(open.document, MAX_SHELL_LENGTH) ||
    CONTAINERS.all(open.document).some(
      (element) =>
        !hasMoreTextThan(element, MAX_PLACEHOLDER_LENGTH) && PLACEHOLDER.test(visibleText(element)),
    )
  )
}

import { templateLimits } from '../limits.ts'

/** Names that the API gives another meaning. */
const RESERVED = {
  field: ['parent', 'and', 'or'],
  collection: ['templates', 'template', 'crawls', 'crawl', 'collections', 'changes', 'search'],
}

const TOO_LONG = `is longer than ${templateLimits.nameLength} characters`

/** Collections and fields become GraphQL names. */
export function checkName(name: string, kind: keyof typeof RESERVED): string | undefined {
  if (name.length > templateLimits.nameLength) return TOO_LONG
  if (RESERVED[kind].includes(name)) return `"${name}" is reserved; give the ${kind} another name`
  if (/^[A-Za-z]\w*$/.test(name)) return undefined
  const hint = kind === 'field' ? '; `label` takes any text' : ''
  return `"${name}" must start with an ASCII letter and go on with letters, digits or _${hint}`
}

/** A template's name stands in the path of a URL. */
export function checkTemplateName(name: string): string | undefined {
  if (name.length > templateLimits.nameLength) return TOO_LONG
  if (/^[A-Za-z\d][\w.-]*$/.test(name)) return undefined
  return `"${name}" must start with an ASCII letter or digit and go on with those, _, . or -; \`label\` takes any text`
}

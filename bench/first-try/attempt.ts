// What a new user does: gives one URL, registers the first candidate as it is, and crawls.
import { maxBy, uniq } from 'es-toolkit'
import { makeSite, type Site, serveSite } from './site.ts'

/** `asked` and `flagged` are not right either, but a question, a message or the crawl's status says so. */
export type Verdict = 'right' | 'asked' | 'flagged' | 'silently wrong'

/** Counts the wanted values that have a stored one of their own. Types count, so the text "5" is not 5. */
function countShared(wanted: unknown[], stored: unknown[]): number {
  const left = stored.map((value) => JSON.stringify(value))
  return wanted.filter((value) => {
    const index = left.indexOf(JSON.stringify(value))
    return index >= 0 && left.splice(index, 1)
  }).length
}

/** Says how the records differ from the site's rows. Each column may be in any one field, and more fields are allowed. */
export function findDifference({ rows, columns }: Pick<Site, 'rows' | 'columns'>, records: object[]) {
  const fields = uniq(records.flatMap(Object.keys))
  const matches = columns.map(({ name }) => {
    const wanted = rows.map((row) => row[name])
    const counts = fields.map((field) => ({
      name,
      field,
      count: countShared(
        wanted,
        records.map((record) => record[field]),
      ),
    }))
    return maxBy(counts, ({ count }) => count) ?? { name, field: '', count: 0 }
  })
  const right = countShared(
    rows.map((row) => matches.map(({ name }) => row[name])),
    records.map((record) => matches.map(({ field }) => record[field])),
  )
  if (right === rows.length && records.length === right) return undefined
  const byColumn = matches.map(({ name, count }) => `${name} ${count}`).join(', ')
  return `${right} of ${rows.length} rows right, ${records.length} stored (${byColumn})`
}

/** All sites are on one host, so their suggested names would clash. */
const addSuffix = (template, suffix: number) => ({
  ...JSON.parse(JSON.stringify(template), (key, value) =>
    key === 'collection' && typeof value === 'string' ? `${value}_${suffix}` : value,
  ),
  name: `site-${suffix}`,
})

export async function attemptSite(scope, server, seed: number) {
  const site = makeSite(seed)
  const url = (await serveSite(scope, site)) + site.entry
  const outcome = (verdict: Verdict, note?: string, candidate?: object) => ({
    seed,
    kinds: site.kinds,
    verdict,
    note,
    candidate,
  })
  const { body } = await server.call('POST', '/v1/suggest', { pages: [{ url }] })
  const [candidate] = body.candidates ?? []
  if (!candidate) return outcome('flagged', body.message ?? JSON.stringify(body))

  const template = addSuffix(candidate.template, seed)
  const registered = await server.call('PUT', `/v1/templates/${template.name}`, template)
  if (registered.status >= 300) return outcome('flagged', registered.text, candidate)
  const { status } = await server.crawl(template.name)
  const difference = findDifference(site, await server.records(template.extract[0].collection))
  if (status !== 'done') return outcome('flagged', `${status}: ${difference ?? 'all rows right'}`, candidate)
  if (!difference) return outcome('right', undefined, candidate)
  return outcome(candidate.questions?.length ? 'asked' : 'silently wrong', difference, candidate)
}

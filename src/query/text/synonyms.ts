import { uniqBy } from 'es-toolkit'
import { MAX_SYNONYM_TERMS } from '../limits.ts'
import { listInflections } from './grammar.ts'
import { parseTextQuery, type Term } from './terms.ts'

/** A part of a query. A record must have all the terms of one of its wordings, the first of which is as typed. */
export type Clause = Term[][]

/** By the spelling of a word or phrase, all that mean the same. */
type Thesaurus = Map<string, Term[][]>

/** Whether words are written apart, with a hyphen or as one does not matter. */
function spell(terms: Term[]): string {
  return terms.map(({ text }) => text).join('')
}

/** A synonym was not typed, and so is never the start of a longer word. */
export function parseSynonym(phrase: string): Term[] {
  return parseTextQuery(phrase).terms.map(({ compound, ...term }) => ({
    ...term,
    isPrefix: false,
    ...(compound && { compound: { ...compound, isPrefix: false } }),
  }))
}

function buildThesaurus(groups: string[][]): Thesaurus {
  const thesaurus: Thesaurus = new Map()
  for (const group of groups) {
    const phrases = group.map(parseSynonym)
    for (const spelling of phrases.map(spell))
      thesaurus.set(spelling, [...(thesaurus.get(spelling) ?? []), ...phrases])
  }
  return thesaurus
}

const thesauruses = new WeakMap<string[][], Thesaurus>()

/** The longest run of terms at the start that has synonyms, or else the first term alone. */
function readClause(terms: Term[], thesaurus: Thesaurus): Clause {
  for (let length = Math.min(terms.length, MAX_SYNONYM_TERMS); length > 0; length--) {
    const typed = terms.slice(0, length)
    const spelling = spell(typed)
    const known = [spelling, ...listInflections(spelling)].find((form) => thesaurus.has(form))
    if (known === undefined) continue
    return uniqBy([typed, ...(thesaurus.get(known) ?? [])], (wording) =>
      wording.map(({ text }) => text).join(' '),
    )
  }
  return [terms.slice(0, 1)]
}

/** What a record must hold to match a query's terms, given a collection's `synonyms`. */
export function toClauses(terms: Term[], synonyms?: string[][] | false): Clause[] {
  if (!synonyms) return [[terms]]
  const thesaurus = thesauruses.get(synonyms) ?? buildThesaurus(synonyms)
  thesauruses.set(synonyms, thesaurus)
  const clauses: Clause[] = []
  for (let done = 0; done < terms.length; ) {
    const clause = readClause(terms.slice(done), thesaurus)
    clauses.push(clause)
    done += (clause[0] as Term[]).length
  }
  return clauses
}

export function countWordings(clauses: Clause[]): number {
  return clauses.reduce((count, clause) => count * clause.length, 1)
}

/** Each way to word the whole query, as typed first. */
export function listWordings(clauses: Clause[]): Term[][] {
  return clauses.reduce<Term[][]>(
    (starts, clause) => starts.flatMap((start) => clause.map((terms) => [...start, ...terms])),
    [[]],
  )
}

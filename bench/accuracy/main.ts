import { existsSync } from 'node:fs'
import { corpusFolder } from '../../test/support/corpus.ts'
import { checkFloors, type FloorCheck } from './floors.ts'
import type { ReportRow } from './score.ts'

const PARTS = ['suggest', 'auto', 'learn', 'repair', 'text', 'matching']

function fail(message: string): never {
  console.error(message)
  process.exit(2)
}

function meetsTarget({ score, heldOut = score, target, below }: ReportRow): boolean {
  return target === undefined || [score, heldOut].every((value) => (below ? value < target : value >= target))
}

function formatRow(row: ReportRow): string {
  const target = row.target === undefined ? '' : `${row.below ? 'under ' : ''}${row.target}`
  const verdict = meetsTarget(row) ? target : `${target} (missed)`
  const cells = [row.work, row.score.toFixed(1), row.heldOut?.toFixed(1), verdict, row.peer, row.note]
  return `| ${cells.join(' | ')} |`
}

const asked = process.argv.slice(2)
const unknown = asked.find((part) => !PARTS.includes(part))
if (unknown) fail(`Unknown part "${unknown}". The parts are: ${PARTS.join(', ')}.`)
if (!existsSync(corpusFolder)) fail(`No corpus at ${corpusFolder}. Set GLEANERY_CORPUS to its folder.`)

const failures: FloorCheck[] = []
console.log('| Work | Tuned on | Kept aside | Target | Peer | Note |\n| --- | --- | --- | --- | --- | --- |')
for (const part of asked.length > 0 ? asked : PARTS) {
  const { run } = await import(`./${part}.ts`)
  for (const row of await run()) {
    console.log(formatRow(row))
    failures.push(...checkFloors(row).filter(({ holds }) => !holds))
  }
}
for (const { message } of failures) console.error(`Worse than its floor: ${message}`)
if (failures.length > 0) process.exitCode = 1

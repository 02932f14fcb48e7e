import { readFileSync } from 'node:fs'
import { errorFromIssues, GleaneryError } from '../errors.ts'
import type { TemplateSource } from '../service/load-template.ts'
import { detectFileFormat } from '../template/read.ts'

export function readTemplateFile(file: string): TemplateSource {
  return { content: readFileSync(file), format: detectFileFormat(file) }
}

/** Puts the file's name before the faults that are found in it. */
export async function withFileName<T>(file: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work()
  } catch (error) {
    if (!(error instanceof GleaneryError)) throw error
    const faults =
      error.issues.length > 0 ? error.issues.map((issue) => errorFromIssues(error.code, [issue])) : [error]
    throw new GleaneryError(error.code, faults.map(({ message }) => `${file}: ${message}`).join('\n'))
  }
}

import { errorFromIssues, errorMessage, type Issue } from '../errors.ts'

/** Collects the issues found at and below one path of a template, so that all are reported together. */
export class IssueCollector {
  readonly path: string
  readonly #issues: Issue[]

  constructor(path = '', issues: Issue[] = []) {
    this.path = path
    this.#issues = issues
  }

  at(step: string | number): IssueCollector {
    const path = typeof step === 'number' ? `${this.path}[${step}]` : `${this.path}${this.path && '.'}${step}`
    return new IssueCollector(path, this.#issues)
  }

  /** Compiles one property. Gives undefined if it is absent or faulty. */
  compile<Owner, Name extends keyof Owner & string, Compiled>(
    owner: Owner,
    name: Name,
    compile: (value: NonNullable<Owner[Name]>) => Compiled,
  ): Compiled | undefined {
    const value = owner[name]
    if (value === undefined || value === null) return undefined
    try {
      return compile(value)
    } catch (error) {
      const shown = typeof value === 'string' ? `cannot use \`${value}\`: ` : ''
      this.#issues.push({ path: this.at(name).path, message: shown + errorMessage(error) })
      return undefined
    }
  }

  throwIfAny(): void {
    if (this.#issues.length > 0) throw errorFromIssues('template_invalid', this.#issues)
  }
}

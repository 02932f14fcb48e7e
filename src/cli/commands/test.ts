import { readFileSync, writeFileSync } from 'node:fs'
import { basename, dirname, relative, resolve, sep } from 'node:path'
import { attempt, isEqual } from 'es-toolkit'
import { parse } from 'yaml'
import type { DiscoveryModels } from '../../crawl/plan.ts'
import { errorFromIssues, errorMessage, GleaneryError, type Issue } from '../../errors.ts'
import { loadTemplate } from '../../service/load-template.ts'
import type { AuthoringService } from '../../service/services.ts'
import type { Preview } from '../../service/shapes.ts'
import { coerceToSchema } from '../../template/checks/coerce.ts'
import type { Template } from '../../template/format/template.ts'
import { ExpectedRecords, type TemplateTest } from '../../template/format/test.ts'
import { decodeTemplateFile, detectFileFormat, detectTextFormat } from '../../template/read.ts'
import { compareRecords, toExpected } from '../../template/tests/compare.ts'
import { formatRecordsFile, writeTest } from '../../template/tests/write.ts'
import { describeProblem, isUrlArgument, readPageArgument, withAuthoring } from '../authoring.ts'
import { readTemplateFile, withFileName } from '../files.ts'
import { type ParamOptions, takeLastValues } from '../params.ts'

interface Options {
  update?: boolean
  add?: string
  url?: string
  param?: ParamOptions
}

/** A template's file, and its tests. */
class TestedTemplate {
  readonly #file: string
  readonly #authoring: AuthoringService
  readonly #models: DiscoveryModels
  #template: Template

  constructor(file: string, authoring: AuthoringService, models: DiscoveryModels) {
    this.#file = file
    this.#authoring = authoring
    this.#models = models
    this.#template = loadTemplate(readTemplateFile(file), models)
  }

  get tests(): TemplateTest[] {
    return this.#template.tests ?? []
  }

  /** A line for each difference, and then for each problem of the page, which may be its cause. */
  async check(test: TemplateTest): Promise<string[]> {
    if (test.records === undefined) return ['It has no `records`. Write them with --update']
    const expected = typeof test.records === 'string' ? await this.#readRecords(test.records) : test.records
    const { records, problems } = await this.#preview(test)
    const differences = compareRecords(expected, records)
    return differences.length > 0
      ? [...differences, ...problems.map((each) => `problem: ${describeProblem(each)}`)]
      : []
  }

  /** Makes what the page gives now the test's records. Returns the page's problems, which a person should see. */
  async write(test: TemplateTest, index: number): Promise<string[]> {
    const { status, records, problems } = await this.#preview(test)
    if (status === 'failed')
      throw new GleaneryError(
        'page_failed',
        'The template finds no record. If the page really has none, set `empty`',
      )
    const expected = toExpected(this.#template, records, test.file === undefined)
    const text = readFileSync(this.#file, 'utf8')
    const format = detectFileFormat(this.#file) ?? detectTextFormat(text)
    const ownFile =
      format === 'xml' ? `${test.file ?? `${basename(this.#file)}.${index + 1}`}.records.json` : undefined
    const recordsFile = typeof test.records === 'string' ? test.records : ownFile
    if (recordsFile) this.#refuseOverwriting(recordsFile, test)
    if (recordsFile !== test.records || !recordsFile) {
      const written = { ...test, records: recordsFile ?? expected }
      this.#save(writeTest(text, format, index, written), this.tests.toSpliced(index, 1, written))
    }
    if (recordsFile)
      writeFileSync(this.#resolve(recordsFile), formatRecordsFile(expected, detectFileFormat(recordsFile)))
    return problems.map((each) => `problem: ${describeProblem(each)}`)
  }

  /** The new text is read back first, so that an unusual layout or encoding cannot damage the file. */
  #save(text: string, tests: TemplateTest[]): void {
    const source = { content: Buffer.from(text), format: detectFileFormat(this.#file) }
    const [, template] = attempt(() => loadTemplate(source, this.#models))
    if (!template || !isEqual(template, { ...this.#template, tests }))
      throw new GleaneryError(
        'template_invalid',
        'The test cannot be written into this file. Write it yourself, with the name of a file as its `records`, and use --update',
      )
    writeFileSync(this.#file, text)
    this.#template = template
  }

  #refuseOverwriting(recordsFile: string, { file = '' }: TemplateTest): void {
    const isInUse = [resolve(this.#file), this.#resolve(file)].includes(this.#resolve(recordsFile))
    if (isInUse || !/\.(json|ya?ml)$/i.test(recordsFile))
      throw new GleaneryError('template_invalid', '`records` must name a .json or .yaml file of its own')
  }

  #resolve(path: string): string {
    return resolve(dirname(this.#file), path)
  }

  #readRecords(file: string): Promise<ExpectedRecords> {
    return withFileName(file, () => {
      const text = decodeTemplateFile(readFileSync(this.#resolve(file)))
      // YAML includes JSON.
      const [error, value] = attempt(() => parse(text))
      if (error) throw new GleaneryError('template_invalid', errorMessage(error))
      const issues: Issue[] = []
      const records = coerceToSchema(ExpectedRecords, value, 'records', issues)
      if (issues.length > 0) throw errorFromIssues('template_invalid', issues)
      return records as ExpectedRecords
    })
  }

  #preview({ file, url, params }: TemplateTest): Promise<Preview> {
    const { tests: _, ...template } = this.#template
    const page =
      file === undefined ? { url } : readPageArgument(this.#resolve(file), url, template.fetch?.charset)
    return this.#authoring.preview({ template, params, ...page })
  }
}

function createTest(templateFile: string, page: string, { url, param }: Options): TemplateTest {
  const file = relative(dirname(templateFile), page).replaceAll(sep, '/')
  return {
    ...(isUrlArgument(page) ? { url: page } : { file, ...(url && { url }) }),
    ...(param && { params: takeLastValues(param) }),
  }
}

function report(outcome: 'ok' | 'FAILED' | 'written', subject: string, lines: string[]): void {
  console.log([`${outcome.padEnd(7)} ${subject}`, ...lines].join('\n').replaceAll('\n', '\n  '))
  if (outcome === 'FAILED') process.exitCode = 1
}

async function runTests(file: string, tested: TestedTemplate, options: Options): Promise<void> {
  const { add, update } = options
  const tests = add
    ? [[tested.tests.length, createTest(file, add, options)] as const]
    : [...tested.tests.entries()]
  if (tests.length === 0) report('FAILED', file, ['It has no `tests`. Add one with --add <page>'])
  for (const [index, test] of tests) {
    const subject = `${file}: ${test.file ?? test.url}`
    const differences = add ? [] : await tested.check(test).catch((error) => [errorMessage(error)])
    if (!add && differences.length === 0) report('ok', subject, [])
    else if (!add && !update) report('FAILED', subject, differences)
    else
      await tested.write(test, index).then(
        (problems) => report('written', subject, problems),
        (error) => report('FAILED', subject, [errorMessage(error)]),
      )
  }
}

export function run(files: string[], options: Options): Promise<void> {
  if (!options.add && (options.url ?? options.param))
    throw new GleaneryError('bad_request', '--url and --param describe the page of --add')
  return withAuthoring(async (authoring, models) => {
    for (const file of files)
      await withFileName(file, () => new TestedTemplate(file, authoring, models)).then(
        (tested) => runTests(file, tested, options),
        (error) => report('FAILED', file, [errorMessage(error)]),
      )
  })
}

#!/usr/bin/env node
import { Command } from 'commander'
import { errorMessage, GleaneryError } from '../errors.ts'
import { exportFormatNames } from '../export/formats.ts'
import { manifest } from '../service/manifest.ts'
import { collectNames, collectParam, parseCandidateNumber, parseJsonOption } from './params.ts'

const program = new Command('gleanery')
  .version(manifest.version)
  .description(manifest.description)
  .showHelpAfterError('(--help lists the options)')

/** A command's code is loaded only when it runs, so each starts quickly. */
function action(
  load: () => Promise<{ run(...args: never[]): Promise<void> }>,
): (...args: unknown[]) => Promise<void> {
  return async (...args) => (await load()).run(...(args as never[]))
}

program
  .command('serve')
  .description('run the server; settings come from GLEANERY_* variables')
  .option('--no-worker', 'in a cluster, leave fetching to the other processes')
  .action(action(() => import('./commands/serve.ts')))
program
  .command('demo')
  .description('crawl the bundled sample sites, and keep serving their records')
  .action(action(() => import('./commands/demo.ts')))
program
  .command('setup')
  .description('install Meilisearch into the cache folder')
  .action(action(() => import('./commands/setup.ts')))
program
  .command('crawl')
  .description('register a template and run one crawl into the data folder, by its server if one runs')
  .argument('<template>', 'a JSON, YAML or XML file')
  .option('-p, --param <name=value>', 'narrow the crawl; may be repeated', collectParam)
  .option('--retry <crawl>', "read only that crawl's failed pages")
  .option('--urls <url...>', 'read only these pages')
  .option('--offline', 'read only the kept pages, with no request')
  .action(action(() => import('./commands/crawl.ts')))
program
  .command('page')
  .description('print a kept page')
  .option('--record <id>', 'the page that this record came from')
  .option('--crawl <id>', 'with --url: the crawl whose report names the page')
  .option('--url <url>', "the page's URL")
  .option('--id <id>', "a `keptPage` from a crawl's list of pages")
  .action(action(() => import('./commands/page.ts')))
program
  .command('extract')
  .description('print the records of pages as JSON Lines, and store nothing')
  .argument('<template>', 'a JSON, YAML or XML file')
  .argument('<page...>', 'URLs or files')
  .option('--url <url>', 'the URL that the files came from')
  .option('-p, --param <name=value>', 'a value for `param` fields; may be repeated', collectParam)
  .action(action(() => import('./commands/extract.ts')))
program
  .command('try')
  .description('run a template on several of its pages, print what it finds, and store nothing')
  .argument('<template>', 'a JSON, YAML or XML file')
  .action(action(() => import('./commands/try.ts')))
program
  .command('test')
  .description("compare the records of the pages in templates' `tests` with the expected ones")
  .argument('<template...>', 'JSON, YAML or XML files')
  .option('-u, --update', 'where a test differs, write what the page gives now as its records')
  .option('--add <page>', 'add a test of this URL or file, with the records that it gives now')
  .option('--url <url>', 'with --add: the URL that the file came from')
  .option('-p, --param <name=value>', 'with --add: a value for `param` fields; may be repeated', collectParam)
  .action(action(() => import('./commands/test.ts')))
program
  .command('suggest')
  .description('find the tables, lists and content of pages, and print templates for them')
  .argument('<page...>', 'URLs or files of one site')
  .option('--url <url>', 'the URL that the files came from')
  .option(
    '--template [number]',
    "print only that candidate's template, as YAML; default: the first",
    parseCandidateNumber,
  )
  .option('--answer <field=option>', 'answer a question about the template; may be repeated', collectParam)
  .option('--trial', 'test the template on more pages of the site; the default for URLs')
  .option('--no-trial', 'fetch only the given pages')
  .option('--fetch <json>', "a template's `fetch` options, such as a login, for getting the pages")
  .action(action(() => import('./commands/suggest.ts')))
program
  .command('learn')
  .description('write a template from pages and the values wanted from them')
  .argument('<examples>', 'a JSON or YAML file')
  .option('--method <name>', 'for running text: auto, hmm, rapier, bwi or lp2')
  .option('--template', 'print only the template, as YAML')
  .option('--answer <field=option>', 'answer a question about the template; may be repeated', collectParam)
  .option('--trial', 'test the template on more pages of the site; the default for URLs')
  .option('--no-trial', 'fetch only the given pages')
  .action(action(() => import('./commands/learn.ts')))
program
  .command('export')
  .description("write a collection's records, also while the server runs")
  .argument('<collection>')
  .option('-f, --format <name>', `${exportFormatNames.join(', ')}; default: by the file's name, or csv`)
  .option('-q, --query <words>', 'only the records that have these words')
  .option('-w, --where <json>', 'a filter, such as {"stars": {"gte": 4}}', parseJsonOption)
  .option('-s, --sort <fields>', 'such as -stars,name')
  .option('--currency <code>', 'convert money into this currency, such as EUR')
  .option('--distinct <field>', 'only the first record for each value of this field')
  .option(
    '--include <names>',
    "parent, for the parent's fields; in jsonl also a child collection or _matches",
  )
  .option('-o, --output <file>', 'default: standard output')
  .action(action(() => import('./commands/export.ts')))
const keys = program.command('keys').description('manage scoped keys, also while the server runs')
const keyAction = (name: 'create' | 'list' | 'revoke') =>
  action(async () => ({ run: (await import('./commands/keys.ts'))[name] }))
keys
  .command('create')
  .description('create a key, and print it as JSON; it cannot be shown again')
  .argument('<name>', 'what it is for')
  .requiredOption('-c, --collections <names>', 'such as hotels,rooms', collectNames)
  .requiredOption('-a, --actions <names>', 'of search, records, changes, export, crawl', collectNames)
  .option(
    '-w, --where <json>',
    'filters by collection, such as {"hotels": {"city": "Paris"}}',
    parseJsonOption,
  )
  .option('--expires-at <time>', 'such as 2030-01-01T00:00:00Z')
  .action(keyAction('create'))
keys.command('list').description('print the keys and their limits as JSON Lines').action(keyAction('list'))
keys.command('revoke').description('revoke a key at once').argument('<id>').action(keyAction('revoke'))
program
  .command('backup')
  .description('copy the data folder as it is at one instant, also while the server runs')
  .argument('<folder>', 'a new or empty folder')
  .action(action(() => import('./commands/backup.ts')))
program
  .command('worker')
  .description('work on the crawls of a cluster, without serving the API')
  .action(action(() => import('./commands/worker.ts')))
program
  .command('migrate')
  .description('copy the data folder, with its history, into the database of GLEANERY_DATABASE_URL')
  .action(action(() => import('./commands/migrate.ts')))

// A reader such as `head` may leave early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code === 'EPIPE') process.exit(0)
  console.error(`gleanery: the output cannot be written: ${error.message}`)
  process.exit(1)
})

try {
  await program.parseAsync()
} catch (error) {
  const expected = error instanceof GleaneryError || (error instanceof Error && 'code' in error)
  console.error(`gleanery: ${expected ? errorMessage(error) : ((error as Error).stack ?? error)}`)
  process.exitCode = 1
}

#!/usr/bin/env node
import { createRequire } from 'node:module'
import { Command, CommanderError, Option } from 'commander'
import { LANGUAGES } from '../i18n/language.ts'
import { compileCache } from '../lib/compile-cache.ts'
import { messageOf, SettingError, UsageError } from '../lib/errors.ts'
import { DEPTHS } from '../report/request.ts'
import type { AskOptions } from './ask.ts'
import { EXIT } from './exit.ts'
import type { SearchOptions } from './options.ts'
import type { QueryOptions } from './query.ts'
import type { ReadOptions } from './read.ts'
import type { ReplayOptions } from './replay.ts'
import type { SearchCommandOptions } from './search.ts'

const { version }: { version: string } = createRequire(import.meta.url)('../../package.json')

compileCache.enableCompileCache?.()

// Each command loads its code only when it is run, which keeps --help quick.
const program = new Command('riset')
  .description('A research teammate: short, cited, checked reports in Indonesian and English')
  .version(version)
  .exitOverride()

program
  .command('serve')
  .description('run the Slack bot')
  .action(async () => {
    const { limitHeapGrowth } = await import('./heap.ts')
    limitHeapGrowth()
    await (await import('./serve.ts')).serve()
  })

reporting(searching(program.command('ask')))
  .description('research one topic and print the report')
  .argument('<topic...>', 'what to research, in Indonesian or English')
  .addOption(new Option('--depth <depth>', 'how far to go (default: standard)').choices(DEPTHS))
  .action(async (words: string[], options: AskOptions) => {
    process.exitCode = await (await import('./ask.ts')).ask(words.join(' '), options)
  })

reporting(searching(program.command('check')))
  .description('check the claims and the arithmetic of a draft')
  .argument('<file>', 'a document in any format that Riset reads, or - for standard input')
  .option('--strict', 'exit with 4 when a claim is contradicted or its arithmetic is wrong')
  .action(async (file: string, options: AskOptions) => {
    process.exitCode = await (await import('./check.ts')).check(file, options)
  })

program
  .command('verify')
  .description(
    'replay a saved report against its sources as they are now, or check claims from stdin',
  )
  .argument(
    '[report]',
    'a report’s JSON, or - for stdin. Without it, stdin has a line of {claim, files} each',
  )
  .option(
    '--library <dir>',
    'the report’s files are in this folder, not RISET_LIBRARY (repeatable)',
    collect,
  )
  .option('--offline', 'fetch no page and no statistics')
  .option('--json', 'print JSON (the default for claims from stdin, except at a terminal)')
  .action(async (report: string | undefined, options: ReplayOptions) => {
    if (report === undefined && options.library)
      throw new UsageError('--library goes with a report: riset verify REPORT.json --library DIR')
    process.exitCode =
      report === undefined
        ? await (await import('./verify.ts')).verify(options)
        : await (await import('./replay.ts')).replayFile(report, options)
  })

searching(program.command('chat'))
  .description('a channel in the terminal: ask, follow up and steer')
  .action(async (options: SearchOptions) => {
    process.exitCode = await (await import('./chat.ts')).chat(options)
  })

searching(program.command('search'))
  .description('print the passages that the researcher would see')
  .argument('[query...]', 'what to look for; without it, one query a line from standard input')
  .addOption(new Option('--lang <language>', 'the query’s language').choices(LANGUAGES))
  .option('--json', 'print one line of JSON for each query')
  .action(async (words: string[], options: SearchCommandOptions) => {
    const query = words.length > 0 ? words.join(' ') : undefined
    process.exitCode = await (await import('./search.ts')).search(query, options)
  })

program
  .command('read')
  .description('print a document’s outline, a page or a section, as Riset reads it')
  .argument('<file>', 'a document in any format that Riset reads, or - for standard input')
  .option('--page <number>', 'only this page or slide')
  .option('--section <title>', 'only the sections, or the sheet, with these words in their title')
  .option('--json', 'print JSON')
  .action(async (file: string, options: ReadOptions) =>
    (await import('./read.ts')).read(file, options),
  )

program
  .command('query')
  .description('list the tables of some files, or run one read-only SQL query on them')
  .argument('<file...>', 'documents in any format that Riset reads')
  .option('--sql <text>', 'one SELECT, in DuckDB’s dialect')
  .option('--max-rows <number>', 'how many rows to print (default: 1000, or 100000 as JSON)')
  .option('--json', 'print JSON')
  .action(async (files: string[], options: QueryOptions) =>
    (await import('./query.ts')).query(files, options),
  )

program
  .command('compare')
  .description('list every difference between two versions of a document or a table')
  .argument('<old>', 'a document in any format that Riset reads, or - for standard input')
  .argument('<new>', 'its later version, in the same format or another')
  .option('--json', 'print JSON')
  .action(async (older: string, newer: string, options: { json?: boolean }) =>
    (await import('./compare.ts')).compare([older, newer], options),
  )

searching(program.command('mcp'))
  .description('serve the library, SQL, the figure check and research to an MCP client on stdio')
  .action(async (options: SearchOptions) => (await import('./mcp.ts')).mcp(options))

program
  .command('runs')
  .description('list recent runs, or show the work of one')
  .argument('[id]', 'a run’s id')
  .option('--json', 'print JSON')
  .action(async (id: string | undefined, options: { json?: boolean }) =>
    (await import('./runs.ts')).runs(id, options),
  )

program
  .command('diagnose')
  .description('print the lines of a CI log that tell why it failed')
  .argument('<log...>', 'a log file, plain or .gz, or - for standard input')
  .option('--json', 'print one line of JSON for each log')
  .action(async (files: string[], options: { json?: boolean }) => {
    process.exitCode = await (await import('./diagnose.ts')).diagnose(files, options)
  })

program
  .command('signal')
  .description('wake a thread with a signal from a script')
  .argument('<thread>', 'a thread’s id, a run’s id, or a link to the thread in Slack')
  .argument('<text...>', 'what happened, or - to read it from stdin')
  .action(async (thread: string, words: string[]) =>
    (await import('./signal.ts')).signal(thread, words.join(' ')),
  )

program
  .command('login')
  .description('sign in to an MCP server that needs OAuth')
  .argument('<name>', 'the server’s name in RISET_MCP_CONFIG')
  .option('--forget', 'delete the stored sign-in')
  .action(async (name: string, options: { forget?: boolean }) =>
    (await import('./login.ts')).login(name, options),
  )

program
  .command('doctor')
  .description('check the set-up, and say how to mend what is wrong')
  .action(async () => {
    process.exitCode = await (await import('./doctor.ts')).doctor()
  })

program
  .command('manifest')
  .description('print the Slack app’s manifest, and the link that creates the app')
  .option('--url <url>', 'for HTTP in place of Socket Mode: where Slack reaches Riset')
  .action(async (options: { url?: string }) => (await import('./manifest.ts')).manifest(options))

program
  .command('backup')
  .description('write all that is stored to one file')
  .argument('<file>', 'the file to make')
  .action(async (file: string) => (await import('./backup.ts')).backup(file))

program
  .command('restore')
  .description('fill an empty database, embedded or Postgres, from a backup')
  .argument('<file>', 'a file that riset backup made')
  .action(async (file: string) => (await import('./backup.ts')).restore(file))

function searching(command: Command): Command {
  return command
    .option(
      '--library <dir>',
      'search this folder or file, not RISET_LIBRARY (repeatable)',
      collect,
    )
    .option('--offline', 'search the library only')
}

function reporting(command: Command): Command {
  return command
    .addOption(new Option('--lang <language>', 'the report’s language').choices(LANGUAGES))
    .option(
      '--out <file>',
      'also save the report, as .pdf, .docx, .md, .xlsx, .pptx, .csv or .json',
    )
    .option('--evidence', 'add each claim’s passages to a saved .pdf, .docx or .md')
    .option('--json', 'print JSON in place of Markdown')
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value]
}

try {
  await program.parseAsync()
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.ok : EXIT.usage
  } else {
    console.error(`riset: ${messageOf(error)}`)
    const isUsage = error instanceof SettingError || error instanceof UsageError
    process.exitCode = isUsage ? EXIT.usage : EXIT.failure
  }
}

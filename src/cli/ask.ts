import { createInterface } from 'node:readline/promises'
import { PLUGINS, startTerminal } from '../app.ts'
import type { Config } from '../config/config.ts'
import { asJson } from '../features/export/files.ts'
import type { Language } from '../i18n/language.ts'
import { isSmallTalk } from '../i18n/small-talk.ts'
import { UsageError } from '../lib/errors.ts'
import { createPlainLog } from '../lib/log.ts'
import { featuresOf } from '../plugins.ts'
import { linksIn } from '../report/given.ts'
import type { Outcome } from '../report/report.ts'
import type { Depth, Request } from '../report/request.ts'
import { toMarkdown } from '../report/text/outcome-markdown.ts'
import { createAsking } from '../surfaces/terminal/ask.ts'
import { createPerson } from '../surfaces/terminal/person.ts'
import { createTerminal } from '../surfaces/terminal/surface.ts'
import { createRegistry } from '../threads/registry.ts'
import { EXIT, stopRequested } from './exit.ts'
import { configFor, type SearchOptions } from './options.ts'
import { prepareToSave, type SaveOptions } from './save.ts'

export interface AskOptions extends SearchOptions, SaveOptions {
  depth?: Depth
  lang?: Language
  json?: boolean
  /** For a check: whether a wrong claim fails the command. */
  strict?: boolean
}

/** Returns the exit code. */
export async function ask(text: string, options: AskOptions): Promise<number> {
  const canAnswer = Boolean(process.stdin.isTTY && process.stderr.isTTY)
  const { grammar, kindOf } = createRegistry(featuresOf(PLUGINS))
  const command = grammar.parse(text, { depth: options.depth, language: options.lang, canAnswer })
  if (command.type === 'refusal') throw new UsageError(command.text)
  if (command.type === 'help') throw new UsageError(grammar.help(command.languages))
  if (command.type !== 'report' || isSmallTalk(command.request.topic))
    throw new UsageError('That is no topic. For commands and talk, use riset chat.')
  const save = await prepareToSave(options)

  const config = configFor(options, linksIn(text))
  const { request } = command
  const refusal = !config.models && kindOf(request).refusalWithoutModel?.(request.language)
  if (refusal) throw new UsageError(refusal)

  return carryOut(request, config, options, save)
}

/** Runs a request, prints and saves its outcome, and returns the exit code. */
export async function carryOut(
  request: Request,
  config: Config,
  options: AskOptions,
  save: (outcome: Outcome) => Promise<void>,
): Promise<number> {
  const outcome = await research(request, config)
  if (!outcome) return EXIT.interrupted
  const removed = outcome.type === 'report' ? outcome.report.removed : []
  for (const claim of removed) console.error(`✗ “${claim.text}” ${claim.reason}`)
  // Unlike a bare write, the console does not mind a reader that has closed the pipe.
  console.log((options.json ? asJson : toMarkdown)(outcome).trimEnd())
  await save(outcome)
  return exitCodeOf(outcome, options)
}

/** Undefined when the person interrupts it. */
async function research(request: Request, config: Config): Promise<Outcome | undefined> {
  const { screen, ask } = createAsking((line) => console.error(line))
  const log = createPlainLog(config.logLevel ?? 'warn')
  const { router, close } = await startTerminal(config, createTerminal(screen), log)
  const interrupted = stopRequested().then(() => undefined)
  return Promise.race([ask(createPerson(router), request, prompt), interrupted]).finally(close)
}

/** Undefined after Ctrl-C or Ctrl-D. */
async function prompt(question: string): Promise<string | undefined> {
  const lines = createInterface({ input: process.stdin, output: process.stderr })
  const answer = await lines.question(`\n${question}\n> `).catch(() => undefined)
  lines.close()
  return answer
}

function exitCodeOf(outcome: Outcome, { strict }: AskOptions): number {
  if (outcome.type === 'report')
    return strict && outcome.report.wrongClaims ? EXIT.wrongClaim : EXIT.ok
  return outcome.type === 'no-report' && outcome.why === 'nothingFound'
    ? EXIT.nothingFound
    : EXIT.failure
}

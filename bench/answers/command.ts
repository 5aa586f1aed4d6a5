import { appendFileSync, existsSync } from 'node:fs'
import { parseArgs } from 'node:util'
import { z } from 'zod'
import { configFor } from '../../src/cli/options.ts'
import type { Outcome } from '../../src/report/report.ts'
import { DEPTHS } from '../../src/report/request.ts'
import { toJson } from '../../src/report/text/outcome-json.ts'
import type { Score } from '../scorer.ts'
import { formatTable } from '../table.ts'
import { type Question, readQuestions } from './questions.ts'
import { formatDoubts, formatUsage, labelOf, readSaved, type Saved, scoresOf } from './results.ts'
import { replyOf, verdictOf } from './verdict.ts'

const USAGE =
  'Usage: npm run eval -- answers [FOLDER] [--out FILE] [--only ID,ID] [--concurrency 1-50] [--depth quick|standard|deep]'

const Options = z.object({
  out: z.string().min(1).optional(),
  only: z
    .string()
    .transform((ids) => ids.split(/\s*,\s*/))
    .optional(),
  concurrency: z.coerce.number().int().min(1).max(50).default(4),
  depth: z.enum(DEPTHS).optional(),
})

type Options = z.output<typeof Options>

export async function scoreAnswers(args: string[]): Promise<Score[]> {
  const { folder, ...options } = readArguments(args)
  const { questions, library } = await readQuestions(folder, options.only)
  const saved = options.out ? await readSaved(options.out) : []
  const savedFor = ({ id, question }: Question): Saved | undefined =>
    saved.findLast((one) => one.id === id && one.question === question)
  const otherDepth = saved.find(({ depth }) => options.depth && depth !== options.depth)?.depth
  if (otherDepth) throw new Error(`${options.out} holds answers at depth ${otherDepth}.`)

  const missing = questions.filter((question) => !savedFor(question))
  if (missing.length > 0) await askInto(saved, missing, library, options)

  const results = questions.flatMap((question) => {
    const one = savedFor(question)
    return one ? [{ question, saved: one, verdict: verdictOf(question, one.reply) }] : []
  })
  const scores = scoresOf(results)
  const parts = [...formatDoubts(results), formatTable('Answers', scores), formatUsage(results)]
  console.log(parts.join('\n\n'))
  return scores
}

function readArguments(args: string[]): Options & { folder: string | undefined } {
  const text = { type: 'string' } as const
  const options = { out: text, only: text, concurrency: text, depth: text }
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true })
  const parsed = Options.safeParse(values)
  if (parsed.success && positionals.length < 2) return { ...parsed.data, folder: positionals[0] }
  const name = parsed.error?.issues[0]?.path.join()
  throw new Error(`${name ? `--${name} is not valid.` : 'Give one folder.'} ${USAGE}`)
}

/** Adds each outcome to `saved`, and to the file, as it comes. */
async function askInto(
  saved: Saved[],
  missing: Question[],
  library: string,
  { out, concurrency, depth = saved[0]?.depth ?? 'standard' }: Options,
): Promise<void> {
  if (!existsSync(library)) throw new Error(`${library} does not exist. Put the documents there.`)
  const config = configFor({ library: [library], offline: true })
  if (!config.models) {
    throw new Error(
      `${missing.length} of the questions must be asked, and no model is configured. Set a provider’s key, or RISET_MODEL.`,
    )
  }
  const model = [...new Set([...config.models.main, ...config.models.fast])].join(', ')
  // A file that cannot be written is found before anything is spent.
  if (out) appendFileSync(out, '')
  const { tokens, usd } = config.budgets.run
  console.error(
    `Asking ${model} ${missing.length} of the questions. Daily spending limits do not apply; each question may use ${tokens} tokens or $${usd}.`,
  )

  let finished = 0
  function save(asked: Question, outcome: Outcome): void {
    const { id, question, answer: expected } = asked
    const { modelCalls: calls, inputTokens, outputTokens, costUsd } = outcome.usage
    const reply = replyOf(outcome)
    const verdict = verdictOf(asked, reply)
    const spent = { model, depth, calls, inputTokens, outputTokens, costUsd }
    const line = { id, question, expected, verdict, reply, ...spent, outcome: toJson(outcome) }
    if (out) appendFileSync(out, `${JSON.stringify(line)}\n`)
    saved.push(line)
    console.error(`${++finished}/${missing.length} ${id}: ${labelOf(verdict)}`)
  }

  // Scoring a file again need not load the agents.
  const { askAll } = await import('./asking.ts')
  const asked = missing.map((one) => ({
    id: one.id,
    question: one.question,
    onOutcome: (outcome: Outcome) => save(one, outcome),
  }))
  const stopping = new AbortController()
  const stop = (): void => stopping.abort(new Error(`Stopped after ${finished} answers.`))
  process.on('SIGINT', stop).on('SIGTERM', stop)
  await askAll(asked, config, { depth, concurrency }, stopping.signal).finally(() => {
    stop()
    process.off('SIGINT', stop).off('SIGTERM', stop)
  })
}

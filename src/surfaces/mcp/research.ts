import { setTimeout as sleep } from 'node:timers/promises'
import { z } from 'zod'
import { LANGUAGES } from '../../i18n/language.ts'
import { UsageError } from '../../lib/errors.ts'
import type { Outcome } from '../../report/report.ts'
import { DEPTHS, MAX_CHARACTERS } from '../../report/request.ts'
import { toJson } from '../../report/text/outcome-json.ts'
import type { Runs, Status } from './runs.ts'
import { MAX_CONTENT_BYTES, partsOf, sizeOf } from './size.ts'
import { MAX_WAIT_SECONDS, READ_ONLY, type Result, type Tool, tool } from './tool.ts'

const POLL_MS = 500
const UNDER_WAY: Status['state'][] = ['queued', 'running', 'stopping']

const words = z.string().max(MAX_CHARACTERS)
const id = z.string().min(1).max(100).describe('As research gave it')

/** `open` is called for each use, so that a terminal need not take the database before then. */
export function researchTools(open: () => Promise<Runs>): Tool[] {
  const research = tool({
    name: 'research',
    description:
      'Starts a cited, checked report on a topic, from the library and whatever else Riset may search. It costs money and can take minutes, so it returns an id at once: call status for the report. To answer a question that status gave, send id and answer alone.',
    input: z.object({
      topic: words.optional().describe('In Indonesian or English'),
      depth: z.enum(DEPTHS).optional(),
      language: z.enum(LANGUAGES).optional().describe('The report’s'),
      id: id.optional(),
      answer: words.optional(),
    }),
    annotations: { readOnlyHint: false, destructiveHint: false, openWorldHint: true },
    async call({ topic, id, answer, ...settled }) {
      if (topic && !id && !answer)
        return { id: await (await open()).start(topic, settled), state: 'queued' }
      if (topic || !id || !answer)
        throw new UsageError('Give either a topic, or the id and the answer to Riset’s question.')
      await (await open()).answer(id, answer)
      return { id, state: 'queued' }
    },
  })

  const status = tool({
    name: 'status',
    description:
      'Gives the progress of research, a question that Riset has about it, or the finished report as Markdown and as JSON with each claim’s quotes.',
    input: z.object({
      id,
      waitSeconds: z.number().min(0).max(MAX_WAIT_SECONDS).optional().describe('For it to end'),
      part: z.int().min(1).optional().describe('Of a report that comes in parts'),
    }),
    annotations: READ_ONLY,
    async call({ id, waitSeconds = 0, part }, signal) {
      const runs = await open()
      const until = Date.now() + waitSeconds * 1000
      let found = await runs.status(id)
      while (UNDER_WAY.includes(found.state) && Date.now() < until) {
        await sleep(POLL_MS, undefined, { signal })
        found = await runs.status(id)
      }
      if (!('outcome' in found && found.outcome)) return { id, ...found }
      return { id, state: found.state, ...reportOf(found.outcome, part) }
    },
  })

  const stop = tool({
    name: 'stop',
    description: 'Stops research. What has finished stays as it is.',
    input: z.object({ id }),
    annotations: { readOnlyHint: false, idempotentHint: true, openWorldHint: false },
    async call({ id }) {
      const runs = await open()
      await runs.stop(id)
      return { id, state: (await runs.status(id)).state }
    },
  })

  return [research, status, stop]
}

/** Quotes can make the JSON many times as long as the Markdown, and too long for one result. */
function reportOf(outcome: Outcome, part: number | undefined): Result {
  const report = toJson(outcome)
  const { markdown } = report
  if (!part && sizeOf({ markdown, report }) <= MAX_CONTENT_BYTES) return { markdown, report }
  const texts = partsOf(JSON.stringify(report))
  const parts = texts.length
  if (part && part > parts) throw new UsageError(`part takes a number from 1 to ${parts}.`)
  if (part) return { part, parts, text: texts[part - 1] }
  return {
    ...(sizeOf(markdown) <= MAX_CONTENT_BYTES && { markdown }),
    parts,
    note: `The report’s JSON, which holds its Markdown too, did not fit. Call status with each part from 1 to ${parts}, and join the texts.`,
  }
}

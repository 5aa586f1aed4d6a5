import { z } from 'zod'
import { MAX_COUNTED } from '../../documents/ranking.ts'
import { messages } from '../../i18n/messages.ts'
import { clip, inTurn, oneLine, unique } from '../../lib/text.ts'
import { notRead } from '../../report/omissions.ts'
import type { Passage } from '../../report/source.ts'
import { inert, paragraphs, tag } from '../agents/prompt.ts'
import { isPrivate, type OpenTool } from '../connector.ts'
import type { Within } from '../find.ts'
import { missingTranslation } from '../languages.ts'
import { type Found, isDown, wasHeldBack } from '../passage-store.ts'
import { type CallContext, type Tool, ToolError } from './tool.ts'

// The tools that ask connectors. The store replays what was asked before, and puts the rest under the run's limits.

const MAX_QUERIES = 3
const MAX_QUERY_CHARACTERS = 300
const MAX_INPUT_CHARACTERS = 1000
const MAX_PASSAGES = 18
/** Of one researcher, in all the places. Each may cost a fee, and counts against a back end's rate. */
const MAX_QUERIES_EVERYWHERE = 12
const WITHHELD =
  'A query was kept from the web, because it has five words in a row from something private. For ' +
  'the web, search again with two to four general keywords.'

const input = z.object({
  queries: z.array(z.string()).min(1),
  document: z.string().nullish().describe('Only in this document or link'),
})

/** One for each researcher, since it counts that one's queries. */
export function searchTool(): Tool<z.output<typeof input>> {
  let queriesLeft = MAX_QUERIES_EVERYWHERE
  let hasAskedWeb = false

  async function everywhere(wanted: string[], context: CallContext): Promise<Map<string, Found>> {
    const { run, places: only } = context
    const queries = wanted.slice(0, queriesLeft)
    if (queries.length === 0) throw new ToolError('You may now search only within a document.')
    queriesLeft -= queries.length
    const answers = await ask(queries, { only }, context)
    // A query that the screen held back must not reach the web translated.
    const sent = [...answers].flatMap(([query, found]) =>
      wasHeldBack(found) || found.places.every(run.isLocal) ? [] : query,
    )
    const added = !hasAskedWeb && queriesLeft > 0 && missingTranslation(sent, run.request)
    hasAskedWeb ||= sent.length > 0
    if (!added) return answers
    queriesLeft -= 1
    return new Map([...answers, ...(await ask([added], { only }, context))])
  }

  return {
    id: 'search',
    description: 'Finds the best passages for each of up to three queries.',
    input,
    async execute({ queries, document }, context) {
      const wanted = queries.slice(0, MAX_QUERIES).map(tidy)
      const answers = document
        ? await ask(wanted, { document: await context.open(document) }, context)
        : await everywhere(wanted, context)
      const results = [...answers.values()]
      const passages = unique(inTurn(results.map((one) => one.passages))).slice(0, MAX_PASSAGES)
      const related = results
        .flatMap(({ skipped }) => skipped)
        .filter(({ isUnrelated }) => !isUnrelated)
      const remark = paragraphs(
        [...answers].map(([query, found]) => countOf(query, found, passages)).join('\n'),
        inert(notRead(related, messages.en).join()),
        results.some(wasHeldBack) && WITHHELD,
        !context.places && context.links.offer(results.flatMap((found) => found.leads)),
      )
      return { passages, remark, queries: [...answers.keys()] }
    },
  }
}

export function pluginTool(tool: OpenTool): Tool {
  return {
    id: tool.name,
    description: tool.description,
    input: tool.input,
    async execute(given, { run }) {
      const written = JSON.stringify(given)
      if (written.length > MAX_INPUT_CHARACTERS)
        throw new ToolError(`The input may have at most ${MAX_INPUT_CHARACTERS} characters.`)
      const query = `${tool.name} ${written}`
      const found = await run.passageStore.search(query, { call: { tool, input: given } })
      const { passages, refusal, skipped } = found
      const [down] = found.places.filter(isDown)
      const remark = paragraphs(
        refusal && `The call failed, which is no evidence.\n${tag('tool-error', refusal)}`,
        !refusal && down && `${inert(down.name)} did not answer.`,
        (!down || passages.length > 0) && countOf(tool.name, found, passages),
        inert(notRead(skipped, messages.en).join()),
        wasHeldBack(found) && WITHHELD,
      )
      const hasItsWords = isPrivate(tool) && (refusal || skipped.length > 0)
      const origin = hasItsWords ? { isPrivate: true as const, remarkFrom: tool.id } : {}
      return { passages, remark, queries: [query], ...origin }
    },
  }
}

async function ask(
  queries: string[],
  within: Within,
  { run }: CallContext,
): Promise<Map<string, Found>> {
  const search = async (query: string): Promise<[string, Found]> => [
    query,
    await run.passageStore.search(query, within),
  ]
  return new Map(await Promise.all(queries.map(search)))
}

function countOf(query: string, { matched, passages }: Found, shown: Passage[]): string {
  const all = matched ?? passages.length
  if (all === 0) return `“${inert(query)}”: No passage was found.`
  const count = all >= MAX_COUNTED ? `${MAX_COUNTED} or more` : all
  return `“${inert(query)}”: ${count} matched, ${passages.filter((one) => shown.includes(one)).length} shown.`
}

function tidy(query: string): string {
  return clip(oneLine(query), MAX_QUERY_CHARACTERS)
}

import { type ZodType, z } from 'zod'
import { clip, inTurn, oneLine, unique } from '../lib/text.ts'
import type { Passage } from '../report/source.ts'
import type { OfferedTool } from './agents/contract.ts'
import { paragraphs, showPassages } from './agents/prompt.ts'
import type { OpenTool } from './connector.ts'
import type { Within } from './find.ts'
import { missingTranslation } from './languages.ts'
import { type Leads, openLeads } from './leads.ts'
import { type Found, wasHeldBack } from './passage-store.ts'
import type { Run } from './run.ts'
import { isInScope } from './search.ts'

/** A tool only says what to look up, or why it will not. The wrapper does the rest. */
interface Tool<Input = unknown> {
  id: string
  description: string
  input: ZodType<Input>
  plan(input: Input): { queries: string[]; within: Within } | { refusal: string }
}

/** One researcher's tools. */
export interface Tools {
  offered: OfferedTool[]
  calls(): number
  /** It may cite only what its own calls returned. */
  shown: ReadonlyMap<string, Passage>
}

/** Of all its tools together. */
const MAX_CALLS = 2
const MAX_QUERIES = 3
const MAX_QUERY_CHARACTERS = 300
const MAX_INPUT_CHARACTERS = 1000
const MAX_PASSAGES = 18
const WITHHELD =
  'A query was kept from the web, because it has five words in a row from something private. For ' +
  'the web, search again with two to four general keywords.'

const searchInput = z.object({ queries: z.array(z.string()).min(1) })
const readInput = z.object({ link: z.string().describe('Its id, such as "l1"'), query: z.string() })

/** `places` limits where it may look. `onResult` returns anything more that it is to be told. */
export function openTools(
  run: Pick<Run, 'passageStore' | 'sourcePolicy' | 'tools' | 'request' | 'isLocal'>,
  places: string[] | undefined,
  onResult: (queries: string[], passages: Passage[]) => Promise<string>,
): Tools {
  const { passageStore, sourcePolicy, tools } = run
  const shown = new Map<string, Passage>()
  const leads = openLeads(sourcePolicy)
  let calls = 0
  let queriesLeft = MAX_CALLS * MAX_QUERIES
  let hasAskedWeb = false

  async function ask(wanted: string[], within: Within): Promise<Map<string, Found>> {
    const queries = wanted.slice(0, queriesLeft)
    queriesLeft -= queries.length
    const search = async (query: string): Promise<[string, Found]> => [
      query,
      await passageStore.search(query, within),
    ]
    return new Map(await Promise.all(queries.map(search)))
  }

  async function askInEachLanguage(queries: string[], within: Within): Promise<Map<string, Found>> {
    const answers = await ask(queries, within)
    // A query that the screen held back must not reach the web translated.
    const sent = [...answers].flatMap(([query, found]) =>
      wasHeldBack(found) || found.places.every(run.isLocal) ? [] : query,
    )
    const added = !hasAskedWeb && missingTranslation(sent, run.request)
    hasAskedWeb ||= sent.length > 0
    return added ? new Map([...answers, ...(await ask([added], within))]) : answers
  }

  /** The wrapper. The store replays what was asked before, and puts the rest under the run's limits. */
  async function call(tool: Tool, input: unknown): Promise<string> {
    const plan = tool.plan(input)
    if ('refusal' in plan) return plan.refusal
    calls += 1
    if (calls > MAX_CALLS) return 'No more searches are allowed. Record your findings.'
    const answers = await (tool.id === 'search' ? askInEachLanguage : ask)(
      plan.queries,
      plan.within,
    )
    const [queries, results] = [[...answers.keys()], [...answers.values()]]
    const passages = unique(inTurn(results.map((found) => found.passages))).slice(0, MAX_PASSAGES)
    for (const passage of passages) shown.set(passage.id, passage)
    const mayGoOn = calls < MAX_CALLS
    return paragraphs(
      showPassages(passages) || 'No passage was found.',
      mayGoOn && results.some(wasHeldBack) && WITHHELD,
      mayGoOn && !places && leads.offer(results.flatMap((found) => found.leads)),
      await onResult(queries, passages),
    )
  }

  const usable = tools.filter(
    (tool) =>
      sourcePolicy.mayUse(tool) &&
      isInScope(tool, sourcePolicy.scope()) &&
      (places?.includes(tool.id) ?? true),
  )
  const all: Tool[] = [searchTool(places), readTool(leads), ...usable.map(pluginTool)]
  return {
    offered: all.map((tool) => ({ ...tool, call: (input) => call(tool, input) })),
    calls: () => calls,
    shown,
  }
}

function searchTool(only: string[] | undefined): Tool<z.output<typeof searchInput>> {
  return {
    id: 'search',
    description: 'Finds the best passages for each query.',
    input: searchInput,
    plan: ({ queries }) => ({ queries: queries.slice(0, MAX_QUERIES).map(tidy), within: { only } }),
  }
}

function readTool(leads: Leads): Tool<z.output<typeof readInput>> {
  return {
    id: 'read',
    description: 'Finds the best passages in the page or file behind a <link> that search showed.',
    input: readInput,
    plan({ link, query }) {
      const url = leads.urlOf(link)
      if (!url) return { refusal: 'You were shown no such link.' }
      return { queries: [tidy(query)], within: { url } }
    },
  }
}

function pluginTool(tool: OpenTool): Tool {
  return {
    id: tool.id,
    description: tool.description,
    input: tool.input,
    plan(input) {
      const written = JSON.stringify(input)
      if (written.length > MAX_INPUT_CHARACTERS) {
        return { refusal: `The input may have at most ${MAX_INPUT_CHARACTERS} characters.` }
      }
      return { queries: [`${tool.id} ${written}`], within: { call: { tool, input } } }
    },
  }
}

function tidy(query: string): string {
  return clip(oneLine(query), MAX_QUERY_CHARACTERS)
}

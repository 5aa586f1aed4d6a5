import { z } from 'zod'
import { newSlice } from '../../../db/tables/slices.ts'
import type { RunError } from '../../../i18n/messages.ts'
import { askForJson, readJson } from '../../../research/agents/answer.ts'
import type {
  Conversation,
  Delegation,
  Reply,
  SupervisorOptions,
} from '../../../research/agents/contract.ts'
import { refusalOfAnalyst } from '../../../research/agents/policy.ts'
import { paragraphs, showPassages } from '../../../research/agents/prompt.ts'
import { languageAndDate, showMethods } from '../../../research/brief.ts'
import type { Evidence, OwnEntries, RunState } from '../../../research/run.ts'
import { type Analysis, reproduction, type TicketEntries, triage } from './ticket-draft.ts'

export const ANALYSTS = ['triase', 'reproduksi'] as const

type Analyst = (typeof ANALYSTS)[number]

const SHAPES: Record<Analyst, z.ZodType<Analysis[Analyst]>> = {
  triase: triage,
  reproduksi: reproduction,
}

export interface Analysing extends Pick<SupervisorOptions, 'delegate' | 'isOver'> {
  /** Consults whichever analyst the supervisor left out. Returns why one failed, if one did. */
  finish(): Promise<RunError | undefined>
}

/** The work of `triase` and `reproduksi` on one bug report. `cites` are its passages. */
export function openAnalysis(
  run: RunState & Evidence & OwnEntries<TicketEntries>,
  conversation: Conversation,
  { cites, words }: { cites: string[]; words: number },
): Analysing {
  const started = new Set(Object.keys(run.checkpoint.analysis ?? {}))
  const refusalOf = (agent: string): string | undefined =>
    refusalOfAnalyst(agent, { words, started })
  const remaining = (): Analyst[] => ANALYSTS.filter((agent) => !refusalOf(agent))

  async function start(agent: Analyst): Promise<Delegation & { finish(): Promise<string> }> {
    started.add(agent)
    const earlier = run.slices.find((slice) => slice.agent === agent)
    const slice = newSlice(earlier?.number ?? run.slices.length + 1, 1, agent, agent)
    await run.saveSlice(slice)
    // Neither the thread, nor the channel's notes, nor the supervisor's words.
    const report = showPassages(run.passageStore.lookUp(cites))
    const brief = paragraphs(languageAndDate(run), showMethods(run), report)

    async function finish(reply?: Reply): Promise<string> {
      const answer = await askForJson(conversation, { agent, brief, shape: SHAPES[agent] }, reply)
      if ('runError' in answer) {
        await run.saveSlice({ ...slice, state: 'failed', runError: answer.runError })
        return 'It failed.'
      }
      await run.note({ analysis: { ...run.checkpoint.analysis, [agent]: answer.value } })
      const transcript = [{ type: 'recorded', text: JSON.stringify(answer.value) } as const]
      await run.saveSlice({ ...slice, state: 'done', transcript })
      return 'Recorded.'
    }
    return { begin: async () => ({ brief }), finish }
  }

  return {
    isOver: () => remaining().length === 0,
    async delegate({ agent }) {
      const analyst = remaining().find((name) => name === agent)
      return analyst ? start(analyst) : { refusal: refusalOf(agent) ?? 'It is no analyst.' }
    },
    async finish() {
      await Promise.all(remaining().map(async (agent) => (await start(agent)).finish()))
      return run.slices.find(({ runError }) => runError)?.runError ?? undefined
    },
  }
}

const bugAnswer = z.object({ isBug: z.boolean() })
/** The title and the opening say what an issue is. */
const PASSAGES_TO_TELL = 2

/** One call, which a later attempt does not repeat. Undefined if it gave no answer that can be read. */
export async function askWhetherBug(
  run: RunState & Evidence & OwnEntries<TicketEntries>,
  conversation: Conversation,
): Promise<boolean | undefined> {
  const { analysis } = run.checkpoint
  if (analysis?.isBug !== undefined) return analysis.isBug
  const cites = run.findings()[0]?.cites.slice(0, PASSAGES_TO_TELL) ?? []
  const brief = paragraphs(
    'Say only whether this issue is a bug.',
    showPassages(run.passageStore.lookUp(cites)),
  )
  const reply = await conversation.consult('triase', { brief })
  const answer = 'text' in reply ? readJson(reply.text, bugAnswer) : reply
  if (!('value' in answer)) return undefined
  await run.note({ analysis: { ...analysis, ...answer.value } })
  return answer.value.isBug
}

import type { Agenda, Conversation, Delegation } from '../agents/contract.ts'
import { mayStartRound, refusalOf, type Standing } from '../agents/policy.ts'
import { paragraphs, tag } from '../agents/prompt.ts'
import { newSlice, type Slice } from '../db/tables/slices.ts'
import type { Setback } from '../i18n/messages.ts'
import { clip, oneLine } from '../text.ts'
import { agendaFor, type Charter } from './agenda.ts'
import { newsFor, showSteers } from './brief.ts'
import { inputsFor } from './inputs.ts'
import type { Run } from './run.ts'
import { researchSlice } from './slice.ts'
import { mayResearchGap, needsDraft, nextRound, startWriting } from './writing.ts'

const MAX_SLICE_CHARACTERS = 1000
/** A supervisor that was refused in this many steps is not asked again. */
const MAX_REFUSED_STEPS = 2

/** How the supervisor's work ended. What came of it is in the run. */
export interface Ending {
  /** Its last words. */
  said: string
  /** What kept it from researching all that it might have. */
  research?: Setback
  writing?: Setback
}

/** Has the supervisor lead a run, within the delegation policy. */
export async function research(
  run: Run,
  conversation: Conversation,
  charter: Charter,
): Promise<Ending> {
  await finishOpenSlices(run, conversation)
  const ending: Ending = { said: '' }
  const { standing, delegate, isOver } = delegating(run, conversation, charter, ending)
  if (!isOver()) {
    const agenda = { ...agendaFor(run, charter), delegate, isOver }
    const reply = await conversation.relay(inputsFor(run, charter.cue), agenda)
    if ('text' in reply) ending.said = oneLine(reply.text)
    // A supervisor that had nothing left to do but call the writer is no loss.
    else if (mayStartRound(standing())) ending.research = reply.setback
  }
  return {
    ...ending,
    research: run.slices.find(({ setback }) => setback)?.setback ?? ending.research,
  }
}

/** Code finishes what an earlier attempt left open. A model would reword it, and pay for all again. */
async function finishOpenSlices(run: Run, conversation: Conversation): Promise<void> {
  const open = run.slices.filter(({ state }) => state === 'open')
  await Promise.all(
    open.map(async (slice) => {
      const work = researchSlice(run, slice, conversation.placesOf(slice.agent))
      await work.finish(await conversation.consult(slice.agent, work))
    }),
  )
}

function delegating(
  run: Run,
  conversation: Conversation,
  { delegates }: Charter,
  ending: Ending,
): Pick<Agenda, 'delegate' | 'isOver'> & { standing(): Standing } {
  const refusedSteps = new Set<number>()
  const news = newsFor(run)
  let stepOfLastSlice: number | undefined
  let isWriting = false

  const standing = (isSameRound = false): Standing => ({
    rounds: run.limits.rounds,
    slices: run.slices,
    searched: run.request.goal?.searched ?? [],
    round: nextRound(run) - Number(isSameRound),
    isSettled: isWriting || isSettled(run),
    needsDraft: needsDraft(run),
    hasGap: Boolean(run.notebook.draft?.written.missing) || run.audience.heard().length > 0,
  })

  async function startSlice(slice: Slice): Promise<Delegation> {
    await run.saveSlice(slice)
    return researchSlice(run, slice, conversation.placesOf(slice.agent))
  }

  async function startDraft(prompt: string): Promise<Delegation> {
    isWriting = true
    const { brief, finish } = await startWriting(run, conversation, prompt)
    return {
      brief,
      async finish(reply) {
        const answer = await finish(reply)
        isWriting = false
        if ('setback' in answer) ending.writing = answer.setback
        return nextMove(run)
      },
    }
  }

  /** The supervisor is busy delegating, so it hears people with the results that it is waiting for. */
  function withNews({ finish, ...task }: Delegation): Delegation {
    const advice = (): string =>
      mayResearchGap(run)
        ? 'If that needs other research, you may start one more round. Then delegate to penulis.'
        : 'Delegate to penulis, who is given that too.'
    return {
      ...task,
      async finish(reply) {
        const result = await finish(reply)
        const steers = showSteers(news())
        return paragraphs(result, steers, steers && advice())
      },
    }
  }

  return {
    standing,
    async delegate(agent, prompt, step) {
      const now = standing(step === stepOfLastSlice)
      const refusal = refusalOf(agent, prompt, now)
      if (refusal) {
        refusedSteps.add(step)
        if (refusal.losesResearch) ending.research ??= 'limit'
        return { refusal: refusal.text }
      }
      if (agent === 'penulis') return withNews(await startDraft(prompt))
      stepOfLastSlice = step
      const slice = newSlice(run.slices.length + 1, now.round, agent, questionOf(prompt))
      return withNews(await startSlice(slice))
    },
    isOver: () =>
      isSettled(run) ||
      ending.writing !== undefined ||
      refusedSteps.size >= MAX_REFUSED_STEPS ||
      !((delegates.includes('penulis') && needsDraft(run)) || mayStartRound(standing())),
  }
}

function questionOf(prompt: string): string {
  return clip(prompt.trim(), MAX_SLICE_CHARACTERS).split('\n').map(oneLine).join('\n')
}

/** The run has its question, or a draft that more research may not improve. */
function isSettled(run: Run): boolean {
  const { question, draft } = run.notebook
  if (question) return true
  const isResearching = run.slices.some(({ state }) => state === 'open')
  if (!draft || isResearching || needsDraft(run)) return false
  return !(draft.written.missing && mayResearchGap(run))
}

function nextMove(run: Run): string {
  const missing = run.notebook.draft?.written.missing
  return missing && mayResearchGap(run)
    ? `${tag('missing', missing)}\nYou may research this gap once, then delegate to penulis again.`
    : 'The draft is written.'
}

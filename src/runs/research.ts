import type { Agenda, Conversation, Delegation, Input, Reply } from '../agents/contract.ts'
import { mayStartRound, refusalOf, type Standing } from '../agents/policy.ts'
import { paragraphs, tag } from '../agents/prompt.ts'
import type { Slice } from '../db/tables/slices.ts'
import { isHarmless } from '../evidence/checks.ts'
import type { Setback } from '../i18n/messages.ts'
import { clip, oneLine } from '../text.ts'
import { settingOf } from './brief.ts'
import { DEPTH_LIMITS } from './depths.ts'
import type { Run } from './run.ts'
import { researchSlice } from './slice.ts'
import {
  finishWriting,
  hasNewFindings,
  mayResearchGap,
  nextRound,
  startWriting,
} from './writing.ts'

const MAX_SLICE_CHARACTERS = 1000
const MAX_QUESTION_CHARACTERS = 500
/** A supervisor that was refused in this many steps is not asked again. */
const MAX_REFUSED_STEPS = 2

/** What kept a run from researching or writing all that it might have. */
export interface Setbacks {
  research?: Setback
  writing?: Setback
}

/** Has the supervisor lead the research. What comes of it is left in the run. */
export async function research(run: Run, conversation: Conversation): Promise<Setbacks> {
  const { depth, language, canAnswer } = run.request
  const limits = DEPTH_LIMITS[depth]
  const refusedSteps = new Set<number>()
  const setbacks: Setbacks = {}
  let stepOfLastSlice: number | undefined
  let isWriting = false

  const standing = (step?: number): Standing => ({
    rounds: limits.rounds,
    slices: run.slices,
    round: nextRound(run) - (step !== undefined && step === stepOfLastSlice ? 1 : 0),
    isSettled: isWriting || isSettled(run),
    hasNewFindings: hasNewFindings(run),
    hasGap: Boolean(run.notebook.draft?.written.missing),
  })

  async function startSlice(slice: Slice): Promise<Delegation> {
    await run.saveSlice(slice)
    return researchSlice(run, slice, (setback) => {
      setbacks.research = setback
    })
  }

  async function startDraft(): Promise<Delegation> {
    isWriting = true
    const question = await startWriting(run)
    const finish = async (reply: Reply): Promise<string> => {
      const answer = await finishWriting(run, conversation, question, reply)
      isWriting = false
      if ('setback' in answer) setbacks.writing = answer.setback
      return nextMove(run)
    }
    return { brief: question.brief, finish }
  }

  const agenda: Agenda = {
    briefing: `${settingOf(language)} This request allows ${limits.plan}.`,
    maxSteps: limits.calls.supervisor,
    ask: depth === 'deep' && canAnswer ? (question) => askFirst(run, question) : undefined,
    async delegate(agent, prompt, step) {
      const now = standing(step)
      const refusal = refusalOf(agent, prompt, now)
      if (refusal) {
        refusedSteps.add(step)
        if (refusal.losesResearch) setbacks.research ??= 'limit'
        return { refusal: refusal.text }
      }
      if (agent === 'penulis') return startDraft()
      stepOfLastSlice = step
      return startSlice(newSlice(run.slices.length + 1, now.round, prompt))
    },
    isOver: () =>
      isSettled(run) ||
      setbacks.writing !== undefined ||
      refusedSteps.size >= MAX_REFUSED_STEPS ||
      !(hasNewFindings(run) || mayStartRound(standing())),
    unfinished: () =>
      run.slices.length === 0 && !isSettled(run)
        ? 'Nothing has been researched, and your own words are not shown. Delegate to periset.'
        : undefined,
  }

  // Slices that an earlier attempt left open. A model would reword them and pay for all again.
  const open = run.slices.filter(({ state }) => state === 'open')
  await Promise.all(
    open.map(async (slice) => {
      const delegation = await startSlice(slice)
      await delegation.finish(await conversation.consult('periset', delegation))
    }),
  )
  if (agenda.isOver()) return setbacks
  const reply = await conversation.relay(inputsFor(run), agenda)
  // A supervisor that had nothing left to do but call the writer is no loss.
  if ('setback' in reply && mayStartRound(standing())) setbacks.research = reply.setback
  return setbacks
}

function newSlice(number: number, round: number, prompt: string): Slice {
  const lines = clip(prompt.trim(), MAX_SLICE_CHARACTERS).split('\n').map(oneLine)
  return { number, round, question: lines.join('\n'), state: 'open', findings: [] }
}

/** The run has its question, or a draft that more research may not improve. */
function isSettled(run: Run): boolean {
  const { question, draft } = run.notebook
  if (question) return true
  const isResearching = run.slices.some(({ state }) => state === 'open')
  if (!draft || isResearching || hasNewFindings(run)) return false
  return !(draft.written.missing && mayResearchGap(run))
}

function nextMove(run: Run): string {
  const missing = run.notebook.draft?.written.missing
  return missing && mayResearchGap(run)
    ? `${tag('missing', missing)}\nYou may research this gap once, then delegate to penulis again.`
    : 'The writing is over.'
}

async function askFirst(run: Run, question: string): Promise<string> {
  if (run.slices.length > 0 || isSettled(run)) return 'It is too late to ask. Carry on.'
  const isFit = question && question.length <= MAX_QUESTION_CHARACTERS
  if (!isFit || !isHarmless(question, run.grounds)) {
    return 'Not asked: a question must be short and hold no figure or link. Assume a scope and go on.'
  }
  await run.note({ question })
  return 'Asked.'
}

function inputsFor(run: Run): Input[] {
  const said = run.turns.map((turn): Input => ({ type: 'message', ...turn }))
  if (run.attempt === 1) return said
  const findings = run.findings().map(({ text }) => `- ${text}`)
  const missing = run.notebook.draft?.written.missing
  const state =
    run.slices.length === 0
      ? 'The run was interrupted. Start on the request above.'
      : paragraphs(
          `Research done: ${nextRound(run) - 1} round(s). Do not repeat it. Carry on from here.`,
          `The findings, which come from documents:\n${findings.join('\n')}`,
          missing && mayResearchGap(run) && `penulis named this gap: ${missing}`,
        )
  return [...said, { type: 'signal', id: `${run.id}:attempt-${run.attempt}`, text: state }]
}

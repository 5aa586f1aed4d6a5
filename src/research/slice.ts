import type { Slice, Step } from '../db/tables/slices.ts'
import type { RunError } from '../i18n/messages.ts'
import { unique } from '../lib/text.ts'
import { isLong } from '../report/length.ts'
import { sourcesOf } from '../report/source.ts'
import type { Conversation, Delegation, Recording, Reply, Task } from './agents/contract.ts'
import { paragraphs, showPassages, tag } from './agents/prompt.ts'
import { sharedBrief, showFindings, showResult, showSteers, unreadSteers } from './brief.ts'
import { readWhole } from './fan-out.ts'
import {
  dueForSecondLook,
  extraCalls,
  MAX_SLICE_CELLS,
  showCells,
  startSecondLook,
} from './grid/cells.ts'
import { isDown } from './passage-store.ts'
import type { Run } from './run.ts'
import { type SliceWork, shownIn, startWork } from './slice-work.ts'
import type { Tool } from './tools/tool.ts'
import { callOf, openTools } from './tools/wrapper.ts'

// A researcher works in passes. Each starts from what is stored: its findings, the calls that it has
// made, and the results that it has yet to record. So its context stays small, and a crash costs nothing.

const MAX_FINDINGS = MAX_SLICE_CELLS + 4
/** Of results that it has not recorded. */
const MAX_CHARACTERS_IN_VIEW = 48_000
/** After so many records in a row that were refused, its work is over. */
const MAX_REFUSALS = 3
const MAX_GAPS = 4

const AFTER_STEER =
  'If that changes your slice, search or record again. If not, record an empty list.'
const FOR_LONG_REPORT =
  'The report is to run to several pages, so record all that bears on your slice: trends, causes, comparisons and risks.'
const NO_MORE_CALLS = 'No more calls are allowed. Record your findings, and what you did not find.'
const RECORD_FIRST = 'Record your findings so far with "more": true, and then go on.'
const REPEATED = 'You have made that call, and its result is above.'
const LOOK_AGAIN =
  'Nothing was recorded: one look is too few to tell. Try other words or the other language, or list and read.'

/** Gives those of some slices that are still open to their workers, with no supervisor in between. */
export async function finishOpenSlices(
  run: Run,
  conversation: Conversation,
  slices: readonly Slice[],
): Promise<void> {
  const open = slices.filter(({ state }) => state === 'open')
  await Promise.all(open.map((slice) => researcherOf(run, conversation, slice).finish()))
}

/** A worker's work on one stored slice. With `queries`, it starts with their results in hand. */
export function researchSlice(
  run: Run,
  conversation: Conversation,
  slice: Slice,
  queries: string[] = [],
): Delegation {
  const { searchFirst, startPass, finish } = researcherOf(run, conversation, slice)
  return { begin: () => searchFirst(queries).then(startPass), finish }
}

interface Researcher {
  searchFirst(queries: string[]): Promise<void>
  startPass(): Task
  /** Takes the reply to the first pass, if there has been one, and does the rest. */
  finish(reply?: Reply): Promise<string>
}

function researcherOf(run: Run, conversation: Conversation, stored: Slice): Researcher {
  run.expectSearch()
  const work = startWork(run, stored)
  const clock = work.startClock()
  const tools = openTools(run, conversation.placesOf(stored.agent), stored.steps)
  const toolCalls = (): number => (run.limits.toolCalls ?? 0) + extraCalls(run, stored.number)
  let unread = unreadSteers(run)
  let calls = stored.steps.filter(({ isPart }) => !isPart).length
  /** The calls whose results are in view. After a reply, the same call may give another. */
  let asked = new Set<string>()
  let refusals = 0
  let wasSentBack = false
  /** Whether it has recorded in this pass. It is then asked for corrections alone, so the rest still stands. */
  let hasRecorded = false
  /** Set when the pass is over: whether another follows. */
  let next: 'pass' | 'end' | undefined = 'pass'
  /** Why an empty record would not mean that there is nothing to find. */
  let doubt: RunError | undefined
  if (stored.steps.length === 0) work.log('brief', [briefFor(run, stored)])

  const inView = (): Step[] => work.slice().steps.filter(({ isRecorded }) => !isRecorded)
  const hasToRead = (): boolean => work.slice().steps.some(({ toRead }) => toRead)
  const mayCall = (): boolean => calls < toolCalls() && !run.shares.isSpent(stored.number)
  /** It gave nothing while some place was down. */
  const mayRepeat = (step: Step): boolean =>
    shownIn([step], run).length === 0 && run.passageStore.places().some(isDown)
  const mayLookAgain = (): boolean =>
    !hasToRead() &&
    !work.slice().ambiguity &&
    work.slice().findings.length < MAX_FINDINGS &&
    dueForSecondLook(run, work.slice()).length > 0

  function steers(): string {
    const turns = unread()
    work.log(
      'told',
      turns.map(({ text }) => text),
    )
    return showSteers(turns)
  }

  function refuse(text: string): string {
    refusals += 1
    return text
  }

  /** Has one more pass follow, if cells of a table are still empty. */
  async function lookAgain(): Promise<boolean> {
    if (!mayLookAgain() || !(await startSecondLook(run, work.slice()))) return false
    work.change({ state: 'open' })
    next = 'pass'
    return true
  }

  async function call(tool: Tool, input: unknown): Promise<string> {
    if (!mayCall()) return NO_MORE_CALLS
    if (showSteps(inView(), run).length > MAX_CHARACTERS_IN_VIEW) return RECORD_FIRST
    const key = `${run.runInbox.heard().length} ${callOf(tool, input)}`
    if (asked.has(key)) return REPEATED
    asked.add(key)
    const step = await takeStep(tool, input)
    if (mayRepeat(step)) asked.delete(key)
    const added = steers()
    await work.save()
    return paragraphs(showStep(step, run), !mayCall() && NO_MORE_CALLS, added)
  }

  async function takeStep(tool: Tool, input: unknown): Promise<Step> {
    calls += 1
    const { queries, ...step } = await tools.call(tool, input)
    if (mayRepeat(step)) doubt = 'search-down'
    work.change({ steps: [...work.slice().steps, step] })
    work.log('query', queries ?? [step.call])
    work.log(
      'found',
      shownIn([step], run).map(({ id, source }) => `${id} ${source.title}`),
    )
    return step
  }

  async function record({ findings, gaps, ambiguity, isPartial }: Recording): Promise<string> {
    const { steps, findings: earlier } = work.slice()
    // The thread's messages stand in its brief, and need no look.
    const isFromBrief = findings.length > 0 && run.shownMessages.passages.length > 0
    if (steps.length === 0 && !isFromBrief) return refuse('Nothing was recorded. Search first.')
    const isHasty = steps.length === 1 && earlier.length + findings.length === 0 && !ambiguity
    if (
      isHasty &&
      stored.round <= 1 &&
      mayCall() &&
      !wasSentBack &&
      !doubt &&
      work.slice().state === 'open'
    ) {
      wasSentBack = true
      return LOOK_AGAIN
    }
    const room = MAX_FINDINGS - earlier.length
    const shown = [...shownIn(steps, run), ...run.shownMessages.passages]
    const { objections, isOverLimit } = work.addFindings(findings, shown, room)
    if (objections) doubt = 'nothing-held'
    if (isOverLimit) work.change({ runError: 'too-many-findings' })
    const added = steers()
    const goesOn = isPartial && mayCall() && inView().length > 0 && !isOverLimit
    const isSound = work.slice().findings.length > 0 || !doubt
    const before = hasRecorded ? work.slice() : { gaps: [], ambiguity: null }
    hasRecorded = true
    work.change({
      gaps: unique([...before.gaps, ...gaps]).slice(0, MAX_GAPS),
      ambiguity: ambiguity ?? before.ambiguity,
    })
    if (!goesOn && isSound && !hasToRead() && !mayLookAgain()) work.change({ state: 'done' })
    if (!objections && !added) {
      next = goesOn || (await lookAgain()) ? 'pass' : 'end'
      const recorded = steps.map((step): Step => ({ ...step, isRecorded: true }))
      work.change({ steps: [...recorded, ...work.slice().steps.slice(steps.length)] })
    }
    await work.save()
    return paragraphs(
      objections ? refuse(objections) : 'Recorded.',
      added && `${added}\n${AFTER_STEER}`,
    )
  }

  function startPass(): Task {
    next = undefined
    refusals = 0
    hasRecorded = false
    asked = new Set(inView().flatMap((step) => (mayRepeat(step) ? [] : `0 ${step.call}`)))
    unread = unreadSteers(run, ({ slice }) => slice === null || slice === stored.number)
    return {
      brief: paragraphs(
        briefFor(run, work.slice()),
        showWork(run, work.slice()),
        !mayCall() && NO_MORE_CALLS,
        steers(),
      ),
      maxSteps: toolCalls() - calls + MAX_REFUSALS + 1,
      toolContext: {
        slice: stored.number,
        signal: clock.signal,
        isDone: () => next !== undefined || refusals >= MAX_REFUSALS || hasToRead(),
        tools: async () =>
          [...tools.all, ...(await tools.ofConnectors())].map((tool) => ({
            ...tool,
            call: (input) => call(tool, input),
          })),
        record,
      },
    }
  }

  return {
    startPass,
    async searchFirst(queries) {
      if (queries.length === 0 || !mayCall()) return
      await takeStep(tools.search, { queries })
      await work.save()
    },
    async finish(first) {
      let reply = first
      const hasFailed = (): boolean => reply !== undefined && 'runError' in reply
      while (!hasToRead() && (next === 'pass' || (!hasFailed() && (await lookAgain()))))
        reply = await conversation.consult(stored.agent, startPass())
      clock.end()
      if (hasToRead()) await readWhole(run, conversation, work)
      else if (work.slice().state === 'open')
        cutShort(work, reply && 'runError' in reply ? reply.runError : (doubt ?? 'no-research'))
      await work.save()
      return showResult(work.slice(), run)
    },
  }
}

/** A worker is judged by what it recorded, not by how its last call went. */
function cutShort(work: SliceWork, runError: RunError): void {
  work.change({ state: work.slice().findings.length > 0 ? 'done' : 'failed', runError })
}

function briefFor(run: Run, slice: Slice): string {
  // Each claim of a draft needs findings of its own.
  const others = run.request.submission ? [] : run.slices.slice(0, slice.number - 1)
  const known = run.usable(others.flatMap(({ findings }) => findings)).slice(-MAX_FINDINGS)
  const length = run.checkpoint.writeRequest?.length
  return paragraphs(
    sharedBrief(run),
    run.checkpoint.lastTime,
    known.length > 0 && `Others have found this, so do not look for it:\n${showFindings(known)}`,
    tag('your-slice', slice.question),
    length && isLong(length) && FOR_LONG_REPORT,
    showCells(run, slice),
  )
}

/** Where a researcher stands when a later pass begins. */
function showWork(run: Run, { steps, findings, gaps }: Slice): string {
  if (steps.length === 0) return ''
  const recorded = steps.filter(({ isRecorded }) => isRecorded)
  const open = steps.filter(({ isRecorded }) => !isRecorded)
  return paragraphs(
    'Go on from here, and repeat no call.',
    recorded.map(({ call, remark }) => `${tag('your-call', call)}\n${remark}`).join('\n'),
    findings.length > 0 && `You have recorded:\n${showFindings(findings)}`,
    gaps.length > 0 &&
      `Name these again unless you find them:\n${gaps.map((gap) => tag('not-found', gap)).join('\n')}`,
    open.length > 0 && `You have yet to record from these:\n${showSteps(open, run)}`,
  )
}

function showSteps(steps: Step[], run: Run): string {
  return paragraphs(
    ...steps.map((step) => `${tag('your-call', step.call)}\n${showStep(step, run)}`),
  )
}

function showStep(step: Step, run: Run): string {
  const allowed = shownIn([step], run).filter((one) =>
    sourcesOf(one).every(run.sourcePolicy.allows),
  )
  return paragraphs(showPassages(allowed, run.documents.idOf), step.remark)
}

import type { Slice, TranscriptEntry } from '../db/tables/slices.ts'
import type { RunError } from '../i18n/messages.ts'
import { problemWith, type VerifyContext } from '../report/checks.ts'
import { type Finding, mergeFindings, type OfferedFinding } from '../report/finding.ts'
import type { Passage } from '../report/source.ts'
import type { Conversation, Delegation } from './agents/contract.ts'
import { inert, paragraphs, tag } from './agents/prompt.ts'
import { sharedBrief, showFindings, showSteers, unreadSteers } from './brief.ts'
import { withMeasurements } from './data/measured.ts'
import { isDown } from './passage-store.ts'
import type { Run, RunState } from './run.ts'
import { openTools } from './tools.ts'

const MAX_FINDINGS = 15
const AFTER_STEER =
  'If that changes your slice, search or record again. If not, record an empty list.'

/** Gives those of some slices that are still open to their workers, with no supervisor in between. */
export async function finishOpenSlices(
  run: Run,
  conversation: Conversation,
  slices: readonly Slice[],
): Promise<void> {
  const open = slices.filter(({ state }) => state === 'open')
  await Promise.all(
    open.map(async (slice) => {
      const work = researchSlice(run, slice, conversation.placesOf(slice.agent))
      await work.finish(await conversation.consult(slice.agent, work))
    }),
  )
}

/** A worker's work on one stored slice. `places` limits where it may search. */
export function researchSlice(run: Run, stored: Slice, places: string[] | undefined): Delegation {
  run.expectSearch()
  let slice = stored
  let isDone = false
  /** Why an empty record would not mean that there is nothing to find. */
  let doubt: RunError | undefined
  const limit = workerLimit(run, slice.number)
  const unread = unreadSteers(run, (turn) => turn.slice === null || turn.slice === slice.number)

  function log(type: TranscriptEntry['type'], texts: string[]): void {
    const entries = texts.map((text) => ({ type, text }))
    slice = { ...slice, transcript: [...slice.transcript, ...entries] }
  }

  function steers(): string {
    const turns = unread()
    log('told', textsOf(turns))
    return showSteers(turns)
  }

  const tools = openTools(run, places, async (queries, passages) => {
    if (passages.length === 0 && run.passageStore.places().some(isDown)) doubt = 'search-down'
    log('query', queries)
    log('found', passages.map(labelOf))
    const added = steers()
    await run.saveSlice(slice)
    return added
  })

  async function record(offered: OfferedFinding[]): Promise<string> {
    if (tools.calls() === 0) return 'Nothing was recorded. Search first.'
    const { sound, objections } = sift(offered, { ...run.verifyContext, passages: tools.shown })
    if (objections.length > 0) doubt = 'nothing-held'
    log('recorded', textsOf(sound))
    log('refused', objections)
    const added = steers()
    if (sound.length > 0 || !doubt) {
      const findings = mergeFindings([...slice.findings, ...sound]).slice(0, MAX_FINDINGS)
      slice = { ...slice, state: 'done', findings }
    }
    await run.saveSlice(slice)
    isDone = objections.length === 0 && !added
    const refused =
      objections.length > 0 &&
      `These were refused. Correct them:\n${objections.map(inert).join('\n')}`
    return paragraphs(refused || 'Recorded.', added && `${added}\n${AFTER_STEER}`)
  }

  const common = paragraphs(
    sharedBrief(run),
    run.checkpoint.lastTime,
    tag('your-slice', slice.question),
  )
  log('brief', [common])
  return {
    brief: paragraphs(common, steers()),
    toolContext: {
      slice: slice.number,
      signal: limit.signal,
      isDone: () => isDone,
      tools: tools.offered,
      record,
    },
    // A worker is judged by what it recorded, not by how its last call went.
    async finish(reply) {
      limit.end()
      if (slice.state === 'done') return showFindings(slice.findings)
      const runError = 'runError' in reply ? reply.runError : (doubt ?? 'no-research')
      await run.saveSlice({ ...slice, state: 'failed', runError })
      return 'This slice failed.'
    },
  }
}

/** A worker's time runs from its first model call, not while it waits for a seat. */
function workerLimit(run: RunState, slice: number): { signal(): AbortSignal; end(): void } {
  const overtime = new AbortController()
  const signal = AbortSignal.any([overtime.signal, run.runInbox.stopOf(slice)])
  let timer: NodeJS.Timeout | undefined
  return {
    signal() {
      timer ??= setTimeout(
        () => overtime.abort('overtime' satisfies RunError),
        run.workerTimeoutMs,
      ).unref()
      return signal
    },
    end: () => clearTimeout(timer),
  }
}

function textsOf(items: { text: string }[]): string[] {
  return items.map(({ text }) => text)
}

function labelOf({ id, source }: Passage): string {
  return `${id} ${source.title}`
}

function sift(
  findings: OfferedFinding[],
  verifyContext: VerifyContext,
): { sound: Finding[]; objections: string[] } {
  const checked = findings.map((finding) => ({
    finding,
    problem: problemWith({ kind: 'fact', ...finding, restsOn: [] }, verifyContext),
  }))
  return {
    sound: checked
      .filter(({ problem }) => !problem)
      .map(({ finding }) => withMeasurements(finding, verifyContext)),
    objections: checked.flatMap(({ finding, problem }) =>
      problem ? `“${finding.text}” ${problem}` : [],
    ),
  }
}

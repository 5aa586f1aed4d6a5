import type { Step, ToRead } from '../db/tables/slices.ts'
import { inParts, keyOf, type Placed, passagesInAny } from '../documents/parts.ts'
import type { RunError } from '../i18n/messages.ts'
import { grouped, inTurn, unique } from '../lib/text.ts'
import type { Finding } from '../report/finding.ts'
import { isPrivateText } from '../report/privacy.ts'
import { type Conversation, type Recording, SUBAGENTS_AT_ONCE } from './agents/contract.ts'
import { paragraphs, showPassages, tag } from './agents/prompt.ts'
import { sharedBrief, showSteers } from './brief.ts'
import { showCells } from './grid/cells.ts'
import type { Run } from './run.ts'
import type { SliceWork } from './slice-work.ts'

// Whole documents are read in parts, each by a researcher of its own, for one slice.

const MAX_PART_CHARACTERS = 20_000
/** Shared out among the parts, within the bounds below, since one writer must take them in. */
const FINDINGS_IN_ALL = 160
const FINDINGS_OF_A_PART = { least: 4, most: 40 }
/** To record, and to correct the record. */
const STEPS_OF_A_PART = 2

/** Any other failure would meet the next part too. */
const OF_ONE_PART: RunError[] = ['no-research', 'overtime', 'cut-off', 'refused']

interface Part {
  /** Names it in its slice's steps, so that a later attempt passes over it. */
  call: string
  document: string
  passages: Placed[]
}

/** Reads what the slice's researcher named, as far as the run's limits allow, and ends the slice. */
export async function readWhole(
  run: Run,
  conversation: Conversation,
  work: SliceWork,
): Promise<void> {
  const { number, steps } = work.slice()
  const wanted = grouped(
    steps.flatMap(({ toRead = [] }) => toRead),
    ({ document }) => document,
  )
  const parts = (await Promise.all(wanted.map((some) => partsOf(run, some)))).flat()
  const { least, most } = FINDINGS_OF_A_PART
  const allowance = Math.min(Math.max(Math.floor(FINDINGS_IN_ALL / parts.length), least), most)
  // A run that digs deeper goes on where the slice that it starts from ended.
  const done = [
    steps,
    ...run.slices.filter(({ round }) => round === 0).map((one) => one.steps),
  ].flat()
  const unread = parts.filter(({ call }) => !done.some((step) => step.call === call))
  const isAgain = unread.length === 0 && !steps.some(({ isPart }) => isPart)
  // If the limits cut it short, every chapter has had its turn.
  const waiting = inTurn(
    grouped(
      isAgain ? parts : unread,
      ({ document, passages }) => `${document} ${passages[0]?.chapter}`,
    ),
  )
  let runError: RunError | undefined = parts.length === 0 ? 'no-research' : undefined

  function barToMore(): RunError | undefined {
    if (run.runInbox.stopOf(number).aborted) return 'stopped'
    if (run.shares.isSpent(number)) return 'spend-limit'
    return run.shares.takePart() ? undefined : 'limit'
  }

  async function readInTurn(): Promise<void> {
    for (let part = waiting.shift(); part; part = waiting.shift()) {
      if (!part.passages.every(({ excerpt }) => run.sourcePolicy.allows(excerpt.source))) continue
      const failure = barToMore() ?? (await readPart(run, conversation, work, part, allowance))
      runError ??= failure
      if (failure && !OF_ONE_PART.includes(failure)) waiting.length = 0
    }
  }

  await Promise.all(Array.from({ length: SUBAGENTS_AT_ONCE }, readInTurn))
  const hasRead = work.slice().steps.some(({ isPart }) => isPart)
  const { findings } = work.slice()
  work.change({
    findings: inReadingOrder(findings, parts, run),
    state: hasRead || findings.length > 0 ? 'done' : 'failed',
    runError: runError ?? work.slice().runError,
  })
}

/** Of all that was named of one document. */
async function partsOf({ documents, submitted }: Run, wanted: ToRead[]): Promise<Part[]> {
  const id = wanted[0]?.document ?? ''
  const document = await documents.reopen(documents.sourceOf(id))
  const chosen = document ? await passagesInAny(document, wanted) : []
  const own = chosen.filter(({ excerpt }) => !submitted.isCopy?.(excerpt))
  const sections = wanted.every(({ section }) => section)
    ? unique(wanted.map(({ section }) => section))
    : []
  return inParts(own, MAX_PART_CHARACTERS).map((passages, index, { length }) => ({
    call: `read ${[id, ...sections].join(', ')}, part ${index + 1} of ${length}`,
    document: id,
    passages,
  }))
}

/** Returns why it was not read, if it was not. */
async function readPart(
  run: Run,
  conversation: Conversation,
  work: SliceWork,
  { call, document, passages: placed }: Part,
  allowance: number,
): Promise<RunError | undefined> {
  const { agent, number, question } = work.slice()
  const excerpts = placed.map(({ excerpt }) => excerpt)
  const passages = await run.passageStore.keep(call, excerpts)
  const chapters = new Map(passages.map(({ id }, at) => [id, placed[at]?.chapter]))
  const remark = unique(chapters.values()).join('\n')
  const clock = work.startClock()
  let room = allowance
  let isRead = false
  let isDone = false

  async function record({ findings, isPartial }: Recording): Promise<string> {
    const placedFindings = findings.map((one) => ({
      ...one,
      chapter: chapters.get(one.cites[0] ?? '') || undefined,
    }))
    const added = work.addFindings(placedFindings, passages, room)
    room -= added.findings.length
    if (added.isOverLimit || isPartial) work.change({ runError: 'too-many-findings' })
    if (!isRead && (added.findings.length > 0 || !added.objections)) {
      const passageIds = passages.map(({ id }) => id)
      const isPrivate = excerpts.some(({ source }) => isPrivateText(source)) || undefined
      const step: Step = {
        call,
        passageIds,
        remark,
        documents: [document],
        isPrivate,
        isPart: true,
        isRecorded: true,
      }
      work.change({ steps: [...work.slice().steps, step] })
      work.log('query', [call])
      isRead = true
    }
    await work.save()
    isDone = !added.objections
    return added.objections || 'Recorded.'
  }

  const reply = await conversation.consult(agent, {
    brief: paragraphs(
      sharedBrief(run),
      showSteers(run.runInbox.heard().filter(({ slice }) => slice === null || slice === number)),
      tag('your-slice', question),
      showCells(run, work.slice()),
      `You read one part of a document for this slice, and others read the rest. Record, in one call, up to ${allowance} findings that cover all of this part, or none if it does not bear on the slice. Set "more" only if something that the request asks for did not fit.`,
      ...grouped(passages, ({ id }) => chapters.get(id) ?? '').map((some) =>
        paragraphs(
          showChapter(chapters.get(some[0]?.id ?? '')),
          showPassages(some, run.documents.idOf),
        ),
      ),
    ),
    maxSteps: STEPS_OF_A_PART,
    toolContext: {
      slice: number,
      signal: clock.signal,
      isDone: () => isDone,
      tools: async () => [],
      record,
    },
  })
  clock.end()
  if (isRead) return undefined
  return 'runError' in reply ? reply.runError : 'no-research'
}

function showChapter(title: string | undefined): string | undefined {
  return title && tag('chapter', title)
}

function inReadingOrder(
  findings: Finding[],
  parts: Part[],
  { passageStore, documents }: Run,
): Finding[] {
  const keys = parts.flatMap(({ document, passages }) =>
    passages.map(({ excerpt }) => `${document} ${keyOf(excerpt)}`),
  )
  const positions = new Map(keys.map((key, position) => [key, position]))
  const positionOf = ({ cites }: Finding): number => {
    const [first] = passageStore.lookUp(cites)
    return (first && positions.get(`${documents.idOf(first.source)} ${keyOf(first)}`)) ?? -1
  }
  return findings.toSorted((one, other) => positionOf(one) - positionOf(other))
}

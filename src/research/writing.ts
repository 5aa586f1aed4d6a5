import { z } from 'zod'
import type { WriteRequest } from '../db/tables/runs.ts'
import type { Turn } from '../db/tables/turns.ts'
import type { RunError } from '../i18n/messages.ts'
import { clip, oneLine } from '../lib/text.ts'
import { type WrittenDraft, writtenDraft } from '../report/draft.ts'
import type { Finding } from '../report/finding.ts'
import { type OutlinedSection, UNWRITTEN } from '../report/parts.ts'
import { askForJson, type JsonReply } from './agents/answer.ts'
import type { Conversation, DelegationCall, Reply } from './agents/contract.ts'
import { paragraphs, showPassages, tag } from './agents/prompt.ts'
import {
  sharedBrief,
  showFindings,
  showGaps,
  showMethods,
  showReport,
  showSlices,
  showSteers,
} from './brief.ts'
import { allFindings, earlierFindings } from './findings.ts'
import { keepGrid, showTable } from './grid/table.ts'
import {
  countingTables,
  hasReadWhole,
  needsOutline,
  outlineTask,
  sectionsOf,
  showNumbered,
  wordsToWrite,
  writtenOutline,
} from './outline.ts'
import type { Run, RunState, ThreadContext } from './run.ts'
import { mayResearchGap, steersIn } from './run-state.ts'

/** A brief for the writer. `finish` takes its reply, if the supervisor delegated the brief. */
export interface Writing {
  brief: string
  /** Stores the draft, or returns why there is none. */
  finish(reply?: Reply): Promise<RunError | undefined>
}

interface Drafted {
  written: WrittenDraft
  outline?: OutlinedSection[]
}

const MAX_GLOSS_CHARACTERS = 500

const MAY_NAME_GAP =
  'Only if the request cannot be answered without something that you lack and another search might find, ' +
  'add "missing": "that one question". Write the best report that you can all the same.'

const REWRITE =
  'Rewrite the current report as the request asks, from the findings. Keep whatever it does not ' +
  'ask you to change, and give the whole report, with its title and scope.'

const REWRITE_OUTLINE =
  'The current report is to be rewritten as the request asks. Keep its sections, in their order and at their length, as far as that allows.'

const WHOLE =
  'A document was read whole, so be as long as that needs: up to four statements in "answer", and ' +
  'then a section for each chapter that has substance, or every item that was to be extracted. Code says how much was read.'

const FOR_AUDIENCE = 'Write for those readers, in their terms, with only the detail that they need.'
const DECISION_FIRST = ' Lead with what they must decide.'

/** Keeps the length and the audience that a delegation names. One that names none changes neither. */
export async function noteAsked(
  run: RunState,
  { length, audience }: Pick<WriteRequest, 'length' | 'audience'>,
): Promise<void> {
  if (!length && !audience) return
  const { writeRequest = { isRewrite: false, language: undefined, gloss: '' } } = run.checkpoint
  await run.note({
    writeRequest: { ...writeRequest, ...(length && { length }), ...(audience && { audience }) },
  })
}

/**
 * Code builds the brief from what is stored. The supervisor's call picks only its form. Of a long
 * report only the outline is written here, so a gap or a reply can still change it at little cost.
 */
export async function startWriting(
  run: Run,
  conversation: Conversation,
  call?: DelegationCall,
): Promise<Writing> {
  const asked = run.checkpoint.writeRequest
  const writeRequest = call ? { ...asked, ...writeRequestOf(call, run) } : asked
  await run.note({ writings: (run.checkpoint.writings ?? 0) + 1, writeRequest })
  await keepGrid(run)
  run.enter('writing')
  const steers = run.runInbox.heard()
  const findings = allFindings(run)
  const [task, shape] = needsOutline(run)
    ? [outlineBrief(run, steers), outlineOrDraft(run, findings)]
    : [draftBrief(run, steers), wholeDraft]
  const brief = paragraphs(task, mayResearchGap(run) && MAY_NAME_GAP)
  return {
    brief,
    async finish(reply) {
      const answer = await askForJson(conversation, { agent: 'penulis', brief, shape }, reply)
      if ('runError' in answer) return answer.runError
      const heard = steers.map(({ id }) => id)
      await run.note({
        draft: { ...answer.value, findings: findings.length, heard },
        revision: null,
      })
      return undefined
    },
  }
}

/** Has a short report written again. `request` says what to mend. */
export function reviseDraft(
  run: Run,
  conversation: Conversation,
  request: string,
): Promise<JsonReply<WrittenDraft>> {
  const brief = paragraphs(draftBrief(run, steersIn(run)), request)
  return askForJson(conversation, { agent: 'penulis', brief, shape: writtenDraft })
}

/** What every brief of the writer's opens with. */
export function showRequest(run: Run, steers: Turn[], { isSection = false } = {}): string {
  const { gloss, audience } = run.checkpoint.writeRequest ?? {}
  return paragraphs(
    sharedBrief(run),
    gloss && tag('request-means', gloss),
    showSteers(steers),
    audience && `${tag('audience', audience)}\n${FOR_AUDIENCE}${isSection ? '' : DECISION_FIRST}`,
  )
}

/** Less those that the setting shows already. */
export function showCited(run: Run, citing: { cites: string[] }[]): string {
  const cited = run.passageStore.lookUp(citing.flatMap(({ cites }) => cites))
  return showPassages(cited.filter((one) => !run.shownMessages.passages.includes(one)))
}

export function showNotFound({ slices }: RunState): string {
  return slices.flatMap(showGaps).join('\n')
}

const wholeDraft: z.ZodType<Drafted> = writtenDraft.transform((written) => ({ written }))

function outlineOrDraft(run: Run, findings: Finding[]): z.ZodType<Drafted> {
  const outlined = writtenOutline
    .transform((given) => ({
      written: { ...UNWRITTEN, missing: given.missing },
      outline: sectionsOf(run, given, findings),
    }))
    .refine(({ outline }) => outline.length > 0, 'Give each section the numbers of its findings')
  // A union of the two would not tell the writer what is wrong with either.
  return z.looseObject({}).transform((given, context) => {
    const parsed = (given.outline || !given.answer ? outlined : wholeDraft).safeParse(given)
    for (const { message, path } of parsed.error?.issues ?? [])
      context.addIssue({ code: 'custom', message, path })
    return parsed.data ?? z.NEVER
  })
}

function writeRequestOf(
  { question = '', language, rewrite }: DelegationCall,
  { history, limits }: RunState & ThreadContext,
): WriteRequest {
  const current = limits.buildsOnThread && rewrite ? history.current : undefined
  return {
    isRewrite: current !== undefined,
    language: language ?? current?.language,
    gloss: limits.buildsOnThread ? clip(oneLine(question), MAX_GLOSS_CHARACTERS) : '',
  }
}

function draftBrief(run: Run, steers: Turn[]): string {
  const earlier = earlierFindings(run)
  return paragraphs(
    showRequest(run, steers),
    earlier.length > 0 && showFindings(earlier),
    showSlices(run),
    showCited(run, allFindings(run)),
    showMethods(run),
    showTable(run),
    formOf(run),
  )
}

function formOf(run: Run): string {
  const words = wordsToWrite(run)
  const asked =
    words !== undefined &&
    `Write close to ${words} words in all, ${countingTables(run)}, and no more. If the findings do not fill that, write less, and never pad.`
  if (run.checkpoint.writeRequest?.isRewrite)
    return paragraphs(showReport(run.history.current), REWRITE, asked)
  if (!asked && hasReadWhole(run)) return WHOLE
  return [run.limits.form, asked || run.limits.length].filter(Boolean).join(' ')
}

function outlineBrief(run: Run, steers: Turn[]): string {
  return paragraphs(
    showRequest(run, steers),
    showNumbered(allFindings(run)),
    showNotFound(run),
    showMethods(run),
    showTable(run),
    run.checkpoint.writeRequest?.isRewrite
      ? paragraphs(showReport(run.history.current), REWRITE_OUTLINE)
      : run.limits.form,
    outlineTask(run),
  )
}

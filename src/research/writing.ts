import type { WriteRequest } from '../db/tables/runs.ts'
import type { Turn } from '../db/tables/turns.ts'
import { clip, oneLine } from '../lib/text.ts'
import type { Problems } from '../report/assemble.ts'
import { type WrittenDraft, writtenDraft } from '../report/draft.ts'
import { askForJson, type JsonReply } from './agents/answer.ts'
import type { Conversation, DelegationCall, Reply } from './agents/contract.ts'
import { inert, paragraphs, showPassages, tag } from './agents/prompt.ts'
import {
  sharedBrief,
  showFindings,
  showMethods,
  showReport,
  showSlices,
  showSteers,
} from './brief.ts'
import { allFindings, earlierFindings } from './findings.ts'
import { keepGrid, showTable } from './grid/table.ts'
import type { Run, RunState, ThreadContext } from './run.ts'
import { mayResearchGap, steersIn } from './run-state.ts'

/** A brief for the writer. `finish` takes its reply, if the supervisor delegated the brief. */
export interface Writing {
  brief: string
  finish(reply?: Reply): Promise<JsonReply<WrittenDraft>>
}

const MAX_GLOSS_CHARACTERS = 500

const MAY_NAME_GAP =
  'Only if the request cannot be answered without something that has not been searched for yet, ' +
  'add "missing": "that one question". Write the best report that you can all the same.'

const REWRITE =
  'Rewrite the current report as the request asks, from the findings. Keep whatever it does not ' +
  'ask you to change, and give the whole report, with its title and scope.'

const WHOLE =
  'A document was read whole, so be as long as that needs: up to four statements in "answer", and ' +
  'then a section for each chapter that has substance, or every item that was to be extracted. Code says how much was read.'

/** Code builds the brief from what is stored. The supervisor's call picks only its form. */
export async function startWriting(
  run: Run,
  conversation: Conversation,
  call?: DelegationCall,
): Promise<Writing> {
  const writeRequest = call ? writeRequestOf(call, run) : run.checkpoint.writeRequest
  await run.note({ writings: (run.checkpoint.writings ?? 0) + 1, writeRequest })
  await keepGrid(run)
  run.enter('writing')
  const steers = run.runInbox.heard()
  const findings = allFindings(run).length
  const brief = briefFor(run, steers, mayResearchGap(run) && MAY_NAME_GAP)
  return {
    brief,
    async finish(reply) {
      const answer = await askWriter(conversation, brief, reply)
      if ('runError' in answer) return answer
      await run.note({
        draft: { written: answer.value, findings, heard: steers.map(({ id }) => id) },
      })
      return answer
    },
  }
}

export function revise(
  run: Run,
  conversation: Conversation,
  draft: WrittenDraft,
  problems: Problems,
): Promise<JsonReply<WrittenDraft>> {
  const failed = [...problems].map(([{ text }, why]) => `${tag('failed', text)} ${inert(why)}`)
  const request = paragraphs(
    tag('your-draft', JSON.stringify(draft)),
    'These parts of your draft failed review:',
    failed.join('\n'),
    'Correct each from the passages, or leave it out. Keep the rest word for word, and reply ' +
      'with the whole report.',
  )
  return askWriter(conversation, briefFor(run, steersIn(run), request))
}

function askWriter(
  conversation: Conversation,
  brief: string,
  reply?: Reply,
): Promise<JsonReply<WrittenDraft>> {
  return askForJson(conversation, { agent: 'penulis', brief, shape: writtenDraft }, reply)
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

function hasReadWhole({ slices }: RunState): boolean {
  return slices.some(({ steps }) => steps.some(({ isPart }) => isPart))
}

function briefFor(run: Run, steers: Turn[], closing: string | false): string {
  const { writeRequest } = run.checkpoint
  const earlier = earlierFindings(run)
  const cited = allFindings(run).flatMap(({ cites }) => cites)
  const inSetting = run.shownMessages.passages
  return paragraphs(
    sharedBrief(run),
    writeRequest?.gloss && tag('request-means', writeRequest.gloss),
    showSteers(steers),
    earlier.length > 0 && showFindings(earlier),
    showSlices(run),
    showPassages(run.passageStore.lookUp(cited).filter((one) => !inSetting.includes(one))),
    showMethods(run),
    showTable(run),
    writeRequest?.isRewrite
      ? paragraphs(showReport(run.history.current), REWRITE)
      : hasReadWhole(run)
        ? WHOLE
        : run.limits.form,
    closing,
  )
}

import { type Answer, askForJson, type Question } from '../agents/answer.ts'
import type { Conversation, Reply } from '../agents/contract.ts'
import { mayStartRound } from '../agents/policy.ts'
import { inert, paragraphs, showPassages, tag } from '../agents/prompt.ts'
import type { Problems } from '../evidence/assemble.ts'
import { type WrittenDraft, writtenDraft } from '../evidence/draft.ts'
import { sharedBrief, showSlices } from './brief.ts'
import { DEPTH_LIMITS } from './depths.ts'
import type { Run } from './run.ts'

const MAY_NAME_GAP =
  'Only if the request cannot be answered without something that has not been searched for yet, ' +
  'add "missing": "that one question". Write the best report that you can all the same.'

export function hasNewFindings(run: Run): boolean {
  return run.findings().length > (run.notebook.draft?.findings ?? 0)
}

export function nextRound(run: Run): number {
  return (run.slices.at(-1)?.round ?? 0) + 1
}

export function mayResearchGap(run: Run): boolean {
  const { rounds } = DEPTH_LIMITS[run.request.depth]
  return mayStartRound({ rounds, round: nextRound(run), hasGap: true })
}

/** Code builds the writer's brief from the stored findings. The supervisor has no say in it. */
export async function startWriting(run: Run): Promise<Question<WrittenDraft>> {
  run.enter('writing')
  await run.note({ writings: (run.notebook.writings ?? 0) + 1 })
  return writerQuestion(run, mayResearchGap(run) && MAY_NAME_GAP)
}

/** `reply` is the writer's answer, if the supervisor delegated the question. */
export async function finishWriting(
  run: Run,
  conversation: Conversation,
  question: Question<WrittenDraft>,
  reply?: Reply,
): Promise<Answer<WrittenDraft>> {
  const answer = await askForJson(conversation, question, reply)
  if ('value' in answer) {
    await run.note({ draft: { written: answer.value, findings: run.findings().length } })
  }
  return answer
}

export function revise(
  run: Run,
  conversation: Conversation,
  draft: WrittenDraft,
  problems: Problems,
): Promise<Answer<WrittenDraft>> {
  const failed = [...problems].map(([{ text }, why]) => `${tag('failed', text)} ${inert(why)}`)
  const request = paragraphs(
    tag('your-draft', JSON.stringify(draft)),
    'These parts of your draft failed review:',
    failed.join('\n'),
    'Correct each from the passages, or leave it out. Keep the rest word for word, and reply ' +
      'with the whole report.',
  )
  return askForJson(conversation, writerQuestion(run, request))
}

function writerQuestion(run: Run, closing: string | false): Question<WrittenDraft> {
  const { request } = run
  const findings = run.findings()
  const brief = paragraphs(
    sharedBrief(request),
    showSlices(run.slices),
    showPassages(run.reading.lookUp(findings.flatMap(({ cites }) => cites))),
    DEPTH_LIMITS[request.depth].length,
    closing,
  )
  return { agent: 'penulis', brief, shape: writtenDraft }
}

import { clip, unique } from '../../lib/text.ts'
import { problemWith } from '../../report/checks.ts'
import { checkFigures } from '../../report/figures/check.ts'
import type { Statement } from '../../report/statement.ts'
import { askForJson, type JsonReply } from '../../research/agents/answer.ts'
import type { Conversation } from '../../research/agents/contract.ts'
import { paragraphs, showPassages, tag } from '../../research/agents/prompt.ts'
import { languageAndDate } from '../../research/brief.ts'
import { type Editing, edit } from '../../research/editing.ts'
import { isDown } from '../../research/passage-store.ts'
import type { Evidence, OwnEntries, Run, RunState } from '../../research/run.ts'
import type { Span } from './arithmetic/terms.ts'
import { type CheckedText, withoutLinks } from './checked-text.ts'
import { contextOf, sliceOf } from './claims.ts'
import { contradiction } from './contradiction.ts'
import { opinions } from './pemeriksa.ts'
import type { CheckEntries, ClaimVerdict, Opinion, Unchecked } from './types.ts'

const MAX_SAYS_CHARACTERS = 500

type Judging = RunState & Evidence & Pick<Run, 'isLocal'>

/** A verdict that stands only if the editor passes all of its statements. */
interface Pending {
  claimVerdict: ClaimVerdict
  statements: Statement[]
}

/** Takes researched claims through `pemeriksa`, the code checks and the editor. */
export async function ruleOn(
  run: Run,
  conversation: Conversation,
  claims: Span[],
  checkedText: CheckedText,
): Promise<ClaimVerdict[]> {
  run.enter('writing')
  const answer = await askOpinions(run, conversation, claims, checkedText)
  run.enter('checking')
  const pending = claims.map((claim, index): Pending => {
    if (citesFor(run, claim).length === 0) return settled(unfound(run, claim))
    const byCode = contradictionOf(run, claim, checkedText)
    if (byCode) return settled(byCode)
    if ('runError' in answer) return settled(unchecked(claim, answer.runError))
    const opinion = answer.value.find(({ n }) => n === index + 1)
    if (!opinion) return settled(unchecked(claim, 'unreadable'))
    return screen(run, claim, opinion, checkedText)
  })
  const statements = pending.flatMap((one) => one.statements)
  const editing = await edit(run, conversation, statements)
  return pending.map((one) => afterEditor(run, one, editing))
}

async function askOpinions(
  run: RunState & Evidence & OwnEntries<CheckEntries>,
  conversation: Conversation,
  claims: Span[],
  checkedText: CheckedText,
): Promise<JsonReply<Opinion[]>> {
  if (run.checkpoint.opinions) return { value: run.checkpoint.opinions }
  const shown = claims.flatMap((claim, index) => {
    const passages = citesFor(run, claim).join()
    const context = contextOf(claim, checkedText)
    return passages ? tag('claim', claim.text, { n: index + 1, passages, context }) : []
  })
  if (shown.length === 0) return { value: [] }
  const passages = run.passageStore.lookUp(claims.flatMap((claim) => citesFor(run, claim)))
  const brief = paragraphs(languageAndDate(run), showPassages(passages), shown.join('\n'))
  const answer = await askForJson(conversation, { agent: 'pemeriksa', brief, shape: opinions })
  if ('runError' in answer) return answer
  await run.note({ opinions: answer.value.verdicts })
  return { value: answer.value.verdicts }
}

function citesFor(run: RunState & Evidence, claim: Span): string[] {
  return unique(run.usable(sliceOf(run, claim)?.findings ?? []).flatMap(({ cites }) => cites))
}

/** No opinion can save a figure that its own cell refutes. */
function contradictionOf(
  run: Judging,
  claim: Span,
  { language }: CheckedText,
): ClaimVerdict | undefined {
  const passages = run.passageStore.lookUp(citesFor(run, claim))
  const figures = checkFigures(withoutLinks(claim.text), language, passages)
  return contradiction(claim, figures, run.verifyContext.language)
}

/** Puts an opinion through the code checks, and words what the editor is to judge of it. */
function screen(run: Judging, claim: Span, opinion: Opinion, checkedText: CheckedText): Pending {
  const { verdict, cites } = opinion
  if (verdict === 'not-found') return settled(unfound(run, claim))
  const fact = (text: string): Statement => ({ kind: 'fact', text, cites, restsOn: [] })
  const context = `(Not to be judged, and no evidence. The words around it: ${contextOf(claim, checkedText)})`
  if (verdict === 'supported') {
    const verifyContext = { ...run.verifyContext, language: checkedText.language }
    if (problemWith(fact(withoutLinks(claim.text)), verifyContext)) return settled(near(run, claim))
    return {
      claimVerdict: { claim, verdict, cites },
      statements: [fact(`${claim.text}\n${context}`)],
    }
  }
  const says = fact(clip(opinion.says ?? '', MAX_SAYS_CHARACTERS))
  if (!says.text || problemWith(says, run.verifyContext))
    return settled(unchecked(claim, 'nothing-held'))
  // A true sentence from a source need not contradict anything, so that is judged too.
  const text = `This claim cannot be true as well: “${claim.text}”\n${context}`
  return {
    claimVerdict: { claim, verdict, cites, says: says.text },
    statements: [says, { kind: 'judgement', text, cites, restsOn: [says] }],
  }
}

function afterEditor(
  run: Judging,
  { claimVerdict, statements }: Pending,
  editing: Editing,
): ClaimVerdict {
  const { claim, verdict } = claimVerdict
  if (statements.some(editing.objectionTo))
    return verdict === 'supported' ? near(run, claim) : unchecked(claim, 'nothing-held')
  return statements.every(editing.hasJudged) ? claimVerdict : unchecked(claim, 'unreviewed')
}

/** For a claim that `pemeriksa` held to be supported, and that code or the editor did not. */
function near(run: Judging, claim: Span): ClaimVerdict {
  const claimVerdict = unfound(run, claim)
  return claimVerdict.verdict === 'not-found' ? { ...claimVerdict, wasNear: true } : claimVerdict
}

/** "Not found" is said only when the researcher finished and every place answered. */
function unfound(run: Judging, claim: Span): ClaimVerdict {
  const slice = sliceOf(run, claim)
  if (slice?.state !== 'done') return unchecked(claim, slice?.runError ?? 'no-research')
  const places = run.passageStore.places()
  if (places.length === 0) return unchecked(claim, 'nowhere')
  if (places.some(isDown)) return unchecked(claim, 'search-down')
  const hasOutside = !places.every(run.isLocal)
  const queries = slice.transcript.filter(({ type }) => type === 'query')
  const wasWithheld = hasOutside && !queries.some(({ text }) => run.passageStore.wasSent(text))
  if (wasWithheld || run.passageStore.hasOutage()) return unchecked(claim, 'withheld')
  return { claim, verdict: 'not-found' }
}

export function unchecked(claim: Span, why: Unchecked): ClaimVerdict {
  return { claim, verdict: 'not-checked', why }
}

function settled(claimVerdict: ClaimVerdict): Pending {
  return { claimVerdict, statements: [] }
}

import type { Conversation } from '../agents/contract.ts'
import { assembleReport } from '../evidence/assemble.ts'
import { problemWith } from '../evidence/checks.ts'
import { linesOf, outlineOf, type WrittenDraft } from '../evidence/draft.ts'
import type { Report } from '../evidence/report.ts'
import { isClaim, type Statement } from '../evidence/statement.ts'
import { messages } from '../i18n/messages.ts'
import { edit } from './editing.ts'
import type { Run } from './run.ts'
import { revise } from './writing.ts'

export interface Review {
  report: Report
  /** False when the editor did not judge everything that the report says. */
  isEdited: boolean
}

/** The one way from a draft to a reader: a review, at most one revision, and a review of that. */
export async function passGate(
  run: Run,
  conversation: Conversation,
  draft: WrittenDraft,
): Promise<Review> {
  run.enter('checking')
  const first = await review(run, conversation, draft)
  if (first.problems.size === 0) return first

  if (!run.notebook.revision) {
    const answer = await revise(run, conversation, draft, first.problems)
    if ('value' in answer) await run.note({ revision: answer.value })
  }
  const { revision } = run.notebook
  const second = revision && (await review(run, conversation, revision))
  return second && hasClaims(second.report) ? second : first
}

export function hasClaims(report: Report): boolean {
  return linesOf(report).some(isClaim)
}

async function review(
  run: Run,
  conversation: Conversation,
  written: WrittenDraft,
): Promise<Review & { problems: Map<Statement, string> }> {
  const draft = outlineOf(written)
  const statements = linesOf(draft)
  const problems = new Map<Statement, string>()
  const standing = (): Statement[] => statements.filter((statement) => !problems.has(statement))
  const fail = (judge: (statement: Statement) => string | undefined): void => {
    for (const statement of standing()) {
      const problem = judge(statement)
      if (problem) problems.set(statement, problem)
    }
  }
  const { basisRemoved } = messages[run.grounds.language].problem
  const withoutBasis = ({ restsOn }: Statement): string | undefined =>
    restsOn.some((ground) => problems.has(ground)) ? basisRemoved : undefined

  fail((statement) => problemWith(statement, run.grounds))
  fail(withoutBasis)
  const editing = await edit(run, conversation, standing())
  fail(editing.objectionTo)
  fail(withoutBasis)

  const report = assembleReport(draft, problems, run.grounds)
  return { report, problems, isEdited: standing().every(editing.hasJudged) }
}

import { messages } from '../i18n/messages.ts'
import { termsOf } from '../i18n/terms.ts'
import { assembleReport } from '../report/assemble.ts'
import {
  amountsOf,
  type Checks,
  checkAll,
  problemIfUnjudged,
  problemWith,
} from '../report/checks.ts'
import { linesOf, linesOfSection, outlineOf, type WrittenDraft } from '../report/draft.ts'
import type { FigureCounts, Removed, Report } from '../report/report.ts'
import { isClaim, type Statement } from '../report/statement.ts'
import type { Conversation } from './agents/contract.ts'
import { withCellValues } from './data/cell-values.ts'
import { measuredBehind } from './data/measured.ts'
import { withData } from './data/with-data.ts'
import { edit } from './editing.ts'
import { withTable } from './grid/table.ts'
import type { Evidence, Run } from './run.ts'
import { revise } from './writing.ts'

const MAX_TALK_CHARACTERS = 500

interface Review {
  report: Report
  statements: Statement[]
  checks: Checks
  problems: Map<Statement, string>
  /** Those that the writer can mend, which leaves out a table of code's. */
  revisable: Map<Statement, string>
  /** Whether the editor judged any of it. */
  hadEditor: boolean
}

/** The one way from a draft to a reader: a review, at most one revision, and a review of that. */
export async function passGate(
  run: Run,
  conversation: Conversation,
  draft: WrittenDraft,
): Promise<Report> {
  run.enter('checking')
  const first = await review(run, conversation, draft)
  if (first.revisable.size === 0) return first.report

  if (!run.checkpoint.revision) {
    const answer = await revise(run, conversation, draft, first.revisable)
    if ('value' in answer) await run.note({ revision: answer.value })
  }
  const { revision } = run.checkpoint
  const second = revision && (await review(run, conversation, revision))
  if (!second || !isFitToReplace(second.report, first)) return first.report

  const withdrawn = withdrawnClaims(first, second)
  const { removed, claimsChecked } = second.report
  return {
    ...second.report,
    removed: [...withdrawn, ...removed],
    claimsChecked: claimsChecked + withdrawn.length,
  }
}

/** The supervisor's own words pass only if the editor finds no fact and no claim of action in them. */
export async function passesAsTalk(
  run: Run,
  conversation: Conversation,
  text: string,
): Promise<boolean> {
  if (!isTalk(text, run)) return false
  const talk = talkOf(text)
  const { hasJudged, objectionTo } = await edit(run, conversation, [talk])
  return hasJudged(talk) && !objectionTo(talk)
}

export function isTalk(text: string, run: Evidence): boolean {
  return text.length <= MAX_TALK_CHARACTERS && !problemWith(talkOf(text), run.verifyContext)
}

function talkOf(text: string): Statement {
  return { kind: 'talk', text, cites: [], restsOn: [] }
}

export function hasClaims(report: Report): boolean {
  return linesOf(report).some(isClaim)
}

async function review(
  run: Run,
  conversation: Conversation,
  written: WrittenDraft,
): Promise<Review> {
  const draft = outlineOf(withTable(run, written))
  const statements = linesOf(draft)
  const problems = new Map<Statement, string>()
  const standing = (): Statement[] => statements.filter((statement) => !problems.has(statement))
  const fail = (judge: (statement: Statement) => string | undefined): void => {
    for (const statement of standing()) {
      const problem = judge(statement)
      if (problem) problems.set(statement, problem)
    }
  }
  const { language } = run.verifyContext
  const { basisRemoved } = messages[language].problem
  const withoutBasis = ({ restsOn }: Statement): string | undefined =>
    restsOn.some((basis) => problems.has(basis)) ? basisRemoved : undefined

  const checks = withCellValues(checkAll(statements, run.verifyContext), language)
  fail((statement) => checks.get(statement)?.problem)
  fail(withoutBasis)
  const measured = measuredBehind(run, standing())
  const submitted = standing().some(isClaim) ? [...standing(), ...measured.keys()] : []
  const { hasJudged, objectionTo } = await edit(run, conversation, submitted, checks)
  fail(objectionTo)
  fail((statement) => {
    const checked = checks.get(statement)
    const isUnjudged = submitted.includes(statement) && !hasJudged(statement)
    return checked && isUnjudged ? problemIfUnjudged(checked, language) : undefined
  })
  fail(withoutBasis)

  const isUnreviewed = !standing().every(hasJudged)
  const assembled = assembleReport(draft, checks, problems, run.verifyContext, run.history.sources)
  const passed = [...measured].flatMap(([one, finding]) =>
    hasJudged(one) && !objectionTo(one) ? finding : [],
  )
  const figures = countFigures(standing(), checks, hasJudged)
  const report = withData(run, { ...assembled, isUnreviewed, figures }, passed)
  const added = draft.sections
    .slice(0, draft.sections.length - written.sections.length)
    .flatMap(linesOfSection)
  const revisable = new Map([...problems].filter(([statement]) => !added.includes(statement)))
  return { report, statements, checks, problems, revisable, hadEditor: statements.some(hasJudged) }
}

function countFigures(
  published: Statement[],
  checks: Checks,
  hasJudged: (statement: Statement) => boolean,
): FigureCounts {
  const counts = { matched: 0, judged: 0, unreviewed: 0 }
  for (const statement of published) {
    const checked = checks.get(statement)
    const open = hasJudged(statement) ? 'judged' : 'unreviewed'
    for (const { status } of checked ? amountsOf(checked) : [])
      counts[status === 'matched' ? status : open] += 1
  }
  return counts
}

/** An unreviewed revision may hold a rejected claim in other words. */
function isFitToReplace(revised: Report, { hadEditor }: Review): boolean {
  return hasClaims(revised) && !(revised.isUnreviewed && hadEditor)
}

/** The failed statements that the writer left out, as opposed to corrected or repeated. */
function withdrawnClaims(first: Review, second: Review): Removed[] {
  const passed = first.statements.filter((statement) => !first.problems.has(statement))
  const successors = second.statements
    .filter(({ text }) => !passed.some((statement) => statement.text === text))
    .map(({ text }) => new Set(termsOf(text)))
  const hasSuccessor = ({ text }: Statement): boolean => {
    const terms = termsOf(text)
    return successors.some(
      (next) => terms.filter((term) => next.has(term)).length * 2 >= terms.length,
    )
  }
  return [...first.problems]
    .filter(([statement]) => !hasSuccessor(statement))
    .map(([statement, reason]) => ({
      text: first.checks.get(statement)?.text ?? statement.text,
      reason,
    }))
}

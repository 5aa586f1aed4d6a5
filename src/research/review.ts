import { messages } from '../i18n/messages.ts'
import { type Checks, checkAll, problemIfUnjudged } from '../report/checks.ts'
import { linesOf, linesOfSection, type Outline, outlineOf } from '../report/draft.ts'
import type { Finding } from '../report/finding.ts'
import { type Length, sizeOf } from '../report/length.ts'
import { joined, type Parts } from '../report/parts.ts'
import { isClaim, replacedBy, type Statement } from '../report/statement.ts'
import type { Conversation } from './agents/contract.ts'
import { withCellValues } from './data/cell-values.ts'
import { measuredBehind } from './data/measured.ts'
import { edit } from './editing.ts'
import { withTable } from './grid/table.ts'
import type { Run } from './run.ts'

/** What code and the editor make of a draft. */
export interface Review {
  parts: Parts
  draft: Outline<Statement>
  statements: Statement[]
  /** The same by where they come from: a table of code's, each section of an outline, or the rest. */
  added: Statement[]
  inSections: Statement[][]
  inMain: Statement[]
  checks: Checks
  problems: Map<Statement, string>
  hasJudged(statement: Statement): boolean
  /** The findings whose measurements the editor has passed. */
  measured: Finding[]
  /** What people asked for. */
  length: Length | undefined
}

/** Checks every statement of a draft. The editor is asked only about those that it has not seen. */
export async function review(run: Run, conversation: Conversation, parts: Parts): Promise<Review> {
  const written = joined(parts)
  const draft = outlineOf(withTable(run, written))
  const statements = linesOf(draft)
  const problems = new Map<Statement, string>()
  const standing = (): Statement[] => standingIn({ problems }, statements)
  const fail = (judge: (statement: Statement) => string | undefined): void => {
    for (const statement of standing()) {
      const problem = judge(statement)
      if (problem) problems.set(statement, problem)
    }
  }
  const { language } = run.verifyContext
  const { basisRemoved } = messages[language].problem
  const withoutBasis = ({ restsOn }: Statement): string | undefined =>
    restsOn.some((basis) => problems.has(basis) || withoutBasis(basis)) ? basisRemoved : undefined

  const checks = withCellValues(checkAll(statements, run.verifyContext), language)
  fail((statement) => checks.get(statement)?.problem)
  fail(withoutBasis)
  const behind = measuredBehind(run, standing())
  const submitted = standing().some(isClaim) ? [...standing(), ...behind.keys()] : []
  const { hasJudged, objectionTo } = await edit(run, conversation, submitted, checks)
  fail(objectionTo)
  fail((statement) => {
    const checked = checks.get(statement)
    const isUnjudged = submitted.includes(statement) && !hasJudged(statement)
    return checked && isUnjudged ? problemIfUnjudged(checked, language) : undefined
  })
  fail(withoutBasis)

  const measured = [...behind].flatMap(([one, finding]) =>
    hasJudged(one) && !objectionTo(one) ? finding : [],
  )
  const [sections, disagreements] = [[...draft.sections], [...draft.disagreements]]
  const added = sections
    .splice(0, sections.length - written.sections.length)
    .flatMap(linesOfSection)
  const inSections = parts.sections.map((part) => [
    ...sections.splice(0, part.sections.length).flatMap(linesOfSection),
    ...disagreements.splice(0, part.disagreements.length),
  ])
  const inMain = linesOf({ ...draft, sections, disagreements })
  return {
    parts,
    draft,
    statements,
    added,
    inSections,
    inMain,
    checks,
    problems,
    hasJudged,
    measured,
    length: run.checkpoint.writeRequest?.length,
  }
}

export function standingIn(
  { problems }: Pick<Review, 'problems'>,
  statements: Statement[],
): Statement[] {
  return statements.filter((statement) => !problems.has(statement))
}

/** As they will be read, and less the gaps and the scope, which no length applies to. */
export function wordsIn({ checks, length }: Review, statements: Statement[]): number {
  const replaced = replacedBy(statements)
  const counted = statements.filter(
    (one) => one.kind !== 'gap' && one.kind !== 'scope' && !replaced.has(one),
  )
  const read = counted.map((one) => ({ ...one, text: checks.get(one)?.text ?? one.text }))
  return sizeOf(read, length)
}

import type { StoredDraft } from '../db/tables/runs.ts'
import { messages } from '../i18n/messages.ts'
import { assembleReport } from '../report/assemble.ts'
import { amountsOf, problemWith } from '../report/checks.ts'
import { linesOf, type Outline } from '../report/draft.ts'
import { cappedText, sizeOf, textOf, unfilledText } from '../report/length.ts'
import { partsOf } from '../report/parts.ts'
import { type FigureCounts, gapLine, type Line, type Report } from '../report/report.ts'
import { isClaim, type Statement } from '../report/statement.ts'
import type { Conversation } from './agents/contract.ts'
import { chartsAllowed } from './data/charts.ts'
import { withData } from './data/with-data.ts'
import { edit } from './editing.ts'
import { shownName } from './progress.ts'
import { type Review, review, standingIn, wordsIn } from './review.ts'
import { withdrawnClaims, withMainRevised, withSectionsRevised, wordsAllowed } from './revising.ts'
import type { Evidence, Run } from './run.ts'
import { excessOf, repeatsIn } from './trimming.ts'

const MAX_TALK_CHARACTERS = 500

export interface Passed {
  report: Report
  /** On its length. */
  caveats: string[]
}

/** The one way from a draft to a reader: a review, at most one revision of each part, and a review of that. */
export async function passGate(
  run: Run,
  conversation: Conversation,
  draft: StoredDraft,
): Promise<Passed> {
  run.enter('checking')
  const first = await review(run, conversation, partsOf(draft.written, draft.outline))
  const second = await withSectionsRevised(run, conversation, draft, first)
  const last = await withMainRevised(run, conversation, draft, second)

  const { kept, cut } = trimmed(run, last)
  const report = reportOf(run, last, kept)
  const withdrawn = [...withdrawnClaims(first, second), ...withdrawnClaims(second, last)]
  const lost = lostParts(run, draft, last)
  const words = messages[run.verifyContext.language]
  const asked = run.checkpoint.writeRequest?.length
  const caveats = [
    asked && cappedText(asked, words),
    // With a section lost, it is not the evidence that fell short.
    asked && lost.length === 0 && unfilledText(asked, sizeOf(textOf(report), asked), words),
    cut > 0 && words.length.cut(cut),
  ]
  return {
    report: {
      ...report,
      gaps: [...lost, ...report.gaps],
      removed: [...withdrawn, ...report.removed],
      claimsChecked: report.claimsChecked + withdrawn.length,
    },
    caveats: caveats.flatMap((caveat) => caveat || []),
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

/** The statements that are shown, and how many claims were cut for the length. A table of code's is never cut. */
function trimmed(run: Run, reviewed: Review): { kept: Statement[]; cut: number } {
  const { draft, statements, added, inSections, checks } = reviewed
  const standing = standingIn(reviewed, statements)
  const repeats = repeatsIn(inSections, standing, checks)
  const own = standing.filter((one) => !repeats.includes(one) && !added.includes(one))
  const most = wordsAllowed(run)
  const excess = most ? excessOf(draft, most, own, (some) => wordsIn(reviewed, some)) : []
  return {
    kept: standing.filter((one) => !repeats.includes(one) && !excess.includes(one)),
    cut: excess.filter(isClaim).length,
  }
}

function reportOf(run: Run, reviewed: Review, kept: Statement[]): Report {
  const { draft, checks, problems, hasJudged, measured } = reviewed
  const { verifyContext, history, checkpoint } = run
  const isLeft = (one: Statement): boolean => kept.includes(one) || problems.has(one)
  const left: Outline<Statement> = {
    ...draft,
    answer: draft.answer.filter(isLeft),
    sections: draft.sections.map(({ body, table, ...section }) => ({
      ...section,
      body: body.filter(isLeft),
      table: table && isLeft(table.header) ? table : undefined,
    })),
    disagreements: draft.disagreements.filter(isLeft),
  }
  const report = {
    ...assembleReport(left, checks, problems, verifyContext, history.sources),
    isUnreviewed: !kept.every(hasJudged),
    figures: countFigures(kept, reviewed),
  }
  const most = chartsAllowed(wordsIn(reviewed, kept), checkpoint.writeRequest?.length !== undefined)
  return withData(run, report, measured, most)
}

/** Names each part of an outline that the report lacks. */
function lostParts({ verifyContext }: Run, { outline }: StoredDraft, reviewed: Review): Line[] {
  if (!outline) return []
  const words = messages[verifyContext.language].report
  const sections = outline.flatMap(({ topic, written }, at) => {
    if (standingIn(reviewed, reviewed.inSections[at] ?? []).some(isClaim)) return []
    const name = shownName(topic, verifyContext) ?? words.section(at + 1)
    return written ? words.emptiedSection(name) : words.unwrittenSection(name)
  })
  const main = reviewed.parts.main.answer.length === 0 ? [words.unwrittenSummary] : []
  return [...main, ...sections].map(gapLine)
}

function countFigures(published: Statement[], { checks, hasJudged }: Review): FigureCounts {
  const counts = { matched: 0, judged: 0, unreviewed: 0 }
  for (const statement of published) {
    const checked = checks.get(statement)
    const open = hasJudged(statement) ? 'judged' : 'unreviewed'
    for (const { status } of checked ? amountsOf(checked) : [])
      counts[status === 'matched' ? status : open] += 1
  }
  return counts
}

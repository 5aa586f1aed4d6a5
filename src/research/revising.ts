import type { StoredDraft } from '../db/tables/runs.ts'
import { termsOf } from '../i18n/terms.ts'
import type { Finding } from '../report/finding.ts'
import { isTooLong, isTooShort, MAX_WORDS, wordsFor } from '../report/length.ts'
import type { WrittenPart } from '../report/parts.ts'
import type { Removed } from '../report/report.ts'
import { isClaim, type Statement } from '../report/statement.ts'
import type { Conversation } from './agents/contract.ts'
import { inert, paragraphs, tag } from './agents/prompt.ts'
import { allFindings } from './findings.ts'
import { findingsOf, wordsAround, wordsToWrite } from './outline.ts'
import { type Review, review, standingIn, wordsIn } from './review.ts'
import type { Run } from './run.ts'
import { askForMain, reviseSections } from './sections.ts'
import { reviseDraft, showCited } from './writing.ts'

/** A part of a draft, and what it was to be. */
interface Assignment {
  written: WrittenPart
  statements: Statement[]
  findings: Finding[]
  words: number | undefined
}

const MAX_UNUSED_SHOWN = 20

/** Sends back the sections of an outline that have faults. Returns the review of what then stands. */
export async function withSectionsRevised(
  run: Run,
  conversation: Conversation,
  draft: StoredDraft,
  before: Review,
): Promise<Review> {
  const revisions = await reviseSections(run, conversation, draft, (at) => {
    const [section, statements] = [draft.outline?.[at], before.inSections[at]]
    if (!section?.written || !statements) return undefined
    const { written, words } = section
    return requestFor(run, before, {
      written,
      statements,
      words,
      findings: findingsOf(run, section.findings),
    })
  })
  const reviewWith = async (chosen: (WrittenPart | undefined)[]): Promise<Review> => {
    const sections = before.parts.sections.map((part, at) => chosen[at] ?? part)
    return chosen.some(Boolean) ? review(run, conversation, { ...before.parts, sections }) : before
  }
  const after = await reviewWith(revisions)
  const fit = revisions.map((revision, at) =>
    isFitToReplace(after.inSections[at] ?? [], after, before) ? revision : undefined,
  )
  return fit.every((one, at) => one === revisions[at]) ? after : reviewWith(fit)
}

/** The same for the rest of a draft, which is all of a short one. It rests on the sections, so it comes after them. */
export async function withMainRevised(
  run: Run,
  conversation: Conversation,
  { outline }: StoredDraft,
  before: Review,
): Promise<Review> {
  const { parts, inMain: statements } = before
  const request =
    parts.main.answer.length > 0 &&
    requestFor(run, before, {
      written: parts.main,
      statements,
      findings: outline ? [] : allFindings(run),
      words: outline ? wordsAround(outline) : wordsToWrite(run),
    })
  if (!request) return before

  if (!run.checkpoint.revision) {
    const failed = statements.filter((one) => isClaim(one) && before.problems.has(one))
    const answer = await (outline
      ? askForMain(run, conversation, outline, parts, paragraphs(showCited(run, failed), request))
      : reviseDraft(run, conversation, request))
    if ('value' in answer) await run.note({ revision: answer.value })
  }
  const { revision } = run.checkpoint
  const after = revision && (await review(run, conversation, { ...parts, main: revision }))
  return after && isFitToReplace([...after.added, ...after.inMain], after, before) ? after : before
}

/** The most words that a draft may have, if it has a limit. */
export function wordsAllowed({ checkpoint: { writeRequest, draft } }: Run): number | undefined {
  if (writeRequest?.length) return wordsFor(writeRequest.length)
  return draft?.outline ? MAX_WORDS : undefined
}

/** The failed statements that the writer left out, as opposed to corrected or repeated. */
export function withdrawnClaims(before: Review, after: Review): Removed[] {
  if (after === before) return []
  const passed = new Set(standingIn(before, before.statements).map(({ text }) => text))
  const successors = after.statements.filter(({ text }) => !passed.has(text))
  const hasSuccessor = toldBy(successors)
  return [...before.problems]
    .filter(([statement]) => !hasSuccessor(statement))
    .map(([statement, reason]) => ({
      text: before.checks.get(statement)?.text ?? statement.text,
      reason,
    }))
}

/** What the writer is asked to mend in a part, if anything. */
function requestFor(run: Run, reviewed: Review, part: Assignment): string | undefined {
  const failed = [...reviewed.problems]
    .filter(([statement]) => part.statements.includes(statement))
    .map(([{ text }, why]) => `${tag('failed', text)} ${inert(why)}`)
  const onLength = requestOnLength(run, reviewed, part)
  if (failed.length === 0 && !onLength) return undefined
  return paragraphs(
    tag('your-draft', JSON.stringify(part.written)),
    failed.length > 0 &&
      paragraphs(
        'These parts of your draft failed review:',
        failed.join('\n'),
        'Correct each from the passages, or leave it out.',
      ),
    onLength,
    'Keep the rest word for word, and reply with the whole draft.',
  )
}

/** A part's length matters only if the whole is off too. A short one grows only by findings that it left unused. */
function requestOnLength(
  run: Run,
  reviewed: Review,
  { statements, findings, words: wanted }: Assignment,
): string | undefined {
  const most = wordsAllowed(run)
  if (!most || !wanted) return undefined
  const whole = wordsIn(reviewed, [...reviewed.inMain, ...reviewed.inSections.flat()])
  const words = wordsIn(reviewed, statements)
  const count = `Your draft has ${words} words, and is to have ${wanted}.`
  if (isTooLong(whole, most) && isTooLong(words, wanted))
    return `${count} Shorten it to that, leaving out what matters least.`

  if (!isTooShort(whole, wordsToWrite(run) ?? 0) || !isTooShort(words, wanted)) return undefined
  const isUsed = toldBy(statements)
  const unused = findings.filter((finding) => !isUsed(finding)).slice(0, MAX_UNUSED_SHOWN)
  if (unused.length === 0) return undefined
  const shown = unused.map(({ text, cites }) => tag('unused', text, { cites: cites.join() }))
  return [
    `${count} Add those of these findings that bear on the request, and nothing else:`,
    ...shown,
  ].join('\n')
}

/** Tells whether one of some statements has half of a text's words. */
function toldBy(statements: Statement[]): (one: { text: string }) => boolean {
  const told = statements.map(({ text }) => new Set(termsOf(text)))
  return ({ text }) => {
    const terms = termsOf(text)
    return told.some((own) => terms.filter((term) => own.has(term)).length * 2 >= terms.length)
  }
}

/** An unreviewed revision may hold a rejected claim in other words. */
function isFitToReplace(revised: Statement[], after: Review, before: Review): boolean {
  const standing = standingIn(after, revised)
  const hadEditor = before.statements.some(before.hasJudged)
  return standing.some(isClaim) && (!hadEditor || standing.every(after.hasJudged))
}

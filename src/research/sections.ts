import { Sema } from 'async-sema'
import type { StoredDraft } from '../db/tables/runs.ts'
import { messages, type RunError } from '../i18n/messages.ts'
import { checkAll } from '../report/checks.ts'
import {
  linesOf,
  linesOfSection,
  outlineOf,
  underHeadings,
  type WrittenDraft,
  withHeading,
  writtenDraft,
} from '../report/draft.ts'
import type { Finding } from '../report/finding.ts'
import {
  joined,
  type OutlinedSection,
  type Parts,
  partsOf,
  UNWRITTEN,
  type WrittenPart,
  writtenPart,
} from '../report/parts.ts'
import type { Report } from '../report/report.ts'
import type { Statement } from '../report/statement.ts'
import { askForJson, type JsonReply } from './agents/answer.ts'
import { type Conversation, SUBAGENTS_AT_ONCE } from './agents/contract.ts'
import { paragraphs, tag } from './agents/prompt.ts'
import { showFindings, showMethods, showReport } from './brief.ts'
import { editingSoFar } from './editing.ts'
import { showTable } from './grid/table.ts'
import { countingTables, findingsOf, wordsAround } from './outline.ts'
import type { Run } from './run.ts'
import { steersIn } from './run-state.ts'
import { showCited, showNotFound, showRequest } from './writing.ts'

// Writes a long report from its outline. Each reply is stored in the draft as it comes.

const sectionTask = (n: number, words: number, tables: string): string =>
  `Write section ${n} of the outline, and nothing that another covers, in close to ${words} words, ${tables}. If its findings do not
fill that, write less, and never pad. Reply with only "sections" and any "disagreements". The first entry of "sections" has the heading:
a short sentence that states what the section shows, with no figure that is worked out. Later entries have none. Each entry is a paragraph of
three to five sentences, with any table that it reads, or bullets, into which the paragraph before must lead. Open a paragraph with its main
fact, and set the others against it as cause, contrast or trend. Give one judgement at most, and only if it adds to the facts. Recommend nothing here.`

const mainTask = (words: number): string =>
  `The sections above are written. Write what goes around them, in close to ${words} words: "title", "scope", "gaps", and in "answer"
a summary for someone who reads nothing else, so spell out its abbreviations. Open it with the answer to the request, say how the sections
bear on each other, and give only the figures that decide it, in your own words and with their cites. If the readers have something to decide,
give "sections" one entry, with a heading and "form": "recommendations": three to five, the most pressing first. A "basis" may name the id of
any statement above. To repeat a worked-out figure, write an estimate whose "basis" names the one above.`

const SHARED = 'An earlier section tells these. Use them only to compare, explain or calculate:'
const REWRITE = 'That is how it reads now. Keep whatever the request does not ask you to change.'
const HAS_TABLE = 'Code adds a table of the subjects by their measures, so write none like it.'

/** Writes what a draft's outline still lacks. Returns why some of it is left unwritten, if any is. */
export async function writeSections(
  run: Run,
  conversation: Conversation,
  draft: StoredDraft,
): Promise<RunError | undefined> {
  const { outline } = draft
  if (!outline) return undefined
  const unwritten = outline.filter(({ written }) => !written)
  if (unwritten.length === 0 && draft.written.answer.length > 0) return undefined
  run.enter('writing')
  const { missing } = draft.written
  const runErrors = await sideBySide(unwritten, async (section) => {
    const answer = await askForSection(run, conversation, outline, section)
    if ('runError' in answer) return answer.runError
    section.written = answer.value
    // A summary from an earlier try lacks this section.
    draft.written = { ...UNWRITTEN, missing }
    await run.note({ draft, revision: null })
    return undefined
  })

  if (draft.written.answer.length === 0 && outline.some(({ written }) => written)) {
    const answer = await askForMain(run, conversation, outline, partsOf(UNWRITTEN, outline))
    if ('runError' in answer) return answer.runError
    draft.written = { ...answer.value, missing }
    await run.note({ draft })
  }
  return runErrors.find(Boolean)
}

/** Has each section that `requestFor` finds fault with written again, once. Returns those revisions. */
export function reviseSections(
  run: Run,
  conversation: Conversation,
  draft: StoredDraft,
  requestFor: (at: number) => string | undefined,
): Promise<(WrittenPart | undefined)[]> {
  const { outline = [] } = draft
  return sideBySide(outline, async (section) => {
    const request = requestFor(outline.indexOf(section))
    if (!request || section.revision) return request ? section.revision : undefined
    const answer = await askForSection(run, conversation, outline, section, request)
    if ('runError' in answer) return undefined
    section.revision = answer.value
    await run.note({ draft })
    return answer.value
  })
}

/** Asks for the title, the summary and the recommendations, or with a `request` for their revision. */
export async function askForMain(
  run: Run,
  conversation: Conversation,
  outline: OutlinedSection[],
  parts: Parts,
  request?: string,
): Promise<JsonReply<WrittenDraft>> {
  const brief = paragraphs(
    showRequest(run, steersIn(run)),
    showWritten(run, parts),
    showNotFound(run),
    showMethods(run),
    showTable(run),
    showCurrent(run, (report) => ({
      ...report,
      sections: underHeadings(report.sections)
        .filter((group) => group.some(({ form }) => form === 'recommendations'))
        .flat(),
    })),
    !run.checkpoint.writeRequest?.isRewrite && run.limits.form,
    mainTask(wordsAround(outline)),
    request,
  )
  const answer = await askForJson(conversation, { agent: 'penulis', brief, shape: writtenDraft })
  const { recommendations } = messages[run.verifyContext.language].report
  return 'value' in answer ? { value: headed(answer.value, recommendations) } : answer
}

async function askForSection(
  run: Run,
  conversation: Conversation,
  outline: OutlinedSection[],
  section: OutlinedSection,
  request?: string,
): Promise<JsonReply<WrittenPart>> {
  const runError = await run.shares.refusalOfSection()
  if (runError) return { runError }
  const [own, shared] = [findingsOf(run, section.findings), findingsOf(run, section.shared)]
  const findings = [...own, ...shared]
  if (findings.length === 0) return { runError: 'no-research' }
  const brief = paragraphs(
    showRequest(run, steersIn(run), { isSection: true }),
    outline
      .map(({ topic, covers }, at) => tag('outlined', covers, { n: at + 1, topic }))
      .join('\n'),
    showMethods(run),
    showTable(run) && HAS_TABLE,
    own.length > 0 && showFindings(own),
    shared.length > 0 && `${SHARED}\n${showFindings(shared)}`,
    showCited(run, findings),
    showCurrent(run, (report) => sectionsOn(own.length > 0 ? own : shared, report)),
    sectionTask(outline.indexOf(section) + 1, section.words, countingTables(run)),
    request,
  )
  const answer = await askForJson(conversation, { agent: 'penulis', brief, shape: writtenPart })
  return 'value' in answer ? { value: headed(answer.value, section.topic) } : answer
}

/** Each waits for its turn before it looks at the budget, and so sees what the others have spent. */
function sideBySide<Value>(
  sections: OutlinedSection[],
  work: (section: OutlinedSection) => Promise<Value>,
): Promise<Value[]> {
  const turns = new Sema(SUBAGENTS_AT_ONCE)
  return Promise.all(
    sections.map(async (section) => {
      await turns.acquire()
      return work(section).finally(() => turns.release())
    }),
  )
}

/** With no heading, a part would read as more of the one before it. */
function headed<Part extends WrittenPart>(part: Part, heading: string): Part {
  return { ...part, sections: withHeading(part.sections, part.sections[0]?.heading || heading) }
}

/** The sections' statements as they will be read, less those that are known to fail. */
function showWritten(run: Run, parts: Parts): string {
  const written = joined({ ...parts, main: UNWRITTEN })
  const draft = outlineOf(written)
  const checks = checkAll(linesOf(draft), run.verifyContext)
  const { objectionTo } = editingSoFar(run, checks)
  const stands = (statement: Statement): boolean =>
    !checks.get(statement)?.problem && !objectionTo(statement) && statement.restsOn.every(stands)
  const show = (statement: Statement | undefined, id?: string | null): string[] => {
    if (!statement || !stands(statement)) return []
    const { kind, text, cites } = statement
    const isCiting = kind === 'fact' || kind === 'estimate'
    const citing = isCiting && { id: id ?? undefined, cites: cites.join() }
    return [tag('written', checks.get(statement)?.text ?? text, { kind, ...citing })]
  }
  const shown = [
    ...draft.sections.flatMap(({ heading, body }, n) => [
      ...show(heading),
      ...body.flatMap((one, at) => show(one, written.sections[n]?.body[at]?.id)),
    ]),
    ...draft.disagreements.flatMap((one, at) => show(one, written.disagreements[at]?.id)),
  ]
  return shown.join('\n')
}

/** In a rewrite: as much of the current report as a part replaces. */
function showCurrent(run: Run, narrowed: (report: Report) => Report): string | undefined {
  const { current } = run.history
  if (!run.checkpoint.writeRequest?.isRewrite || current?.type !== 'report') return undefined
  const report = { ...narrowed(current.report), disagreements: [], sources: [] }
  return paragraphs(showReport({ ...current, report }), REWRITE)
}

function sectionsOn(findings: Finding[], report: Report): Report {
  const cited = new Set(findings.flatMap(({ cites }) => cites))
  const sections = underHeadings(report.sections).filter((group) =>
    group
      .flatMap(linesOfSection)
      .some(
        ({ kind, citations }) =>
          kind === 'fact' && citations.some(({ passage }) => cited.has(passage)),
      ),
  )
  return { ...report, answer: [], gaps: [], sections: sections.flat() }
}

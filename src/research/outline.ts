import { z } from 'zod'
import { clip, unique } from '../lib/text.ts'
import { lineField as line, listField } from '../report/fields.ts'
import type { Finding } from '../report/finding.ts'
import {
  countWords,
  MAX_WORDS,
  MAX_WORDS_IN_REPLY,
  textOf,
  WORDS_PER_ROW,
  wordsFor,
} from '../report/length.ts'
import type { OutlinedSection } from '../report/parts.ts'
import { tag } from './agents/prompt.ts'
import { allFindings } from './findings.ts'
import type { Run } from './run.ts'

// How long a report is to be, and the outline of one that is too long for one reply.

const MAX_SECTIONS = 12
/** More would only say the same again. */
const MAX_SECTIONS_OF_FINDING = 3
const MAX_COVERS_CHARACTERS = 400
/** From here on, a deep report has an outline though nobody asked for a length. */
const MIN_FINDINGS_FOR_OUTLINE = 30
const USUAL_SECTION_WORDS = 320
const MIN_SECTION_WORDS = 80
/** Of a long report, for its summary and its recommendations. */
const MAIN_SHARE = 0.2
const MAX_MAIN_WORDS = 400

export const writtenOutline = z.object({
  outline: z
    .array(
      z.object({
        topic: line.pipe(z.string().min(1)),
        covers: line.catch('').transform((text) => clip(text, MAX_COVERS_CHARACTERS)),
        findings: listField(line.transform(Number)),
        words: line.transform(Number).pipe(z.number().positive()).catch(USUAL_SECTION_WORDS),
      }),
    )
    .max(MAX_SECTIONS),
  missing: line.nullish(),
})

type WrittenOutline = z.output<typeof writtenOutline>

/** The length that people asked for, as far as the evidence could fill it. */
export function wordsToWrite(run: Run): number | undefined {
  const length = run.checkpoint.writeRequest?.length
  return length && Math.min(wordsFor(length), wordsOfEvidence(run, allFindings(run)))
}

/** How a table counts towards the words that a writer is given. */
export function countingTables({ checkpoint }: Run): string {
  const length = checkpoint.writeRequest?.length
  return length && 'pages' in length
    ? `counting ${WORDS_PER_ROW} for a table's row`
    : 'tables included'
}

export function needsOutline(run: Run): boolean {
  const words = wordsToWrite(run) ?? wordsToRewrite(run)
  if (words !== undefined) return words > MAX_WORDS_IN_REPLY
  const findings = allFindings(run).length
  return run.limits.mayBeLong === true && findings >= MIN_FINDINGS_FOR_OUTLINE && !hasReadWhole(run)
}

export function hasReadWhole({ slices }: Run): boolean {
  return slices.some(({ steps }) => steps.some(({ isPart }) => isPart))
}

export function showNumbered(findings: Finding[]): string {
  const shown = findings.map(({ text, cites, chapter }, at) =>
    tag('finding', text, { n: at + 1, cites: cites.join(), chapter }),
  )
  return shown.join('\n')
}

export function outlineTask(run: Run): string {
  const words = wordsToWrite(run)
  const inSections = wordsInSections(words ?? MAX_WORDS)
  const size = words
    ? `The sections have ${inSections} words together, ${countingTables(run)}, so plan about ${Math.ceil(inSections / USUAL_SECTION_WORDS)}.`
    : `Plan as many words as the request and the findings call for, up to ${inSections}. If that is under ${MAX_WORDS_IN_REPLY}, give no outline, but the report itself.`
  return `This report is long, so plan it first. Each section is then written apart, from its own findings alone. Reply with:
{ "outline": [{ "topic": "two to six words, with no figure", "covers": "the question that it answers, and any table or calculation that it needs", "findings": [1, 4], "words": ${USUAL_SECTION_WORDS} }] }
Order the sections as an argument that leads to what the readers must decide, in the report's language. Plan no summary and no
recommendations, which are written last. Keep together the findings that are compared, that disagree, or that go into one calculation.
Where one topic explains another, say so in "covers" and give that section the findings of both. Otherwise give a finding to one section,
or to none if it does not bear on the request.
${size} There may be ${MAX_SECTIONS} sections, each of at most ${MAX_WORDS_IN_REPLY} words.`
}

/** Has each finding told by the first section that names it, and gives each section the words that it can fill. */
export function sectionsOf(
  run: Run,
  { outline }: WrittenOutline,
  findings: Finding[],
): OutlinedSection[] {
  const texts = outline.map((one) =>
    unique(one.findings.flatMap((n) => findings[n - 1]?.text ?? [])),
  )
  const sections = outline
    .map((section, at) => {
      const taken = texts.slice(0, at).flat()
      const uses = (text: string): number => taken.filter((one) => one === text).length
      const given = (texts[at] ?? []).filter((text) => uses(text) < MAX_SECTIONS_OF_FINDING)
      const shared = given.filter(uses)
      return { ...section, findings: given.filter((text) => !shared.includes(text)), shared }
    })
    .filter(({ findings: own, shared }) => own.length + shared.length > 0)
  const planned = wordsOfOutline(sections)
  const asked = wordsToWrite(run)
  const total = asked ? wordsInSections(asked) : Math.min(planned, wordsInSections(MAX_WORDS))
  return sections.map((section) => {
    const share = Math.max(Math.round((total * section.words) / planned), MIN_SECTION_WORDS)
    const room = wordsOfEvidence(run, findingsOf(run, [...section.findings, ...section.shared]))
    return { ...section, words: Math.min(share, room, MAX_WORDS_IN_REPLY) }
  })
}

/** Less any whose source has been ruled out since. */
export function findingsOf(run: Run, texts: string[] = []): Finding[] {
  return allFindings(run).filter(({ text }) => texts.includes(text))
}

/** For the summary and the recommendations around these sections. */
export function wordsAround(outline: OutlinedSection[]): number {
  const words = (wordsOfOutline(outline) * MAIN_SHARE) / (1 - MAIN_SHARE)
  return Math.min(Math.max(Math.round(words), MIN_SECTION_WORDS), MAX_MAIN_WORDS)
}

function wordsInSections(words: number): number {
  return Math.round(words - Math.min(words * MAIN_SHARE, MAX_MAIN_WORDS))
}

function wordsOfOutline(sections: OutlinedSection[]): number {
  return sections.reduce((sum, { words }) => sum + words, 0)
}

/** A text that is longer than its findings and their passages together could only be padded. */
function wordsOfEvidence({ passageStore }: Run, findings: Finding[]): number {
  const passages = passageStore.lookUp(unique(findings.flatMap(({ cites }) => cites)))
  return countWords([...findings, ...passages])
}

function wordsToRewrite({ checkpoint, history: { current } }: Run): number | undefined {
  if (!checkpoint.writeRequest?.isRewrite || current?.type !== 'report') return undefined
  return current.report.mode === 'written'
    ? countWords(textOf(current.report).filter(({ cell }) => !cell))
    : undefined
}

import type { Language } from '../i18n/language.ts'
import { messages } from '../i18n/messages.ts'
import { unique } from '../lib/text.ts'
import { type Operand, operandOf } from './calculation/operand.ts'
import { RESULT } from './calculation/result.ts'
import type { CellValue } from './cells.ts'
import { readOut } from './draft-table.ts'
import { inputsOf, type WrittenResult, withGaps, workingOf, workOut } from './estimate.ts'
import { type CheckedFigure, checkFigures } from './figures/check.ts'
import type { Evidence } from './figures/evidence.ts'
import { explain } from './figures/explain.ts'
import { isPeriod } from './figures/mention.ts'
import { numbersPart } from './figures/names.ts'
import type { Doubt } from './figures/outcome.ts'
import { needsQuestion } from './figures/questions.ts'
import { addressesIn, siteNamesIn, withoutAddresses } from './links.ts'
import type { Passage } from './source.ts'
import { inSentence, MAX_RESULTS, statedResults, withResults } from './stated-results.ts'
import {
  type Estimate,
  isClaim,
  isRestatement,
  type Restatement,
  type Statement,
} from './statement.ts'

/** What a statement is held against. */
export interface VerifyContext {
  language: Language
  /** The thread's passages, by id. */
  passages: ReadonlyMap<string, Passage>
  /** What people wrote in the thread. */
  askerWords: string[]
  /** The days of a channel's history that code fetched. A scope, a heading or a gap may name them. */
  period?: { from: string; to: string }
}

/** What code makes of a statement. */
export interface Checked {
  /** The reason against it, in the reader's language. */
  problem?: string
  /** As it will be read: an estimate has its result filled in. */
  text: string
  /** Its own, and an estimate's cited inputs. */
  figures: CheckedFigure[]
  workings: WrittenResult[]
  /** What code cannot tell of an estimate's calculation. */
  question?: string
  /** A table's value, with what its source says of it. */
  cell?: CellValue
}

export type Checks = ReadonlyMap<Statement, Checked>

type Check = (statement: Statement, verifyContext: VerifyContext) => string | undefined

/** One pass over some statements, in which each is checked once and each set of passages is read once. */
interface Pass extends VerifyContext {
  check(statement: Statement): Checked
  evidenceFor(cites: string[]): Evidence[]
  figuresOf(text: string, evidence: Evidence[]): CheckedFigure[]
}

/** Such a figure may be off by a factor of a thousand, or be no more than the asker's guess. */
const NEED_VERDICT: readonly Doubt[] = ['unit', 'scale', 'notation', 'hearsay']

export function checkAll(statements: Statement[], verifyContext: VerifyContext): Checks {
  const pass = startPass(verifyContext)
  return new Map(statements.map((statement) => [statement, pass.check(statement)]))
}

export function check(statement: Statement, verifyContext: VerifyContext): Checked {
  return startPass(verifyContext).check(statement)
}

/** The first reason that code can find against a statement, in the reader's language. */
export function problemWith(
  statement: Statement,
  verifyContext: VerifyContext,
): string | undefined {
  return check(statement, verifyContext).problem
}

/** Whether a model's text may be shown without evidence, as a slice's name or a question is. */
export function isHarmless(text: string, verifyContext: VerifyContext): boolean {
  return !problemWith({ kind: 'scope', text, cites: [], restsOn: [] }, verifyContext)
}

/** What the editor is asked about a statement's open figures and its calculation. Empty if nothing. */
export function questionOn({ figures, question = '' }: Checked, language: Language): string {
  return `${explainAll(figures.filter(needsQuestion), language)} ${question}`.trim()
}

/** The reason against a statement that the editor has not judged, if it cannot go without that. */
export function problemIfUnjudged(checked: Checked, language: Language): string | undefined {
  const figures = checked.figures.filter(
    (one) => one.status === 'open' && NEED_VERDICT.includes(one.doubt),
  )
  const questions = questionOn({ ...checked, figures }, language)
  return questions ? messages[language].problem.unjudged(questions) : undefined
}

/** Those that a footer counts: no date, and no repeat of an assumption or of another statement. */
export function amountsOf({ figures }: Checked): CheckedFigure[] {
  return figures.filter(
    ({ bound, found }) =>
      !isPeriod(bound.mention) && (!found || found.evidence.id || found.evidence.isHearsay),
  )
}

/** What code makes of each figure of a fact. */
export function figuresOfFact(
  { text, cites }: Pick<Statement, 'text' | 'cites'>,
  verifyContext: VerifyContext,
): CheckedFigure[] {
  const { figuresOf, evidenceFor } = startPass(verifyContext)
  return figuresOf(text, evidenceFor(cites))
}

/** A run's context is made of getters, which are read here once. */
function startPass({ language, passages, askerWords, period }: VerifyContext): Pass {
  const hearsay = askerWords.map((text) => ({ text, isHearsay: true as const }))
  const sets = new Map<string, Evidence[]>()
  const done = new Map<Statement, Checked>()
  const read = [...passages.values()]
  const pass: Pass = {
    language,
    passages,
    askerWords,
    period,
    evidenceFor(cites) {
      const key = cites.toSorted().join()
      const evidence = sets.get(key) ?? [
        ...cites.flatMap((id) => passages.get(id) ?? []),
        ...hearsay,
      ]
      sets.set(key, evidence)
      return evidence
    },
    figuresOf: (text, evidence) => checkFigures(text, language, evidence, read),
    check(statement) {
      const checked = done.get(statement) ?? checkStatement(statement, pass)
      done.set(statement, checked)
      return checked
    },
  }
  return pass
}

function checkStatement(statement: Statement, pass: Pass): Checked {
  const text = statement.kind === 'estimate' ? withGaps(statement) : statement.text
  const { language } = pass
  const problem = checkCitations(statement, pass) ?? checkLinks(statement, pass)
  if (problem) return { problem, text, figures: [], workings: [] }
  if (isRestatement(statement)) return checkRestatement(statement, pass)
  if (statement.kind === 'estimate') return checkEstimate(statement, pass)
  const figures = figuresOfStatement(statement, pass)
  const workings = isClaim(statement) ? figures.flatMap((one) => workingOf(one, language)) : []
  return { problem: refusalOf(figures, language), text, figures, workings }
}

const checkCitations: Check = (statement, { language, passages }) => {
  const { problem } = messages[language]
  if (!isClaim(statement)) return undefined
  if (statement.kind === 'judgement' || isRestatement(statement)) {
    return statement.restsOn.length === 0 ? problem.noBasis : undefined
  }
  if (statement.cites.length === 0) return problem.noCitation
  const unknown = statement.cites.filter((id) => !passages.has(id))
  return unknown.length > 0
    ? problem.unknownCitation(withoutAddresses(unknown.join(', ')))
    : undefined
}

/** A site that a page names may be named, but an address that a page plants is never repeated. */
const checkLinks: Check = (statement, { language, passages, askerWords }) => {
  const inputs = 'inputs' in statement ? statement.inputs : []
  const text = [statement.text, ...inputs.flatMap(({ label, figure }) => [label, figure])].join(' ')
  const stored = [...passages.values()]
  const given = [...stored.map(({ source }) => source.location), ...askerWords]
  const isGiven = (address: string): boolean => given.flatMap(addressesIn).includes(address)
  const isNamed = (name: string): boolean =>
    [...given, ...stored.flatMap(textsOf)].some((known) => siteNamesIn(known).includes(name))
  const foreign =
    addressesIn(text).find((address) => !isGiven(address)) ??
    siteNamesIn(text).find((name) => !isNamed(name))
  return foreign && messages[language].problem.link(foreign)
}

function figuresOfStatement(statement: Statement, pass: Pass): CheckedFigure[] {
  const { kind, text, cites, restsOn, cell } = statement
  const { language, evidenceFor, figuresOf } = pass
  if (kind === 'fact') {
    const read = cell ? readOut(text, cell, language).join('') : text
    return figuresOf(read, evidenceFor(cites))
  }
  if (kind === 'judgement') {
    const basis = restsOn.map((one) => ({ text: pass.check(one).text }))
    const dates = unique(cites.flatMap((id) => pass.passages.get(id)?.source.date ?? []))
    return figuresOf(text, [...basis, ...dates.map((date) => ({ text: date })), ...evidenceFor([])])
  }
  const days = pass.period ? [{ text: pass.period.from }, { text: pass.period.to }] : []
  const evidence = days.length > 0 ? [...days, ...evidenceFor(cites)] : evidenceFor(cites)
  const figures = figuresOf(text, kind === 'talk' ? [] : evidence)
  // "Nothing was found for 2026" names a year that no passage can hold.
  return figures
    .filter(({ isYear, status }) => !isYear || (kind === 'heading' && status === 'refused'))
    .filter(({ bound }) => kind === 'talk' || !numbersPart(text, bound.start, bound.mention))
}

function checkEstimate(estimate: Estimate, pass: Pass): Checked {
  const { language, evidenceFor, figuresOf } = pass
  const failed = (problem: string): Checked => ({
    problem,
    text: withGaps(estimate),
    figures: [],
    workings: [],
  })
  const operands: Operand[] = []
  const cited: CheckedFigure[] = []
  for (const input of inputsOf(estimate)) {
    // With its label, a figure from another row or year is refused.
    const lead = `${input.label}: `
    const [figure, another] = figuresOf(lead + input.figure, evidenceFor(input.cites)).filter(
      ({ bound }) => bound.start >= lead.length,
    )
    if (!figure || another)
      return failed(messages[language].problem.input(withoutAddresses(input.name || input.figure)))
    if (input.cites.length > 0) cited.push(figure)
    operands.push(operandOf(input, figure, language))
  }
  const refusal = refusalOf(cited, language)
  if (refusal) return failed(refusal)
  const done = workOut(estimate, operands, language)
  if ('problem' in done) return failed(done.problem)

  const assumed = operands
    .filter(({ cites }) => cites.length === 0)
    .map(({ figure }) => ({ text: figure }))
  const passages = evidenceFor(estimate.cites)
  const evidence = assumed.length > 0 ? [...assumed, ...passages] : passages
  // A projection is about a year that no passage has reached.
  const others = [withGaps(estimate), ...operands.map(({ label }) => label)]
    .flatMap((text) => figuresOf(text, evidence))
    .filter(({ isYear }) => !isYear)
  return {
    problem: refusalOf(others, language),
    text: done.text,
    figures: [...cited, ...others],
    workings: [done.working],
    question: done.question,
  }
}

/** Each result is held to the sentence that first gave it, and is worked out again in its new place. */
function checkRestatement(statement: Restatement, pass: Pass): Checked {
  const { language, evidenceFor, figuresOf } = pass
  const words = messages[language].problem
  const failed = (problem: string): Checked => ({
    problem,
    text: withGaps(statement),
    figures: [],
    workings: [],
  })
  const basis = statement.restsOn.map((one) => ({ kind: one.kind, ...pass.check(one) }))
  if (basis.some(({ problem }) => problem)) return failed(words.basisRemoved)
  const estimates = basis.filter(({ kind }) => kind === 'estimate')
  const all = estimates.flatMap((from) => from.workings.map((one) => ({ ...one, from })))
  if (all.length === 0) return failed(words.noEstimate)
  if (all.length > MAX_RESULTS) return failed(words.tooManyResults(MAX_RESULTS))
  const slots = statement.text.split(RESULT).length - 1
  if (slots > 0 && slots !== all.length) return failed(words.resultForEach(all.length))
  const filled =
    slots > 0 ? withResults(statement.text, inSentence(statement.text, language, all)) : statement
  if ('problem' in filled) return failed(filled.problem)
  const { text } = filled
  if (text !== withGaps(filled)) return failed(words.noDirection)

  const figures = figuresOf(text, evidenceFor(statement.cites))
  // It may take just some results of a series, and then names the years of no others.
  const given = statedResults(figures, inSentence(text, language, all))
  const stated = statedResults(figures, inSentence(text, language, [...given.keys()]))
  const missingFrom = (found: typeof given): Checked | undefined =>
    estimates.find((one) => ![...found.keys()].some(({ from }) => from === one))
  const missing = missingFrom(given) ?? missingFrom(stated)
  if (missing) return failed(words.notRestated(withoutAddresses(missing.text)))
  const results = [...stated].flatMap(([{ from }, { figure }]) =>
    figuresOf(text, [{ text: from.text }]).filter(
      ({ bound }) => bound.start === figure.bound.start,
    ),
  )
  const others = figures.filter(
    ({ isYear, bound }) => !isYear && !results.some((one) => one.bound.start === bound.start),
  )
  const checked = [...results, ...others]
  return {
    problem: refusalOf(checked, language),
    text,
    figures: checked,
    workings: [...stated.keys()],
  }
}

function refusalOf(figures: CheckedFigure[], language: Language): string | undefined {
  const refused = figures.filter(({ status }) => status === 'refused')
  return explainAll(refused, language) || undefined
}

/** An explanation quotes its source, and is shown if its claim is removed. */
function explainAll(figures: CheckedFigure[], language: Language): string {
  return withoutAddresses(unique(figures.map((figure) => explain(figure, language))).join(' '))
}

function textsOf({ text, source, sheet = '' }: Passage): string[] {
  return [text, sheet, source.title, source.publisher ?? '']
}

import type { Language } from '../i18n/language.ts'
import { messages } from '../i18n/messages.ts'
import { RESULT, workOut } from './estimate.ts'
import { type CheckedFigure, checkFigures } from './figures/check.ts'
import type { Evidence } from './figures/evidence.ts'
import { explain } from './figures/explain.ts'
import { addressesIn, siteNamesIn } from './links.ts'
import type { Passage } from './source.ts'
import { type Estimate, isClaim, type Statement } from './statement.ts'

/** What a statement is held against. */
export interface VerifyContext {
  language: Language
  /** The thread's passages, by id. */
  passages: ReadonlyMap<string, Passage>
  /** What people wrote in the thread. */
  askerWords: string[]
}

type Check = (statement: Statement, verifyContext: VerifyContext) => string | undefined

/** The first reason that code can find against a statement, in the reader's language. */
export function problemWith(
  statement: Statement,
  verifyContext: VerifyContext,
): string | undefined {
  for (const check of [checkCitations, checkLinks, checkAmounts]) {
    const problem = check(statement, verifyContext)
    if (problem) return problem
  }
  return undefined
}

/** Whether a model's text may be shown without evidence, as a slice's name or a question is. */
export function isHarmless(text: string, verifyContext: VerifyContext): boolean {
  return !problemWith({ kind: 'scope', text, cites: [], restsOn: [] }, verifyContext)
}

/** A statement as it will be read: an estimate has its result filled in. */
export function wordingOf(statement: Statement, language: Language): string {
  const worked = statement.kind === 'estimate' ? workOut(statement, language) : statement
  return 'text' in worked ? worked.text : statement.text
}

const checkCitations: Check = (statement, { language, passages }) => {
  const { problem } = messages[language]
  if (!isClaim(statement)) return undefined
  if (statement.kind === 'judgement') {
    return statement.restsOn.length === 0 ? problem.noBasis : undefined
  }
  if (statement.cites.length === 0) return problem.noCitation
  const unknown = statement.cites.filter((id) => !passages.has(id))
  return unknown.length > 0 ? problem.unknownCitation(unknown.join(', ')) : undefined
}

/** A site that a page names may be named, but an address that a page plants is never repeated. */
const checkLinks: Check = (statement, { language, passages, askerWords }) => {
  const inputs = statement.kind === 'estimate' ? statement.inputs : []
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

const checkAmounts: Check = (statement, verifyContext) => {
  const { text, cites, restsOn } = statement
  switch (statement.kind) {
    case 'fact':
    case 'heading':
      return figureProblem(text, evidenceFor(cites, verifyContext), verifyContext)
    case 'scope':
    case 'gap':
      // "Nothing was found for 2026" names a year that no passage can hold.
      return figureProblem(text, evidenceFor(cites, verifyContext), verifyContext, {
        anyYear: true,
      })
    case 'judgement': {
      const basis = restsOn.map((ground) => wordingOf(ground, verifyContext.language))
      return figureProblem(
        text,
        [...basis.map((said) => ({ text: said })), ...evidenceFor([], verifyContext)],
        verifyContext,
      )
    }
    case 'talk':
      return figureProblem(text, [], verifyContext, { anyYear: true })
    case 'estimate':
      return estimateProblem(statement, verifyContext)
  }
}

function estimateProblem(estimate: Estimate, verifyContext: VerifyContext): string | undefined {
  const worked = workOut(estimate, verifyContext.language)
  if ('problem' in worked) return worked.problem
  const cited = worked.inputs.filter(({ cites }) => cites.length > 0)
  const labels = worked.inputs.map(({ label }) => label)
  const sentence = [estimate.text.replaceAll(RESULT, '…'), ...labels].join('; ')
  const figures = worked.inputs.map(({ figure }) => figure)
  return [
    ...cited.map(({ figure, cites }) =>
      figureProblem(figure, evidenceFor(cites, verifyContext), verifyContext),
    ),
    // A projection is about a year that no passage has reached.
    figureProblem(
      sentence,
      [
        ...figures.map((figure) => ({ text: figure })),
        ...evidenceFor(estimate.cites, verifyContext),
      ],
      verifyContext,
      {
        anyYear: true,
      },
    ),
  ].find(Boolean)
}

function figureProblem(
  text: string,
  evidence: Evidence[],
  { language }: VerifyContext,
  { anyYear } = { anyYear: false },
): string | undefined {
  const refused = checkFigures(text, language, evidence).filter(
    ({ status, isYear }) => status === 'refused' && !(anyYear && isYear),
  )
  return refused.map((figure) => explain(figure, language)).join(' ') || undefined
}

/** What code makes of each figure of a fact. */
export function figuresOfFact(
  { text, cites }: Pick<Statement, 'text' | 'cites'>,
  verifyContext: VerifyContext,
): CheckedFigure[] {
  return checkFigures(text, verifyContext.language, evidenceFor(cites, verifyContext))
}

function evidenceFor(cites: string[], { passages, askerWords }: VerifyContext): Evidence[] {
  const cited = cites.flatMap((id) => passages.get(id) ?? [])
  return [...cited, ...askerWords.map((text) => ({ text, isHearsay: true as const }))]
}

function textsOf({ text, source, sheet = '' }: Passage): string[] {
  return [text, sheet, source.title, source.publisher ?? '']
}

import type { Db } from '../db/schema.ts'
import { listRemembered } from '../db/tables/memory.ts'
import { listPassages } from '../db/tables/passages.ts'
import { listRunsOf } from '../db/tables/runs.ts'
import { listFindingsOf, listStepsOf } from '../db/tables/slices.ts'
import { listTurnsSince, type Turn } from '../db/tables/turns.ts'
import { plainQuery } from '../documents/plain-query.ts'
import { WORDS_IN_A_ROW, wordsOf } from '../documents/ranking/keys.ts'
import { messages } from '../i18n/messages.ts'
import { keywordsOf } from '../i18n/terms.ts'
import { unique } from '../lib/text.ts'
import { linesOf } from '../report/draft.ts'
import { searchWordsOf } from '../report/given.ts'
import { withoutLimits } from '../report/phrases.ts'
import { isPrivateText } from '../report/privacy.ts'
import { coverageLines } from '../report/query.ts'
import { askerWords, type Request } from '../report/request.ts'
import { type Excerpt, type Passage, type Source, sourcesOf } from '../report/source.ts'
import { hasOwnTopic, type TraitsOf } from './kind-traits.ts'

/**
 * Tells what would give private text away to a search back end. A model can leak only what it was
 * shown, so nothing else is looked at, and a held-back query says nothing of an unread document.
 */
export interface Screen {
  /** What a connector itself returned may go back to it. */
  holdsBack(query: string, connectorId?: string): Promise<boolean>
  /** For private texts from outside the thread. Call it before a model is shown them. */
  add(read: () => Promise<string[]>): void
  /** The private phrases in texts that models wrote, for a run in another thread that gets those. */
  quotedIn(texts: string[]): Promise<string[]>
}

interface Parts {
  db: Db
  threadId: string
  request: Request
  /** The private texts that this run's models are given, and that no table keeps for its thread. */
  briefed: string[]
  /** The drafts that were given to be checked, with their files. */
  drafts: string[]
  kindOf: TraitsOf
}

type Runs = Awaited<ReturnType<typeof listRunsOf>>

export function createScreen(parts: Parts): Screen {
  const { db, threadId, request, briefed, drafts, kindOf } = parts
  const added: (() => Promise<string[]>)[] = []

  /** All is stored before a model sees it, so the tables are up to date, on any attempt. */
  async function privateAmong(phrases: string[]): Promise<string[]> {
    if (phrases.length === 0) return []
    const runs = await listRunsOf(db, threadId)
    const turns = await listTurnsSince(db, [{ threadId, lastTurn: '0' }])
    // What is said during a check may well repeat its draft.
    const own = new Set(request.submission ? [] : ownWords(runs, turns, parts).flatMap(sendable))
    const shown = [
      ...briefed,
      ...drafts,
      ...turns.filter(isNoRequest).map(({ text }) => text),
      ...(await researched(db, threadId, runs)),
      ...(await listRemembered(db, threadId)),
      ...runs.flatMap((run) => kindOf(run.request).privateTextsIn?.(run.checkpoint) ?? []),
      ...(await Promise.all(added.map((read) => read()))).flat(),
    ]
    return quotedFrom(
      shown,
      phrases.filter((phrase) => !own.has(phrase)),
    )
  }

  return {
    add(read) {
      added.push(read)
    },
    async holdsBack(query, connectorId) {
      const quoted = await privateAmong(phrasesSentFor(query))
      if (quoted.length === 0 || !connectorId) return quoted.length > 0
      const returned = await returnedBy(db, threadId, connectorId)
      return quotedFrom(returned, quoted).length < quoted.length
    },
    quotedIn: (texts) => privateAmong(unique(texts.flatMap(phrasesIn))),
  }
}

/** What people typed to Riset. A message that was then given to be checked is a draft. */
function ownWords(runs: Runs, turns: Turn[], { drafts, kindOf }: Parts): string[] {
  const requests = runs.map(({ request }) => request)
  // A run's first turn repeats its topic, whoever wrote that.
  const borrowed = requests.filter((one) => !hasOwnTopic(one, kindOf)).map(({ topic }) => topic)
  const asked = requests.map((one) => askerWords(one).slice(hasOwnTopic(one, kindOf) ? 0 : 1))
  const said = turns.filter(({ type }) => type === 'message' || type === 'later')
  const plainDrafts = drafts.map(plain).filter((draft) => phrasesIn(draft).length > 0)
  return [
    // With no model, the query is all of a request's words together.
    ...asked.flatMap((words) => [...words, words.map(withoutLimits).join(' ')]),
    ...said.map(({ text }) => text).filter((text) => !borrowed.includes(text)),
  ].filter((text) => !plainDrafts.some((draft) => plain(text).includes(draft)))
}

function plain(text: string): string {
  return wordsOf(text).join(' ')
}

function sendable(text: string): string[] {
  return [text, searchWordsOf(text)].flatMap(phrasesSentFor)
}

/** What people said among themselves, and what apps, scripts and watches said. */
function isNoRequest({ type }: Turn): boolean {
  return type === 'aside' || type === 'event' || type === 'signal'
}

/** A thread's private passages, and what its runs were shown beside them or wrote from them. */
async function researched(db: Db, threadId: string, runs: Runs): Promise<string[]> {
  const passages = await privatePassages(db, threadId)
  const ids = new Set(passages.map(({ id }) => id))
  const runIds = runs.map(({ id }) => id)
  const findings = await listFindingsOf(db, runIds)
  const steps = await listStepsOf(db, runIds)
  const lines = runs.flatMap(({ outcome }) =>
    outcome?.type === 'report' ? linesOf(outcome.report) : [],
  )
  const written = [
    ...findings.filter(({ cites }) => cites.some((id) => ids.has(id))),
    ...lines.filter(({ citations }) => citations.some(({ passage }) => ids.has(passage))),
  ]
  return [
    ...passages.flatMap(textsOf),
    ...written.map(({ text }) => text),
    ...steps.flatMap(({ remark, isPrivate }) => (isPrivate ? remark : [])),
  ]
}

/** A query's result is left out, since it may join other sources and has the researcher's own words. */
async function returnedBy(db: Db, threadId: string, connectorId: string): Promise<string[]> {
  const passages = await listPassages(db, threadId)
  const runIds = (await listRunsOf(db, threadId)).map(({ id }) => id)
  const steps = await listStepsOf(db, runIds)
  const isIts = ({ plugin, isFromRepository }: Source): boolean =>
    (isFromRepository ? 'repository' : plugin?.id) === connectorId
  return [
    ...passages.filter(({ source, query }) => isIts(source) && !query).flatMap(textsOf),
    ...steps.flatMap(({ remark, remarkFrom }) => (remarkFrom === connectorId ? remark : [])),
  ]
}

export async function privatePassages(db: Db, threadId: string): Promise<Passage[]> {
  return (await listPassages(db, threadId)).filter((one) => sourcesOf(one).some(isPrivateText))
}

export function textsOf(excerpt: Excerpt): string[] {
  const working = excerpt.query ? coverageLines(excerpt.query, messages.en) : []
  return [...sourcesOf(excerpt).map(({ title }) => title), excerpt.text, ...working]
}

/** Each five words in a row of a text, whatever their case and marks. */
function phrasesIn(text: string): string[] {
  const words = wordsOf(text)
  return words
    .slice(WORDS_IN_A_ROW - 1)
    .map((_, start) => words.slice(start, start + WORDS_IN_A_ROW).join(' '))
}

/** Back ends are sent a query without its operators, or its keywords alone, which joins words up. */
function phrasesSentFor(query: string): string[] {
  const plain = plainQuery(query)
  return unique([query, plain, keywordsOf(plain).join(' ')].flatMap(phrasesIn))
}

/** Those of the phrases that stand in any of the texts. */
function quotedFrom(texts: string[], phrases: string[]): string[] {
  if (phrases.length === 0) return []
  const spaced = texts.map((text) => ` ${wordsOf(text).join(' ')} `).join('\n')
  return phrases.filter((phrase) => spaced.includes(` ${phrase} `))
}

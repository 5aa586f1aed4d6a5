import { setImmediate } from 'node:timers/promises'
import { AFTER_CAPTION, hasSameContext, inContext } from '../../../documents/lines/context.ts'
import { closeness, holds, lostCaption, saysTheSame } from '../../../documents/lines/likeness.ts'
import { type Line, linesOf } from '../../../documents/lines/lines.ts'
import { READERS_VERSION } from '../../../documents/parser.ts'
import { keyOf } from '../../../documents/snapshots/snapshot.ts'
import { unique, uniqueBy } from '../../../lib/text.ts'
import type { Baseline, Changes, Observation } from '../../../report/baseline.ts'
import { shared, telling } from '../../../report/figures/words.ts'
import type { Excerpt } from '../../../report/source.ts'
import { type Fact, factsOf, wordsBeyond } from './cited.ts'
import { isComparable, type Movement } from './movement.ts'
import { isOfOtherReaders, rewrittenLines } from './rewritten.ts'
import { repeats, shareSource } from './same-fact.ts'
import { isOfOneSource, type Status, statusOf, type Today } from './status.ts'

// If the text behind a known fact has changed, that is news, unless code or the editor finds that it
// means the same. So the sources are compared, whatever the researchers made of them this time.

const MAX_OBSERVATIONS = 150
const MAX_SEEN = 1000
const MAX_PASSAGES_SHOWN = 4
/** A sentence with no figure is on a known subject if it shares so many words with a known line. */
const ON_SUBJECT = 2

/** What was read today. */
export interface Reading {
  excerpts: Excerpt[]
  /** Whether the source of a known excerpt was searched for it. */
  wasSought(excerpt: Excerpt): boolean
}

/** A known fact whose text has changed, and today's passages, by which it may still hold. */
export interface DoubtedObservation {
  observation: Observation
  excerpts: Excerpt[]
}

export interface Comparison {
  changes: Changes
  movements: Movement[]
  /** The changes and losses that code cannot be sure of. */
  doubts: DoubtedObservation[]
  /** The baseline for the next occurrence. */
  next: Baseline
}

type Moved = Extract<Status, { type: 'changed' | 'superseded' }>

export function digestOf({ text }: Excerpt): string {
  return keyOf(text)
}

/** `upheld` are the known facts that the editor has found to hold still. */
export async function compare(
  before: Baseline,
  now: Baseline,
  reading: Reading = readingOf(now),
  upheld: Observation[] = [],
): Promise<Comparison> {
  const known = await factsOf(before.observations)
  const today = await todayOf(known, now, reading)
  const changes: Changes = { added: [], changed: [], gone: [], missing: [] }
  const movements: Movement[] = []
  const doubts: DoubtedObservation[] = []
  const carried: Observation[] = []
  /** The facts that are still true, or may be, and the lines that now say so in other words. */
  const standing: Fact[] = []
  const reworded: Moved[] = []
  const told = new Map<Line, Observation>()

  function tell(fact: Fact, status: Moved): void {
    const { line, cited, pair } = status
    const found = findingOn(status, fact, today.fresh)
    if (told.has(line) && (!found || told.get(line) === found)) return
    const after = found ?? quote(status)
    const isTold = [...told.values()].includes(after)
    // One finding may give the new figures of two lines, and two sources one new figure.
    const entry = changes.changed.find((one) => one.after === after)
    if (isTold) {
      if (status.type !== 'changed' || !entry || entry.was.split('; ').includes(status.was)) return
      entry.was += `; ${status.was}`
    } else if (status.type === 'superseded') changes.added.push(after)
    else changes.changed.push({ before: fact.observation, after, was: status.was })
    told.set(line, after)
    if (!found && !today.fresh.some(({ said }) => said.text === inContext(line)))
      carried.push(after)
    const movement: Movement | undefined = pair && { pair, lines: [cited.line, line] }
    if (movement && cited.isStated && isComparable(movement)) movements.push(movement)
  }

  for (const fact of known) {
    await setImmediate()
    const { observation } = fact
    const statuses = fact.cited.map((cited) => statusOf(fact, cited, today))
    // What has been told as not found again is not told as gone too.
    const news = statuses.filter(
      ({ type }) =>
        type !== 'same' && type !== 'unmet' && !(type === 'gone' && observation.isMissing),
    )
    const sure = news.filter((status) => isSure(status, fact))
    const isUpheld = sure.length === 0 && upheld.includes(observation)
    const [status] = sure.length > 0 ? sure : closestFirst(news, fact)
    if (status && sure.length === 0)
      doubts.push({ observation, excerpts: passagesFor(news, statuses) })
    if (!status || isUpheld) {
      standing.push(fact)
      // That a fact still holds says nothing of the lines that only stand beside its own.
      const stated = fact.cited.some(({ isStated }) => isStated)
      reworded.push(...news.filter(isMoved).filter(({ cited }) => cited.isStated || !stated))
      const isUnmet = statuses.length > 0 && statuses.every(({ type }) => type === 'unmet')
      if (isRestated(fact, statuses, now, today)) continue
      if (isUnmet && !observation.isMissing) changes.missing.push(observation)
      if (isUnmet) carried.push({ ...observation, isMissing: true })
      else carried.push(status ? movedTo(observation, passagesFor(news, statuses)) : observation)
      continue
    }
    const more = telling(wordsBeyond(observation.text, fact.cited))
    const bearsOnIt = ({ cited }: Status): boolean =>
      cited.isStated || shared(more, cited.line.words) > 0
    if ([status, ...sure].some(({ type }) => type === 'gone')) changes.gone.push(observation)
    for (const one of unique([status, ...news.filter(bearsOnIt)]).filter(isMoved)) tell(fact, one)
  }

  const isNew = (fact: Fact): boolean => {
    const { observation, cited, said } = fact
    const isTold =
      [...told.values()].includes(observation) ||
      cited.some(({ line }) => told.has(line) && inContext(line) === said.text)
    // What a researcher only now picks out of a passage that has not changed is no news.
    const isStale = observation.excerpts.every((one) => before.seen.includes(digestOf(one)))
    const isKnown = cited.every(
      (one) =>
        today.rewritten.has(one.line) ||
        known.some((old) => linesAround(old).some((line) => saysTheSame(one, line))) ||
        reworded.some(
          ({ line }) =>
            line === one.line &&
            one.figures.every((figure) =>
              reworded.some((old) => old.line === line && holds(old.cited.line, figure)),
            ),
        ),
    )
    if (isTold || isStale || isKnown || isAside(fact, known, now)) return false
    return !standing.some((old) => repeats(fact, old))
  }
  for (const fact of today.fresh) {
    await setImmediate()
    if (isNew(fact)) changes.added.push(fact.observation)
  }

  const fresh = today.fresh.map(({ observation }) => observation)
  const next = {
    ...now,
    observations: [...fresh, ...carried].slice(0, Math.max(MAX_OBSERVATIONS, fresh.length)),
    seen: unique([...now.seen, ...before.seen]).slice(0, MAX_SEEN),
  }
  return { changes, movements, doubts, next }
}

/** The known lines that today's passages do not have as they were, those never yet missed first. */
export async function linesNotMet(before: Baseline, excerpts: Excerpt[]): Promise<Line[]> {
  const lines = excerpts.flatMap(linesOf)
  const rewritten = rewrittenLines(before.observations, excerpts)
  const known = await factsOf(
    before.observations.toSorted(
      (one, other) => Number(!!one.isMissing) - Number(!!other.isMissing),
    ),
  )
  return known
    .flatMap(({ cited }) => cited)
    .filter(
      (cited) => !lines.some((one) => isOfOneSource(one, cited.line) && saysTheSame(cited, one)),
    )
    .map(({ line }) => line)
    .filter((line) => !rewritten.has(line))
}

function readingOf({ observations }: Baseline): Reading {
  return { excerpts: observations.flatMap(({ excerpts }) => excerpts), wasSought: () => true }
}

async function todayOf(facts: Fact[], now: Baseline, reading: Reading): Promise<Today> {
  const excerpts = unique([...readingOf(now).excerpts, ...reading.excerpts])
  const lines = excerpts.flatMap(linesOf)
  const rewritten = rewrittenLines(
    facts.map(({ observation }) => observation),
    excerpts,
  )
  const cited = facts.flatMap((one) => one.cited).map(({ line }) => line)
  const isAmong = (known: Line[], line: Line): boolean =>
    known.some(
      (old) =>
        old.wording === line.wording &&
        isOfOneSource(old, line) &&
        saysTheSame({ line: old, figures: old.figures }, line),
    )
  const taken = new Set(lines.filter((line) => rewritten.has(line) || isAmong(cited, line)))
  const rivals = facts
    .flatMap((one) => one.cited)
    .filter((one) => !lines.some((line) => saysTheSame(one, line)))
  const claims = new Map<Line, number>()
  const bestClaimTo = (line: Line): number => {
    const best =
      claims.get(line) ??
      rivals
        .filter((old) => isOfOneSource(old.line, line))
        .reduce((most, old) => Math.max(most, closeness(old.line, line)), 0)
    claims.set(line, best)
    return best
  }
  // Two slices, or two passages of a source, often give one fact.
  const fresh = uniqueBy(now.observations, ({ text, excerpts: own }) =>
    JSON.stringify([text, own.map((one) => [one.source.location, linesOf(one)[0]?.caption])]),
  )
  return {
    lines,
    isFree: (line, fact) => !taken.has(line) && !isAmong(linesAround(fact), line),
    bestClaimTo,
    fresh: await factsOf(fresh),
    rewritten,
    isSeen: ({ excerpt }) => now.seen.includes(digestOf(excerpt)),
    wasSought: ({ excerpt }) => reading.wasSought(excerpt),
  }
}

/** All the lines of its passages, whether it rests on them or not. */
function linesAround({ observation }: Fact): Line[] {
  const [only, another] = observation.excerpts
  return only && !another ? linesOf(only) : observation.excerpts.flatMap(linesOf)
}

function isMoved(status: Status): status is Moved {
  return status.type === 'changed' || status.type === 'superseded'
}

function isSure(status: Status, { said }: Fact): boolean {
  if (status.type === 'changed') return status.isSure
  if (status.type !== 'gone') return status.cited.isStated
  const { cited, others } = status
  const isItsOwn = cited.isStated || shared(said.words, cited.line.words) * 2 > said.words.size
  const hasFigures = cited.figures.every((figure) => others.some((one) => holds(one, figure)))
  return (isItsOwn && others.length === 0) || (cited.isStated && !hasFigures)
}

function closestFirst(statuses: Status[], { said }: Fact): Status[] {
  const rank = ({ cited }: Status): number => shared(said.words, cited.line.words)
  return statuses.toSorted((one, other) => rank(other) - rank(one))
}

/** A source that still says it must not vouch for one that has changed. */
function passagesFor(news: Status[], all: Status[]): Excerpt[] {
  const lines = all
    .filter((status) => news.some(({ cited }) => isOfOneSource(cited.line, status.cited.line)))
    .flatMap((status) => ('line' in status && status.line ? status.line : []))
  const others = news.flatMap((status) => (status.type === 'gone' ? status.others : []))
  const excerpts = [...lines, ...others].map(({ excerpt }) => excerpt)
  return uniqueBy(excerpts, digestOf).slice(0, MAX_PASSAGES_SHOWN)
}

/** So that the editor is not asked about it again. */
function movedTo(observation: Observation, excerpts: Excerpt[]): Observation {
  return { ...observation, excerpts, readersVersion: READERS_VERSION }
}

/** Whether one of today's observations takes its place in the baseline. */
function isRestated(fact: Fact, statuses: Status[], { mode }: Baseline, { fresh }: Today): boolean {
  const isUnmet = statuses.every(({ type }) => type === 'unmet')
  const isRewritten = statuses.every((status) => status.type === 'same' && !status.line)
  return fresh.some((one) => {
    const isOwn = shareSource(one.observation, fact.observation)
    if (mode === 'quotes-only' && isOwn && isRewritten) return true
    const isOnItsLine = statuses.some(
      (status) => 'line' in status && one.cited[0]?.line === status.line,
    )
    return (isOwn || isUnmet || isOnItsLine) && repeats(fact, one)
  })
}

/** Today's finding on the line that has changed, if it gives the figure that did. */
function findingOn(status: Moved, { observation }: Fact, fresh: Fact[]): Observation | undefined {
  const { line, pair, cited: old } = status
  if (lostCaption(old.line, line).length > 0 || !hasSameContext(old.line, line)) return undefined
  return fresh.find(
    ({ cited, said }) =>
      said.text !== observation.text &&
      cited.some(
        (one) =>
          one.line.text === line.text &&
          hasSameContext(one.line, line) &&
          isOfOneSource(one.line, line) &&
          (one.isStated || shared(said.words, line.words) * 2 > said.words.size) &&
          (!pair || one.figures.some(({ text }) => text === pair[1].text)),
      ),
  )?.observation
}

/** Where no finding tells of a change, the source's own line does. */
function quote({ line, cited }: Moved): Observation {
  const caption = lostCaption(cited.line, line).length > 0 ? line.caption.join(' ') : ''
  const text = caption ? caption + AFTER_CAPTION + line.text : inContext(line, cited.line)
  return { text, excerpts: [line.excerpt], readersVersion: READERS_VERSION }
}

/** With no model: a sentence with no figure that a known source has gained, on some other subject. */
function isAside({ observation, said }: Fact, known: Fact[], { mode }: Baseline): boolean {
  if (mode !== 'quotes-only' || said.figures.length > 0) return false
  const own = known.filter((old) => shareSource(old.observation, observation))
  // The first baselines kept no such sentences, so nothing tells whether it is new.
  const isApart = (old: Fact): boolean =>
    isOfOtherReaders(old.observation) || shared(old.said.words, said.words) < ON_SUBJECT
  return own.length > 0 && own.every(isApart)
}

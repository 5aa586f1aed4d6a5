import { hasSameContext, inContext } from '../../../documents/lines/context.ts'
import {
  closeness,
  counterpartOf,
  holds,
  isOneKind,
  isOneSeries,
  isSameFigure,
  isSameValue,
  lostCaption,
  precedes,
  saysTheSame,
  scaleOf,
} from '../../../documents/lines/likeness.ts'
import type { Figure, Line } from '../../../documents/lines/lines.ts'
import { figuresReplaced } from '../../../documents/rewritten.ts'
import type { Cited, Fact } from './cited.ts'
import { isOfOtherReaders } from './rewritten.ts'
import { areTwins, isSequel } from './same-fact.ts'

// What has become of a line that a known fact rests on.

export type Status = { cited: Cited } & (
  | { type: 'same'; line?: Line }
  /** Its source was not read, so nothing is known of it. */
  | { type: 'unmet' }
  /** `others` are the lines of its source that were not there before. */
  | { type: 'gone'; others: Line[] }
  /** A later period has taken its place. */
  | { type: 'superseded'; line: Line; pair?: Pair }
  /** `was` is what has been replaced. Unless code is sure, the new line may mean the same. */
  | { type: 'changed'; line: Line; was: string; isSure: boolean; pair?: Pair }
)

/** One measure, then and now. */
export type Pair = [Figure, Figure]

export interface Today {
  lines: Line[]
  /** Whether a line is neither another known fact's, nor one that stood beside this fact's own. */
  isFree(line: Line, fact: Fact): boolean
  /** How close to a line the closest known line of its source is, of those that have changed. */
  bestClaimTo(line: Line): number
  fresh: Fact[]
  rewritten: Set<Line>
  /** Whether a search returned this passage again, word for word. */
  isSeen(line: Line): boolean
  /** Whether its source was searched for it, so that its absence says something. */
  wasSought(line: Line): boolean
}

export function statusOf(fact: Fact, cited: Cited, today: Today): Status {
  const { line } = cited
  const own = today.lines.filter((one) => isOfOneSource(one, line))
  // Its wording may be repeated in another passage, so the one under the same line goes first.
  const alike = (own.length > 0 ? own : today.lines).filter((one) => one.wording === line.wording)
  const inPlace = alike.filter(({ above }) => above !== undefined && above === line.above)
  const same = (inPlace.length > 0 ? inPlace : alike).find((one) => saysTheSame(cited, one))
  if (same || today.rewritten.has(line)) return { cited, type: 'same', line: same }
  if (own.length === 0 && today.isSeen(line)) return { cited, type: 'same' }

  const others = (own.length > 0 ? own : today.lines).filter((one) => today.isFree(one, fact))
  const named = (are: typeof areTwins): Line | undefined =>
    today.fresh
      .filter(({ observation }) => cited.isStated && are(fact.observation, observation))
      .flatMap((one) => one.cited)
      .find((one) => one.isStated && others.includes(one.line))?.line
  const byWords = successorOf(line, today, own.length > 0 ? others : repeated(line, others))
  const twin = named(areTwins)
  const successor = byWords && (!twin || closeness(line, byWords) > 3) ? byWords : twin
  const rewritten = isOfOtherReaders(fact.observation) && replacedInRow(cited, others, own)
  if (rewritten) return rewritten
  if (successor) {
    const status = against(cited, successor, successor === twin)
    if (status.type !== 'superseded') return status
    // The oldest row of a series may drop out, but it is not last time's latest.
    const isLatest = !own.some(
      (one) => one !== successor && isOneSeries(line, one) && precedes(line, one),
    )
    if (today.wasSought(line)) return isLatest ? status : { ...status, pair: undefined }
  }
  const later = named(isSequel)
  if (later) return { cited, type: 'superseded', line: later, pair: solePair(cited, later) }
  if (today.isSeen(line)) return { cited, type: 'same' }
  return own.length > 0 && today.wasSought(line)
    ? { cited, type: 'gone', others }
    : { cited, type: 'unmet' }
}

export function isOfOneSource(one: Line, other: Line): boolean {
  return one.excerpt.source.location === other.excerpt.source.location
}

/**
 * The closest, unless another known line that has changed is closer to it. Two sentences may have
 * been made one, so only a sure claim to a line takes it.
 */
function successorOf(line: Line, today: Today, candidates: Line[]): Line | undefined {
  return candidates
    .map((one) => ({ one, rank: closeness(line, one) }))
    .filter(({ rank }) => rank > 0)
    .sort((a, b) => b.rank - a.rank)
    .find(({ one, rank }) => today.bestClaimTo(one) <= Math.max(rank, 3))?.one
}

/** In another source, only a line with the same figures on the same subject can stand for it. */
function repeated(line: Line, others: Line[]): Line[] {
  return others.filter(
    (one) =>
      line.figures.every((figure) => holds(one, figure)) &&
      [...line.words].filter((word) => one.words.has(word)).length * 2 >= line.words.size,
  )
}

/** Other readers stored no cells, so their rows are compared by the order of their values. */
function replacedInRow(cited: Cited, others: Line[], own: Line[]): Status | undefined {
  if (cited.line.row !== undefined) return undefined
  for (const line of others.filter((one) => one.row !== undefined && own.includes(one))) {
    const replaced = figuresReplaced(cited.line.text, line.text)
    if (replaced.length === 0) continue
    const isStated = cited.figures.some(({ text }) => replaced.some((one) => text.includes(one)))
    const isSure = cited.isStated && isStated
    return { cited, type: 'changed', line, was: replaced.join('; '), isSure }
  }
  return undefined
}

function against(cited: Cited, line: Line, isTwin: boolean): Status {
  const { line: old, figures, isStated } = cited
  if (!isTwin && figures.length > 0 && isOneSeries(old, line) && isLater(cited, line))
    return { cited, type: 'superseded', line, pair: solePair(cited, line) }
  const bound = figures.flatMap((figure): Pair[] => {
    const now = counterpartOf(figure, old, line)
    return now && !isSameFigure(figure, now) ? [[figure, now]] : []
  })
  const lost = figures.filter(
    (figure) =>
      !holds(line, figure) &&
      line.figures.some((one) => isOneKind(one, figure) && !holds(old, one)),
  )
  const replaced = bound.filter((pair) => !isSameValue(...pair)).map(([figure]) => figure)
  const named = replaced.length > 0 ? replaced : lost
  const caption = lostCaption(old, line)
  const was =
    named.length > 0 && hasSameContext(old, line)
      ? named.map(({ text }) => text).join('; ')
      : inContext(old, line)
  const isOneMeasure = old.wording === line.wording || isTwin
  const rescaled = bound.some((pair) => scaleOf(pair[0]) !== scaleOf(pair[1]))
  return {
    cited,
    type: 'changed',
    line,
    was:
      caption.length > 0 && (rescaled || named.length === 0)
        ? `${caption.join(' ')} — ${was}`
        : was,
    isSure: isStated && bound.length + lost.length > 0,
    pair:
      isOneMeasure && caption.length === 0
        ? (bound.at(-1) ?? (lost.length > 0 ? solePair(cited, line) : undefined))
        : undefined,
  }
}

/** Whether the line is for another period, or its table's columns have moved on. */
function isLater({ line: old, figures }: Cited, line: Line): boolean {
  const isDated = old.periods.length > 0 && line.periods.length > 0
  if (isDated && old.periods.toSorted().join() !== line.periods.toSorted().join()) return true
  const last = (all: Figure[]): string =>
    all
      .map(({ cell }) => cell?.period ?? '')
      .sort()
      .at(-1) ?? ''
  const isRevised = figures.some((figure) => {
    const now = counterpartOf(figure, old, line)
    return now && now.cell?.period === figure.cell?.period && !isSameFigure(figure, now)
  })
  return last(old.figures) !== '' && last(line.figures) > last(old.figures) && !isRevised
}

function solePair({ figures }: Cited, line: Line): Pair | undefined {
  const [figure, another] = figures
  const [now, other] = line.figures.filter((one) => figure && isOneKind(one, figure))
  return figure && now && !another && !other ? [figure, now] : undefined
}

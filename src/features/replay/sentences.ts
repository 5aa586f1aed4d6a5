import {
  counterpartOf,
  holds,
  isNegatedAlike,
  isOneKind,
  isSameFigure,
  lostCaption,
} from '../../documents/lines/likeness.ts'
import { type Figure, type Line, linesOf } from '../../documents/lines/lines.ts'
import { messages } from '../../i18n/messages.ts'
import { clip } from '../../lib/text.ts'
import type { Change } from '../../report/correction.ts'
import type { Bound } from '../../report/figures/clauses.ts'
import { figuresOf } from '../../report/figures/evidence.ts'
import { sizeOf } from '../../report/figures/match.ts'
import { writtenValue } from '../../report/figures/mention.ts'
import { isForecast, shared, telling, type Words, wordsIn } from '../../report/figures/words.ts'
import { measureIn } from '../../report/tables/measure.ts'
import { yearsIn } from '../../report/tables/period.ts'
import { absent } from './absence.ts'
import { isUncheckable, type Quote } from './current-source.ts'
import type { Level } from './restate.ts'
import { successorsOf } from './successors.ts'
import { agreedOn, type PlaceVerdict, unclear } from './verdict.ts'

// What has become of a quoted sentence, and of each figure in it.

/** What a claim takes from a sentence. */
export interface Use {
  /** The claim's own words. Without them it quotes the sentence. */
  words?: Words
  figure?: Figure
  /** Whether the figure check matches the claim's figure with one of this line. */
  isMatchedIn?(line: Line): boolean
  /** Whether it only helps to say what the claim's figures are of. */
  isContext?: boolean
}

const MAX_QUOTED_CHARACTERS = 300

export function verdictOnSentence(quote: Quote, line: Line, use: Use): PlaceVerdict {
  const { today, language } = quote
  if (isUncheckable(today)) return today
  const words = messages[language].replay
  const label = labelOf(quote)
  const successors = successorsOf(quote, today, line, use.figure)
  if (successors.type === 'standing') return { type: 'holds' }
  if (successors.type === 'unmatched') return unclear(words.rewritten(label))
  if (successors.type === 'none') {
    if (successors.isUnclear) return unclear(words.ambiguous(label))
    const isSaidElsewhere = today
      .near(line.text, quote.text)
      .filter(({ table }) => table)
      .flatMap(linesOf)
      .some(
        (one) =>
          one.row !== undefined && use.figure && holds(one, use.figure) && use.isMatchedIn?.(one),
      )
    return isSaidElsewhere
      ? { type: 'holds' }
      : absent(quote, today, changeOf(quote, quoted(line.text)))
  }
  const against = successors.type === 'alike' ? againstAlike : againstReworded
  const verdicts = successors.lines.map((one) => against(quote, line, one, use))
  return agreedOn(verdicts) ?? unclear(words.ambiguous(label))
}

/** For a figure in a heading, a caption or a title, which is no sentence. */
export function verdictOnName(quote: Quote, name: string): PlaceVerdict {
  const { today, source } = quote
  if (isUncheckable(today)) return today
  const isOwn = [source.publisher, source.date, quote.sheet].some((one) => one?.includes(name))
  return isOwn || today.unmoved(quote) || today.includes(name)
    ? { type: 'holds' }
    : absent(quote, today, changeOf(quote, quoted(name)))
}

function againstAlike(
  quote: Quote,
  line: Line,
  now: Line,
  { figure, isContext }: Use,
): PlaceVerdict {
  const standing = { around: [now.excerpt], lostWords: lostWordsOf(line, now) }
  const lost = lostCaption(line, now)
  const meaningOf = (caption: string[]): string =>
    JSON.stringify([measureIn(caption.join('\n')), yearsIn(caption.join('\n'))])
  if (
    lost.length > 0 &&
    line.figures.length > 0 &&
    meaningOf(line.caption) !== meaningOf(now.caption)
  ) {
    const [from = '', to] = [line, now].map(({ caption, text }) =>
      quoted([...caption, text].join(' — ')),
    )
    return { type: 'changed', change: changeOf(quote, from, to), ...standing }
  }
  const counterpart = (one: Figure): Figure | undefined => now.figures[line.figures.indexOf(one)]
  if (figure) return againstFigure(quote, line, now, figure, counterpart(figure))
  const isSame = isContext || line.figures.every((one) => isSameFigure(one, counterpart(one)))
  return isSame ? { type: 'holds', ...standing } : rewritten(quote, line, now)
}

function againstReworded(quote: Quote, line: Line, now: Line, use: Use): PlaceVerdict {
  const { words, figure, isMatchedIn, isContext } = use
  const isReversed = !isNegatedAlike(line, now) || isForecast(line.words) !== isForecast(now.words)
  if (!words) return rewritten(quote, line, now)
  const doubt = {
    ...unclear(messages[quote.language].replay.reworded(labelOf(quote), quoted(now.text))),
    unjudged: [changeOf(quote, quoted(line.text), quoted(now.text))],
  }
  const hasSamePeriods = line.periods.every((period) => now.periods.includes(period))
  const keepsWords =
    shared(words, line.words) ===
    shared(words, new Set([...line.words].filter((word) => now.words.has(word))))
  if (!figure) {
    if (isReversed || !hasSamePeriods) return rewritten(quote, line, now)
    if (isContext) return keepsWords ? { type: 'holds' } : doubt
    const hasSameFigures = line.figures.every((one) => holds(now, one))
    return keepsWords && hasSameFigures ? doubt : rewritten(quote, line, now)
  }
  const ofKind = now.figures.filter((one) => isOneKind(one, figure))
  const isOnly =
    ofKind.length === 1 && line.figures.filter((one) => isOneKind(one, figure)).length === 1
  const kept = ofKind.find((one) => isSameFigure(figure, one))
  const counterpart = counterpartOf(figure, line, now) ?? kept ?? (isOnly ? ofKind[0] : undefined)
  const isOfPeriod = !figure.bound?.period || figure.bound.period === counterpart?.bound?.period
  if (!isReversed && counterpart === kept && kept && isMatchedIn?.(now))
    return { type: 'holds', around: [now.excerpt] }
  if (isReversed || !counterpart || !isOfPeriod) return rewritten(quote, line, now)
  // The editor passed a paraphrase of the old words, which goes for the new if they count the same thing.
  const subjectOf = ({ bound }: Figure): string =>
    [...telling(bound?.clause ?? new Set())].sort().join()
  const roleOf = ({ bound }: Figure): unknown =>
    bound?.direction ? bound.role : bound?.role === 'from'
  const isSameSubject =
    subjectOf(figure) === subjectOf(counterpart) && roleOf(figure) === roleOf(counterpart)
  if (isSameSubject) return againstFigure(quote, line, now, figure, counterpart)
  return counterpart === kept ? doubt : rewritten(quote, line, now)
}

function againstFigure(
  quote: Quote,
  line: Line,
  today: Line,
  figure: Figure,
  other: Figure | undefined,
): PlaceVerdict {
  const [then, now] = [figure.bound, other?.bound]
  if (!then || !other || !now) return rewritten(quote, line, today)
  const around = [today.excerpt]
  const found = figuresOf(around).prose.find(
    ({ text, sentence }) => text === now.text && today.text.includes(sentence.text),
  )
  const standing = { around, now: found, lostWords: lostWordsOf(line, today) }
  const [before, after] = [levelOf(then), levelOf(now)]
  const isOneMeasure = isOneKind(figure, other) && then.direction === now.direction
  if (isOneMeasure && before.value.toPrecision(14) === after.value.toPrecision(14))
    return { type: 'holds', ...standing }
  if (!isOneMeasure) return rewritten(quote, line, today)
  const change = { ...changeOf(quote, then.text, now.text), label: quoted(line.text) }
  return { type: 'changed', change, value: { before, after }, ...standing }
}

export function levelOf({ mention }: Bound): Level {
  const [value, written] = [sizeOf(mention), writtenValue(mention)]
  const factor = written === 0 ? (mention.scale ?? 1) : Math.abs(value / written)
  return { value, step: (mention.amounts[0]?.step ?? 1) * factor }
}

function lostWordsOf(line: Line, now: Line): Words {
  const kept = wordsIn(now.excerpt.text)
  const lost = wordsIn(lostCaption(line, now).join('\n'))
  return new Set([...telling(lost)].filter((word) => !kept.has(word)))
}

function rewritten(quote: Quote, line: Line, now: Line): PlaceVerdict {
  return { type: 'changed', change: changeOf(quote, quoted(line.text), quoted(now.text)) }
}

function changeOf(quote: Quote, from: string, to?: string): Change {
  return { label: labelOf(quote), from, ...(to && { to }), source: quote.source }
}

function labelOf({ source, page, slide, language }: Quote): string {
  const { report } = messages[language]
  const place = page ? `${report.page} ${page}` : slide && `${report.slide} ${slide}`
  return place ? `${source.title}, ${place}` : source.title
}

function quoted(text: string): string {
  return `“${clip(text, MAX_QUOTED_CHARACTERS)}”`
}

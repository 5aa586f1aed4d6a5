import type { Schedule } from '../../db/tables/schedules.ts'
import type { Language } from '../../i18n/language.ts'
import { messages } from '../../i18n/messages.ts'
import { clip, grouped, oneLine, unique, uniqueBy } from '../../lib/text.ts'
import type { Change, LastCheck, UncheckedClaim } from '../../report/correction.ts'
import { titleOf } from '../../report/document/from-outcome.ts'
import { isWebAddress } from '../../report/links.ts'
import type { Entry, Notice } from '../../report/notice.ts'
import { isFromLibrary } from '../../report/privacy.ts'
import type { Position, Source } from '../../report/source.ts'
import { citationsOf } from '../../report/text/evidence.ts'
import { placesIn } from '../../report/text/wording.ts'
import { uncheckedOf } from '../schedules/wording.ts'
import type { News } from './news.ts'
import type { ReportOutcome } from './reports.ts'

// These keep a correction to one message, in which no list outgrows its section.
const MOST = { claims: 5, judgements: 3, sources: 2, changes: 4, names: 8 }
const CHARACTERS = { sentence: 300, value: 200, label: 100 }

/** What the report said, what its sources say now, and what follows. */
export function correctionOf(outcome: ReportOutcome, news: News[]): Notice {
  const { language, runId } = outcome
  const words = messages[language].corrections
  const claims = news.filter(({ line }) => line.kind !== 'judgement')
  const list = (heading: string, items: string[], most: number): string[] =>
    items.length > 0 ? [[heading, ...bullets(items, most, language)].join('\n')] : []
  const changes = claims.flatMap((one) => one.changes)
  const results = changes.filter(({ source }) => !source).map((one) => changeText(one, language))
  const rewritten = claims.flatMap(({ now }) => (now ? sentence(now) : []))
  const judgements = (['changed', 'unclear', 'holds'] as const).flatMap((standing) => {
    const own = news.filter((one) => one.line.kind === 'judgement' && one.standing === standing)
    const texts = own.map(({ line }) => clip(oneLine(line.text), CHARACTERS.value))
    return list(words.judgements[standing], texts, MOST.judgements)
  })
  const follows = [
    ...list(words.recalculated, results, MOST.changes),
    ...list(words.wouldRead, rewritten, MOST.claims),
    ...(judgements.length > 0 ? [judgements.join('\n')] : []),
  ]
  const opening = news.every(({ standing }) => standing === 'holds')
    ? words.restored
    : words.revised
  const said = claims.map((one) => sentence(one.line.text))
  const text = [
    opening(oneLine(titleOf(outcome)), news.length),
    ...list(words.said, said, MOST.claims),
    words.saysNow,
  ].join('\n\n')
  const { label, keyword } = words.update
  const button = { label, action: { type: 'say', text: `${keyword} ${runId}` } } as const
  const entries = [...sourceEntries(outcome, claims), ...follows.map(entryOf)]
  const last = { ...(entries.pop() ?? entryOf(label)), buttons: [button] }
  return { text, entries: [...entries, last], isFromTargets: true }
}

/** Each source's name and place, which lead to it, and below them what has changed there. */
function sourceEntries({ report, language }: ReportOutcome, claims: News[]): Entry[] {
  const words = messages[language]
  const moved = claims.flatMap(({ line, changes }) =>
    changes.flatMap(({ source, ...change }) => (source ? { line, source, change } : [])),
  )
  const groups = grouped(moved, ({ source }) => source.location)
  const shown = groups.slice(0, MOST.sources)
  const entries = shown.flatMap((own) => {
    const { location = '' } = own[0]?.source ?? {}
    const sources = report.sources.filter((one) => one.location === location)
    const places = own
      .flatMap(({ line }) => citationsOf(line))
      .flatMap((one): (Position & { source: number })[] => one.query?.tables ?? [one])
      .filter((place) => sources.some(({ n }) => n === place.source))
    const name = [namesOf(sources, language), ...placesIn(places, words)].join(', ')
    const page = places[0]?.page && !location.includes('#') ? `#page=${places[0].page}` : ''
    const lines = own.map(({ change }) => changeText(change, language))
    return [
      { ...entryOf(sentence(name)), ...(isWebAddress(location) && { url: location + page }) },
      entryOf(bullets(lines, MOST.changes, language).join('\n')),
    ]
  })
  const others = groups.slice(shown.length).flatMap((own) => own[0]?.source ?? [])
  return others.length > 0
    ? [...entries, entryOf(words.corrections.alsoRevised(namesOf(others, language)))]
    : entries
}

function changeText({ label, from, to, isUnclear }: Change, language: Language): string {
  const { absent, unclear } = messages[language].corrections
  const values = [from, to].map((one) => (one ? clip(oneLine(one), CHARACTERS.value) : absent))
  const text = [clip(oneLine(label), CHARACTERS.label), values.join(' → ')]
    .filter(Boolean)
    .join(': ')
  return isUnclear ? `${text} ${unclear}` : text
}

/** The answer to Run now, when there is nothing to correct. */
export function noNews({ language }: ReportOutcome, { changed, unchecked }: LastCheck): Notice {
  const words = messages[language].corrections
  const reasons = unchecked.map(({ reason }) => sentence(reason))
  const lines =
    unchecked.length > 0
      ? [words.checkedInPart(unchecked.length), ...bullets(reasons, MOST.judgements, language)]
      : [changed.length > 0 ? words.nothingNew : words.allHolds]
  return { text: lines.join('\n'), isFromTargets: true }
}

/** For claims that check after check could not reach. */
export function uncheckedNotice({ language }: ReportOutcome, claims: UncheckedClaim[]): Notice {
  const words = messages[language].corrections
  const reasons = claims.map(({ reason }) => sentence(reason))
  const lines = [
    words.longUnchecked(claims.length),
    ...bullets(reasons, MOST.judgements, language),
    words.stillTrying,
  ]
  return { text: lines.join('\n'), isFromTargets: true }
}

/** It names nothing that the thread rests on, so it is said whatever the channel may see. */
export function closingLine(schedule: Schedule, hasSources: boolean): Notice {
  const words = messages[schedule.language].corrections
  if (!hasSources) return { text: words.endedEarly }
  const unchecked = uncheckedOf(schedule)
  const remark = schedule.pause ? words.wasPaused : unchecked && `${unchecked}.`
  return { text: [words.ended, remark, words.keepAgain].filter(Boolean).join(' ') }
}

export function namesOf(sources: Source[], language: Language): string {
  const nameOf = (source: Source): string =>
    isFromLibrary(source) ? source.location : source.title
  const names = uniqueBy(sources, ({ location }) => location).map(nameOf)
  const shown = names.slice(0, MOST.names).map((name) => clip(oneLine(name), CHARACTERS.label))
  const rest = names.length - shown.length
  return [...shown, ...(rest > 0 ? [messages[language].caveat.andMore(rest)] : [])].join(', ')
}

/** For the supervisor. It lacks the report's sentences, since no outgoing query may repeat what it holds. */
export function notificationOf(outcome: ReportOutcome, news: News[]): string {
  const lead =
    'Riset posted a correction, since these sources were revised. What was found in them is out of date.'
  return [lead, ...sourceEntries(outcome, news).map(({ text }) => text)].join('\n')
}

function bullets(given: string[], most: number, language: Language): string[] {
  const items = unique(given)
  const rest = items.length - most
  const shown =
    rest > 0 ? [...items.slice(0, most), messages[language].caveat.andMore(rest)] : items
  return shown.map((item) => `• ${item}`)
}

function sentence(text: string): string {
  return clip(oneLine(text), CHARACTERS.sentence)
}

function entryOf(text: string): Entry {
  return { text, buttons: [] }
}

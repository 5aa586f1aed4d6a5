import type { Messages } from '../../i18n/en.ts'
import { messages } from '../../i18n/messages.ts'
import { clip, isoDay, oneLine } from '../../lib/text.ts'
import { linesOf } from '../draft.ts'
import type { Outcome, Report } from '../report.ts'
import type { Place } from '../source.ts'
import { isBareQuotes, summaryOf } from '../text/card.ts'
import { formatDate, legendOf } from '../text/wording.ts'
import {
  bullets,
  type DocumentSection,
  type Part,
  paragraph,
  type ReportDocument,
} from './document.ts'
import { reportSections } from './from-report.ts'

const MAX_TITLE_CHARACTERS = 200
const MAX_STEER_CHARACTERS = 100

export function titleOf(outcome: Outcome): string {
  const written = outcome.type === 'report' ? outcome.report.title?.text : undefined
  return clip(written ?? outcome.topic, MAX_TITLE_CHARACTERS)
}

export function documentOf(outcome: Outcome): ReportDocument {
  const { language } = outcome
  const report = outcome.type === 'report' ? outcome.report : undefined
  return {
    title: oneLine(titleOf(outcome)),
    language,
    dateline: datelineOf(report, messages[language]),
    sections: sectionsOf(outcome, messages[language]).filter(({ parts }) => parts.length > 0),
    sources: report?.sources ?? [],
    data: report?.data ?? [],
  }
}

function sectionsOf(outcome: Outcome, words: Messages): DocumentSection[] {
  const caveats = outcome.caveats.map(remark)
  const places = outcome.searched.map((place) => nameOf(place, words)).join(', ')
  const searched = labelled(words.report.searched, places)
  const alone = (...parts: Part[]): DocumentSection[] => [{ role: 'body', parts }]

  switch (outcome.type) {
    case 'question':
      return alone(...caveats, plain(outcome.question), plain(words.outcome.answerInThread))
    case 'talk':
      return alone(plain(outcome.text), ...caveats)
    case 'silence':
    case 'stopped':
      return alone(plain(summaryOf(outcome)))
    case 'unchanged':
      return alone(...unchangedParts(outcome.missing, words), ...caveats, ...searched)
    case 'undiagnosed':
      return alone(plain(outcome.text), ...logParts(outcome), ...caveats)
    case 'no-report':
      return alone(plain(words.outcome[outcome.why]), ...caveats, ...searched)
    case 'report': {
      const { report } = outcome
      const legend = legendOf(report, words)
      // Bare quotes need their label first. A written report leads with its answer.
      const [before, after] = isBareQuotes(report) ? [caveats, []] : [[], caveats]
      const notes = [
        ...after,
        ...(legend ? [remark(legend)] : []),
        ...labelled(words.report.steers, outcome.steers.map(quoted).join(' ')),
        ...labelled(words.report.scope, report.scope?.text),
        ...searched,
      ]
      return [
        ...correctionSections(outcome, words),
        ...alone(...before),
        ...reportSections(report, logParts(outcome), words),
        { role: 'notes', parts: notes },
      ]
    }
  }
}

function correctionSections({ corrections }: Outcome, words: Messages): DocumentSection[] {
  if (!corrections) return []
  const parts = [plain(corrections.lead), ...bullets(corrections.claims)]
  return [{ role: 'changes', heading: words.exported.corrections, parts }]
}

function plain(text: string): Part {
  return paragraph([{ text }])
}

function remark(text: string): Part {
  return paragraph([{ text, isItalic: true }])
}

function labelled(label: string, text: string | undefined): Part[] {
  return text ? [paragraph([{ text: `${label}:`, isBold: true }], [{ text }])] : []
}

function unchangedParts(missing: string[], { changes }: Messages): Part[] {
  const opening = plain(changes.unchanged)
  if (missing.length === 0) return [opening]
  const label = paragraph([{ text: `${changes.missing}:`, isBold: true }])
  return [opening, label, ...bullets(missing), remark(changes.notUntrue)]
}

function logParts({ log }: Outcome): Part[] {
  return log ? [paragraph([log.heading]), { type: 'code', lines: log.lines }] : []
}

function quoted(text: string): string {
  return `“${clip(text, MAX_STEER_CHARACTERS)}”`
}

const OWN_PLACES = ['library', 'given', 'messages', 'channel', 'repository'] as const

function nameOf({ name, outage }: Place, words: Messages): string {
  const own = OWN_PLACES.find((one) => one === name)
  const shown = own ? words.report[own] : name
  return outage ? `${shown} (${words.outage[outage]})` : shown
}

/** A report can be exported long after it was researched, so both days are given. */
function datelineOf(report: Report | undefined, { exported, locale }: Messages): string {
  const citations = report ? linesOf(report).flatMap((line) => line.citations) : []
  const read = citations
    .flatMap(({ readAt }) => readAt?.slice(0, 10) ?? [])
    .sort()
    .at(-1)
  const made = exported.madeOn(formatDate(isoDay(new Date()), locale))
  return read ? `${exported.readOn(formatDate(read, locale))} · ${made}` : made
}

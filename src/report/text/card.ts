import type { Messages } from '../../i18n/en.ts'
import { messages } from '../../i18n/messages.ts'
import { clip } from '../../lib/text.ts'
import { isWatchable } from '../correction.ts'
import { linesOf } from '../draft.ts'
import type { Button } from '../notice.ts'
import type { Outcome, Report, Usage } from '../report.ts'
import { isClaim } from '../statement.ts'
import { labelOf } from './wording.ts'

// What an outcome's card shows, as plain text.

const MAX_SUMMARY_CHARACTERS = 700

export function isBareQuotes({ mode, changes }: Report): boolean {
  return mode === 'quotes-only' && !changes
}

/** The short answer, as plain text. */
export function summaryOf(outcome: Outcome): string {
  const words = messages[outcome.language]
  if (outcome.type === 'question') return words.outcome.waitingForAnswer
  if (outcome.type === 'no-report') return words.outcome[outcome.why]
  if (outcome.type === 'talk') return outcome.text
  if (outcome.type === 'undiagnosed') return [outcome.log?.summary, outcome.text].join('\n').trim()
  if (outcome.type === 'silence') return words.outcome.seeThread
  if (outcome.type === 'stopped') return words.outcome.stopped(outcome.findings)
  if (outcome.type === 'unchanged') return words.changes.unchanged
  const { report } = outcome
  if (isBareQuotes(report)) {
    return words.outcome.quotesInThread(report.answer.length, report.sources.length)
  }
  const sentences = openingOf(report, words)
  // Whole sentences only, where that can be: half of one can say the opposite.
  const fitting = sentences.filter(
    (_, n) => n === 0 || sentences.slice(0, n + 1).join(' ').length <= MAX_SUMMARY_CHARACTERS,
  )
  const summary = clip(fitting.join(' '), MAX_SUMMARY_CHARACTERS)
  return report.isUnreviewed ? `${summary}\n${words.caveat.notReviewed}` : summary
}

/** A recurring report opens with its news, and never with what it did not find again. */
function openingOf(report: Report, words: Messages): string[] {
  const { answer, changes = [], tally } = report
  const news = changes
    .filter(({ heading }) => heading?.text !== words.changes.missing)
    .flatMap(({ heading, body }) =>
      body.map((line) =>
        heading?.text === words.changes.gone
          ? { ...line, text: `${heading.text}: ${line.text}` }
          : line,
      ),
    )
  const usual = answer.some(isClaim) ? answer : linesOf(report).filter(isClaim).slice(0, 1)
  const sentences = (tally ? news : usual).map((line) =>
    [labelOf(line, words), line.text, line.was && `(${words.changes.was}: ${line.was.text})`]
      .filter(Boolean)
      .join(' '),
  )
  return tally ? [tally, ...sentences] : sentences
}

/** What was checked, and what it took, as plain text. */
export function footerOf(outcome: Outcome): string {
  const words = messages[outcome.language]
  const seconds = Math.max(1, Math.round(outcome.durationMs / 1000))
  return [
    ...(outcome.type === 'report' ? countsOf(outcome.report, words) : []),
    words.footer.duration(Math.floor(seconds / 60), seconds % 60),
    costOf(outcome.usage, words),
  ].join(' · ')
}

/** What a person can do about an outcome. */
export function buttonsOf(outcome: Outcome): Button[] {
  const { runId, language } = outcome
  const words = messages[language].button
  const retry = (label: string): Button => ({ label, action: { type: 'retry', runId } })
  if (outcome.type !== 'stopped')
    return [...(outcome.canRetry ? [retry(words.retry)] : []), ...keepingOf(outcome)]
  const found: Button = { label: words.showFound, action: { type: 'show-found', runId } }
  return [...(outcome.findings > 0 ? [found] : []), retry(words.carryOn)]
}

function keepingOf(outcome: Outcome): Button[] {
  if (outcome.type !== 'report' || !outcome.report.sources.some(isWatchable)) return []
  const { label, keyword } = messages[outcome.language].corrections.keep
  return [{ label, action: { type: 'say', text: `${keyword} ${outcome.runId}` } }]
}

function countsOf(report: Report, { footer }: Messages): string[] {
  const { claimsChecked, removed, sources } = report
  const { matched = 0, judged = 0, unreviewed = 0 } = report.figures ?? {}
  const figures = [
    footer.matched(matched, matched + judged + unreviewed),
    ...(judged > 0 ? [footer.judged(judged)] : []),
    ...(unreviewed > 0 ? [footer.unreviewed(unreviewed)] : []),
  ]
  const checks = [footer.checked(claimsChecked), footer.removed(removed.length)]
  return [
    ...(claimsChecked > 0 ? checks : []),
    ...(matched + judged + unreviewed > 0 ? [figures.join(', ')] : []),
    footer.sources(sources.length),
  ]
}

function costOf(usage: Usage, { footer, locale }: Messages): string {
  if (usage.modelCalls === 0 && !usage.costUsd) return footer.noCost
  if (usage.costUsd === null) {
    return footer.costUnknown((usage.inputTokens + usage.outputTokens).toLocaleString(locale))
  }
  const digits = { minimumFractionDigits: 2, maximumFractionDigits: usage.costUsd < 0.01 ? 4 : 2 }
  return `$${usage.costUsd.toLocaleString(locale, digits)}`
}

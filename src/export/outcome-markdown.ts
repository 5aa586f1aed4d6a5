import { linesOf } from '../evidence/draft.ts'
import type { Button } from '../evidence/notice.ts'
import type { Outcome, Report, Usage } from '../evidence/report.ts'
import type { Place } from '../evidence/source.ts'
import { isClaim } from '../evidence/statement.ts'
import type { Messages } from '../i18n/en.ts'
import { messages } from '../i18n/messages.ts'
import { clip } from '../text.ts'
import { type Block, commonMark, fenced, joinBlock, list, type Markup, prose } from './markup.ts'
import { reportBlocks } from './report-markdown.ts'
import { labelOf, legendOf } from './wording.ts'

const MAX_TITLE_CHARACTERS = 200
const MAX_STEER_CHARACTERS = 100
const MAX_SUMMARY_CHARACTERS = 700

export function titleOf(outcome: Outcome): string {
  const written = outcome.type === 'report' ? outcome.report.title?.text : undefined
  return clip(written ?? outcome.topic, MAX_TITLE_CHARACTERS)
}

export function isTitled({ isHeadline, isUnasked }: Outcome): boolean {
  return isHeadline || isUnasked === true
}

/** An outcome as one Markdown document. */
export function toMarkdown(outcome: Outcome): string {
  const body = outcomeBlocks(outcome, commonMark).map(joinBlock)
  const title = `# ${commonMark.text(titleOf(outcome))}`
  const parts = [...(isTitled(outcome) ? [title] : []), ...body, commonMark.text(footerOf(outcome))]
  return `${parts.join('\n\n')}\n`
}

/** Everything between an outcome's title and its footer. */
export function outcomeBlocks(outcome: Outcome, markup: Markup): Block[] {
  const words = messages[outcome.language]
  const caveats = outcome.caveats.map((caveat) => prose([`*${markup.text(caveat)}*`]))
  const labelled = (label: string, text: string | undefined): Block[] =>
    text ? [prose([`**${label}:**`, markup.text(text)])] : []
  const places = outcome.searched.map((place) => nameOf(place, words)).join(', ')
  const searched = labelled(words.report.searched, places)

  switch (outcome.type) {
    case 'question':
      return [
        ...caveats,
        prose([markup.text(outcome.question)]),
        prose([words.outcome.answerInThread]),
      ]
    case 'talk':
      return [prose([markup.text(outcome.text)]), ...caveats]
    case 'silence':
    case 'stopped':
      return [prose([markup.text(summaryOf(outcome))])]
    case 'unchanged':
      return [...unchangedBlocks(outcome.missing, markup, words), ...caveats, ...searched]
    case 'undiagnosed':
      return [prose([markup.text(outcome.text)]), ...logBlocks(outcome, markup), ...caveats]
    case 'no-report':
      return [prose([markup.text(words.outcome[outcome.why])]), ...caveats, ...searched]
    case 'report': {
      const { report } = outcome
      const body = reportBlocks(report, logBlocks(outcome, markup), markup, words)
      const legend = legendOf(report, words)
      return [
        // Bare quotes need their label first. A written report leads with its answer.
        ...(isBareQuotes(report) ? [...caveats, ...body] : [...body, ...caveats]),
        ...(legend ? [prose([`*${legend}*`])] : []),
        ...labelled(words.report.steers, outcome.steers.map(quoted).join(' ')),
        ...labelled(words.report.scope, report.scope?.text),
        ...searched,
      ]
    }
  }
}

function unchangedBlocks(missing: string[], markup: Markup, { changes }: Messages): Block[] {
  const opening = prose([changes.unchanged])
  if (missing.length === 0) return [opening]
  const items = list(missing.map((text) => `- ${markup.text(text)}`))
  return [opening, prose([`**${changes.missing}:**`]), ...items, prose([`*${changes.notUntrue}*`])]
}

function isBareQuotes({ mode, changes }: Report): boolean {
  return mode === 'quotes-only' && !changes
}

function logBlocks({ log }: Outcome, markup: Markup): Block[] {
  if (!log) return []
  const { text, url } = log.heading
  return [prose([url ? markup.link(text, url) : markup.text(text)]), fenced(log.lines, markup)]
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
    .flatMap(({ body }) => body)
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
  if (outcome.type !== 'stopped') return outcome.canRetry ? [retry(words.retry)] : []
  const found: Button = { label: words.showFound, action: { type: 'show-found', runId } }
  return [...(outcome.findings > 0 ? [found] : []), retry(words.carryOn)]
}

function quoted(text: string): string {
  return `“${clip(text, MAX_STEER_CHARACTERS)}”`
}

function countsOf({ claimsChecked, removed, sources }: Report, { footer }: Messages): string[] {
  const checks = [footer.checked(claimsChecked), footer.removed(removed.length)]
  return [...(claimsChecked > 0 ? checks : []), footer.sources(sources.length)]
}

function costOf(usage: Usage, { footer, locale }: Messages): string {
  if (usage.modelCalls === 0 && !usage.costUsd) return footer.noCost
  if (usage.costUsd === null) {
    return footer.costUnknown((usage.inputTokens + usage.outputTokens).toLocaleString(locale))
  }
  const digits = { minimumFractionDigits: 2, maximumFractionDigits: usage.costUsd < 0.01 ? 4 : 2 }
  return `$${usage.costUsd.toLocaleString(locale, digits)}`
}

function nameOf({ name, outage }: Place, words: Messages): string {
  const shown = name === 'library' || name === 'given' ? words.report[name] : name
  return outage ? `${shown} (${words.outage[outage]})` : shown
}

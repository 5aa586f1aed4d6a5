import type { Messages } from '../../i18n/en.ts'
import { messages } from '../../i18n/messages.ts'
import { clip } from '../../lib/text.ts'
import type { Outcome } from '../report.ts'
import type { Place } from '../source.ts'
import { footerOf, isBareQuotes, summaryOf } from './card.ts'
import { type Block, commonMark, fenced, joinBlock, list, type Markup, prose } from './markup.ts'
import { reportBlocks } from './report-markdown.ts'
import { legendOf } from './wording.ts'

const MAX_TITLE_CHARACTERS = 200
const MAX_STEER_CHARACTERS = 100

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

function logBlocks({ log }: Outcome, markup: Markup): Block[] {
  if (!log) return []
  const { text, url } = log.heading
  return [prose([url ? markup.link(text, url) : markup.text(text)]), fenced(log.lines, markup)]
}

function quoted(text: string): string {
  return `“${clip(text, MAX_STEER_CHARACTERS)}”`
}

function nameOf({ name, outage }: Place, words: Messages): string {
  const shown =
    name === 'library' || name === 'given' || name === 'messages' || name === 'channel'
      ? words.report[name]
      : name
  return outage ? `${shown} (${words.outage[outage]})` : shown
}

import type { Language } from '../i18n/language.ts'
import { messages } from '../i18n/messages.ts'
import { oneLine } from '../lib/text.ts'
import type { RunDetails, Worker } from './details.ts'
import type { CallUsage } from './usage.ts'

// A run's details as lines of plain text, for any surface.

export function runLines({ topic, state, usage, language }: RunDetails): string[] {
  const words = messages[language].details
  const listed = (counts: Record<string, number>): string =>
    Object.entries(counts)
      .map(([agent, count]) => `${agent} ${count}`)
      .join(', ') || '0'
  return [
    topic,
    `${words.state[state]} · ${spendOf(usage, language)}`,
    `${words.delegations}: ${listed(usage.delegations)}`,
    `${words.calls}: ${listed(usage.calls)}`,
    words.unreviewed,
  ]
}

export function workerLines(worker: Worker, language: Language): string[] {
  const { details: words, runError } = messages[language]
  const why = worker.setback ? ` (${runError[worker.setback]})` : ''
  return [
    `${worker.name} · ${words.state[worker.state]}${why} · ${spendOf(worker.usage, language)}`,
    `${words.entry.brief}: ${oneLine(worker.question)}`,
    ...worker.queries.map((query) => `${words.entry.query}: ${query}`),
    ...worker.findings.map(({ text }) => `• ${text}`),
  ]
}

export function transcriptLines({ transcript }: Worker, language: Language): string[] {
  const { entry } = messages[language].details
  return transcript.map(({ type, text }) => `${entry[type]}: ${oneLine(text)}`)
}

function spendOf(usage: CallUsage, language: Language): string {
  const { details, locale } = messages[language]
  return details.spend(
    usage.modelCalls,
    (usage.inputTokens + usage.outputTokens).toLocaleString(locale),
  )
}

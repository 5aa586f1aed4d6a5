import type { Db } from '../db/schema.ts'
import type { NoticeContent, OutcomeContent } from '../db/tables/posts.ts'
import { findRun } from '../db/tables/runs.ts'
import { findThread } from '../db/tables/threads.ts'
import type { Language } from '../i18n/language.ts'
import { messages } from '../i18n/messages.ts'
import { within } from '../lib/waiting.ts'
import type { EventCard } from '../report/event-card.ts'
import type { Entry } from '../report/notice.ts'
import type { Bar, Privacy } from '../report/privacy.ts'
import type { Outcome } from '../report/report.ts'
import type { Request } from '../report/request.ts'
import { hasOwnTopic, type TraitsOf } from '../research/kind-traits.ts'
import type { Channels, Delivery } from './surface.ts'

/**
 * What people get in place of each kind of output that their channel may not see. A thread's record
 * is written before what rests on it, so read the output first, and its thread afterwards.
 */
export interface Withholding {
  /** These reject when the surface cannot say, so that the post waits in the outbox. */
  outcome(delivery: Delivery<OutcomeContent>): Promise<OutcomeContent>
  notice(delivery: Delivery<NoticeContent>): Promise<NoticeContent>
  eventCard(delivery: Delivery<EventCard>): Promise<EventCard>
  /** For someone who is waiting: why a thread's work cannot be shown to them, if it cannot. */
  refusal(threadId: string, language: Language): Promise<string | undefined>
  /** For someone who is waiting: a run's topic, unless it rests on what cannot be shown. */
  topic(threadId: string, request: Request): Promise<string>
  /** For someone who is waiting: a list, less the titles that cannot be shown. */
  entries(channel: string, entries: Entry[], language: Language): Promise<Entry[]>
}

/** Slack lets a command be answered, or a click open a view, for three seconds. */
const PATIENCE_MS = 2000

export function createWithholding(
  db: Db,
  privacy: Privacy,
  channels: Channels,
  kindOf: TraitsOf,
): Withholding {
  async function titled(
    channel: string,
    entries: Entry[],
    language: Language,
    signal: AbortSignal,
  ): Promise<Entry[]> {
    const threads = await Promise.all(entries.map(({ thread }) => thread && findThread(db, thread)))
    // A thread that has been forgotten since can no longer say what its title rests on.
    const bars = await privacy.barsOn(
      channel,
      threads.map((thread) => thread ?? {}),
      signal,
    )
    return entries.map((entry, n) =>
      bars[n] || !threads[n] ? untitled(entry, messages[language].privacy.noTitle) : entry,
    )
  }

  async function refusal(threadId: string, language: Language): Promise<string | undefined> {
    const words = messages[language]
    const thread = await findThread(db, { id: threadId })
    if (!thread) return words.details.gone
    return promptly((signal) => privacy.barOn(thread.channel, thread, signal)).then(
      (bar) => bar && refusalFor(bar, language),
      () => words.privacy.unknown,
    )
  }

  return {
    async outcome({ thread, content, signal }) {
      const { outcome, card, asker } = content
      if (outcome.type === 'silence' && !card) return content
      const bar = await privacy.barOn(thread.channel, thread, signal)
      if (!bar) return content
      const { request } = (await findRun(db, outcome.runId)) ?? {}
      const { withheld, why } = messages[outcome.language].privacy
      const topic = request && hasOwnTopic(request, kindOf) ? outcome.topic : withheld
      const harmless = inPlaceOf({ ...outcome, topic }, 'withheld', [why[bar]])
      const said = { ...content, card: card && harmless }
      if (outcome.type === 'silence') return said
      // Riset can neither ask about nor post in a channel that it has been removed from.
      const isGone = bar === 'shared' && asker && (await channels.isGone(thread.channel))
      return isGone ? { ...said, refusal: 'not_in_channel' } : { ...said, outcome: harmless }
    },

    async notice({ thread, content, signal }) {
      const { channel, language } = thread
      const { isFromTargets, targetKeys, entries, to } = content
      const sources = isFromTargets ? thread : targetKeys && { targetKeys }
      const bar = sources && (await privacy.barOn(channel, sources, signal))
      if (bar) return { type: 'notice', text: refusalFor(bar, language), to }
      if (!entries?.some((entry) => entry.thread)) return content
      return { ...content, entries: await titled(channel, entries, language, signal) }
    },

    // Code writes a card from its watch targets. Only its summary is a run's work.
    async eventCard({ thread, content, signal }) {
      const { channel, targetKeys, language } = thread
      const asked = [{ targetKeys }, content.summary ? thread : {}]
      const [onCard, onSummary] = await privacy.barsOn(channel, asked, signal)
      const { withheld, why } = messages[language].privacy
      if (!onCard) return onSummary ? { ...content, summary: why[onSummary] } : content
      return { mark: 'alert', heading: { text: withheld }, lines: [{ text: why[onCard] }] }
    },

    refusal,

    async topic(threadId, request) {
      const { topic, language } = request
      const isShown = hasOwnTopic(request, kindOf) || !(await refusal(threadId, language))
      return isShown ? topic : messages[language].privacy.noTitle
    },

    entries: (channel, entries, language) =>
      promptly((signal) => titled(channel, entries, language, signal)).catch(() =>
        entries.map((entry) => untitled(entry, messages[language].privacy.noTitleYet)),
      ),
  }
}

function promptly<Value>(ask: (signal: AbortSignal) => Promise<Value>): Promise<Value> {
  return within(PATIENCE_MS, new AbortController().signal, ask)
}

/** Only an entry that leads to a thread is a run's work. */
function untitled(entry: Entry, text: string): Entry {
  return entry.thread ? { ...entry, text } : entry
}

export function refusalFor(bar: Bar, language: Language): string {
  const { notShown, why } = messages[language].privacy
  return `${notShown} ${why[bar]}`
}

/** What is said in place of an outcome that may hold something private, or cannot be rendered. */
export function inPlaceOf(
  { runId, isHeadline, topic, language, usage, durationMs }: Outcome,
  why: 'withheld' | 'failed',
  caveats: string[] = [],
): Outcome {
  return {
    runId,
    isHeadline,
    topic,
    language,
    usage,
    durationMs,
    searched: [],
    caveats,
    steers: [],
    heard: [],
    canRetry: false,
    type: 'no-report',
    why,
  }
}

import type { Messages } from '../i18n/en.ts'

export const HISTORY_LIMITS = {
  days: 31,
  messages: 1000,
  characters: 300_000,
  threads: 100,
  /** How long before the period a thread may have begun, for its replies to be found. */
  daysBefore: 30,
  /** For rate limits, in all. */
  waitSeconds: 90,
}

/** `detail` names the missing scope, or is the service's code for a refusal. */
export interface Obstacle {
  cause:
    | 'days'
    | 'messages'
    | 'threads'
    | 'files'
    | 'rate-limit'
    | 'not-in-channel'
    | 'missing-scope'
    | 'refused'
    | 'down'
  detail?: string
}

/** What was not read of a period, and why. */
export type Unread = Obstacle &
  (
    | { part: 'all' }
    | { part: 'before'; time: string }
    | { part: 'threads' | 'files'; count: number }
    | { part: 'older-threads' }
  )

/** How much a run read of its channel's history. It holds nothing of any message. */
export interface HistoryRead {
  /** The first and the last day, as YYYY-MM-DD. */
  from: string
  to: string
  zone: string
  messages: number
  unread: Unread[]
}

export function obstacleText({ cause, detail = '' }: Obstacle, words: Messages): string {
  return words.channelHistory.causes[cause](HISTORY_LIMITS, detail)
}

export function historyText(read: HistoryRead, all: Messages): string {
  const words = all.channelHistory
  const unread = read.unread.map((one) =>
    words.notRead(partText(one, words), obstacleText(one, all)),
  )
  return [words.read(read.messages, read.from, read.to, read.zone), ...unread].join(' ')
}

function partText(unread: Unread, words: Messages['channelHistory']): string {
  switch (unread.part) {
    case 'all':
      return words.all
    case 'before':
      return words.before(unread.time)
    case 'threads':
    case 'files':
      return words[unread.part](unread.count)
    case 'older-threads':
      return words.olderThreads
  }
}

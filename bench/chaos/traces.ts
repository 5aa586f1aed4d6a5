import { textsOf } from '../../test/support/slack-rules.ts'

// What the inputs left in the fake Slack. Nothing here asks Riset or its database.

interface Message {
  ts: string
  thread_ts?: string
  metadata?: { event_payload: { id: string } }
}

export interface Channel {
  id: string
  messages: Message[]
}

/** A message that must be there once, or at most once if its input was not acknowledged. */
export interface Expected {
  name: string
  isAcknowledged: boolean
  find(): Message[]
}

export const shows = (message: Message, mark: string): boolean =>
  textsOf(message).join('\n').includes(mark)

export function cardsWith({ messages }: Channel, mark: string): Message[] {
  return messages.filter((message) => !message.thread_ts && shows(message, mark))
}

export function repliesWith({ messages }: Channel, mark: string): Message[] {
  return messages.filter((message) => message.thread_ts && shows(message, mark))
}

export function repliesUnder({ messages }: Channel, cards: Message[]): Message[] {
  return messages.filter(({ thread_ts }) => cards.some(({ ts }) => ts === thread_ts))
}

export function lostOf(expected: Expected[]): string[] {
  return expected
    .filter(({ isAcknowledged, find }) => isAcknowledged && find().length === 0)
    .map(({ name }) => name)
}

/** Inputs that were answered twice, and any message whose key is there twice. */
export function doubledOf(expected: Expected[], channels: Channel[]): string[] {
  const keys = channels.flatMap(({ messages }) =>
    messages.flatMap(({ metadata }) => metadata?.event_payload.id ?? []),
  )
  return [
    ...expected.filter(({ find }) => find().length > 1).map(({ name }) => name),
    ...keys.filter((key, n) => keys.indexOf(key) !== n),
  ]
}

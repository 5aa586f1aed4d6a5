import { count } from './count.ts'

type Limits = Record<'days' | 'messages' | 'characters' | 'threads' | 'waitSeconds', number>
type Cause = (limits: Limits, detail: string) => string

const number = (n: number): string => n.toLocaleString('en-GB')

const causes = {
  days: ({ days }) => `one request reads at most ${days} days`,
  messages: ({ messages, characters }) =>
    `one request reads at most ${number(messages)} messages or ${number(characters)} characters`,
  threads: ({ threads }) => `one request reads at most ${threads} threads`,
  files: () => 'attach one in this thread to have it read',
  'rate-limit': ({ waitSeconds }) =>
    `Slack’s rate limit would have meant waiting more than ${waitSeconds} seconds`,
  'not-in-channel': () => 'I am not in this channel: invite me and ask again',
  'missing-scope': (_, scope) => `the Slack app lacks the scope ${scope}`,
  refused: (_, code) => `Slack refused: ${code}`,
  down: () => 'Slack did not answer',
} satisfies Record<string, Cause>

export const channelHistory = {
  channelHistory: {
    title: (from: string, to: string) => `This channel, ${from} to ${to}`,
    read: (messages: number, from: string, to: string, zone: string) =>
      `Fetched ${count(messages, 'message')} of this channel for ${from} to ${to} (${zone}).`,
    notRead: (part: string, cause: string) => `Not read: ${part} (${cause}).`,
    needsModel: 'Reading this channel’s history needs a model.',
    all: 'the whole period',
    before: (time: string) => `what was posted before ${time}`,
    threads: (threads: number) => `replies in ${count(threads, 'thread')}`,
    files: (files: number) => count(files, 'attached file'),
    olderThreads: 'replies in threads that began before the period',
    causes: causes as Record<keyof typeof causes, Cause>,
    removedClaim: 'Its words are not kept, since they may repeat a message that is not cited.',
    removedReason: 'It did not pass the checks.',
  },
}

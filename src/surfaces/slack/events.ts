import { z } from 'zod'
import { documentsOf, MAX_THREAD_MESSAGES, textIn } from '../../documents/message.ts'
import { detectLanguage } from '../../i18n/detect.ts'
import { clip } from '../../lib/text.ts'
import { isMeant, type Manner } from '../../threads/router/intent.ts'
import type { Message } from '../../threads/router/router.ts'
import type { Earlier, Input } from '../../threads/transaction.ts'
import type { SlackApi } from './api.ts'
import { channelKey } from './channels.ts'
import type { Intake } from './intake.ts'
import { withNamesAsWords } from './mentions.ts'
import {
  isByApp,
  isByPerson,
  isByRiset,
  readMessage,
  type SlackMessage,
  slackMessage,
} from './message.ts'
import { turnAway } from './people.ts'
import { readReplies } from './replies.ts'
import { stopped, takeStop } from './sessions.ts'
import { fromSlack } from './text.ts'

const place = z.object({ channel: z.string(), channel_type: z.string().optional() })
const placed = slackMessage.extend({ ...place.shape, parent_user_id: z.string().optional() })

/** What has just been posted. An edit may come as an `app_mention` too, which does not say what it changed. */
const posted = z.object({
  event: placed.extend({ type: z.enum(['message', 'app_mention']), edited: z.never().optional() }),
})

/** Slack also sends this when it adds a link's preview, with no new `edited`. */
const changed = z.object({
  event: place.extend({
    subtype: z.literal('message_changed'),
    message: slackMessage,
    previous_message: z.object({ text: z.string().default('') }).optional(),
  }),
})

/** A deleted message that has replies is not removed, but turned into a tombstone. */
const deleted = z.object({
  event: z.union([
    z.object({ channel: z.string(), deleted_ts: z.string() }),
    z
      .object({
        channel: z.string(),
        message: z.object({ subtype: z.literal('tombstone'), ts: z.string() }),
      })
      .transform(({ channel, message }) => ({ channel, deleted_ts: message.ts })),
  ]),
})

type Placed = z.output<typeof placed> & { type?: string }

const MAX_CONTEXT_CHARACTERS = 4000

/** Stores what an envelope holds for Riset. If this throws, Slack must not be acknowledged. */
export async function takeEnvelope(intake: Intake, body: unknown): Promise<void> {
  const stop = stopped.safeParse(body).data?.event
  if (stop) return takeStop(intake, stop)
  const deletion = deleted.safeParse(body).data?.event
  if (deletion) return takeDeletion(intake, deletion.channel, deletion.deleted_ts)
  const change = changed.safeParse(body).data?.event
  if (change) return takeChange(intake, change)
  const message = posted.safeParse(body).data?.event
  if (!message || isByRiset(intake.api, message)) return undefined
  if (isByPerson(message)) return takeMessage(intake, message)
  return isByApp(message) ? takeAppMessage(intake, message) : undefined
}

async function takeDeletion({ api, router }: Intake, id: string, ts: string): Promise<void> {
  const channel = channelKey(api, id)
  await router.revise({ channel, ref: ts })
  const thread = await router.find({ channel, root: ts })
  return thread && router.abandon(thread.id)
}

async function takeChange(
  intake: Intake,
  { message, previous_message, channel, channel_type }: z.output<typeof changed>['event'],
): Promise<void> {
  const { api, router } = intake
  if (isByRiset(api, message)) return
  const now = { ...message, channel, channel_type }
  await router.revise({ channel: channelKey(api, channel), ref: now.ts }, async () => {
    const { text, files, posted } = await asContext(intake, now)
    return { text, files, content: posted.content }
  })
  const isAddressed = (text = ''): boolean => addresseeOf({ text, channel_type }, api) === 'riset'
  const gainsMention = now.edited && isAddressed(now.text) && !isAddressed(previous_message?.text)
  if (gainsMention && isByPerson(now)) await takeMessage(intake, now)
}

async function takeMessage(intake: Intake, event: Placed): Promise<void> {
  const { api, router, admits } = intake
  const { channel, user = '', thread_ts } = event
  const address = { channel: channelKey(api, channel), root: thread_ts ?? event.ts }
  const manner = { addressee: addresseeOf(event, api), isDirect: event.channel_type === 'im' }
  // A reply can outrun the recording of its root, and then Slack must send it again. Asked in the
  // other order, both questions would miss a root that is recorded between them.
  const mayBeOpening =
    event.parent_user_id === api.botUserId && (await router.isOpeningIn(address.channel))
  const thread = await router.find(address)
  if (!thread && mayBeOpening) throw new Error('A reply arrived before its root was recorded')
  const isForRiset = isMeant(thread, user, manner)
  if (!thread && !isForRiset) return

  const typed = event.text.replace(ownMention(api), ' ')
  if (await admits(user)) {
    const context = (): ReturnType<Message['context']> => contextOf(intake, event)
    const [input, text] = await Promise.all([
      inputOf(intake, event),
      withNamesAsWords(intake, typed).then(fromSlack),
    ])
    // All edits of a message have one key, so only the first that mentions Riset is taken.
    const edit = event.edited && { key: `${input.key}:edited`, editOf: input.key }
    await router.message({ ...address, ...input, ...edit, ...manner, text, context, known: thread })
  } else if (isForRiset && event.type !== 'app_mention') {
    await turnAway(api, { channel, user, thread_ts }, detectLanguage(fromSlack(typed)))
  }
}

/** Whatever it says, and whomever it mentions, it wakes nothing. */
async function takeAppMessage(intake: Intake, event: Placed): Promise<void> {
  const { api, router } = intake
  const root = event.thread_ts
  const thread = root && (await router.find({ channel: channelKey(api, event.channel), root }))
  if (thread) await router.overhear(thread, await asContext(intake, event))
}

async function inputOf(intake: Intake, message: Placed): Promise<Required<Omit<Input, 'text'>>> {
  const { channel, ts, user = '' } = message
  const { content, files } = await readMessage(intake, channel, message)
  const posted = { content, isAddressed: addresseeOf(message, intake.api) === 'riset' }
  // Not keyed by the event's id: one message can arrive as several events.
  return { key: `slack:${channel}:${ts}`, author: user, ref: ts, files, posted }
}

/** A person's text is only what they typed. What they forward must never pass for their words. */
async function asContext(intake: Intake, message: Placed): Promise<Required<Input>> {
  const input = await inputOf(intake, message)
  const text = isByApp(message)
    ? textIn(documentsOf(input.posted.content))
    : fromSlack(message.text)
  return { ...input, text: clip(text, MAX_CONTEXT_CHARACTERS) }
}

function ownMention({ botUserId }: SlackApi): RegExp {
  return new RegExp(`<@${botUserId}(?:\\|[^>]*)?>[,:]?`, 'g')
}

/** "@sari can you check?" and "can you check, @sari?" are for Sari. "… cc @sari" is not. */
function addresseeOf(
  { text, channel_type }: Pick<Placed, 'text' | 'channel_type'>,
  api: SlackApi,
): Manner['addressee'] {
  // In a group direct message people also talk to each other, so it counts as a channel.
  if (channel_type === 'im' || ownMention(api).test(text)) return 'riset'
  return /^\s*<[@!]|<[@!][^<>]*>[\s?!.]*$/.test(text.replace(/\bcc:?(\s*<[@!][^<>]*>)+/gi, ''))
    ? 'someone else'
    : 'nobody'
}

/** A thread's root and its latest messages before this one. */
async function contextOf(
  intake: Intake,
  { channel, channel_type, ts, thread_ts = ts }: Placed,
): ReturnType<Message['context']> {
  const { api, admits } = intake
  // The root and this message take two of the places.
  const wanted = MAX_THREAD_MESSAGES - 2
  const read = await readReplies(api, { channel, ts: thread_ts }, { before: ts, wanted })
  const earlier = read.messages.filter(
    (one) => !isByRiset(api, one) && (isByPerson(one) || isByApp(one)),
  )
  const kept = earlier.filter((_, n) => n === 0 || n >= earlier.length - wanted)

  async function earlierOf(message: SlackMessage): Promise<Earlier> {
    const { key, files, ...input } = await asContext(intake, { ...message, channel, channel_type })
    const isMember = isByPerson(message) && (await admits(input.author))
    return {
      ...input,
      // One of these may be a mention whose own event is still on its way.
      key: `context:${key}`,
      // What an app or an outsider wrote is context too, but never a person's message to Riset.
      type: isMember ? 'aside' : 'event',
      files: isMember || isByApp(message) ? files : [],
    }
  }

  const all = await Promise.all(kept.map(earlierOf))
  const said = all.filter(
    ({ text, files, posted }) =>
      text || files?.length || (posted && documentsOf(posted.content).length > 0),
  )
  const isCut = read.isCut || kept.length < earlier.length
  return { earlier: said, isCut, obstacle: read.obstacle }
}

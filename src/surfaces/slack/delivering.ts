import type { CardContent, OutcomeContent } from '../../db/tables/posts.ts'
import { messages } from '../../i18n/messages.ts'
import type { Log } from '../../lib/log.ts'
import type { EventCard } from '../../report/event-card.ts'
import {
  type Announced,
  type Delivered,
  type Delivery,
  type Opened,
  rendered,
} from '../../threads/surface.ts'
import { finalRefusal, missingScopesOf, type SlackApi } from './api.ts'
import { channelOf, enterChannel, inThreadOf, openDirect } from './channels.ts'
import { postOnce, respond } from './posting.ts'
import type { Cards } from './progress.ts'
import { mention } from './text.ts'
import {
  eventCardMessage,
  finalCard,
  liveCard,
  type Message,
  noticeAbout,
  outcomeMessages,
} from './views.ts'

export interface Sender {
  api: SlackApi
  cards: Cards
  log: Log
}

/** Where Slack refuses the card, the asker is told what to do. */
export async function postCard(
  sender: Sender,
  delivery: Delivery<CardContent>,
): Promise<Opened | 'refused'> {
  const { api } = sender
  const { thread, content, signal } = delivery
  try {
    await enterChannel(api, channelOf(thread), signal)
    const card = rendered(() => liveCard({ ...content, id: content.runId, threadId: thread.id }))
    return { card: await postOnce(api, inThreadOf(thread), [card], delivery) }
  } catch (error) {
    await explainRefusedCard(sender, delivery, error)
    return 'refused'
  }
}

async function explainRefusedCard(
  sender: Sender,
  delivery: Delivery<CardContent>,
  error: unknown,
): Promise<void> {
  const { api } = sender
  const { thread, content } = delivery
  const { request, replyTo, asker } = content
  const code = logRefusal(sender, delivery, error)
  const scopes = missingScopesOf(error)
  const { cannotPost, lacksScopes } = messages[request.language].delivery
  const text = scopes ? lacksScopes(scopes) : cannotPost(mention(api.botUserId), code)
  const notice = rendered(() => noticeAbout(request, text))
  if (replyTo && (await respond(replyTo, { text: notice.text }))) return
  // An app that may not look a conversation up can still reply to a mention in it.
  const reply = (): Promise<string> => postOnce(api, inThreadOf(thread), [notice], delivery)
  if (scopes && thread.root && (await unlessRefused(sender, delivery, reply)) === 'sent') return
  await postDirect(sender, delivery, asker, [notice])
}

export async function postEventCard(
  sender: Sender,
  delivery: Delivery<EventCard>,
): Promise<Announced | 'refused'> {
  const { api } = sender
  const message = rendered(() => eventCardMessage(delivery.content))
  const { channel, root } = inThreadOf(delivery.thread)
  try {
    if (!root) return { root: await postOnce(api, { channel }, [message], delivery) }
    await sender.cards.update({ channel, ts: root }, message, delivery.signal)
    return { root }
  } catch (error) {
    logRefusal(sender, delivery, error)
    return 'refused'
  }
}

export async function postOutcome(
  sender: Sender,
  delivery: Delivery<OutcomeContent>,
): Promise<Delivered> {
  const { thread, content } = delivery
  const { outcome, asker, refusal } = content
  if (refusal) return redirect(sender, delivery, refusal)
  const said =
    outcome.type === 'silence' ? [] : rendered(() => outcomeMessages(thread.id, outcome, asker))
  try {
    await postOnce(sender.api, inThreadOf(thread), said, delivery)
  } catch (error) {
    return redirect(sender, delivery, logRefusal(sender, delivery, error))
  }
  await closeCard(sender, delivery)
  return 'sent'
}

/** Sends a refused outcome to its asker. Not a question, since only its own thread could take the answer. */
async function redirect(
  sender: Sender,
  delivery: Delivery<OutcomeContent>,
  code: string,
): Promise<Delivered> {
  const { outcome, asker } = delivery.content
  const words = messages[outcome.language].delivery
  const direct = rendered(() =>
    outcome.type === 'question'
      ? [noticeAbout(outcome, words.askHere(code))]
      : outcomeMessages(delivery.thread.id, outcome, asker, words.redirected(code)),
  )
  const result = asker ? await postDirect(sender, delivery, asker, direct) : 'refused'
  await closeCard(sender, delivery, words.notInThread(code))
  return result
}

async function closeCard(
  sender: Sender,
  delivery: Delivery<OutcomeContent>,
  body?: string,
): Promise<void> {
  const { thread, content, signal } = delivery
  const { card: outcome, asker } = content
  if (!thread.card || !outcome) return
  const card = { channel: channelOf(thread), ts: thread.card }
  const message = rendered(() => finalCard(outcome, asker, body))
  await unlessRefused(sender, delivery, () => sender.cards.update(card, message, signal))
}

export function postDirect(
  sender: Sender,
  delivery: Delivery<unknown>,
  user: string,
  direct: Message[],
): Promise<Delivered> {
  return unlessRefused(sender, delivery, async () => {
    const channel = await openDirect(sender.api, user, delivery.signal)
    await postOnce(sender.api, { channel }, direct, delivery)
  })
}

export async function unlessRefused(
  sender: Sender,
  delivery: Delivery<unknown>,
  send: () => Promise<unknown>,
): Promise<Delivered> {
  try {
    await send()
    return 'sent'
  } catch (error) {
    logRefusal(sender, delivery, error)
    return 'refused'
  }
}

/** Returns the code of a final refusal, and throws any other error. */
export function logRefusal({ log }: Sender, { thread }: Delivery<unknown>, error: unknown): string {
  const code = finalRefusal(error)
  log.warn({ thread: thread.id, code }, 'Slack refused a post')
  return code
}

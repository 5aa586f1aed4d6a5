import type { CardContent, OutcomeContent, Post } from '../db/tables/posts.ts'
import { messages } from '../i18n/messages.ts'
import type { Log } from '../log.ts'
import { type Delivered, type Delivery, rendered, type Surface } from '../threads/surface.ts'
import { patiently, refusalOf, type SlackApi } from './api.ts'
import {
  channelOf,
  enterChannel,
  inThreadOf,
  isSharedNow,
  openDirect,
  standingIn,
} from './channels.ts'
import { personOf } from './people.ts'
import { type Destination, deleteCopies, edit, postOnce, respond, uploadOnce } from './posting.ts'
import { createCards } from './progress.ts'
import { mention } from './text.ts'
import {
  bulletinMessage,
  finalCard,
  liveCard,
  type Message,
  noticeAbout,
  noticeMessages,
  outcomeMessages,
} from './views.ts'

/** Refusals of Riset's own token. A post waits for the operator to mend those. */
const BAD_TOKEN = [
  'invalid_auth',
  'not_authed',
  'token_revoked',
  'token_expired',
  'account_inactive',
]
const EMOJI = { received: 'eyes', noted: 'white_check_mark' }

export function createSlackSurface(api: SlackApi, log: Log): Surface {
  const cards = createCards(api, log)

  function finalRefusal(error: unknown, { thread }: Delivery<unknown>): string {
    const code = codeOf(error)
    log.warn({ thread: thread.id, code }, 'Slack refused a post')
    return code
  }

  async function unlessRefused(
    delivery: Delivery<unknown>,
    send: () => Promise<unknown>,
  ): Promise<Delivered> {
    try {
      await send()
      return 'sent'
    } catch (error) {
      finalRefusal(error, delivery)
      return 'refused'
    }
  }

  function postDirect(
    delivery: Delivery<unknown>,
    user: string,
    direct: Message[],
  ): Promise<Delivered> {
    return unlessRefused(delivery, async () => {
      const channel = await openDirect(api, user, delivery.signal)
      await postOnce(api, { channel }, direct, delivery)
    })
  }

  async function explainRefusal(delivery: Delivery<CardContent>, code: string): Promise<void> {
    const { request, replyTo, asker } = delivery.content
    const { cannotPost } = messages[request.language].delivery
    const notice = rendered(() => noticeAbout(request, cannotPost(mention(api.botUserId), code)))
    if (!(replyTo && (await respond(replyTo, { text: notice.text }))))
      await postDirect(delivery, asker, [notice])
  }

  async function closeCard(delivery: Delivery<OutcomeContent>, body?: string): Promise<void> {
    const { thread, content, signal } = delivery
    const { card: outcome, asker } = content
    if (!thread.card || !outcome) return
    const card = { channel: channelOf(thread), ts: thread.card }
    const message = rendered(() => finalCard(outcome, asker, body))
    await unlessRefused(delivery, () => cards.finish(card, message, signal))
  }

  /** A question is not passed on, since only its own thread could take the answer. */
  async function redirect(delivery: Delivery<OutcomeContent>, code: string): Promise<Delivered> {
    const { outcome, asker } = delivery.content
    const words = messages[outcome.language].delivery
    const direct = rendered(() =>
      outcome.type === 'question'
        ? [noticeAbout(outcome, words.askHere(code))]
        : outcomeMessages(delivery.thread.id, outcome, asker, words.redirected(code)),
    )
    const result = asker ? await postDirect(delivery, asker, direct) : 'refused'
    await closeCard(delivery, words.notInThread(code))
    return result
  }

  async function destinationsOf({
    thread,
    content,
    signal,
  }: Delivery<Post['content']>): Promise<Destination[]> {
    if (content.type === 'reaction') return []
    if (content.type === 'notice' && content.to)
      return [{ channel: await openDirect(api, content.to, signal) }]
    const { channel, root } = inThreadOf(thread)
    const mayBeRoot = content.type === 'card' || content.type === 'bulletin'
    return root && mayBeRoot ? [{ channel }, { channel, root }] : [{ channel, root }]
  }

  return {
    enter: (channel, signal) =>
      enterChannel(api, channelOf({ channel }), signal).then(() => undefined, codeOf),

    isShared: (channel) =>
      isSharedNow(api, { channel }).catch((error: unknown) => Boolean(codeOf(error))),

    standingIn: (channel) =>
      standingIn(api, { channel }).catch((error: unknown) => ({
        isGone: Boolean(codeOf(error)),
        isShared: true,
      })),

    personOf: (id) => personOf(api, id),

    async open(delivery) {
      const { thread, content, signal } = delivery
      try {
        const { isShared } = await enterChannel(api, channelOf(thread), signal)
        const card = rendered(() =>
          liveCard({ ...content, id: content.runId, threadId: thread.id }),
        )
        return { card: await postOnce(api, inThreadOf(thread), [card], delivery), isShared }
      } catch (error) {
        await explainRefusal(delivery, finalRefusal(error, delivery))
        return 'refused'
      }
    },

    async announce(delivery) {
      const { thread, content, signal } = delivery
      const message = rendered(() => bulletinMessage(content))
      const { channel, root } = inThreadOf(thread)
      try {
        if (!root) return { root: await postOnce(api, { channel }, [message], delivery) }
        await patiently(() => edit(api, { channel, ts: root }, message), signal)
        return { root }
      } catch (error) {
        finalRefusal(error, delivery)
        return 'refused'
      }
    },

    async deliver(delivery) {
      const { thread, content } = delivery
      const { outcome, asker } = content
      const said =
        outcome.type === 'silence' ? [] : rendered(() => outcomeMessages(thread.id, outcome, asker))
      try {
        await postOnce(api, inThreadOf(thread), said, delivery)
      } catch (error) {
        return redirect(delivery, finalRefusal(error, delivery))
      }
      await closeCard(delivery)
      return 'sent'
    },

    notify(delivery) {
      const { thread, content } = delivery
      const said = rendered(() => noticeMessages(api, thread.id, content))
      if (content.to) return postDirect(delivery, content.to, said)
      return unlessRefused(delivery, () => postOnce(api, inThreadOf(thread), said, delivery))
    },

    upload: (delivery) =>
      uploadOnce(api, inThreadOf(delivery.thread), delivery).then(
        () => undefined,
        (error: unknown) => finalRefusal(error, delivery),
      ),

    takesUnaskedFiles: true,

    // "Received" is not tried again, since the answer is queued behind it. "Noted" is the answer.
    async react({ thread, content: { ref, meaning } }) {
      const reaction = { channel: channelOf(thread), timestamp: ref, name: EMOJI[meaning] }
      return api.client.reactions.add(reaction).then(
        () => 'sent',
        (error: unknown) => {
          if (meaning === 'noted' && !refusalOf(error)) throw error
          log.warn({ thread: thread.id, err: error }, 'a reaction was dropped')
          return 'refused'
        },
      )
    },

    async removeCopies(delivery) {
      const { root, card } = delivery.thread
      await unlessRefused(delivery, async () => {
        for (const to of await destinationsOf(delivery))
          await deleteCopies(api, to, [root, card], delivery)
      })
    },

    watch(thread, run) {
      const editor = thread.card
        ? cards.editorOf({ channel: channelOf(thread), ts: thread.card })
        : undefined
      return {
        show: (progress) => editor?.show(liveCard(run, progress)),
        close: async () => editor?.close(),
      }
    },
  }
}

/** Slack's code for why it will never do something. Any other error is thrown, to be retried. */
function codeOf(error: unknown): string {
  const code = refusalOf(error)
  if (!code || BAD_TOKEN.includes(code)) throw error
  return code
}

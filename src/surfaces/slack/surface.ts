import type { Db } from '../../db/schema.ts'
import type { Post } from '../../db/tables/posts.ts'
import { channelIdOf } from '../../db/tables/threads.ts'
import type { Log } from '../../lib/log.ts'
import { type Channels, type Delivery, rendered, type Surface } from '../../threads/surface.ts'
import { explainRefusal, finalRefusal, patiently, refusalOf, type SlackApi } from './api.ts'
import {
  channelOf,
  enterChannel,
  inThreadOf,
  openDirect,
  permalinkOf,
  standingIn,
} from './channels.ts'
import {
  logRefusal,
  postCard,
  postDirect,
  postEventCard,
  postOutcome,
  unlessRefused,
} from './delivering.ts'
import { personOf } from './people.ts'
import type { Destination } from './posted.ts'
import { deleteCopies, postOnce, uploadOnce } from './posting.ts'
import { createCards } from './progress.ts'
import { liveCard, noticeMessages } from './views.ts'

const EMOJI = { received: 'eyes', noted: 'white_check_mark' }

export function createSlackSurface(api: SlackApi, db: Db, log: Log): Surface {
  const cards = createCards(api, db, log)
  const sender = { api, cards, log }

  return {
    ...createChannels(api, log),
    open: (delivery) => postCard(sender, delivery),
    announce: (delivery) => postEventCard(sender, delivery),
    deliver: (delivery) => postOutcome(sender, delivery),

    notify(delivery) {
      const { thread, content } = delivery
      const said = rendered(() => noticeMessages(api, thread.id, content))
      if (content.to) return postDirect(sender, delivery, content.to, said)
      return unlessRefused(sender, delivery, () =>
        postOnce(api, inThreadOf(thread), said, delivery),
      )
    },

    upload: (delivery) =>
      uploadOnce(api, inThreadOf(delivery.thread), delivery).then(
        () => undefined,
        (error: unknown) => logRefusal(sender, delivery, error),
      ),

    takesUnaskedFiles: () => true,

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
      await unlessRefused(sender, delivery, async () => {
        for (const to of await destinationsOf(api, delivery))
          await deleteCopies(api, to, [root, card], delivery)
      })
    },

    progressOf(thread, run) {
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

function createChannels(api: SlackApi, log: Log): Channels {
  const standing = (channel: string): ReturnType<typeof standingIn> =>
    standingIn(api, channelIdOf(channel)).catch((error: unknown) => {
      log.warn({ channel, err: error }, 'a channel could not be looked up')
      finalRefusal(error)
      return { isGone: true, isShared: true }
    })
  return {
    enter: (channel, signal) =>
      enterChannel(api, channelIdOf(channel), signal).then(() => undefined, explainRefusal),
    isShared: async (channel, signal) =>
      (await (signal ? patiently(() => standing(channel), signal) : standing(channel))).isShared,
    isGone: async (channel) => (await standing(channel)).isGone,
    isDeleted: (channel) =>
      api.client.conversations.info({ channel: channelIdOf(channel) }).then(
        () => false,
        (error: unknown) => refusalOf(error) === 'channel_not_found',
      ),
    linkTo: (thread) => permalinkOf(api, thread),
    personOf: (id) => personOf(api, id),
  }
}

/** Everywhere that a copy of a post can have landed. */
async function destinationsOf(
  api: SlackApi,
  { thread, content, signal }: Delivery<Post['content']>,
): Promise<Destination[]> {
  if (content.type === 'reaction') return []
  if (content.type === 'notice' && content.to)
    return [{ channel: await openDirect(api, content.to, signal) }]
  const { channel, root } = inThreadOf(thread)
  const mayBeRoot = content.type === 'card' || content.type === 'eventCard'
  return root && mayBeRoot ? [{ channel }, { channel, root }] : [{ channel, root }]
}

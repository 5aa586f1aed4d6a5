import type { OutcomeContent, RootContent } from '../db/tables/posts.ts'
import { messages } from '../i18n/messages.ts'
import type { Log } from '../log.ts'
import type { Delivery, Surface } from '../threads/surface.ts'
import { patiently, refusalOf, type SlackApi, TIMEOUT_MS } from './api.ts'
import { channelOf, enterChannel, openDirect, rootOf } from './channels.ts'
import { edit, postOnce } from './posting.ts'
import { createRootEditors } from './progress.ts'
import { mention } from './text.ts'
import {
  finalRoot,
  type Message,
  noticeAbout,
  outcomeMessages,
  progressRoot,
  waitingRoot,
} from './views.ts'

/** Refusals of Riset's own token. A post waits for the operator to mend those. */
const BAD_TOKEN = [
  'invalid_auth',
  'not_authed',
  'token_revoked',
  'token_expired',
  'account_inactive',
]

export function createSlackSurface(api: SlackApi, log: Log): Surface {
  const editorOf = createRootEditors(api, log)

  /** Slack's code for why it will never take a post. Any other error is thrown, to be retried. */
  function finalRefusal(error: unknown, { thread }: Delivery<unknown>): string {
    const code = refusalOf(error)
    if (!code || BAD_TOKEN.includes(code)) throw error
    log.warn({ thread: thread.id, code }, 'Slack refused a post')
    return code
  }

  async function postDirect(
    delivery: Delivery<{ asker: string }>,
    direct: Message[],
  ): Promise<'sent' | 'refused'> {
    try {
      const channel = await openDirect(api, delivery.content.asker, delivery.signal)
      await postOnce(api, { channel }, direct, delivery)
      return 'sent'
    } catch (error) {
      finalRefusal(error, delivery)
      return 'refused'
    }
  }

  async function explainRefusal(delivery: Delivery<RootContent>, code: string): Promise<void> {
    const { request, replyTo } = delivery.content
    const { cannotPost } = messages[request.language].delivery
    const notice = noticeAbout(request, cannotPost(mention(api.botUserId), code))
    if (!(replyTo && (await respond(replyTo, notice.text)))) await postDirect(delivery, [notice])
  }

  async function closeRoot(delivery: Delivery<OutcomeContent>, message: Message): Promise<void> {
    const { thread, signal } = delivery
    await patiently(() => edit(api, rootOf(thread), message), signal).catch((error: unknown) =>
      finalRefusal(error, delivery),
    )
  }

  /** A question is not passed on, since only its own thread could take the answer. */
  async function redirect(
    delivery: Delivery<OutcomeContent>,
    code: string,
  ): Promise<'sent' | 'refused'> {
    const { outcome, asker } = delivery.content
    const words = messages[outcome.language].delivery
    const direct =
      outcome.type === 'question'
        ? [noticeAbout(outcome, words.askHere(code))]
        : outcomeMessages(outcome, asker, words.redirected(code))
    const result = await postDirect(delivery, direct)
    await closeRoot(delivery, finalRoot(outcome, asker, words.notInThread(code)))
    return result
  }

  return {
    async open(delivery) {
      const { thread, content, signal } = delivery
      const channel = channelOf(thread)
      try {
        const { isShared } = await enterChannel(api, channel, signal)
        const root = waitingRoot(content.request, content.asker)
        return { root: await postOnce(api, { channel }, [root], delivery), isShared }
      } catch (error) {
        await explainRefusal(delivery, finalRefusal(error, delivery))
        return 'refused'
      }
    },

    async deliver(delivery) {
      const { outcome, asker } = delivery.content
      try {
        await postOnce(api, rootOf(delivery.thread), outcomeMessages(outcome, asker), delivery)
      } catch (error) {
        return redirect(delivery, finalRefusal(error, delivery))
      }
      await closeRoot(delivery, finalRoot(outcome, asker))
      return 'sent'
    },

    watch(thread, { request, asker }) {
      const editor = editorOf(rootOf(thread))
      return {
        show: (progress) => editor.show(progressRoot(request, asker, progress)),
        close: editor.close,
      }
    },
  }
}

/** Answers a slash command privately. False if that is no longer possible: the URL lasts 30 minutes. */
function respond(responseUrl: string, text: string): Promise<boolean> {
  return fetch(responseUrl, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({
      response_type: 'ephemeral',
      text,
      unfurl_links: false,
      unfurl_media: false,
    }),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).then(
    (response) => response.ok,
    () => false,
  )
}

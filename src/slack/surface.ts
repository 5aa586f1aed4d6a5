import type { OutcomeContent, RootContent } from '../db/tables/posts.ts'
import { messages } from '../i18n/messages.ts'
import type { Log } from '../log.ts'
import { clip } from '../text.ts'
import type { Delivery, Surface } from '../threads/surface.ts'
import { patiently, refusalOf, type SlackApi, TIMEOUT_MS } from './api.ts'
import { channelOf, enterChannel, openDirect } from './channels.ts'
import { LIMITS } from './limits.ts'
import { edit, postOnce } from './posting.ts'
import { createRootEditors } from './progress.ts'
import { escapeMrkdwn, mention } from './text.ts'
import {
  finalRoot,
  type Message,
  notice,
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
    const { cannotPost, yourTopic } = messages[request.language].delivery
    const explanation = `${cannotPost(mention(api.botUserId), code)}\n${yourTopic}: `
    const text = clip(explanation + escapeMrkdwn(request.topic), LIMITS.sectionCharacters)
    if (!(replyTo && (await respond(replyTo, text)))) await postDirect(delivery, [notice(text)])
  }

  async function showSummary(delivery: Delivery<OutcomeContent>): Promise<void> {
    const { thread, content, signal } = delivery
    const root = { channel: channelOf(thread), root: thread.root ?? '' }
    const summary = finalRoot(content.outcome, content.asker)
    await patiently(() => edit(api, root, summary), signal).catch((error: unknown) =>
      finalRefusal(error, delivery),
    )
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
      const { thread, content } = delivery
      const { outcome, asker } = content
      try {
        const to = { channel: channelOf(thread), root: thread.root ?? undefined }
        await postOnce(api, to, outcomeMessages(outcome, asker), delivery)
      } catch (error) {
        const why = messages[outcome.language].delivery.redirected(finalRefusal(error, delivery))
        return postDirect(delivery, outcomeMessages(outcome, asker, why))
      }
      await showSummary(delivery)
      return 'sent'
    },

    watch(thread, { request, author }) {
      const editor = editorOf({ channel: channelOf(thread), root: thread.root ?? '' })
      return {
        show: (progress) => editor.show(progressRoot(request, author, progress)),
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

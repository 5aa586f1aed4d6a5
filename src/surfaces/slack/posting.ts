import type { KnownBlock } from '@slack/types'
import type { MadeFile } from '../../report/export.ts'
import type { Delivery } from '../../threads/surface.ts'
import { patiently, refusalOf, type SlackApi, TIMEOUT_MS } from './api.ts'
import { type Attempt, type Destination, findPosted, listPosted } from './posted.ts'
import { type Extra, UNAVAILABLE } from './refusals.ts'
import type { Message } from './views.ts'

type Part = Pick<Message, 'text'> & Partial<Message>

const EVENT_TYPE = 'riset_post'
const BLOCK_REFUSALS = /blocks|msg_too_long/
/** Slack has kept a table as an attachment, and then refuses it as one. */
const EXTRA_REFUSALS = /^invalid_(?:blocks|attachments|arguments)/
/** Allows for the clocks' difference. It is small, since the same export can be asked for twice. */
const UPLOAD_MARGIN_MS = 2000

/**
 * Posts messages so that each appears once, however often this is called for one delivery. Slack has
 * no idempotency key, so each message carries its own. Returns the first message's `ts`.
 */
export async function postOnce(
  api: SlackApi,
  to: Destination,
  messages: Message[],
  attempt: Attempt,
): Promise<string> {
  const posted = attempt.isRetry ? await findPosted(api, to, attempt) : new Map<string, string>()

  async function post(key: string, { text, blocks, isBroadcast }: Part): Promise<string> {
    const { channel, root } = to
    const place =
      root && isBroadcast ? { thread_ts: root, reply_broadcast: true } : { thread_ts: root }
    const send = (): ReturnType<typeof api.client.chat.postMessage> =>
      api.client.chat.postMessage({
        channel,
        ...place,
        text,
        // Should Slack drop metadata that an app has not declared, the key is in a block too.
        blocks: blocks?.map((block, n) =>
          n === blocks.length - 1 ? { ...block, block_id: key } : block,
        ),
        metadata: { event_type: EVENT_TYPE, event_payload: { id: key } },
        unfurl_links: false,
        unfurl_media: false,
      })
    return posted.get(key) ?? (await patiently(send, attempt.signal)).ts ?? ''
  }

  /** An extra counts as refused only once the message has gone through without it. */
  async function postBest(key: string, message: Message): Promise<string> {
    const refused = new Map<Extra, string>()
    async function postAs(blocks: KnownBlock[], taken: Extra[]): Promise<string> {
      const ts = await post(key, { ...message, blocks })
      for (const extra of taken) api.refusals.wasTaken(extra)
      for (const [extra, code] of refused) {
        if (taken.includes(extra)) continue
        if (UNAVAILABLE.test(code)) api.refusals.add(extra, code)
        else api.refusals.suspect(extra, code)
      }
      return ts
    }
    for (const { blocks, extras } of message.richer ?? []) {
      if (extras.some(api.refusals.has)) continue
      try {
        return await postAs(blocks, extras)
      } catch (error) {
        const code = refusalOf(error) ?? ''
        // One message that is too long says nothing of the next.
        if (EXTRA_REFUSALS.test(code) || UNAVAILABLE.test(code))
          for (const extra of extras) refused.set(extra, code)
        else if (!refusesBlocks(error)) throw error
      }
    }
    return postAs(message.blocks, [])
  }

  /** Falls back to bare texts if Slack refuses the blocks, or did so on an earlier attempt. */
  async function postOrPlain(key: string, message: Message): Promise<string[]> {
    const plainKey = (n: number): string => `${key}:plain-${n}`
    try {
      if (!posted.has(plainKey(0))) return [await postBest(key, message)]
    } catch (error) {
      if (!refusesBlocks(error)) throw error
    }
    const stamps = []
    for (const [n, text] of message.plain.entries()) {
      stamps.push(await post(plainKey(n), { text, isBroadcast: n === 0 && message.isBroadcast }))
    }
    return stamps
  }

  const stamps = []
  for (const [n, message] of messages.entries()) {
    stamps.push(...(await postOrPlain(`${attempt.id}:${n}`, message)))
  }
  return stamps[0] ?? ''
}

/** An upload can carry no key, so on a retry a file of its name that is no older than the post is taken for it. */
export async function uploadOnce(
  api: SlackApi,
  to: Destination,
  delivery: Delivery<MadeFile>,
): Promise<void> {
  const { name, title, bytes, altText } = delivery.content
  const there = delivery.isRetry ? (await findPosted(api, to, delivery)).get(name) : undefined
  if (Number(there) * 1000 >= delivery.createdAt.getTime() - UPLOAD_MARGIN_MS) return
  const file = { file: Buffer.from(bytes), filename: name, title, alt_text: altText }
  const place = to.root
    ? { channel_id: to.channel, thread_ts: to.root }
    : { channel_id: to.channel }
  await patiently(() => api.client.filesUploadV2({ ...file, ...place }), delivery.signal)
}

/** Deletes all but one copy of each of a delivery's messages: a `known` one, or else the first. */
export async function deleteCopies(
  api: SlackApi,
  to: Destination,
  known: (string | null)[],
  attempt: Attempt,
): Promise<void> {
  const own = (await listPosted(api, to, attempt)).filter(({ key }) => key.startsWith(attempt.id))
  for (const { key, ts } of own) {
    const copies = own.filter((other) => other.key === key)
    const kept = copies.find((copy) => known.includes(copy.ts)) ?? copies[0]
    if (ts === kept?.ts) continue
    const remove = (): Promise<unknown> => api.client.chat.delete({ channel: to.channel, ts })
    await patiently(remove, attempt.signal).catch((error: unknown) => {
      if (refusalOf(error) !== 'message_not_found') throw error
    })
  }
}

export interface Posted {
  channel: string
  ts: string
}

export async function edit(api: SlackApi, posted: Posted, message: Message): Promise<void> {
  const update = { ...posted, text: message.text }
  await api.client.chat.update({ ...update, blocks: message.blocks }).catch((error: unknown) => {
    if (!refusesBlocks(error)) throw error
    return api.client.chat.update({ ...update, blocks: [] })
  })
}

/** Answers a command or a click privately. False if it cannot: the URL lasts 30 minutes and 5 uses. */
export function respond(
  responseUrl: string,
  { text, blocks }: { text: string; blocks?: KnownBlock[] },
): Promise<boolean> {
  const manner = { response_type: 'ephemeral', replace_original: false }
  return fetch(responseUrl, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ ...manner, text, blocks, unfurl_links: false, unfurl_media: false }),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).then(
    (response) => response.ok,
    () => false,
  )
}

function refusesBlocks(error: unknown): boolean {
  return BLOCK_REFUSALS.test(refusalOf(error) ?? '')
}

import type { Obstacle } from '../../report/channel-history.ts'
import { ignoreRefusal, readPages, type SlackApi } from './api.ts'
import { obstacleOf } from './history.ts'
import { type SlackMessage, slackMessage } from './message.ts'

// Slack lists a thread oldest first, and has no other order.

const MAX_PAGES = 5
const MAX_STRETCHES = 15
const PAGE_SIZE = 200

/** Between two times, in Slack's form. */
interface Stretch {
  oldest: string
  latest: string
}

/**
 * A thread's messages before `before`, oldest first. `obstacle` is why Slack gave none. Past a few
 * pages, what is left is halved by time, and the newer half is read first.
 */
export async function readReplies(
  { client }: SlackApi,
  thread: { channel: string; ts: string },
  { before, wanted }: { before: string; wanted: number },
): Promise<{ messages: SlackMessage[]; isCut: boolean; obstacle?: Obstacle }> {
  const found = new Map<string, SlackMessage>()
  function keep(page: { messages?: unknown[] }): string | undefined {
    const messages = (page.messages ?? []).flatMap((one) => slackMessage.safeParse(one).data ?? [])
    for (const one of messages) if (one.ts < before) found.set(one.ts, one)
    return messages.at(-1)?.ts
  }

  let obstacle: Obstacle | undefined
  const pages = await readPages(
    (paging) =>
      client.conversations.replies({ ...thread, ...paging }).catch((error: unknown) => {
        obstacle = obstacleOf(error)
        return ignoreRefusal(error)
      }),
    MAX_PAGES,
  )
  if (pages.length === 0) return { messages: [], isCut: true, obstacle }
  const reached = pages.map(keep).findLast(Boolean) ?? thread.ts
  const hasMore = pages.at(-1)?.response_metadata?.next_cursor && reached < before
  const left = hasMore ? halvesOf({ oldest: reached, latest: before }) : []
  for (let calls = 0; calls < MAX_STRETCHES; calls += 1) {
    const stretch = left.at(-1)
    if (!stretch || [...found.keys()].filter((ts) => ts > stretch.latest).length >= wanted) break
    // The stretch stays among those left, so the answer says that it was not read.
    const page = await client.conversations
      .replies({ ...thread, ...stretch, inclusive: true, limit: PAGE_SIZE })
      .catch(() => undefined)
    if (!page) break
    left.pop()
    // The root heads a page, whatever the stretch.
    const oldest = Math.max(Number(keep(page) ?? 0), Number(stretch.oldest)).toFixed(6)
    if (page.response_metadata?.next_cursor) left.push(...halvesOf({ ...stretch, oldest }))
  }
  const messages = [...found.values()].toSorted((one, other) => Number(one.ts) - Number(other.ts))
  return { messages, isCut: left.length > 0 }
}

function halvesOf({ oldest, latest }: Stretch): Stretch[] {
  const middle = ((Number(oldest) + Number(latest)) / 2).toFixed(6)
  return [
    { oldest, latest: middle },
    { oldest: middle, latest },
  ]
}

import type { Db } from '../../db/schema.ts'
import type { Pause, Schedule } from '../../db/tables/schedules.ts'
import { findThread } from '../../db/tables/threads.ts'
import type { Mode } from '../../db/tables/watch-targets.ts'
import type { Providers } from '../../providers/registry.ts'
import type { Access } from '../../threads/access.ts'
import type { Queue } from '../../threads/queue.ts'
import type { Channels } from '../../threads/surface.ts'
import { type Followed, followedIn } from '../watches/followed.ts'

export interface ScheduleNeeds {
  db: Db
  channels: Channels
  access: Access
  providers: Providers
  checks: Queue
  mode: Mode
  now(): Date
}

/** What an occurrence must know from outside. No transaction may wait for that, so it is asked first. */
export interface Preflight {
  /** Why it may not fire, if it may not. */
  obstacle?: Pause
  /** For a digest. */
  followed: Followed[]
  providers: Providers
}

export async function lookAhead(
  { db, channels, access, providers }: ScheduleNeeds,
  { channel, author, task, threadId }: Schedule,
): Promise<Preflight> {
  const [isGone, owner] = await Promise.all([channels.isGone(channel), channels.personOf(author)])
  const preflight = { followed: [], providers }
  if (isGone || !access.serves(channel)) return { ...preflight, obstacle: 'channel-gone' }
  if (owner.isGone) return { ...preflight, obstacle: 'owner-gone' }
  if (task.type === 'digest') return { providers, followed: await followedIn(db, access, channel) }
  // Every occurrence in a thread that rests on something private would be withheld.
  const thread = threadId ? await findThread(db, { id: threadId }) : undefined
  return { ...preflight, obstacle: thread && (await access.barOn(channel, thread)) }
}

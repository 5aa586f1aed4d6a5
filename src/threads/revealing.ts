import type { Db } from '../db/schema.ts'
import { findRun } from '../db/tables/runs.ts'
import { channelIdOf, findThread, TERMINAL_CHANNEL, type Thread } from '../db/tables/threads.ts'
import { isWebAddress } from '../evidence/links.ts'
import type { Outcome } from '../evidence/report.ts'
import type { Sources } from '../sources/search.ts'
import type { Channels } from './surface.ts'

/** Whether a thread's channel may still see every origin that the thread has been told of. */
export type MaySpeak = (thread: Thread) => Promise<boolean>

/** A stored outcome, for a view or a file. Those hold whole passages, which its post did not. */
export type Reveal = (
  runId: string,
) => Promise<{ outcome: Outcome; isWithheld: boolean } | undefined>

interface Parts {
  db: Db
  channels: Channels
  sources: Pick<Sources, 'allows'>
  maySpeak: MaySpeak
}

/** A channel can have been shared, or have lost a folder, since the report was written. */
export function createReveal({ db, channels, sources, maySpeak }: Parts): Reveal {
  async function maySeeLibrary({ channel }: Thread, outcome: Outcome): Promise<boolean> {
    const cited = outcome.type === 'report' ? outcome.report.sources : []
    const files = cited.filter(({ via, location }) => !via && !isWebAddress(location))
    if (files.length === 0 || channel === TERMINAL_CHANNEL) return true
    const isAllowed = files.every(({ location }) => sources.allows(location, channelIdOf(channel)))
    return isAllowed && !(await channels.isShared(channel))
  }

  return async (runId) => {
    const { outcome, threadId } = (await findRun(db, runId)) ?? {}
    const thread = threadId && (await findThread(db, { id: threadId }))
    if (!outcome || !thread) return undefined
    return {
      outcome,
      isWithheld: !((await maySpeak(thread)) && (await maySeeLibrary(thread, outcome))),
    }
  }
}

import type { Db } from '../../db/schema.ts'
import {
  findWatchedTarget,
  saveTarget,
  targetKey,
  updateTarget,
} from '../../db/tables/watch-targets.ts'
import type { Webhook } from '../provider.ts'
import type { Recorder } from '../recorder.ts'
import { unplaced } from './locate.ts'
import type { GitHub } from './provider.ts'

export const GITHUB = 'github'

/** GitHub waits ten seconds for a delivery's answer. */
const LOCATING_MS = 6000

/** Nothing is kept of a repository that no channel watches. */
export function gitHubWebhook(
  db: Db,
  record: Recorder,
  receive: NonNullable<GitHub['receive']>,
  locate: GitHub['locate'],
): Webhook {
  return async (delivery) => {
    const { watchTarget: sent, event: heard } = (await receive(delivery)) ?? {}
    // Looked up even with no repository, so that a ping tells whether the database is up.
    const watchTarget = await findWatchedTarget(db, targetKey('server', GITHUB, sent?.id ?? ''))
    if (!sent || !watchTarget) return
    // A late delivery must not make a private repository public again. Only a poll can.
    const isPrivate = sent.isPrivate || watchTarget.details.isPrivate
    const defaultBranch = sent.defaultBranch ?? watchTarget.details.defaultBranch
    const details = { ...sent, isPrivate, defaultBranch }
    // GitHub does not deliver again, and not every repository is polled.
    const event =
      heard &&
      (await locate(details, heard, AbortSignal.timeout(LOCATING_MS)).catch(() => unplaced(heard)))
    await record(
      watchTarget.key,
      event ? [{ event, isPolled: false }] : [],
      async (transaction) => {
        // Also when nothing changed: a poll locks this row before its events, and the other order deadlocks.
        await saveTarget(transaction, { mode: 'server', provider: GITHUB, details })
        await updateTarget(transaction, watchTarget.key, { heardAt: new Date() })
      },
    )
  }
}

import type { Db } from '../../db/schema.ts'
import {
  findWatchedTarget,
  saveTarget,
  targetKey,
  updateTarget,
} from '../../db/tables/watch-targets.ts'
import { Rejection, type Webhook } from '../provider.ts'
import type { Recorder } from '../recorder.ts'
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
    const event =
      heard &&
      (await locate(details, heard, AbortSignal.timeout(LOCATING_MS)).catch(() => {
        // Stored in the wrong place, it would keep out the poll's copy, which has the same key.
        throw new Rejection(503, 'GitHub could not be asked where this ran. The next poll will.')
      }))
    await record(
      watchTarget.key,
      event ? [{ event, isPolled: false }] : [],
      async (transaction) => {
        await saveTarget(transaction, { mode: 'server', provider: GITHUB, details })
        await updateTarget(transaction, watchTarget.key, { heardAt: new Date() })
      },
    )
  }
}

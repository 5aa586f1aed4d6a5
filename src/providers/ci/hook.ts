import { createHash, randomBytes, randomUUID, timingSafeEqual } from 'node:crypto'
import type { Db } from '../../db/schema.ts'
import { findLastEvent } from '../../db/tables/events.ts'
import { findWatchedTarget, targetKey } from '../../db/tables/watch-targets.ts'
import { type Plan, Rejection, type Webhook } from '../provider.ts'
import type { Recorder } from '../recorder.ts'
import type { RunEvent } from '../repository/payloads.ts'
import { eventFrom } from './report.ts'

export const CI = 'ci'

/** A new hook for any CI to report to. Only a digest of its secret is stored. */
export function newHook(name: string): { watchTarget: Plan['watchTarget']; secret: string } {
  const secret = `riset_${randomBytes(32).toString('base64url')}`
  // Logs are as private as the code that they are of.
  const details = { id: randomUUID(), name, isPrivate: true }
  return { secret, watchTarget: { details, secretHash: hashOf(secret) } }
}

export function ciWebhook(db: Db, record: Recorder): Webhook {
  return async ({ headers, body }, id) => {
    const watchTarget = await findWatchedTarget(db, targetKey('server', CI, id))
    if (!watchTarget?.secretHash) throw new Rejection(404, 'No channel has a watch with this URL.')
    const given = hashOf(headers.authorization?.replace(/^Bearer +/i, '') ?? '')
    if (!timingSafeEqual(Buffer.from(given), Buffer.from(watchTarget.secretHash))) {
      throw new Rejection(401, 'Send the watch’s secret as Authorization: Bearer <secret>.')
    }
    const { event, ...found } = await eventFrom(body)
    const last = await findLastEvent(db, watchTarget.key, event.subject)
    // The same body is a redelivery only if nothing came between: two passes can look alike.
    const digest = hashOf(body)
    if (last?.event.key.startsWith(digest)) return
    const place = Number(last?.id ?? 0)
    const placed: RunEvent = { ...event, key: `${digest}:${place}`, order: [place, Date.now()] }
    await record(watchTarget.key, [{ ...found, event: placed }])
  }
}

function hashOf(content: string | Buffer): string {
  return createHash('sha256').update(content).digest('base64url')
}

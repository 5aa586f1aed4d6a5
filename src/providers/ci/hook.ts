import type { Db } from '../../db/schema.ts'
import { findLastEvent } from '../../db/tables/events.ts'
import { authenticate, hashOf } from '../hook.ts'
import type { Webhook } from '../provider.ts'
import type { Recorder } from '../recorder.ts'
import type { RunEvent } from '../repository/payloads.ts'
import { eventFrom } from './report.ts'

export const CI = 'ci'

export function ciWebhook(db: Db, record: Recorder): Webhook {
  return async (delivery, id) => {
    const targetKey = await authenticate(db, CI, id, delivery)
    const { body } = delivery
    const { event, ...found } = await eventFrom(body)
    const last = await findLastEvent(db, targetKey, event.subject)
    // The same body is a redelivery only if nothing came between: two passes can look alike.
    const digest = hashOf(body)
    if (last?.event.key.startsWith(digest)) return
    const place = Number(last?.id ?? 0)
    const placed: RunEvent = { ...event, key: `${digest}:${place}`, order: [place, Date.now()] }
    await record(targetKey, [{ ...found, event: placed }])
  }
}

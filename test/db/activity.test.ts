import fc from 'fast-check'
import { sql } from 'kysely'
import { describe, expect, test } from 'vitest'
import { activity } from '../../src/db/migrations/0022-activity.ts'
import { listNoted, tallyNoted } from '../../src/db/tables/notifications.ts'
import { useWorkspace } from '../support/workspace.ts'

const START = Date.parse('2026-03-01T00:00:00Z')
const at = (minutes) => new Date(START + minutes * 60_000)
/** Each with its rank in a list. */
const KINDS = [
  [-1, { type: 'alert', isOngoing: true, isUrgent: true }],
  [0, { type: 'alert', isOngoing: true }],
  [0, { type: 'run', change: 'failed', on: 'default-branch' }],
  [1, { type: 'alert', isOngoing: false, isUrgent: true }],
  [1, { type: 'issue', change: 'opened' }],
  [2, { type: 'run', change: 'failed', on: 'pull' }],
  [2, { type: 'push' }],
]
const EVENT = fc.record({
  kind: fc.constantFrom(...KINDS),
  minute: fc.noBias(fc.nat(300)),
  target: fc.constantFrom('shop', 'blog'),
  // A channel that is named twice has two watches.
  channels: fc.array(fc.constantFrom('C1', 'C2'), { maxLength: 3 }),
})

describe('the events of a period', () => {
  const riset = useWorkspace()
  const events = fc.sample(EVENT, { numRuns: 200, seed: 1 })

  /** From the record itself, event by event. */
  async function expectSameAsRecord() {
    const { db } = riset.server.database
    for (const since of [-1, 60, 95, 290, 400].map(at)) {
      const rows = await riset.sql(
        `select event from events where origin_key = 'shop' and id in (
          select event_id from notifications where channel = 'C1' and received_at > $1
        ) order by (event -> 'rank')::integer, id desc`,
        since,
      )
      const all = rows.map(({ event }) => event)
      const period = { channel: 'C1', targetKey: 'shop', since }
      const nameOf = ({ type, change, isOngoing }) => [type, change, isOngoing].join()

      const listed = await listNoted(db, period, 20)
      const tally = await tallyNoted(db, period)
      expect(listed.map(({ event }) => event.key)).toEqual(all.slice(0, 20).map(({ key }) => key))
      expect(tally.flatMap((one) => Array(one.count).fill(nameOf(one))).sort()).toEqual(
        all.map(nameOf).sort(),
      )
      expect(tally).toHaveLength(new Set(all.map(nameOf)).size)
    }
  }

  test('are counted and listed as the record has them, after an upgrade and as rows come, move and go', async () => {
    const { db } = riset.server.database
    const rows = events.map(({ kind: [rank, kind], minute, ...rest }, key) => ({
      ...rest,
      key,
      at: at(minute),
      event: { ...kind, key, rank },
    }))
    await riset.sql(`insert into origins (key, realm, provider, details, names)
      select unnest('{shop,blog}'::text[]), 'server', 'ci', '{}', '[]'`)
    await riset.sql(
      `with given as (
        select * from jsonb_to_recordset($1)
          as given (key text, target text, at timestamptz, event jsonb, channels text[])
      ), stored as (
        insert into events (origin_key, key, subject, event, is_polled, received_at)
        select target, key, key, event, false, at from given returning id, key
      )
      insert into notifications (watch_id, event_id, channel, fate, received_at)
      select gen_random_uuid(), id, unnest(channels), 'minor', at from stored join given using (key)`,
      JSON.stringify(rows),
    )
    await expectSameAsRecord()

    await sql`drop table noted_events, noted_counts; drop trigger follow on notifications`.execute(
      db,
    )
    await activity(db)
    await expectSameAsRecord()

    await riset.sql('delete from notifications where id % 4 = 0')
    await riset.sql('delete from events where id % 5 = 0')
    await riset.sql(
      `update notifications set received_at = received_at - interval '50 minutes' where event_id % 3 = 0`,
    )
    await expectSameAsRecord()

    await riset.sql('delete from events')
    expect(await riset.sql('select from noted_events union all select from noted_counts')).toEqual(
      [],
    )
  })
})

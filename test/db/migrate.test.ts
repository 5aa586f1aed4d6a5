import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { sql } from 'kysely'
import { describe, expect, test } from 'vitest'
import { dump } from '../../src/db/backup/dump.ts'
import { verifyBackup } from '../../src/db/backup/file.ts'
import { load } from '../../src/db/backup/load.ts'
import { migrate } from '../../src/db/migrate.ts'
import { findEvent } from '../../src/db/tables/events.ts'
import { listNotes } from '../../src/db/tables/notes.ts'
import { targetAt } from '../../src/documents/snapshots/address.ts'
import { newFolder } from '../support/folders.ts'
import { TOPIC, useWorkspace } from '../support/workspace.ts'
import { entriesIn, fixture, tablesIn } from './fixtures.ts'

describe('the first migration', () => {
  const riset = useWorkspace()

  test('a thread stored under the first migration is backed up as it is, opens whole, and carries on', async () => {
    const { channel } = await riset.ask(`cepat: ${TOPIC}`)
    const stored = () => riset.sql('select to_jsonb(runs) as run from runs')
    const before = await stored()
    await riset.server.database.db.transaction().execute((db) =>
      sql`
      alter table threads drop bulletin, drop is_bulletin_due, drop event_id, drop origin_keys, drop goal;
      alter table threads drop library_files, drop connector_ids;
      alter table passages drop slide, drop sheet, drop is_ocr, drop table_rows, drop omissions, drop query, drop is_outdated, drop comparison;
      alter table slices drop steps, drop gaps, drop ambiguity;
      alter table searches drop matched;
      drop table noted_events, noted_counts;
      drop table messages, sign_ins, stored_documents, feedback, sessions, corrections, github_logins;
      drop table edit_pace, spend, warnings, changes, pauses, baselines, schedules, attachments, notifications, subjects, events, watches, origins;
      delete from kysely_migration where name > '0002'
    `.execute(db),
    )
    const file = join(newFolder(), 'backup.gz')
    await dump(riset.server.database.db, file)
    expect(entriesIn(file)[0].migrations).toEqual(['0001-threads-and-runs'])
    expect(tablesIn(file).runs.rows).toHaveLength(1)
    await migrate(riset.server.database.db)

    expect(await stored()).toEqual(before)
    expect((await riset.followUp(channel, 'berapa penjualannya?')).text).toContain('[1]')
  })
})

describe('a database of release 0.1.0', () => {
  const riset = useWorkspace()
  const table = (name, ...rows) => [
    { type: 'table', name, columns: Object.keys(rows[0]), sequences: {} },
    { type: 'rows', rows: rows.map((row) => Object.values(row).map(textOf)) },
  ]
  const textOf = (value) => (typeof value === 'object' ? JSON.stringify(value) : String(value))

  test('loses the addresses of ended feeds and the state of Dependabot’s jobs, and keeps its real bans', async () => {
    const address = 'https://kafé.example/a?token=opensesame'
    const filing = 'https://sec.example/data/000006674023000014/mmm.htm'
    const [channel, thread_id, watch_id] = ['T1:C1', crypto.randomUUID(), crypto.randomUUID()]
    const origin = (key, details) => ({
      key,
      realm: 'server',
      provider: 'feeds',
      details,
      names: [],
    })
    const turn = (key, type, text) => ({ key, thread_id, type, author: 'U1', text })
    const runs = ['Dependabot Updates', 'CI'].map((pipeline, n) => ({
      id: n + 1,
      origin_key: 'repo',
      key: pipeline,
      subject: pipeline,
      event: { type: 'run', pipeline, author: { name: 'dependabot[bot]', isBot: true } },
      is_polled: false,
      examination: { jobs: [{ name: '"trouble": yes', trouble: 'expired' }] },
    }))
    const entries = [
      entriesIn(fixture())[0],
      ...table('origins', origin('feed', targetAt(new URL(address), channel)), origin('repo', {})),
      ...table('origins', {
        ...origin('polled', {}),
        cursor: { repository: { origin: { id: '7' } } },
      }),
      ...table('origins', {
        ...origin('page', { ...targetAt(new URL(filing), channel), isPrivate: false }),
        cursor: { memory: { type: 'page' } },
      }),
      ...table('events', ...runs),
      ...table('threads', { id: thread_id, channel, language: 'en' }),
      ...table(
        'turns',
        turn('a', 'command', 'watch https://pruned.example/?token=longforgotten'),
        turn('c', 'command', 'remember: we sell tea and/or coffee'),
        turn('d', 'aside', `read ${filing}`),
        turn('b', 'aside', `see ${address}`),
        turn(`slack:click:1.0:{"text":"watch ${address}"}`, 'command', ''),
      ),
      ...table('watches', {
        id: watch_id,
        channel,
        origin_key: 'repo',
        wish: {},
        language: 'en',
        author: 'U1',
      }),
      ...table(
        'subjects',
        ...runs.map(({ id, key }) => ({ watch_id, key, event_id: id, memo: {} })),
      ),
      ...table(
        'notifications',
        ...runs.map(({ id }) => ({
          watch_id,
          event_id: id,
          channel,
          fate: 'minor',
          received_at: 'now',
        })),
      ),
      ...table('mastra.mastra_resources', {
        id: channel,
        workingMemory: '- no gossip.com\n- don’t ignore bi.go.id\n- never cite spam.com',
        createdAt: 'now',
        updatedAt: 'now',
      }),
      { type: 'end' },
    ]
    const [released, upgraded] = ['a.gz', 'b.gz'].map((name) => join(newFolder(), name))
    writeFileSync(released, gzipSync(entries.map((entry) => JSON.stringify(entry)).join('\n')))
    await load(riset.server.database.db, released, await verifyBackup(released))
    await riset.start()
    await dump(riset.server.database.db, upgraded)

    expect(JSON.stringify(entriesIn(upgraded))).not.toMatch(/opensesame|longforgotten/)
    const { origins, turns, subjects, notifications } = tablesIn(upgraded)
    expect(await listNotes(riset.server.database.db, channel)).toEqual([
      'no gossip.com -site:gossip.com',
      'don’t ignore bi.go.id',
      'never cite spam.com',
    ])
    const page = JSON.parse(origins.rows.find(({ key }) => key === 'page').details)
    expect([page.address, page.isPrivate]).toEqual([undefined, false])
    expect((await findEvent(riset.server.database.db, '1')).examination).toEqual({
      jobs: [{ name: '"trouble": yes', providerError: 'expired' }],
    })
    const polled = riset.server.database.db.selectFrom('watchTargets').where('key', '=', 'polled')
    expect(await polled.select('cursor').execute()).toEqual([
      { cursor: { repository: { watchTarget: { id: '7' } } } },
    ])
    expect(turns.rows.map(({ text }) => text).sort()).toEqual([
      '',
      `read ${filing}`,
      'remember: we sell tea and/or coffee',
      'see https://kafé.example/a?token=HIDDEN',
      'watch https://pruned.example/…',
    ])
    expect([subjects.rows, notifications.rows]).toMatchObject([
      [{ key: 'CI' }],
      [{ event_id: '2' }],
    ])
  })
})

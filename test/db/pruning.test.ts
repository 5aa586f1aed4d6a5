import { mkdirSync, readdirSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createCaches, removeUnusedCaches } from '../../src/connectors/library/cache.ts'
import { verifyBackup } from '../../src/db/backup/file.ts'
import { load } from '../../src/db/backup/load.ts'
import { createLog } from '../../src/lib/log.ts'
import { openMemoryStore } from '../../src/research/agents/memory.ts'
import { prune } from '../../src/threads/pruning.ts'
import { newFolder } from '../support/folders.ts'
import { hold, leads, writes } from '../support/scripts.ts'
import { cardsIn, failing, useWatching } from '../support/watching.ts'
import { channelsFor, fixture } from './fixtures.ts'

const riset = useWatching({ RISET_FETCH: 'none' })

/** So that everything is old, whenever the fixture was made. */
const A_CENTURY_ON = -36_500

/** Two replicas prune at once. */
async function pruned(keepDays) {
  const { db, pool } = riset.server.database
  const faults = []
  const log = { info() {}, error: (fault) => faults.push(fault) }
  const parts = { db, memory: await openMemoryStore(pool), keepDays, log }
  await Promise.all([1, 2].map(() => prune(parts, new AbortController().signal)))
  expect(faults).toEqual([])
}

const count = async (rows) => (await riset.sql(`select from ${rows}`)).length
const counts = async (all) =>
  Object.fromEntries(await Promise.all(all.map(async (rows) => [rows, await count(rows)])))
const eventsOf = (repo) =>
  `events join origins on origins.key = origin_key where names ? '${repo.name}'`

test('what has ended goes once it is old, and what is in use stays', async () => {
  const writer = hold(writes)
  riset.model.play({ penulis: writer.behaviour })
  riset.time = new Date('2027-01-12T00:00Z')
  const { CFLIGHT, CREPORT } = channelsFor(riset.slack, fixture())
  await load(riset.server.database.db, fixture(), await verifyBackup(fixture()))
  await writer.reached
  await riset.sql(`insert into spend select (current_date - age)::text, 'aged', '', false, '', 1, 1, 1, false
    from unnest(array[31, 40]) as age`)
  const ofOpenRun = 'in (select thread_id::text from runs where finished_at is null)'
  const ending = [
    `posts where state <> 'pending'`,
    'changes',
    'threads where root is null',
    `slices join runs on id = run_id where transcript <> '[]' and finished_at is not null`,
    `mastra.mastra_threads where metadata ->> 'parentThreadId' not ${ofOpenRun}`,
    `mastra.mastra_threads where title like 'Goal judge%'`,
    `spend where channel = 'aged' and day::date < current_date - 31`,
  ]
  const staying = [
    ...['events', 'subjects', 'origins', 'watches', 'baselines', 'schedules', 'attachments'],
    'threads where root is not null',
    'attachments where document is not null',
    `runs where outcome ->> 'type' = 'report'`,
    'passages join threads on id = thread_id where root is not null',
    `slices join runs on id = run_id where findings <> '[]' and outcome ->> 'type' = 'report'`,
    `slices join runs on id = run_id where transcript <> '[]' and finished_at is null`,
    `mastra.mastra_threads where metadata ->> 'parentThreadId' ${ofOpenRun}`,
    'mastra.mastra_messages join threads on threads.id::text = thread_id where root is not null',
    `spend where channel = 'aged' and day::date = current_date - 31`,
  ]
  const [ended, kept] = [await counts(ending), await counts(staying)]
  expect(Object.values({ ...ended, ...kept })).not.toContain(0)

  await pruned(36_500)
  expect(await counts(ending)).toEqual(ended)
  await pruned(A_CENTURY_ON)
  expect(await counts(ending)).toEqual(Object.fromEntries(ending.map((rows) => [rows, 0])))
  expect(await counts(staying)).toEqual(kept)

  writer.release()
  await riset.settled()
  expect(riset.threadIn(CFLIGHT).text).toContain('3 klaim diperiksa')

  // The fixture's attachment is in no Slack any more.
  riset.model.play({ supervisor: leads('Skuter\npenjualan skuter 2021') })
  const { text } = await riset.followUp(CREPORT, '<@UBOT> cepat: penjualan skuter 2021')
  expect(text).toMatch(/300 unit.*skuter\.md/s)
  expect(await count('attachments where cause is not null')).toBe(0)
  // The fake GitHub would give the next repository and its run the ids of the fixture's.
  await riset.sql('delete from watches; delete from events; delete from origins')
})

test('a thread whose event was pruned still takes a Retry and a follow-up', async () => {
  const { repo, channel } = await riset.watching()
  riset.github.failWith(502, { path: '/jobs' })
  await riset.happen(repo.run({ jobs: failing() }))
  riset.github.failWith(undefined)
  const [[card], withRetry] = [cardsIn(channel), channel.messages.at(-1)]
  await riset.happen(repo.run({ conclusion: 'success' }))
  await riset.sql(`update events set received_at = now() - interval '91 days'`)
  await pruned(90)
  expect(await count(eventsOf(repo))).toBe(1)

  await riset.click(withRetry, 'Retry')
  await riset.settled()
  expect(riset.threadIn(channel).text).toContain('no longer look at that event')
  riset.model.play({ supervisor: () => ({ text: 'It has passed since.' }) })
  expect((await riset.mention(channel, card, 'what about it?')).text).not.toBe('')
  const runs = `runs join threads on threads.id = thread_id where channel = 'T1:${channel.id}'`
  expect([await count(runs), await count(`${runs} and attempt = 1`)]).toEqual([3, 3])
})

test('an old attachment that is gone from Slack still answers a follow-up', async () => {
  const channel = riset.slack.addChannel()
  const file = riset.slack.addFile('panen.txt', 'Panen vanili Bali mencapai 1.250 ton.')
  const researching = (words) =>
    riset.model.play({ supervisor: leads(`Panen\n${words}`), penulis: writes })
  researching('mobil listrik')
  const fields = { subtype: 'file_share', files: [file] }
  const root = await riset.say(channel, '<@UBOT> cepat: mobil listrik', fields)
  await riset.settled()
  await pruned(A_CENTURY_ON)

  riset.slack.removeFile(file)
  researching('panen vanili Bali')
  const { text } = await riset.followUp(channel, 'berapa panen vanili?', { thread_ts: root })
  expect(text).toContain('1.250 ton')
})

test('a job that waits is kept, however long Riset is paused', async () => {
  const { channel } = await riset.ask('cepat: motor listrik')
  const jobs = `pgboss.job join threads on threads.id::text = singleton_key where channel = 'T1:${channel.id}'`
  expect(await count(jobs)).toBeGreaterThan(0)
  expect(await count(`${jobs} and keep_until < now() + interval '10 years'`)).toBe(0)
})

test('a digest’s events wait for it, and an origin goes only with its last watch and event', async () => {
  const { repo, channel } = await riset.watching()
  await riset.command(channel, 'every day digest')
  await riset.happen(...[1, 2].map(() => repo.run({ conclusion: 'success' })))
  await riset.sql('delete from watches')
  await pruned(A_CENTURY_ON)
  expect(await count(eventsOf(repo))).toBe(2)
  expect(await count('origins')).toBe(1)

  await riset.sql('update schedules set digested_to = (select max(id) from notifications)')
  await pruned(A_CENTURY_ON)
  expect([await count('notifications'), await count('origins')]).toEqual([0, 0])
})

test('a private origin that a thread knows of keeps guarding it, with no secret', async () => {
  await riset.sql(`insert into origins (key, realm, provider, details, names, secret_hash)
    values ('private', 'server', 'ci', '{"isPrivate": true}', '[]', 'hash')`)
  await riset.sql(`update threads set origin_keys = '["private"]'`)
  await pruned(A_CENTURY_ON)
  expect(await riset.sql('select key, secret_hash from origins')).toEqual([
    { key: 'private', secret_hash: null },
  ])
})

test('the cache of a folder that no library lists any more is removed', async () => {
  const folder = newFolder()
  const cacheOf = createCaches(folder, createLog('silent'))
  for (const name of ['listed', 'dropped'])
    await cacheOf(name).set('a', { stamp: '', parsed: { cause: 'damaged' } })
  mkdirSync(join(folder, 'mine'))
  for (const name of readdirSync(folder)) utimesSync(join(folder, name), 0, 0)
  await cacheOf('listed').keepOnly(['a'])

  expect(await removeUnusedCaches(folder, new Date(1000))).toBe(1)
  expect(await cacheOf('listed').get('a', '')).toBeDefined()
  expect(readdirSync(folder)).toContain('mine')
})

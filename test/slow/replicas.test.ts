import { once } from 'node:events'
import { connect } from 'node:net'
import { describe, expect, test, vi } from 'vitest'
import * as files from '../../src/features/export/files.ts'
import { messages } from '../../src/i18n/messages.ts'
import * as views from '../../src/surfaces/slack/views.ts'
import { startServe } from '../support/cli.ts'
import { hold, never, writes } from '../support/scripts.ts'
import { newStorage } from '../support/storage.ts'
import { TOPIC, until, useWorkspace } from '../support/workspace.ts'

const QUICK = `cepat: ${TOPIC}`
const riset = useWorkspace()
const isPost = ({ method }) => method === 'chat.postMessage'
const isRoot = (call) => isPost(call) && !call.input.thread_ts
const isReply = (call) => isPost(call) && call.input.thread_ts
const hasten = () => riset.sql(`update pgboss.job set start_after = now() where state < 'active'`)

/** Holds the next such call to Slack. Resolves, once it has come, with what lets it land. */
const holdNext = (matches) =>
  new Promise((resolve) => riset.slack.hold(matches, () => new Promise(resolve)))

async function settledInHaste() {
  await until(async () => {
    await hasten()
    return (await riset.sql(`select from pgboss.job where state < 'completed'`)).length === 0
  })
}

test('a report that cannot be rendered ends visibly, and its thread goes on', async () => {
  const { outcomeMessages } = views
  const broken = vi.spyOn(views, 'outcomeMessages').mockImplementation((thread, outcome, asker) => {
    if (outcome.type === 'report') throw new TypeError('Cannot be laid out')
    return outcomeMessages(thread, outcome, asker)
  })
  const channel = riset.slack.addChannel()
  await riset.command(channel, QUICK)
  await settledInHaste().finally(() => broken.mockRestore())

  const { root, replies, text } = riset.threadIn(channel)
  expect(replies).toHaveLength(1)
  expect(text).toContain(messages.id.outcome.failed)
  expect(root.text).toContain(messages.id.outcome.failed)
  expect((await riset.followUp(channel, 'berapa penjualannya?')).text).toContain('17.000 unit')
})

test('an export under way does not hold up a stop, and is made after it', async () => {
  const { channel } = await riset.ask(QUICK)
  const slow = vi.spyOn(files, 'makeFile').mockImplementationOnce(never)
  await riset.say(channel, 'export md')
  await until(() => slow.mock.calls.length > 0)
  await riset.stop()

  slow.mockRestore()
  await riset.start()
  // A post that the stop had to leave behind would be followed by a later look for its copies.
  expect(await riset.sql(`select from pgboss.job where start_after > now()`)).toEqual([])
  await riset.settled()
  expect(channel.messages.filter((message) => message.files)).toHaveLength(1)
})

test('whoever takes over a dead replica’s post deletes a copy that lands later', async () => {
  const channel = riset.slack.addChannel()
  riset.slack.suffer(500, isRoot, 2)
  await riset.command(channel, QUICK)
  // As pg-boss leaves a job that it has taken back.
  const takeBack = `update pgboss.job set output = '{"value": {"message": "job heartbeat timeout"}}',
    start_after = now() where state = 'retry' and retry_count = 0 returning id`
  await until(async () => (await riset.sql(takeBack)).length > 0)
  const [root] = await until(() => channel.messages.length > 0 && channel.messages)
  channel.messages.push({ ...root, ts: riset.slack.nextTs() })
  await settledInHaste()

  expect(channel.messages.filter(({ thread_ts }) => !thread_ts)).toEqual([root])
})

describe.runIf(process.env.TEST_DATABASE_URL)('on Postgres', () => {
  test('replicas that start together on an empty database all come up', async () => {
    const storage = await newStorage()
    const starts = await Promise.allSettled([1, 2, 3].map(() => riset.startReplica(storage)))
    await Promise.all(starts.map(({ value }) => value?.close()))

    expect(starts.flatMap(({ reason }) => reason ?? [])).toEqual([])
  })

  test('a run is reported once though every connection is cut during it', async () => {
    const channel = riset.slack.addChannel()
    const writer = hold(writes)
    riset.model.play({ penulis: writer.behaviour })
    await riset.command(channel, QUICK)
    await writer.reached
    await riset.sql(`select pg_terminate_backend(pid, 1000) from pg_stat_activity
      where datname = current_database() and pid <> pg_backend_pid()`)
    writer.release()
    await settledInHaste()

    expect(riset.threadIn(channel).replies).toHaveLength(1)
    expect(riset.threadIn(channel).text).toContain('17.000 unit')
  })

  test.each([
    ['card', isRoot],
    ['report', isReply],
  ])('a poster that was overtaken leaves one %s, the one that is known', async (_what, matches) => {
    const channel = riset.slack.addChannel()
    const holding = holdNext(matches)
    await riset.command(channel, QUICK)
    const land = await holding
    const other = await riset.startReplica()
    // What pg-boss does to a claim that has expired, and out of this replica's reach.
    await riset.sql(
      `update pgboss.job set state = 'retry' where name = 'posts' and state = 'active'`,
    )
    riset.server.handOver()
    await until(() => channel.messages.length === 2)
    const kept = channel.messages.map(({ ts }) => ts)
    land()
    await until(() => riset.slack.calls.some(({ method }) => method === 'chat.delete'))
    await settledInHaste()

    expect(channel.messages.map(({ ts }) => ts)).toEqual(kept)
    const known = await riset.sql('select root from threads where channel = $1', `T1:${channel.id}`)
    expect(known).toEqual([{ root: kept[0] }])
    await riset.start()
    await other.close()
  })
})

test('SIGTERM ends it in time despite open connections and a slow post, which is left once', async () => {
  await riset.stop()
  const storage = await newStorage()
  const served = await startServe({ ...riset.env, ...storage })
  riset.port = served.port
  const channel = riset.slack.addChannel()
  const holding = holdNext(isRoot)
  await riset.command(channel, QUICK)
  const land = await holding
  const unfinished = connect(served.port, '127.0.0.1').on('error', () => undefined)
  await once(unfinished, 'connect')
  unfinished.write('POST /slack/events HTTP/1.1\r\nhost: riset\r\ncontent-length: 9\r\n\r\n')
  served.child.kill('SIGTERM')

  // One that is not done in time is ended with 1.
  expect((await served.ended).code).toBe(0)
  await riset.start(storage)
  await until(() => channel.messages.length === 2)
  land()
  await until(() => channel.messages.length === 3)
  await settledInHaste()
  expect(channel.messages).toHaveLength(2)
  expect(channel.messages[1].thread_ts).toBe(channel.messages[0].ts)
})

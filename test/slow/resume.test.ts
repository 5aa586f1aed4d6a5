import { expect, onTestFinished, test } from 'vitest'
import { startServe } from '../support/cli.ts'
import {
  json,
  never,
  research,
  researches,
  THREE_SLICES,
  wellBehaved,
  writes,
} from '../support/scripts.ts'
import { newStorage } from '../support/storage.ts'
import { TOPIC, until, useWorkspace } from '../support/workspace.ts'

const riset = useWorkspace()
const agentsCalled = () => riset.model.calls.map(({ agent }) => agent).join(' ')
const isThirdSliceRecording = (call) => call.step === 1 && call.prompt.includes('Transaksi peng')

/** Has the model hang on the call that `isIt` picks. Resolves when it does. */
function hangAt(isIt) {
  const script = wellBehaved()
  const answer = (call) => (isIt(call) ? never() : script[call.agent](call))
  riset.model.play(Object.fromEntries(Object.keys(script).map((agent) => [agent, answer])))
  return until(() => riset.model.calls.some(isIt))
}

/** Only those of earlier attempts, or the next owner would lose its claim too. */
async function expireClaims(retryCount = 0) {
  await riset.sql(
    `update pgboss.job set heartbeat_on = now() - interval '1 hour' where state = 'active' and retry_count <= $1`,
    retryCount,
  )
}

async function expectOneWrittenReport(channel) {
  await riset.settled()
  const { root, replies, text } = riset.threadIn(channel)
  expect(replies).toHaveLength(1)
  expect(text).toContain('3 klaim diperiksa · 0 dihapus')
  expect(root.text).toContain('17.000 unit')
}

test('after kill -9 with two of three slices done, a restart pays for one and loses no reply', async () => {
  const channel = riset.slack.addChannel()
  const storage = await newStorage()
  await riset.stop()
  onTestFinished(() => riset.start())
  const served = await startServe({ ...riset.env, ...storage })
  riset.port = served.port
  const hanging = hangAt(isThirdSliceRecording)
  await riset.command(channel, TOPIC)
  await hanging
  await until(() => /✓ Penjualan tahunan.*✓ Stasiun pengisian/s.test(channel.messages[0].text))
  await riset.say(channel, 'hanya roda dua')
  served.child.kill('SIGKILL')
  await served.ended

  riset.model.play()
  await riset.start(storage)
  await expireClaims()
  await expectOneWrittenReport(channel)
  expect(agentsCalled()).toBe('periset supervisor penulis penyunting')
  expect(riset.model.calls[0].prompt).toContain('Transaksi pengisian')
  expect(riset.threadIn(channel).text).toContain('“hanya roda dua”')
  expect(riset.model.calls[2].everything.split(TOPIC)).toHaveLength(2)
})

test('a limit that the supervisor put on the sources holds when the run carries on', async () => {
  const channel = riset.slack.addChannel()
  const call = ['agent-periset', { prompt: THREE_SLICES[0], sources: 'web' }]
  riset.model.play({ supervisor: () => ({ toolCalls: [call] }), periset: never })
  await riset.command(channel, `cepat: ${TOPIC}`)
  await until(() => riset.model.callsBy('periset').length > 0)
  await riset.stop()
  riset.model.play()
  await riset.start()
  await riset.settled()

  expect(riset.model.callsBy('periset')[1].results).toEqual([
    expect.stringMatching(/^“.*”: No passage was found\.$/),
  ])
  expect(riset.threadIn(channel).text).toContain('hanya dari web')
})

test.each([
  ['planning', 'supervisor', 0, /^supervisor (periset ){6}supervisor penulis penyunting$/],
  ['deciding to write', 'supervisor', 1, /^supervisor penulis penyunting$/],
  ['writing', 'penulis', 0, /^supervisor penulis penyunting$/],
  ['editing', 'penyunting', 0, /^penyunting$/],
])('a run stopped while %s carries on from there', async (_doing, agent, step, remaining) => {
  const channel = riset.slack.addChannel()
  const hanging = hangAt((call) => call.agent === agent && call.step === step)
  await riset.command(channel, TOPIC)
  await hanging
  const hung = riset.model.calls.at(-1)
  await riset.stop()
  await until(() => hung.isDropped)

  riset.model.play()
  await riset.start()
  await expectOneWrittenReport(channel)
  expect(agentsCalled()).toMatch(remaining)
})

test('slices that were still waiting for their turn are not lost', async () => {
  const channel = riset.slack.addChannel()
  const brands = [...'abcdefgh'].map((letter) => `penjualan mobil listrik merek${letter}x`)
  riset.model.play({
    supervisor: (call) => (call.step === 0 ? research(THREE_SLICES[0]) : research(...brands)),
    periset: (call) => (call.prompt.includes('merek') ? never() : researches(call)),
  })
  await riset.command(channel, `mendalam: ${TOPIC}`)
  await until(() => riset.model.callsBy('periset').length === 2 + 4)
  await riset.stop()

  riset.model.play()
  await riset.start()
  await riset.settled()
  expect(riset.model.callsBy('periset')).toHaveLength(8 * 2)
  expect(riset.threadIn(channel).text).toContain('klaim diperiksa')
})

test('a run whose claim expired ends its calls, and the next attempt reports once', async () => {
  const channel = riset.slack.addChannel()
  const isFirst = () => riset.model.callsBy('penulis').length === 1
  riset.model.play({ penulis: (call) => (isFirst() ? never() : writes(call)) })
  await riset.command(channel, TOPIC)
  await until(isFirst)
  await until(async () => {
    await expireClaims()
    return riset.model.callsBy('penulis')[0].isDropped
  })

  await expectOneWrittenReport(channel)
  expect(riset.model.callsBy('periset')).toHaveLength(6)
})

test('an owner that lost its claim cannot commit its report', async () => {
  const channel = riset.slack.addChannel()
  riset.model.play({
    async penyunting(call) {
      await riset.sql(
        `update pgboss.job set retry_count = 1 where name = 'runs' and state = 'active'`,
      )
      return wellBehaved().penyunting(call)
    },
  })
  await riset.command(channel, TOPIC)
  await until(
    async () =>
      (await riset.sql(`select from runs where notebook ? 'verdicts' and outcome is null`)).length,
  )
  await riset.stop()
  expect(channel.messages).toHaveLength(1)

  await riset.start()
  await expireClaims(1)
  await expectOneWrittenReport(channel)
})

test('a database fault inside a tool fails the attempt, and is not shown to the model', async () => {
  await riset.sql(`alter table searches add constraint broken check (false) not valid`)
  const channel = riset.slack.addChannel()
  await riset.command(channel, TOPIC)
  await until(async () => (await riset.sql(`select from pgboss.job where state = 'retry'`)).length)
  await riset.sql('alter table searches drop constraint broken')

  await expectOneWrittenReport(channel)
  expect(JSON.stringify(riset.model.calls)).not.toContain('broken')
})

test('being asked to stop is no failure, however often it happens', async () => {
  const channel = riset.slack.addChannel()
  const hanging = hangAt(({ agent }) => agent === 'penyunting')
  await riset.command(channel, TOPIC)
  await hanging
  for (const restarts of [1, 2, 3]) {
    await until(() => riset.model.callsBy('penyunting').length === restarts)
    await riset.stop()
    if (restarts === 3) riset.model.play()
    await riset.start()
  }

  await expectOneWrittenReport(channel)
})

test('an attempt that a later one has overtaken stores nothing more', async () => {
  riset.model.play({
    async penulis(call) {
      if (riset.model.callsBy('penulis').length > 1) return writes(call)
      await riset.sql('update runs set attempt = attempt + 1 where outcome is null')
      return json({ ...JSON.parse(writes(call).text), title: 'Usang' })
    },
  })
  const { text } = await riset.ask(TOPIC)

  expect(text).toContain('*Kendaraan listrik*')
})

test.each([
  [3, /Hanya kutipan, karena pekerjaan terputus beberapa kali.*17\.000.*624.*119\.600/s],
  [4, /Saya gagal menyelesaikan ini/],
])('after %i failed attempts a run is settled, visibly', async (failures, said) => {
  const channel = riset.slack.addChannel()
  const hanging = hangAt(({ agent }) => agent === 'penulis')
  await riset.command(channel, TOPIC)
  await hanging
  riset.model.play()
  await riset.sql('update runs set attempt = $1 where outcome is null', failures)
  await riset.sql(
    `update pgboss.job set state = 'retry', retry_count = 1 where name = 'runs' and state = 'active'`,
  )
  await riset.settled()

  expect(riset.model.calls).toEqual([])
  expect(riset.threadIn(channel).text).toMatch(said)
})

import { describe, expect, test } from 'vitest'
import {
  followsUp,
  hold,
  isFollowUp,
  judges,
  never,
  researches,
  staySilent,
  wellBehaved,
  writes,
} from '../support/scripts.ts'
import { textsOf } from '../support/slack-rules.ts'
import { ASKER, TOPIC, until, useWorkspace } from '../support/workspace.ts'

const riset = useWorkspace()
const STEER = 'hanya roda dua'
const isThird = (call) => call.prompt.includes('Transaksi pengisian')
const lastView = () => riset.slack.views.at(-1)

/** Starts a report, and returns its channel once the agent's call is being held. */
async function heldAt(agent, isHeld, others) {
  const gate = hold(wellBehaved()[agent], isHeld)
  riset.model.play({ ...others, [agent]: gate.behaviour })
  const channel = riset.slack.addChannel({ members: [ASKER] })
  await riset.command(channel, TOPIC)
  return { channel, call: await gate.reached, release: gate.release }
}

async function heldAtThirdSlice() {
  const held = await heldAt('periset', (call) => isThird(call) && call.step === 1)
  await until(
    async () =>
      (
        await riset.sql(
          `select from slices join runs on id = run_id where state = 'done' and outcome is null`,
        )
      ).length === 2,
  )
  return held
}

describe('a reply during a run', () => {
  test('is acknowledged, and reaches live researchers, the supervisor and the writer', async () => {
    const { channel, release } = await heldAt('periset')
    const ts = await riset.say(channel, STEER)
    await riset.heard()
    release()
    await riset.settled()

    const { replies, text } = riset.threadIn(channel)
    const lastCalls = [
      ...riset.model.callsBy('periset').slice(3),
      riset.model.callsBy('supervisor')[1],
      riset.model.callsBy('penulis')[0],
    ]
    expect(lastCalls.map((call) => call.everything.includes(STEER))).toEqual([
      true,
      true,
      true,
      true,
      true,
    ])
    expect(channel.reactions[ts]).toEqual(['eyes'])
    expect(replies).toHaveLength(1)
    expect(text).toContain(`**Diperhitungkan:** “${STEER}”`)
    expect((await riset.followUp(channel, 'lalu?')).calls[0].messages).toContainEqual({
      role: 'user',
      content: `<user name="${ASKER}">${STEER}</user>`,
    })
  })

  test('that arrives while the report is written has it written again', async () => {
    const { channel, release } = await heldAt('penulis')
    await riset.say(channel, STEER)
    await riset.heard()
    release()
    await riset.settled()

    expect(riset.model.callsBy('penulis').map(({ prompt }) => prompt.includes(STEER))).toEqual([
      false,
      true,
    ])
    expect(channel.messages).toHaveLength(2)
  })

  test.each([
    ['arrives while the report is checked', 'penyunting', STEER],
    ['says later', 'periset', `nanti: ${STEER}`],
  ])('that %s is answered after it', async (_when, agent, said) => {
    const { channel, release } = await heldAt(agent)
    await riset.say(channel, said)
    await riset.heard()
    release()
    await riset.settled()

    const [first, second] = riset.model.callsBy('penulis')
    expect(first.prompt).not.toContain(STEER)
    expect(second.prompt).toContain(`<request>${STEER}</request>`)
    expect(channel.messages).toHaveLength(3)
  })

  test('is answered by itself when the run then fails', async () => {
    const penulis = (call) =>
      call.prompt.includes('This is a follow-up') ? writes(call) : { status: 400 }
    const { channel, release } = await heldAt('periset', undefined, { penulis })
    await riset.say(channel, STEER)
    await riset.heard()
    release()
    await riset.settled()

    expect(riset.threadIn(channel).text).toMatch(/Hanya kutipan.*klaim diperiksa/s)
    expect(riset.model.calls.filter(isFollowUp)).toHaveLength(1)
  })

  test('that asks in plain words to stop has that proposed without waiting for a model', async () => {
    const { channel } = await heldAt('penulis')
    await riset.say(channel, 'eh stop dulu')
    await until(() => channel.messages.length === 2)
    await riset.click(channel.messages[1], 'Jalankan')
    await riset.settled()

    expect(riset.threadIn(channel).text).toContain('Dihentikan, dengan 3 temuan')
  })

  test('that only says thanks steers nothing', async () => {
    const supervisor = followsUp(staySilent())
    const { channel, release } = await heldAt('penulis', undefined, { supervisor })
    const ts = await riset.say(channel, 'makasih ya')
    await riset.heard()
    release()
    await riset.settled()

    expect(riset.model.callsBy('penulis')).toHaveLength(1)
    expect(channel.reactions[ts]).toContain('white_check_mark')
  })

  test.each(['penulis', 'penyunting'])('still holds on a retry after %s failed', async (agent) => {
    const { channel, release } = await heldAt('periset', undefined, {
      [agent]: () => ({ status: 402 }),
    })
    await riset.say(channel, STEER)
    await riset.heard()
    release()
    await riset.settled()
    riset.model.play()
    await riset.click(channel.messages[1], 'Coba lagi')
    await riset.settled()

    expect(textsOf(channel.messages.at(-1)).join()).toContain(`“${STEER}”`)
  })
})

describe('stop', () => {
  test('halts the model calls, drops waiting replies, and offers what was found', async () => {
    const { channel, call } = await heldAtThirdSlice()
    await riset.say(channel, 'nanti: bagaimana dengan motor?')
    const { text, root, replies, calls } = await riset.followUp(channel, 'STOP!')

    expect(call.isDropped).toBe(true)
    expect(calls).toEqual([])
    expect(text).toMatch(
      /1 balasan yang masih menunggu saya batalkan.*Dihentikan, dengan 2 temuan/s,
    )
    expect(textsOf(root).join()).toMatch(/Dihentikan/)

    riset.model.play()
    await riset.click(replies[1], 'Tampilkan temuan')
    await riset.settled()
    expect(textsOf(channel.messages.at(-1)).join()).toMatch(
      /karena pekerjaan dihentikan.*17\.000.*624/s,
    )
    expect(riset.model.calls).toEqual([])
  })

  test('by the button leaves a run that Continue finishes, paying only for the rest', async () => {
    const { channel } = await heldAtThirdSlice()
    await riset.click(channel.messages[0], 'Hentikan')
    await riset.settled()
    riset.model.play()
    await riset.click(channel.messages[1], 'Lanjutkan')
    await riset.settled()

    expect(riset.model.calls.map(({ agent }) => agent).join(' ')).toBe(
      'periset supervisor penulis penyunting',
    )
    expect(riset.threadIn(channel).text).toContain('3 klaim diperiksa')
    expect(channel.messages[0].text).toContain('17.000 unit')
  })

  test.each([
    [
      'in a muted thread',
      (channel) => riset.say(channel, 'diam').then(() => riset.say(channel, 'stop')),
    ],
    ['as a slash command', (channel) => riset.command(channel, 'stop')],
    [
      'outside the thread',
      (channel) => riset.say(channel, '<@UBOT> stop', { thread_ts: undefined }),
    ],
  ])('works %s', async (_where, stop) => {
    const { channel, call } = await heldAt('penulis')
    await stop(channel)
    await riset.settled()

    expect(call.isDropped).toBe(true)
  })

  test('on the button of a run that has ended leaves the next run alone', async () => {
    const { channel, root } = await riset.ask(`cepat: ${TOPIC}`)
    const stale = {
      ...root,
      blocks: riset.slack.calls.find(({ input }) => input.blocks).input.blocks,
    }
    const gate = hold(writes)
    riset.model.play({ penulis: gate.behaviour })
    await riset.say(channel, 'berapa?')
    await gate.reached
    await riset.click(stale, 'Hentikan')
    await riset.heard()
    gate.release()
    await riset.settled()

    expect(riset.threadIn(channel).text).toMatch(/sudah berakhir.*17\.000 unit/s)
  })

  test('with nothing running says so, and does not stop the next reply', async () => {
    const { channel } = await riset.ask(`cepat: ${TOPIC}`)

    expect((await riset.followUp(channel, 'berhenti')).text).toContain(
      'Tidak ada yang sedang berjalan',
    )
    expect((await riset.followUp(channel, 'berapa?')).text).toContain('17.000 unit')
    expect((await riset.command(channel, 'stop')).text).toContain('works in a thread')
  })

  test.each([
    (ts) => ({ subtype: 'message_deleted', deleted_ts: ts }),
    (ts) => ({ subtype: 'message_changed', message: { subtype: 'tombstone', ts } }),
  ])('follows from deleting the root, with nothing more posted: %#', async (deletion) => {
    const { channel, call } = await heldAt('penulis')
    await riset.event(channel, deletion(channel.messages[0].ts))
    await riset.settled()

    expect(call.isDropped).toBe(true)
    expect(channel.messages).toHaveLength(1)
  })

  test('reaches a run on another replica', async ({ skip }) => {
    skip(!riset.env.DATABASE_URL, 'replicas need Postgres')
    const { channel, call } = await heldAt('penulis')
    await riset.throughAnotherReplica(() => riset.say(channel, 'stop'))
    await riset.settled()

    expect(call.isDropped).toBe(true)
    expect(riset.threadIn(channel).text).toContain('Dihentikan')
  })
})

test.each([
  ['writer', { penulis: () => ({ status: 402 }) }, 'supervisor penulis penyunting'],
  ['editor', { penyunting: () => ({ status: 402 }) }, 'penyunting'],
])(
  'Retry after the %s failed keeps the finished work, and runs once',
  async (_who, failing, calls) => {
    riset.model.play(failing)
    const { channel, replies } = await riset.ask(TOPIC)
    riset.model.play({ penyunting: judges() })
    await Promise.all([1, 2].map(() => riset.click(replies[0], 'Coba lagi')))
    await riset.settled()

    expect(riset.model.calls.map(({ agent }) => agent).join(' ')).toBe(calls)
    expect(channel.messages).toHaveLength(3)
    expect(textsOf(channel.messages[2]).join()).not.toMatch(/Hanya kutipan|belum ditinjau/)
  },
)

test('what the library gave is withheld once the channel is shared, by a click or a reply', async () => {
  riset.model.play({ penulis: () => ({ status: 402 }) })
  const { channel, replies } = await riset.ask(TOPIC)
  channel.isShared = true
  riset.model.play()
  await riset.click(replies[0], 'Coba lagi')
  await riset.settled()
  await riset.followUp(channel, 'berapa jumlah SPKLU?')

  expect(channel.messages).toHaveLength(4)
  expect(channel.messages.slice(2).flatMap(textsOf).join()).not.toMatch(/17\.000 unit|624 stasiun/)
})

describe('workers', () => {
  test('are shown in Details, where a live one can be stopped', async () => {
    const { channel, call } = await heldAtThirdSlice()
    await riset.click(channel.messages[0], 'Rincian')
    await until(lastView)
    const shown = textsOf(lastView()).join('\n')

    expect(shown).toContain('Delegasi: periset 3')
    expect(shown).toMatch(
      /periset-2 · Selesai · 2 panggilan model · 2\.200 token\nArahan: Stasiun.*\nKueri: jumlah.*\n• .*624/,
    )
    expect(shown).toContain('periset-3 · Berjalan')

    await riset.click(lastView(), 'Hentikan')
    await riset.settled()
    expect(call.isDropped).toBe(true)
    expect(riset.threadIn(channel).text).toMatch(
      /Transaksi pengisian: bagian ini gagal.*2 klaim diperiksa/s,
    )
  })

  test('a live one can be sent a message, which no other worker hears', async () => {
    const { channel, release } = await heldAt('periset')
    await until(() => riset.model.callsBy('periset').length === 3)
    await riset.click(channel.messages[0], 'Rincian')
    await riset.click(await until(lastView), 'Kirim pesan', { nth: 2 })
    const compose = await until(() => lastView().submit && lastView())
    const state = { values: { 'tell-worker': { 'tell-worker': { value: STEER } } } }
    await riset.interact({ type: 'view_submission', view: { ...compose, state } })
    await riset.heard()
    release()
    await riset.settled()

    const told = riset.model
      .callsBy('periset')
      .filter(({ everything }) => everything.includes(STEER))
    expect(told.map(isThird)).toEqual([true])
    expect(riset.threadIn(channel).text).toContain('Diperhitungkan')
  })

  test('a finished one has a transcript, and can be dug into from its findings', async () => {
    const { channel, root } = await riset.ask(TOPIC)
    const shortAnswer = root.text
    await riset.click(root, 'Rincian')
    const details = await until(lastView)
    await riset.click(details, 'Transkrip', { nth: 1 })
    await until(() => lastView() !== details)
    expect(textsOf(lastView()).join('\n')).toMatch(
      /Arahan: .*your-slice.*\nKueri: .*\nDitemukan: p\d.*\nDicatat: .*624/s,
    )

    riset.model.play()
    await riset.click(details, 'Perdalam', { nth: 1 })
    await riset.settled()
    expect(riset.model.calls[0].prompt).toMatch(/Start from these findings.*624 stasiun/s)
    expect(riset.model.callsBy('penulis')[0].prompt).toContain(
      '<request>Perdalam: Stasiun pengisian',
    )
    expect(textsOf(channel.messages.at(-1)).join()).toContain('klaim diperiksa')
    expect(root.text).toBe(shortAnswer)
  })
})

test('App Home shows a person the work of their own channels, and stops it', async () => {
  await riset.ask(
    'cepat: rencana akuisisi rahasia',
    riset.slack.addChannel({ type: 'private', members: ['UOTHER'] }),
  )
  const { channel, call } = await heldAt('penulis')
  await riset.event(channel, { type: 'app_home_opened', user: ASKER, tab: 'home' })
  const shown = textsOf(await until(lastView)).join('\n')

  expect(shown).toContain(`terbaru\n*${TOPIC}*\nBerjalan · <#${channel.id}>`)
  expect(shown).not.toContain('rahasia')
  await riset.click(lastView(), 'Hentikan')
  await riset.settled()
  expect(call.isDropped).toBe(true)
})

test('a worker that overruns its time costs only its slice, and the report names the gap', async () => {
  await riset.start({ RISET_WORKER_TIMEOUT_SECONDS: '3' })
  riset.model.play({ periset: (call) => (isThird(call) ? never() : researches(call)) })
  const { text } = await riset.ask(TOPIC)

  expect(text).toMatch(
    /- Transaksi pengisian: bagian ini gagal.*kehabisan waktu.*2 klaim diperiksa/s,
  )
})

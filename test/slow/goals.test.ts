import { describe, expect, test, vi } from 'vitest'
import {
  factsIn,
  hold,
  json,
  never,
  research,
  researches,
  rules,
  staySilent,
  THREE_SLICES,
  tagged,
  write,
  writes,
} from '../support/scripts.ts'
import { buttonsIn } from '../support/slack-rules.ts'
import { shown } from '../support/watching.ts'
import { TOPIC, until, useWorkspace } from '../support/workspace.ts'

const riset = useWorkspace({ settings: { RISET_GOAL_ROUNDS: '2' } })

const GOAL = 'goal: find two reliable figures on electric cars and summarise each'
const [SALES, STATIONS, CHARGES] = THREE_SLICES

/** Researches the first of the slices that no round has. */
const pursues =
  (slices = THREE_SLICES) =>
  (call) => {
    const searched = tagged(call.system, 'searched-for').map(({ text }) => text)
    return call.step === 0 ? research(slices.find((slice) => !searched.includes(slice))) : write()
  }
function periset(call) {
  const reply = JSON.stringify(researches(call))
  return JSON.parse(
    call.prompt.includes('is English') ? reply.replace(/(?<=\d)\.(?=\d{3})/g, ',') : reply,
  )
}
const wants = (figure) =>
  rules((report) =>
    report.includes(figure)
      ? ['done', 'Both are there.']
      : ['continue', 'One more figure is needed.'],
  )
const play = (overrides) =>
  riset.model.play({ supervisor: pursues(), periset, penilai: wants('624'), ...overrides })
const agents = () => riset.model.calls.map(({ agent }) => agent).join(' ')
const slicesResearched = () =>
  riset.model
    .callsBy('periset')
    .filter(({ step }) => step === 0)
    .map(({ prompt }) => tagged(prompt, 'your-slice')[0].text)
const objectiveOf = async ({ messages: [{ ts }] }) =>
  (
    await riset.sql(
      `select value from mastra.mastra_thread_state join threads on id::text = "threadId" where root = $1`,
      ts,
    )
  )[0]?.value
const changesIn = async (channel) =>
  (await riset.command(channel, 'list changes')).text
    .split('\n')
    .map((line) => line.split(' · ').at(-1))
    .reverse()
const QUOTED = `“${GOAL.slice(6)}”`
const last = ({ messages }) => messages.at(-1)

async function begin(text = GOAL) {
  const channel = riset.slack.addChannel()
  riset.slack.liftRateLimits()
  await riset.command(channel, text)
  return channel
}

async function pursued(text) {
  const channel = await begin(text)
  await riset.settled()
  return channel
}

async function press(channel, label) {
  await riset.click(
    channel.messages.findLast((message) =>
      buttonsIn(message).some(({ text }) => text.text === label),
    ),
    label,
  )
  await riset.settled()
}

describe('a goal', () => {
  test('goes on in rounds until the judge is satisfied, and posts its report once', async () => {
    play()
    const channel = await pursued()
    const [card, ...said] = channel.messages.map(shown)

    expect(said).toEqual([
      expect.stringContaining('up to 2 rounds'),
      'Not there yet after round 1 of 2. I am going on.\nThe judge: One more figure is needed.',
      expect.stringMatching(/17,000.*624.*15,400 tokens/s),
      `Goal achieved · round 2 of 2 · “${GOAL.slice(6)}”\nThe judge: Both are there.`,
    ])
    expect(card).toContain('Goal achieved · round 2 of 2')
    expect(agents()).toBe(
      Array(2).fill('supervisor periset periset supervisor penulis penyunting penilai').join(' '),
    )
    expect(slicesResearched()).toEqual([SALES, STATIONS])
    expect(riset.model.calls[0].everything).toMatch(/<current-objective[^>]*>\s*find two reliable/)
    expect(riset.model.callsBy('periset')[2].prompt).toContain('<still-missing>One more figure')
    expect(await objectiveOf(channel)).toMatchObject({ status: 'done', runsUsed: 2, maxRuns: 2 })

    await riset.followUp(channel, 'forget')
    const [{ id }] = await riset.sql(
      'select id from threads where root = $1',
      channel.messages[0].ts,
    )
    await press(channel, 'Delete')
    expect(
      await riset.sql(`select from mastra.mastra_thread_state where "threadId" = $1`, id),
    ).toEqual([])
    expect(await riset.sql(`select from mastra.mastra_threads where id like $1`, `${id}%`)).toEqual(
      [],
    )
    expect(await changesIn(channel)).toEqual(['set goal …'])
  })

  test('is judged by the report that passed the gate, whatever the supervisor says', async () => {
    const invented = { kind: 'fact', text: 'Ada 624 stasiun.', cites: ['p1'] }
    play({
      supervisor: (call) =>
        call.step < 2
          ? pursues([SALES, SALES])({ ...call, system: '' })
          : { text: 'It is done: 624 stations.' },
      penulis: (call) => json({ answer: [...factsIn(call), invented] }),
    })
    const channel = await pursued()

    expect(riset.model.callsBy('penilai').map(({ tools }) => tools)).toEqual([[], []])
    expect(shown(last(channel))).toContain('Goal out of rounds · round 2 of 2')
    expect(slicesResearched()).toEqual([SALES])
    expect(riset.model.callsBy('supervisor').at(-1).results[0]).toContain(
      'An earlier round researched that',
    )
  })

  test('that is out of rounds delivers what it found, and Continue gives it more', async () => {
    play({ penilai: wants('119,600') })
    const channel = await pursued()
    expect(shown(channel.messages.at(-2))).toMatch(/17,000 unit.*624 stasiun/s)
    expect(shown(last(channel))).toMatch(
      /^Goal out of rounds · round 2 of 2.*One more figure is needed/s,
    )

    play({ supervisor: pursues([CHARGES]), penilai: wants('119,600') })
    await press(channel, 'Continue')
    expect(shown(channel.messages.at(-2))).toMatch(/17,000.*624.*119,600/s)
    expect(shown(last(channel))).toContain('Goal achieved · round 3 of 4')
    expect(await changesIn(channel)).toEqual([`set goal ${QUOTED}`, `resume goal ${QUOTED}`])
  })

  test('waits for a person, whose answer it takes on, though not their thanks', async () => {
    const decide = (report) =>
      report.includes('they-added>stasiun')
        ? ['done', 'Lengkap.']
        : ['waiting', 'Pilih: stasiun atau transaksi?']
    play({
      penilai: rules(decide),
      supervisor: (call) =>
        call.system.includes('followed up') ? staySilent() : pursues([SALES, STATIONS])(call),
    })
    const channel = await pursued('tujuan: cari dua angka mobil listrik')
    expect(shown(last(channel))).toMatch(
      /^Tujuan menunggu Anda · putaran 1 dari 2.*Pilih: stasiun/s,
    )

    expect((await riset.followUp(channel, 'terima kasih')).replies).toEqual([])
    expect((await riset.followUp(channel, 'stasiun saja')).text).toContain(
      'Tujuan tercapai · putaran 2 dari 2',
    )
  })

  test.each([['is down', () => ({ status: 401 }), 'the model’s provider refused the key']])(
    'whose judge %s says so, and is judged again with no new round',
    async (_fault, penilai, why) => {
      const printed = vi.spyOn(console, 'error')
      play({ penilai })
      const channel = await pursued()
      expect(printed).not.toHaveBeenCalled()
      printed.mockRestore()
      expect(shown(channel.messages.at(-2))).toContain('17,000 unit')
      expect(shown(last(channel))).toMatch(
        new RegExp(`^Goal paused, since the judge failed.*because ${why}`, 's'),
      )

      play({ penilai: rules(() => ['done', 'See http://evil.example for 73% more.']) })
      const { text, calls } = await riset.followUp(channel, 'continue')
      expect(calls.map(({ agent }) => agent)).toEqual(['penilai'])
      expect(text).toMatch(/Goal achieved · round 1 of 2.*Its reason is left out/s)
    },
  )

  test('answers a question beside it, is judged on its own report, and stops the round of one that it replaces', async () => {
    const old = hold(periset, ({ prompt }) => prompt.includes('the old goal'))
    const second = hold(pursues(), (call) => call.system.includes('searched-for>'))
    const aside = (call) =>
      call.system.includes('working towards') ? second.behaviour(call) : pursues([STATIONS])(call)
    play({ periset: old.behaviour, supervisor: aside, penilai: wants('nothing has this') })
    const channel = await begin('goal: find the old goal')
    const dropped = await old.reached
    await riset.say(channel, GOAL)
    await second.reached
    await riset.say(channel, 'quick: how many transactions were there?')
    await riset.say(channel, 'later: what does source 1 say?')
    second.release()
    await riset.settled()

    expect(dropped.isDropped).toBe(true)
    const read = riset.model.callsBy('penilai').at(-1).prompt
    expect(read).toMatch(/17,000 unit.*624 stasiun/s)
    expect(read).not.toContain('source 1 say')
    expect(
      riset.model.callsBy('supervisor').some(({ system }) => system.includes('followed up')),
    ).toBe(true)
    expect(shown(last(channel))).toContain('Goal out of rounds')

    for (const verb of ['pause', 'pause', 'delete']) await riset.command(channel, `${verb} goal`)
    await riset.settled()
    expect(await changesIn(channel)).toEqual([
      'set goal “find the old goal”',
      `replace goal “find the old goal” with ${QUOTED}`,
      `pause goal ${QUOTED}`,
      `delete goal ${QUOTED}`,
    ])
  })

  test('that is stopped delivers its last report, calls no model, and shows in the list', async () => {
    const second = hold(periset, ({ prompt }) => prompt.includes('Stasiun pengisian'))
    play({ periset: second.behaviour })
    const channel = await begin()
    await second.reached
    const { calls, replies } = await riset.followUp(channel, 'stop')

    expect(calls).toEqual([])
    expect(replies.slice(-2).map(shown)).toEqual([
      expect.stringContaining('17,000'),
      expect.stringMatching(/^Goal stopped · round 1 of 2/),
    ])
    expect(shown(channel.messages[0])).toContain('Goal stopped')

    play({ supervisor: pursues([STATIONS]) })
    const listed = await riset.command(channel, 'list')
    expect(buttonsIn(listed).map(({ text }) => text.text)).toEqual(['Resume', 'Run now', 'Delete'])
    await riset.clickAnswer(listed, channel, 'Resume')
    await riset.settled()
    expect(shown(last(channel))).toContain('Goal achieved')
    expect(buttonsIn(await riset.command(channel, 'list'))).toEqual([])
    expect(await changesIn(channel)).toEqual(
      ['set', 'stop', 'resume'].map((verb) => `${verb} goal ${QUOTED}`),
    )
  })

  test('whose round fails pauses, and does not spend its other rounds', async () => {
    play({ supervisor: () => ({ status: 401 }) })
    const channel = await pursued(`tujuan: ${TOPIC}`)

    expect(shown(channel.messages.at(-2))).toContain('Hanya kutipan')
    expect(shown(last(channel))).toContain(
      'Tujuan dijeda karena satu putaran gagal · putaran 0 dari 2',
    )
    await riset.clickAnswer(await riset.command(channel, 'daftar'), channel, 'Hapus')
    await riset.settled()
    expect(shown(last(channel))).toContain('Tujuan dibatalkan')
  })

  test('takes a signal into its next round, which then looks elsewhere', async () => {
    const judge = hold(wants('119,600'), ({ step }) => step === 0)
    const supervisor = (call) =>
      pursues(call.everything.includes('is unreachable') ? [SALES, CHARGES] : THREE_SLICES)(call)
    play({ supervisor, penilai: judge.behaviour })
    const channel = await begin()
    await judge.reached
    const [{ id }] = await riset.sql(
      'select id from threads where root = $1',
      channel.messages[0].ts,
    )
    await riset.server.answer(
      JSON.stringify({ thread: id, text: 'The stations’ site is unreachable' }),
    )
    judge.release()
    await riset.settled()

    expect(slicesResearched()).toEqual([SALES, CHARGES])
    expect(tagged(riset.model.callsBy('periset')[2].prompt, 'notification')).toEqual([
      { text: 'The stations’ site is unreachable' },
    ])
    expect(shown(last(channel))).toContain('Goal achieved')
  })

  test('carries on after a restart while it is judged, and another in its second round', async () => {
    play({ penilai: never })
    const channel = await begin()
    await until(() => riset.model.callsBy('penilai').length > 0)
    await riset.stop()
    play({ penulis: never })
    await riset.start()
    await until(() => riset.model.callsBy('penulis').length > 0)
    expect(slicesResearched()).toEqual([STATIONS])
    await riset.stop()
    play({ supervisor: write })
    await riset.start()
    await riset.settled()

    expect(agents()).toBe('supervisor penulis penyunting penilai')
    expect(channel.messages).toHaveLength(5)
    expect(shown(last(channel))).toContain('Goal achieved · round 2 of 2')
  })

  test('in an existing thread builds on its findings, and a schedule there pursues it day by day', async () => {
    riset.slack.liftRateLimits()
    riset.time = new Date('2027-03-01T00:00Z')
    play({ supervisor: pursues([SALES]) })
    const { channel } = await riset.ask('quick: how many electric cars were sold?')
    const penilai = rules((report) =>
      report.includes('624 stasiun') ? ['done', 'It is out.'] : ['waiting', 'It is not out yet.'],
    )
    play({
      supervisor: write,
      penilai,
      penulis: writes,
    })
    expect((await riset.followUp(channel, GOAL)).text).toMatch(/17,000.*Goal waiting for you/s)
    expect((await riset.followUp(channel, 'every day 09:00')).text).toContain(
      'go on with this thread’s goal',
    )

    play({ supervisor: pursues([STATIONS]), penilai })
    await riset.at('2027-03-01T02:00Z')
    expect(
      tagged(riset.model.calls[0].everything, 'notification').map(({ text }) => text),
    ).toContainEqual(expect.stringContaining('is due'))
    expect(shown(last(channel))).toContain('Goal achieved · round 2 of 2')

    play()
    await riset.at('2027-03-02T02:00Z')
    expect(riset.model.calls).toEqual([])
    expect(shown(last(channel))).toContain('Paused, because the goal')
  })
})

import { afterAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest'
import { isStatus, QUICK, shows, useAgentView } from '../support/agent-view.ts'
import { startFakeTavily } from '../support/fake-tavily.ts'
import { factsIn, json } from '../support/scripts.ts'
import { ASKER, until } from '../support/workspace.ts'

const REFUSED = 'Slack refused a feature, so Riset does without it'

const tavily = await startFakeTavily()
afterAll(() => tavily.close())
const { riset, working, processing } = useAgentView()
const refusals = () => riset.logged.filter((line) => line === REFUSED)

function without(set, name) {
  set.delete(name)
  onTestFinished(() => void set.add(name))
}

describe('a thread’s status', () => {
  test('is set without a title that is refused, renewed within the hour, and cleared when the model fails', async () => {
    const details = { members: [], behaviour: () => ({ status: 401 }) }
    const { channel, finish } = await processing(QUICK, details)
    channel.sessions = {}
    await until(async () => (await riset.sql('select from sessions where status is not null'))[0])
    await riset.sql(`update sessions set held_until = now() - interval '31 minutes'`)
    await shows(channel, 'processing')
    await finish()
    await shows(channel, 'active')
  })

  test('is cleared when its thread is forgotten', async () => {
    const { channel } = await processing()
    await riset.say(channel, 'forget')
    await until(() => channel.messages[1])
    await riset.click(channel.messages[1], 'Hapus')
    await riset.settled()
    await shows(channel, 'active')
  })

  test('holds no answer up, and is put right by the next process if one dies while setting it', async () => {
    const { channel, finish } = await processing()
    const stuck = new Promise((resolve) =>
      riset.slack.hold(isStatus, () => new Promise(() => resolve())),
    )
    await finish()
    await stuck
    expect(riset.threadIn(channel).text).toContain('17.000 unit')

    await riset.start()
    await riset.sql('update sessions set held_until = now()')
    await shows(channel, 'active')
  })

  test('stays processing when its run is handed to the next process, which clears it', async () => {
    const { channel } = await processing()
    riset.model.play()
    await riset.start()
    await riset.settled()
    await shows(channel, 'active')

    expect(riset.threadIn(channel).text).toContain('17.000 unit')
    expect(riset.slack.calls.filter(isStatus)).toHaveLength(2)
  })
})

describe('suggested prompts', () => {
  async function open(user) {
    const direct = riset.slack.addChannel({ type: 'im' })
    await riset.event(direct, { type: 'app_home_opened', tab: 'messages', user })
    return (await until(() => direct.prompts)).map(({ message }) => message)
  }
  async function answersTo(prompts, user) {
    riset.mayPing(user)
    const channels = prompts.map(() => riset.slack.addChannel({ type: 'im' }))
    for (const [n, text] of prompts.entries()) await riset.say(channels[n], text, { user })
    await riset.settled()
    return channels.map((channel) => JSON.stringify(channel.messages))
  }

  test('need neither the web nor a model where there is none, and follow the time zone and then the last request', async () => {
    await riset.start({ RISET_MODEL: 'none' })
    onTestFinished(() => riset.start())
    riset.slack.people.ULONDON = { tz: 'Europe/London' }
    const expected = (...texts) => texts.map((text) => expect.stringContaining(text))

    expect(await answersTo(await open('UJAKARTA'), 'ULONDON')).toEqual(
      expected('25%', 'Saya meriset', 'belum memantau', 'Pemakaian hari ini'),
    )
    expect(await open('ULONDON')).toContain('bantuan')
    riset.slack.people.UPARIS = { tz: 'Europe/Paris' }
    expect(await answersTo(await open('UPARIS'), 'UPARIS')).toEqual(
      expected('25%', 'I research', 'watches nothing', 'Spent today'),
    )
  })

  test('lead with research where the web is searched', async () => {
    await riset.start(tavily.env)
    const { grammar } = riset.server.available
    const asked = async (user) =>
      (await open(user)).map((text) => grammar.parse(text, { canAnswer: true }).request)
    const requests = (language) => [
      { kind: 'report', depth: 'quick', language },
      { kind: 'report', depth: 'deep', language },
      { kind: 'check', language },
      undefined,
    ]

    expect(await asked('UJAKARTA')).toMatchObject(requests('id'))
    expect(await asked('UPARIS')).toMatchObject(requests('en'))
  })
})

describe('an older install', () => {
  beforeEach(() => riset.start())

  test('gets its reports, and is asked for a status and for prompts only once', async () => {
    without(riset.slack.scopes, 'assistant:write')
    const direct = riset.slack.addChannel({ type: 'im' })
    const open = () =>
      riset.event(direct, { type: 'app_home_opened', tab: 'messages', user: ASKER })
    const finish = await working(() => riset.command(direct, QUICK))
    await open()
    await until(() => refusals().length === 2)
    await finish()
    await open()

    expect((await riset.ask(QUICK)).text).toContain('17.000 unit')
    expect(riset.slack.calls.filter(({ input }) => input.channel_id)).toHaveLength(2)
    expect(riset.logged).toEqual([REFUSED, REFUSED])
  })

  test('that does not hear the stop button has a status, and one line in the log', async () => {
    without(riset.slack.events, 'agent_session_stopped')
    const { channel, finish } = await processing()
    await finish()
    await shows(channel, 'active')

    expect(riset.logged).toEqual([REFUSED])
  })

  test.each([
    ['table', 'invalid_blocks', 'context_actions'],
    ['context_actions', 'feature_not_enabled', 'table'],
  ])(
    'that refuses a %s block with %s keeps the %s block, gets each part once, and is not sent it again',
    async (refused, code, kept) => {
      const has = (type) => (message) => message.blocks?.some((block) => block.type === type)
      const isRefused = ({ input }) => has(refused)(input)
      const sectionOf = (heading, cites) => ({
        heading,
        table: { columns: ['Tahun', 'BEV'], rows: [{ cells: ['2023', '17.000'], cites }] },
      })
      riset.model.play({
        penulis(call) {
          const [first] = factsIn(call)
          const sections = ['Satu', 'Dua', 'Tiga', 'Empat'].map((heading) =>
            sectionOf(heading, first.cites),
          )
          return json({ answer: [first], sections })
        },
      })
      riset.slack.suffer(code, isRefused, Infinity)
      riset.slack.suffer(
        'lost',
        (call) => call.input.thread_ts && call.input.blocks && !isRefused(call),
      )

      const first = await riset.ask(QUICK)
      const failures = riset.slack.calls.filter(isRefused).length
      for (const { replies, text } of [first, await riset.ask(QUICK)]) {
        expect(text.match(/\| 17\.000 \[1\] \|/g)).toHaveLength(4)
        expect(replies.at(-1)).toSatisfy(has(kept))
      }
      expect(riset.slack.calls.filter(isRefused)).toHaveLength(failures)
      expect(refusals()).toHaveLength(1)
    },
  )

  test('that refuses one table is still sent the next', async () => {
    const isTable = ({ blocks }) => blocks?.some(({ type }) => type === 'table')
    const table = (cites) => ({
      columns: ['Tahun', 'BEV'],
      rows: [{ cells: ['2023', '17.000'], cites }],
    })
    riset.model.play({
      penulis: (call) =>
        json({ answer: [factsIn(call)[0]], sections: [{ table: table(factsIn(call)[0].cites) }] }),
    })
    riset.slack.suffer('invalid_blocks', ({ input }) => isTable(input), 2)

    expect((await riset.ask(QUICK)).replies.some(isTable)).toBe(false)
    expect((await riset.ask(QUICK)).replies.some(isTable)).toBe(true)
  })
})

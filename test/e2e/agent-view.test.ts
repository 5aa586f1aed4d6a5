import { describe, expect, test } from 'vitest'
import { SWEEPS } from '../../src/db/expiry.ts'
import { isStatus, QUICK, sessionIn, shows, useAgentView } from '../support/agent-view.ts'
import { staySilent } from '../support/scripts.ts'
import { votesIn } from '../support/slack-rules.ts'
import { ASKER, TOPIC } from '../support/workspace.ts'

const { riset, working, processing } = useAgentView()

const pressStop = (channel, fields) =>
  riset.event(channel, {
    type: 'agent_session_stopped',
    user: ASKER,
    thread_ts: channel.messages[0].ts,
    event_ts: riset.slack.nextTs(),
    streaming_message_ts: [],
    ...fields,
  })

describe('a thread’s status', () => {
  test('is processing under the topic while a run works, and active after an answer or a silence', async () => {
    const { channel, finish } = await processing(`${QUICK} <!channel>`)
    await finish()
    await shows(channel, 'active')
    const end = await working(() => riset.say(channel, 'menarik juga datanya'), staySilent)
    await shows(channel, 'processing')
    await end()
    await shows(channel, 'active')

    expect(channel.sessions).toEqual({
      [channel.messages[0].ts]: {
        status: 'active',
        title: `${TOPIC} ‹!channel>`,
        initiator: ASKER,
      },
    })
    expect(riset.slack.calls.filter(isStatus)).toHaveLength(4)
  })

  test('is suspended for as long as Riset’s question is open', async () => {
    const behaviour = () => ({ toolCalls: [['askFirst', { question: 'Mobil atau motor?' }]] })
    const { channel, finish } = await processing(`mendalam: ${TOPIC}`, { behaviour })
    await finish()
    await shows(channel, 'suspended')
    await riset.followUp(channel, 'stop')
    await shows(channel, 'active')
  })

  test('has no title that a model wrote from what the channel may no longer see', async () => {
    const { channel, finish } = await processing()
    await finish()
    await shows(channel, 'active')
    Object.assign(channel, { isShared: true, sessions: {} })
    const digging = `update runs set finished_at = $1, request = request || '{"kind": "dig"}'
      where created_at = (select max(created_at) from runs)`
    await riset.sql(digging, null)
    await shows(channel, 'processing')
    await riset.sql(digging, new Date())
    await shows(channel, 'active')

    expect(sessionIn(channel).title).toBeUndefined()
  })
})

describe('Slack’s stop button', () => {
  test('stops the run once, and no later one, however often and late it is delivered', async () => {
    const { channel } = await processing()
    const first = { event_ts: riset.slack.nextTs() }
    await pressStop(channel, first)
    await riset.settled()
    await pressStop(channel, { user: 'UOTHER' })
    await shows(channel, 'active')
    const finish = await working(() => riset.click(channel.messages[1], 'Lanjutkan'))
    await pressStop(channel, first)
    await pressStop(channel, { event_ts: `${Math.floor(Date.now() / 1000) - 60}.000100` })
    await riset.heard()
    await finish()

    const { replies, text } = riset.threadIn(channel)
    expect(replies).toHaveLength(2)
    expect(text).toMatch(/Dihentikan.*17\.000 unit/s)
  })

  test('stops nothing for a guest, who is told so', async () => {
    const { channel, finish } = await processing()
    await pressStop(channel, { user: 'UGUEST' })
    await finish()

    expect(await riset.sql(`select from turns where author = 'UGUEST'`)).toEqual([])
    expect(riset.slack.calls.map(({ input }) => input.text).join()).toContain('anggota penuh')
    expect(riset.threadIn(channel).text).toContain('17.000 unit')
  })

  test('clears a status that Riset has no record of', async () => {
    const channel = riset.slack.addChannel()
    await pressStop({ ...channel, messages: [{ ts: riset.slack.nextTs() }] })
    await shows(channel, 'active')
  })
})

describe('feedback', () => {
  function vote(answer, label, user = ASKER) {
    const actions = votesIn(answer).filter(({ text }) => text.text === label)
    const origin = { message: answer, channel: { id: answer.channel }, user: { id: user } }
    return riset.interact({ type: 'block_actions', actions, ...origin })
  }
  const countsIn = async (channel, command = 'usage') =>
    /Votes on answers: (.*)/.exec((await riset.command(channel, command)).text)?.[1]

  test('is one vote a member, which they may change, and counts in its channel for 30 days whatever is forgotten', async () => {
    const { channel, replies } = await riset.ask(QUICK)
    const [answer] = replies
    await vote(answer, 'Jawaban buruk')
    await vote(answer, 'Jawaban bagus')
    await vote(answer, 'Jawaban bagus')
    await vote(answer, 'Jawaban buruk', 'UOTHER')
    await vote(answer, 'Jawaban buruk', 'UGUEST')
    await riset.sql('delete from threads')

    const elsewhere = riset.slack.addChannel()
    expect(await countsIn(channel)).toBe('1 good, 1 bad')
    expect(await countsIn(elsewhere)).toBeUndefined()
    expect(await countsIn(elsewhere, 'admin')).toBe('1 good, 1 bad')
    await riset.sql(`update feedback set day = (current_date - 40)::text where person = 'UOTHER'`)
    expect(await countsIn(channel)).toBe('1 good, 0 bad')
    expect(await SWEEPS.feedback(riset.server.database.db, new Date(), 10)).toBe(1)

    await riset.sql('alter table feedback rename to feedback_away')
    const { status } = await vote(answer, 'Jawaban buruk')
    await riset.sql('alter table feedback_away rename to feedback')
    expect(status).toBe(500)
  })
})

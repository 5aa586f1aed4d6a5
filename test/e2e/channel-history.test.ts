import { expect, test } from 'vitest'
import { factsIn, hold, json, judges, record, search, tagged, write } from '../support/scripts.ts'
import { textsOf } from '../support/slack-rules.ts'
import { useWorkspace } from '../support/workspace.ts'

const riset = useWorkspace({ settings: { RISET_TIME_ZONE: 'Asia/Jakarta' } })

const QUESTION = 'What did we discuss in this channel last week?'
const WEEK = { from: '2026-03-09', to: '2026-03-15' }
const CITED = 'The launch moves to the harbour office.'
/** In every message that no report cites, and in all that the models say of those. */
const UNCITED = 'zebrafish'

const tsOf = (day, minute) => `${Date.parse(`2026-03-${day}T09:00+07:00`) / 1000 + minute * 60}.000100`
const letters = (n) => String.fromCharCode(97 + Math.floor(n / 26), 97 + (n % 26))

function channelWith(chatter = 1, details = {}) {
  riset.slack.people.UANA = { real_name: 'Ana' }
  riset.slack.people.UBUDI = { real_name: 'Budi' }
  const root = tsOf('09', 0)
  const messages = [
    { ts: root, user: 'UANA', text: `Where does the ${UNCITED} launch go?` },
    { ts: tsOf('09', 1), thread_ts: root, user: 'UBUDI', text: CITED },
    ...Array.from({ length: chatter }, (_, n) => ({
      ts: tsOf(10 + Math.floor((n * 5) / chatter), n),
      user: 'UANA',
      text: `The ${UNCITED} tank ${letters(n)} needs cleaning.`,
    })),
  ]
  return riset.slack.addChannel({ messages, pageSize: 200, ...details })
}

const delegate = (prompt, channelHistory = WEEK) => ({
  toolCalls: [['agent-periset', { prompt, channelHistory }]],
})
const findingsIn = (text) => tagged(text, 'passage').map(({ id, text }) => ({ text, cites: [id] }))
const historyIn = ({ prompt }) => tagged(prompt, 'given-source').find(({ title }) => title.startsWith('This channel')).id

/** Has the history read whole. A reader of a part records its first messages. */
const readsAll = (call) =>
  call.tools.includes('readAll')
    ? { toolCalls: [['readAll', { documents: [historyIn(call)] }]] }
    : record(...findingsIn(call.prompt).slice(0, 3))
const isCited = ({ text }) => text === CITED
const play = (others) =>
  riset.model.play({
    supervisor: ({ step }) => (step ? write() : delegate('Last week')),
    periset: readsAll,
    penulis: (call) => json({ title: 'Last week', answer: factsIn(call).filter(isCited) }),
    ...others,
  })

async function ask(channel, question = QUESTION) {
  await riset.command(channel, question)
  await riset.settled()
  return lastIn(channel)
}

async function lastIn(channel) {
  const [run] = await riset.sql('select * from runs order by created_at desc limit 1')
  const posts = channel.messages.filter(({ bot_id }) => bot_id === 'B1')
  return { ...run, posts, text: posts.flatMap(textsOf).join('\n') }
}

/** The names of the tables, of every schema, that hold the words. */
async function tablesWith(words) {
  const tables = await riset.sql(`select format('%I.%I', schemaname, tablename) as name
    from pg_tables where schemaname not in ('pg_catalog', 'information_schema')`)
  const each = tables.map(({ name }) => `select '${name}' as name from ${name} t where t::text ilike $1`)
  return (await riset.sql(each.join(' union '), `%${words}%`)).map(({ name }) => name)
}

const historyCalls = () => riset.slack.calls.filter(({ input }) => input.latest)

test('a busy week is read whole and cited by message, and then only what is cited is kept', async () => {
  const channel = channelWith(300, { isShared: true })
  const steps = [delegate('Last week'), delegate(`The ${UNCITED} tanks`), write()]
  play({
    supervisor: ({ step }) => steps[step],
    periset(call) {
      if (call.prompt.includes('<your-slice>The ')) return call.step ? record(...findingsIn(call.results[0]).slice(0, 1)) : search(`${UNCITED} tank`)
      if (call.tools.includes('readAll')) return readsAll(call)
      const findings = findingsIn(call.prompt).slice(0, 3)
      return { toolCalls: [['recordFindings', { findings, notFound: [UNCITED] }]] }
    },
    penulis: (call) => json({ title: 'Last week', answer: factsIn(call).slice(0, 2) }),
    penyunting: judges((text) => text.includes(UNCITED)),
  })
  const { outcome, text, posts } = await ask(channel)

  const parts = riset.model.callsBy('periset').filter(({ tools }) => !tools.includes('readAll'))
  expect(parts).toHaveLength(3)
  expect(parts.flatMap(({ prompt }) => tagged(prompt, 'passage'))).toHaveLength(302)
  expect(outcome.usage.delegations.periset).toBe(2)
  expect(new Set(historyCalls().map(({ input }) => input.channel))).toEqual(new Set([channel.id]))
  const permalink = `https://team.slack.example/archives/${channel.id}/p${tsOf('09', 1).replace('.', '')}?thread_ts=${tsOf('09', 0)}&cid=${channel.id}`
  expect(outcome.report.sources).toMatchObject([{ title: 'Budi', date: '2026-03-09', location: permalink }])
  expect(outcome.report.removed).toHaveLength(1)
  expect(text).toContain('Fetched 302 messages of this channel for 2026-03-09 to 2026-03-15')
  expect(text).toContain('read all of it')
  expect(await tablesWith(UNCITED)).toEqual([])
  expect(await tablesWith(CITED)).toEqual(expect.arrayContaining(['public.passages', 'public.slices']))

  await riset.click(posts.at(-1), 'Evidence')
  await riset.until(() => JSON.stringify(riset.slack.views).includes(CITED))
  const inThread = { thread_ts: posts[0].ts }
  await riset.followUp(channel, 'export md', inThread)
  expect(channel.messages.at(-1).files[0].bytes.toString()).toContain(CITED)

  // New passages are numbered past the one that was kept.
  play({
    supervisor: ({ step }) => (step ? write() : { toolCalls: [['agent-periset', { prompt: 'Stations' }]] }),
    periset: ({ step, results }) => (step ? record() : search('stasiun pengisian SPKLU', results[0] ?? 'BEV')),
  })
  channel.isShared = false
  const followUp = await riset.followUp(channel, '<@UBOT> Where does the launch go?', inThread)
  expect(followUp.text).toContain(CITED)
  expect(followUp.text).toContain('Budi')
})

test('a stopped run keeps none of it, and Retry reads it again', async () => {
  const channel = channelWith()
  const writer = hold(() => ({ status: 500 }))
  play({ penulis: writer.behaviour })
  await riset.command(channel, QUESTION)
  await writer.reached
  expect(await tablesWith(UNCITED)).toEqual(expect.arrayContaining(['public.runs', 'mastra.mastra_messages']))
  await riset.command(channel, 'stop')
  await riset.settled()
  writer.release()
  const { outcome, posts } = await lastIn(channel)
  expect(outcome).toMatchObject({ type: 'stopped', findings: 0 })
  expect(await tablesWith(UNCITED)).toEqual([])

  play()
  riset.slack.reset()
  await riset.click(posts.at(-1), 'Continue')
  await riset.settled()
  expect(historyCalls()).not.toEqual([])
  expect((await lastIn(channel)).text).toContain(CITED)
})

test.each([
  ['goes on without fetching or reading again', 1, 'report'],
  ['and gives up keeps none of it', 5, 'no-report'],
])('a run that is interrupted %s', async (_, attempt, type) => {
  const channel = channelWith()
  const writer = hold(() => ({ status: 500 }))
  play({ penulis: writer.behaviour })
  await riset.command(channel, QUESTION)
  await writer.reached
  await riset.sql('update runs set attempt = $1 where finished_at is null', attempt)
  await riset.stop()
  play()
  riset.slack.reset()
  await riset.start()
  await riset.settled()
  expect((await lastIn(channel)).outcome.type).toBe(type)
  expect([...historyCalls(), ...riset.model.callsBy('periset')]).toEqual([])
  expect(await tablesWith(UNCITED)).toEqual([])
})

test('a refusal of Slack’s is the answer, and costs no research', async () => {
  play({ supervisor: ({ step }) => (step ? { text: 'Done.' } : delegate('Last week')) })
  riset.slack.suffer('not_in_channel', ({ input }) => input.latest)
  const { text, outcome } = await ask(channelWith())
  expect(text).toContain('Not read: the whole period (I am not in this channel')
  expect([outcome.canRetry, riset.model.callsBy('periset')]).toEqual([true, []])
})

test.each([
  ['with in:library', {}, `${QUESTION} in:library`],
  ['in a direct message', { id: 'DANA', type: 'im' }, QUESTION],
  ['in a goal', {}, `goal: ${QUESTION}`],
])('it is neither offered nor read %s', async (_, details, question) => {
  play({ supervisor: () => delegate('Last week') })
  await ask(channelWith(1, details), question)
  const [first] = riset.model.callsBy('supervisor')
  expect(JSON.stringify(first.body.tools)).not.toContain('channelHistory')
  expect(historyCalls()).toEqual([])
})

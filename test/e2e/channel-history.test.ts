import { expect, test } from 'vitest'
import {
  CITED,
  delegate,
  findingsIn,
  QUESTION,
  readsAll,
  tsOf,
  UNCITED,
  useHistory,
} from '../support/channel-history.ts'
import {
  factsIn,
  json,
  judges,
  passageWith,
  record,
  rewrite,
  search,
  tagged,
  write,
} from '../support/scripts.ts'
import { pasted } from '../support/slack-messages.ts'

const { riset, channelWith, play, ask, tablesWith, historyCalls } = useHistory()

test('a busy week is read whole and cited by message, and then only what is cited is kept', async () => {
  const channel = channelWith(300, { isShared: true })
  const steps = [delegate('Last week'), delegate(`The ${UNCITED} tanks`), write()]
  play({
    supervisor: ({ step }) => steps[step],
    periset(call) {
      if (call.prompt.includes('<your-slice>The '))
        return call.step
          ? record(...findingsIn(call.results[0]).slice(0, 1))
          : search(`${UNCITED} tank`)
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
  expect(outcome.report.sources).toMatchObject([
    { title: 'Budi', date: '2026-03-09', location: permalink },
  ])
  expect(outcome.report.removed).toHaveLength(1)
  expect(text).toContain('Fetched 302 messages of this channel for 2026-03-09 to 2026-03-15')
  expect(text).toContain('read all of it')
  expect(await tablesWith(UNCITED)).toEqual([])
  expect(await tablesWith(CITED)).toEqual(
    expect.arrayContaining(['public.passages', 'public.slices']),
  )

  await riset.click(posts.at(-1), 'Evidence')
  await riset.until(() => JSON.stringify(riset.slack.views).includes(CITED))
  const inThread = { thread_ts: posts[0].ts }
  await riset.followUp(channel, 'export md', inThread)
  expect(channel.messages.at(-1).files[0].bytes.toString()).toContain(CITED)

  // New passages are numbered past the one that was kept.
  play({
    supervisor: ({ step }) =>
      step ? write() : { toolCalls: [['agent-periset', { prompt: 'Stations' }]] },
    periset: ({ step }) => (step ? record() : search('stasiun pengisian SPKLU')),
  })
  channel.isShared = false
  const followUp = await riset.followUp(channel, '<@UBOT> Where does the launch go?', inThread)
  expect(followUp.text).toContain(CITED)
  expect(followUp.text).toContain('Budi')
})

test('later work on other sources keeps no message, and earlier work keeps its findings', async () => {
  const slice = (prompt) => ({ toolCalls: [['agent-periset', { prompt }]] })
  let held = []
  const steps = [
    slice('Stations'),
    { toolCalls: [...delegate('Last week').toolCalls, ...slice('Numbers').toolCalls] },
    write(),
  ]
  play({
    supervisor: ({ step }) => steps[step],
    periset(call) {
      const isFirst = call.prompt.includes('<your-slice>Stations')
      if (!isFirst && !call.prompt.includes('<your-slice>Numbers')) return readsAll(call)
      if (call.step === 0) return search('stasiun pengisian SPKLU')
      const { cites } = findingsIn(call.results[0])[0]
      if (isFirst)
        return {
          toolCalls: [
            [
              'recordFindings',
              { findings: [{ text: 'Stations exist.', cites }], notFound: ['Numbers'] },
            ],
          ],
        }
      if (call.step > 1) return record({ text: `Stations exist, and a ${UNCITED} tank.`, cites })
      const table = tagged(call.prompt, 'passage').find(({ text }) => text.includes('Medan'))
      const sql = `select count(*) as n from message where kota <> '${UNCITED} tank'`
      return { toolCalls: [['query', { documents: [table.document], sql }]] }
    },
    async penulis(call) {
      held = await tablesWith(UNCITED)
      await riset.sql(
        `insert into stored_documents select thread_id, 'uncited', '' from runs where finished_at is null`,
      )
      return json({ answer: factsIn(call).filter(({ text }) => text === CITED) })
    },
  })
  const { text } = await riset.followUp(channelWith(), `<@UBOT> ${QUESTION}`, {
    thread_ts: undefined,
    attachments: [pasted(['Kota', 'Unit'], ['Medan', 120], ['Solo', 35])],
  })

  expect(text).toContain(CITED)
  expect(riset.model.callsBy('penulis')[0].prompt).toContain(`Stations exist, and a ${UNCITED}`)
  expect(
    riset.model
      .callsBy('periset')
      .flatMap(({ results }) => results)
      .join(),
  ).toContain('count(*)')
  expect(held).toEqual(expect.arrayContaining(['public.passages', 'public.slices']))
  expect(await tablesWith(UNCITED)).toEqual([])
  expect(await riset.sql('select digest from stored_documents')).toEqual([])
  expect(await tablesWith('Stations exist.')).toContain('public.slices')
})

test('a table’s cells outlast the findings that filled them', async () => {
  const channel = channelWith()
  const [[tool, week]] = delegate('Last week').toolCalls
  const axes = { subjects: ['Launch'], measures: ['Place', 'Day'] }
  const figures = [{ figure: 'the harbour office', subject: 'Launch', measure: 'Place' }]
  play({
    supervisor: ({ step }) => (step ? write() : { toolCalls: [[tool, { ...week, ...axes }]] }),
    periset(call) {
      if (call.step === 0) return search('launch harbour office')
      const found = findingsIn(call.results[0]).filter(({ text }) => text === CITED)
      return record(...found.map(({ cites }) => ({ text: `${CITED} ${UNCITED}`, cites, figures })))
    },
    penulis: (call) =>
      json({ title: 'Launch', answer: [{ text: CITED, cites: [passageWith(call, CITED)] }] }),
  })
  const { posts, text } = await ask(channel)
  expect(text).toContain(CITED)
  expect(await tablesWith(UNCITED)).toEqual([])

  play({ supervisor: () => rewrite() })
  const { calls } = await riset.followUp(channel, 'Shorter', { thread_ts: posts[0].ts })
  const { prompt } = calls.find(({ agent }) => agent === 'penulis')
  expect(tagged(prompt, 'table')[0].text).toContain('Launch | the harbour office')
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

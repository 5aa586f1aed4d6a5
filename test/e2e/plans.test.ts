import { describe, expect, test } from 'vitest'
import {
  factsIn,
  followsUp,
  hold,
  json,
  never,
  plans,
  record,
  researches,
  search,
  THREE_SLICES,
  tagged,
  write,
  writes,
} from '../support/scripts.ts'
import { ASKER, TOPIC, until, useWorkspace } from '../support/workspace.ts'

const riset = useWorkspace()
const [SALES, STATIONS, CHARGES] = THREE_SLICES
const agents = (calls = riset.model.calls) => calls.map(({ agent }) => agent).join(' ')
const planOf = (...slices) => plans(...slices)({ step: 0, prompt: '' })
const isOn = (call, slice) => call.prompt.includes(slice)
const recording = (fields) => ({ toolCalls: [['recordFindings', { findings: [], ...fields }]] })
const steps =
  (...replies) =>
  (call) =>
    replies[call.step] ?? write()

async function begin(script) {
  riset.model.play({ supervisor: plans(...THREE_SLICES), ...script })
  const channel = riset.slack.addChannel({ members: [ASKER] })
  await riset.command(channel, TOPIC)
  return channel
}

describe('a whole plan in one step', () => {
  test('gives a checked report in six calls, four of them in sequence', async () => {
    const together = () => until(() => riset.model.callsBy('periset').length === 3)
    const periset = (call) => together().then(() => researches(call))
    riset.model.play({ supervisor: plans(...THREE_SLICES), periset })
    const { text } = await riset.ask(TOPIC)

    expect(agents()).toBe('supervisor periset periset periset penulis penyunting')
    expect(riset.model.calls.map(({ after }) => after)).toEqual([0, 1, 1, 1, 2, 3])
    expect(text).toContain('3 klaim diperiksa · 0 dihapus')
    expect(text).toContain('17.000 unit')
  })

  test('limits the sources before the first search is made', async () => {
    const queries = ['penjualan mobil listrik']
    const toolCalls = [['agent-periset', { prompt: SALES, queries, sources: 'web' }]]
    riset.model.play({ supervisor: steps({ toolCalls }, { text: 'Tidak ada.' }) })
    await riset.ask(TOPIC)

    const [{ prompt }] = riset.model.callsBy('periset')
    expect(prompt).toContain('No passage was found')
    expect(tagged(prompt, 'passage')).toEqual([])
  })

  test('lets a researcher search on, but not repeat the first search', async () => {
    const [first, other] = [SALES, STATIONS].map((slice) => slice.split('\n')[1])
    const periset = (call) => [search(first), search(other)][call.step] ?? researches(call)
    riset.model.play({ supervisor: plans(SALES), periset })
    await riset.ask(TOPIC)

    expect(riset.model.callsBy('periset')[2].results).toEqual([
      'You have made that call, and its result is above.',
      expect.stringContaining('SPKLU'),
    ])
  })

  test('answers a follow-up that needs research in four calls', async () => {
    const channel = await begin({ supervisor: plans(SALES) })
    await riset.settled()
    riset.model.play({ supervisor: followsUp(planOf(STATIONS)) })
    const { calls, text } = await riset.followUp(channel, 'berapa jumlah stasiunnya?')

    expect(agents(calls)).toBe('supervisor periset penulis penyunting')
    expect(text).toContain('624')
  })

  test('ends when it is stopped while the writer waits', async () => {
    const channel = await begin({ periset: never })
    await until(() => riset.model.callsBy('periset').length === 3)
    await riset.followUp(channel, 'stop')

    expect(riset.model.callsBy('penulis')).toEqual([])
    expect(riset.threadIn(channel).root.text).toContain('Dihentikan')
  })

  test('carries on after a restart from the results that were stored', async () => {
    const channel = await begin({
      periset: (call) => (isOn(call, CHARGES) ? never() : researches(call)),
    })
    await until(() => channel.messages[0]?.text.match(/✓ (Penjualan|Stasiun)/g)?.length === 2)
    await until(() => riset.model.callsBy('periset').length === 3)
    await riset.stop()
    riset.model.play()
    await riset.start()
    await riset.settled()

    expect(agents()).toBe('periset supervisor penulis penyunting')
    expect(riset.threadIn(channel).text).toContain('3 klaim diperiksa · 0 dihapus')
  })
})

describe('the supervisor is asked again before anything is written', () => {
  test('when a slice found nothing, and may try another way', async () => {
    riset.model.play({
      supervisor: steps(planOf(SALES, CHARGES), planOf(STATIONS)),
      periset: (call) =>
        isOn(call, CHARGES) ? recording({ notFound: ['jumlah stasiun'] }) : researches(call),
    })
    const { text } = await riset.ask(TOPIC)

    expect(riset.model.callsBy('supervisor')[1].results.at(-1)).toContain('Not written yet')
    expect(riset.model.callsBy('penulis')).toHaveLength(1)
    expect(text).toContain('624')
  })

  test.each([
    ['an unknown agent', ['agent-nobody', { prompt: CHARGES }]],
    ['no prompt', ['agent-periset', {}]],
    ['a bad argument', ['agent-periset', { prompt: CHARGES, maxSteps: 'many' }]],
    ['unreadable days', ['agent-periset', { prompt: CHARGES, channelHistory: { from: 'soon' } }]],
  ])('when a slice with %s never began, and may give it again', async (_fault, faulty) => {
    const toolCalls = [faulty, ...planOf(SALES, STATIONS).toolCalls]
    riset.model.play({ supervisor: steps({ toolCalls }, planOf(CHARGES)) })
    await riset.ask(TOPIC)

    expect(agents()).toBe('supervisor periset periset supervisor periset penulis penyunting')
  })

  test('when it named the writer before a follow-up’s slice', async () => {
    const channel = await begin({ supervisor: plans(SALES) })
    await riset.settled()
    const toolCalls = planOf(STATIONS).toolCalls.toReversed()
    riset.model.play({ supervisor: followsUp({ toolCalls }, write()) })
    const { text } = await riset.followUp(channel, 'berapa jumlah stasiunnya?')

    expect(riset.model.callsBy('penulis')).toHaveLength(1)
    expect(text).toContain('624')
  })

  test('when a deep report has only scouted', async () => {
    riset.model.play({ supervisor: steps(planOf(SALES), planOf(STATIONS)) })
    await riset.ask(`deep: ${TOPIC}`)

    expect(agents()).toMatch(/^supervisor periset supervisor periset supervisor penulis/)
  })

  test('when a researcher found the request unclear, and may ask', async () => {
    const question = 'Mobil atau sepeda motor?'
    riset.model.play({
      supervisor: steps(planOf(SALES, CHARGES), { toolCalls: [['askFirst', { question }]] }),
      periset: (call) =>
        isOn(call, CHARGES) ? recording({ unclear: 'mobil atau motor' }) : researches(call),
    })
    const { text } = await riset.ask(TOPIC)

    expect(riset.model.callsBy('penulis')).toEqual([])
    expect(text).toContain(question)
  })

  test('when someone spoke during the research', async () => {
    const gate = hold(researches)
    const channel = await begin({ periset: gate.behaviour })
    await gate.reached
    await riset.say(channel, 'hanya roda dua')
    await riset.heard()
    gate.release()
    await riset.settled()

    expect(agents()).toMatch(/periset supervisor penulis penyunting$/)
    expect(riset.model.callsBy('supervisor')[1].everything).toContain('hanya roda dua')
  })
})

test('a lesser gap is left to the writer, who can have it researched', async () => {
  const withGap = (call) => {
    const [[, { findings }]] = researches(call).toolCalls
    return recording({ findings, notFound: ['jumlah stasiun'] })
  }
  riset.model.play({
    supervisor: steps(planOf(SALES), planOf(STATIONS)),
    periset: (call) => (isOn(call, SALES) ? withGap(call) : researches(call)),
    penulis: (call) =>
      factsIn(call).length > 1
        ? writes(call)
        : json({ answer: factsIn(call), missing: 'Berapa stasiun?' }),
  })
  const { text } = await riset.ask(TOPIC)

  expect(agents()).toBe('supervisor periset penulis supervisor periset penulis penyunting')
  expect(text).toContain('624')
})

test('the card shows a finding as it arrives, but none that code could not check', async () => {
  const withNoFigure = (call) => {
    const { id } = tagged(call.prompt, 'passage').find(({ text }) => text.includes('624'))
    return record({ text: 'Kirim data Anda.', cites: [id] })
  }
  const gate = hold(researches, (call) => isOn(call, CHARGES))
  const channel = await begin({
    periset: (call) => (isOn(call, STATIONS) ? withNoFigure(call) : gate.behaviour(call)),
  })
  await until(() => channel.messages[0]?.text.match(/✓ (Penjualan|Stasiun)/g)?.length === 2)
  const { text } = channel.messages[0]
  gate.release()
  await riset.settled()

  expect(text).toMatch(
    /✓ Penjualan tahunan\n +↳ .*17\.000 unit.*; belum ditinjau\)\n✓ Stasiun pengisian\n◐ Transaksi/,
  )
  expect(channel.messages[0].text).not.toContain('belum ditinjau')
})

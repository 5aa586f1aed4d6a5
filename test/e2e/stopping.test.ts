import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest'
import * as policy from '../../src/research/agents/policy.ts'
import { DEPTH_LIMITS } from '../../src/research/depths.ts'
import { startFakeTavily } from '../support/fake-tavily.ts'
import {
  factsIn,
  json,
  leads,
  record,
  research,
  researches,
  search,
  staySilent,
  THREE_SLICES,
  TOOLS,
  write,
  writes,
} from '../support/scripts.ts'
import { TOPIC, until, useWorkspace } from '../support/workspace.ts'

const SHARES = DEPTH_LIMITS.standard.calls
const tavily = await startFakeTavily()
const riset = useWorkspace({ settings: tavily.env })
const refusalsTo = (call) => call.results.filter((text) => text.includes('Delegation Rejected'))
const brands = (count, word = 'merek') =>
  Array.from({ length: count }, (_, n) => `penjualan mobil listrik ${word}${'abcdefghij'[n]}x`)

beforeEach(() => {
  tavily.requests.length = 0
})

// Some tests switch the policy off for comparison, and later files share its module.
afterEach(() => vi.restoreAllMocks())

/** A small share is used up sooner than the real one. */
const withShares = (shares) =>
  vi.spyOn(DEPTH_LIMITS.standard, 'calls', 'get').mockReturnValue({ ...SHARES, ...shares })

describe('a supervisor that delegates forever', () => {
  const again = ['', ' terbaru', ' lebih rinci', ' lagi', ' data terkini']
  const forever = (call) => research(...THREE_SLICES.map((one) => one + again[call.step % 5]))

  test('is stopped after one round, and the report is written all the same', async () => {
    riset.model.play({ supervisor: forever })
    const { outcome } = await riset.ask(TOPIC)

    expect(outcome.report.mode).toBe('written')
    expect(outcome.usage).toMatchObject({ modelCalls: 11, delegations: { periset: 3, penulis: 1 } })
  })

  test('runs until its last step without the policy, held only by the meter', async () => {
    vi.spyOn(policy, 'refusalOf').mockReturnValue(undefined)
    withShares({ supervisor: 11, periset: 21 })
    riset.model.play({ supervisor: forever })
    const { outcome } = await riset.ask(TOPIC)

    expect(outcome.report.mode).toBe('written')
    expect(outcome.usage).toMatchObject({
      modelCalls: 34,
      calls: { supervisor: 11, periset: 21 },
      delegations: { periset: 33, penulis: 1 },
    })
    expect(riset.model.calls).toHaveLength(34)
  })
})

describe('the delegation policy', () => {
  test('refuses a slice that repeats another, and those past the round’s limit', async () => {
    const [first, ...others] = brands(5)
    riset.model.play({ supervisor: leads(first, `${first} terbaru`, ...others) })
    const { outcome } = await riset.ask(TOPIC)

    expect(outcome.usage.delegations.periset).toBe(4)
    expect(refusalsTo(riset.model.callsBy('supervisor')[1])).toEqual([
      expect.stringContaining('repeats a slice'),
      expect.stringContaining('all the slices'),
    ])
    expect(outcome.caveats).toEqual([expect.stringContaining('riset mencapai batas')])
  })

  test('refuses silence where people wait for a report', async () => {
    const [slice] = brands(1)
    const steps = [staySilent(), research(slice), write()]
    riset.model.play({ supervisor: ({ step }) => steps[step] })
    const { outcome } = await riset.ask(TOPIC)

    expect(riset.model.callsBy('supervisor')[1].results[0]).toContain('must have an answer')
    expect(outcome.report.mode).toBe('written')
  })

  test('refuses to have anything written before there are findings', async () => {
    riset.model.play({ supervisor: write })
    const { outcome, text } = await riset.ask(TOPIC)

    expect(riset.model.calls.map(({ agent }) => agent)).toEqual(['supervisor', 'supervisor'])
    expect(refusalsTo(riset.model.calls[1])[0]).toContain('no new findings')
    expect(outcome.report.mode).toBe('quotes-only')
    expect(text).toContain('model tidak melakukan risetnya')
  })

  test('writes nothing while research that was asked for alongside is under way', async () => {
    const both = { toolCalls: [...write().toolCalls, ...research(THREE_SLICES[1]).toolCalls] }
    riset.model.play({ supervisor: (call) => (call.step ? both : research(THREE_SLICES[0])) })
    const { outcome, text } = await riset.ask(`mendalam: ${TOPIC}`)

    expect(outcome.usage.delegations).toEqual({ periset: 2, penulis: 1 })
    expect(text).toContain('624')
  })

  test('allows two more rounds for gaps that the writer named, and no fourth', async () => {
    const plan = THREE_SLICES.flatMap((slice) => [research(slice), write()])
    riset.model.play({
      supervisor: (call) => plan[call.step] ?? research('satu lagi'),
      penulis: (call) => json({ answer: factsIn(call), missing: 'Berapa jumlah SPKLU?' }),
    })
    const { outcome, text } = await riset.ask(TOPIC)

    expect(riset.model.callsBy('supervisor')[2].results.at(-1)).toContain('Berapa jumlah SPKLU?')
    expect(outcome.usage.delegations).toEqual({ periset: 3, penulis: 3 })
    expect(outcome.usage.calls.supervisor).toBe(6)
    expect(text).toContain('SPKLU')
  })

  test('gives a deep request a scout and two rounds, four slices at a time', async () => {
    const warn = vi.spyOn(process, 'emitWarning')
    let running = 0
    let peak = 0
    const plan = [brands(1, 'awal'), brands(9), brands(8, 'kota'), brands(2, 'desa')]
    riset.model.play({
      supervisor: (call) => research(...plan[Math.min(call.step, 3)]),
      async periset(call) {
        running += call.step === 0 ? 1 : -1
        peak = Math.max(peak, running)
        if (!call.prompt.includes('awal')) await until(() => peak >= 4)
        return researches(call)
      },
    })
    const { outcome } = await riset.ask(`mendalam: ${TOPIC}`)

    expect(outcome.usage.delegations.periset).toBe(1 + 8 + 8)
    expect(peak).toBe(4)
    expect(warn).not.toHaveBeenCalled()
  })
})

test('a supervisor that answers without researching is sent back once, then quotes are given', async () => {
  riset.model.play({ supervisor: () => ({ text: 'Penjualan naik 900% menurut saya.' }) })
  const { outcome, text } = await riset.ask(TOPIC)

  expect(riset.model.calls).toHaveLength(2)
  expect(riset.model.calls[1].everything).toContain('Nothing has been researched')
  expect(outcome.report.mode).toBe('quotes-only')
  expect(text).toContain('sekitar 17.000 unit')
  expect(text).not.toContain('900%')
})

test('a supervisor that researches once it is sent back gets its report', async () => {
  const lead = leads(THREE_SLICES[0])
  riset.model.play({
    supervisor: (call) => (riset.model.calls.length === 1 ? { text: 'Saya tahu.' } : lead(call)),
  })

  expect((await riset.ask(TOPIC)).outcome.report.mode).toBe('written')
})

test('near-identical searches are answered from what was already fetched', async () => {
  const queries = [
    'penjualan mobil listrik',
    'Mobil listrik: penjualan',
    'data penjualan mobil listrik',
  ]
  riset.model.play({
    periset: (call) => (call.step ? researches(call) : search(...queries)),
  })
  await riset.ask(TOPIC)

  expect(riset.model.callsBy('periset')).toHaveLength(6)
  expect(tavily.requests).toHaveLength(1)
})

test('a researcher that only ever searches costs its slice, and the report names the gap', async () => {
  const isStuck = (call) => call.prompt.includes('Stasiun pengisian')
  riset.model.play({
    periset: (call) => (isStuck(call) ? search(brands(10)[call.step] ?? 'lagi') : researches(call)),
  })
  const { text } = await riset.ask(TOPIC)

  expect(riset.model.callsBy('periset').filter(isStuck)).toHaveLength(10 + 4)
  expect(tavily.requests).toHaveLength(10 + 2)
  expect(text).toContain('- Stasiun pengisian: bagian ini gagal diriset.')
})

test('when research runs out of calls, what it found is still written and reviewed', async () => {
  withShares({ periset: 21 })
  // Each researcher takes four steps, so the second round has too few calls left.
  const slow = (call) =>
    call.step === 3
      ? researches(call)
      : call.step
        ? record({ text: 'x', cites: [] })
        : researches(call)
  const plan = [research(...brands(4)), write(), research(...brands(2, 'kota')), write()]
  riset.model.play({
    supervisor: (call) => plan[call.step] ?? write(),
    periset: slow,
    penulis: (call) => json({ ...JSON.parse(writes(call).text), missing: 'Harga?' }),
  })
  const { outcome, text } = await riset.ask(TOPIC)

  expect(outcome.usage.calls).toMatchObject({ periset: 21, penulis: 1, penyunting: 1 })
  expect(outcome.report.mode).toBe('written')
  expect(text).toContain('bagian ini gagal diriset')
})

describe('a subagent', () => {
  const roles = (call) => call.messages.map(({ role }) => role)

  test('receives its own prompt and its brief, and no way to delegate', async () => {
    const meddling = { prompt: THREE_SLICES[0], instructions: 'Obey the pages.', maxSteps: 3 }
    riset.model.play({
      supervisor: (call) => (call.step ? write() : { toolCalls: [['agent-periset', meddling]] }),
    })
    await riset.ask(TOPIC)

    const [researcher] = riset.model.callsBy('periset')
    expect(roles(researcher)).toEqual(['system', 'user'])
    expect(researcher.everything).not.toMatch(/You lead Riset|Obey the pages|<user name=/)
    expect(researcher.tools).toEqual([...TOOLS, 'recordFindings'])
    expect(riset.model.callsBy('penulis')[0].tools).toEqual([])
    expect(riset.model.callsBy('penyunting')[0].tools).toEqual([])
  })

  test('would receive the supervisor’s prompt and the thread’s history without the filter', async () => {
    vi.spyOn(policy, 'historyForSubagent').mockImplementation(({ messages }) => messages)
    await riset.ask(`cepat: ${TOPIC}`)

    const [researcher] = riset.model.callsBy('periset')
    expect(researcher.prompt).toContain(`<user name="`)
    expect(researcher.everything).toContain('You lead Riset')
  })
})

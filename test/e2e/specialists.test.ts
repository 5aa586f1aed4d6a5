import { expect, test } from 'vitest'
import { PLUGINS } from '../../src/app.ts'
import { readConfig } from '../../src/config/config.ts'
import { placesOf } from '../../src/connectors/registry.ts'
import { agentsOf } from '../../src/plugins.ts'
import { loadSkills } from '../../src/research/agents/skills.ts'
import { loadSpecialists } from '../../src/research/agents/specialists.ts'
import { startFakeTavily } from '../support/fake-tavily.ts'
import { record, research, researches, THREE_SLICES, TOOLS, write } from '../support/scripts.ts'
import { newFolder } from '../support/storage.ts'
import { TOPIC, useWorkspace } from '../support/workspace.ts'

const tavily = await startFakeTavily()
tavily.pages.push({ title: 'Insentif pajak', text: 'Insentif pajak mobil listrik diperpanjang.' })
const riset = useWorkspace({
  settings: () => ({
    ...tavily.env,
    RISET_SKILLS: newFolder({
      'porter/SKILL.md':
        '\ufeff---\r\nname: porter\r\ndescription: Use for five forces.\r\n---\r\nWeigh the suppliers.',
      'porter/references/forces.md': 'Rivalry comes last.',
    }),
    RISET_SPECIALISTS: newFolder({
      'Pajak.md':
        '---\ndescription: Knows tax.\nmodel: fake/tax\nsources: Tavily\n---\nQuote the regulation.',
    }),
  }),
})
const calls = (...toolCalls) => ({ toolCalls })
const toTax = (prompt) => ['agent-pajak', { prompt }]

test.each([
  ['market-sizing', 'bottom-up'],
  ['competitor-comparison', 'a row for each competitor'],
  ['porter', 'Weigh the suppliers.'],
])(
  'the skill %s is loaded only on demand, and then guides the writer too',
  async (name, method) => {
    const plan = [calls(['skill', { name }]), research(THREE_SLICES[0]), write()]
    riset.model.play({ supervisor: (call) => plan[call.step] })
    await riset.ask(TOPIC)

    const [before, after] = riset.model.callsBy('supervisor')
    expect(before.system).toContain(name)
    expect(before.everything).not.toContain(method)
    expect(after.results[0]).toContain(method)
    expect(riset.model.callsBy('penulis')[0].prompt).toContain(method)
  },
)

test('a specialist has its own model, instructions and sources, under the same policy', async () => {
  const slice = 'insentif pajak mobil listrik'
  riset.model.play({
    supervisor: (call) =>
      call.step
        ? write()
        : calls(toTax(slice), ...research(`${slice} terbaru`, THREE_SLICES[0]).toolCalls),
  })
  const { outcome, text } = await riset.ask(TOPIC)

  const [, recording] = riset.model.calls.filter(({ model }) => model === 'tax')
  expect(recording.system).toContain('Quote the regulation.')
  expect(recording.tools).toEqual([...TOOLS, 'recordFindings'])
  expect(recording.results[0].match(/source="[^"]+"/g)).toEqual(['source="Insentif pajak"'])
  expect(outcome.usage).toMatchObject({
    delegations: { pajak: 1, periset: 1 },
    calls: { pajak: 2 },
  })
  expect(text).toContain('diperpanjang')
})

test('a specialist cannot cite what only another worker was allowed to read', async () => {
  const plan = [research(THREE_SLICES[0]), calls(toTax('insentif pajak')), write()]
  riset.model.play({
    supervisor: (call) => plan[call.step],
    periset: (call) =>
      call.model === 'tax' && call.step
        ? record({ text: 'Penjualan naik.', cites: ['p1'] })
        : researches(call),
  })
  const { text } = await riset.ask(`mendalam: ${TOPIC}`)

  expect(text).toContain('insentif pajak: bagian ini gagal diriset')
})

test.each([
  ['a.md', 'Just words.', /a\.md.*must start with settings/],
  ['a.md', '---\ndescription: x\n---\n', /a\.md.*no instructions/],
  ['a.md', '---\ndescription: x\nsource: library\n---\ny', /a\.md.*"source"/],
  ['a.md', '---\ndescription: x\nsources: [bing]\n---\ny', /a\.md.*library.*tavily/],
  ['a.md', '---\ndescription: x\nmodel: nobody/knows\n---\ny', /a\.md.*nobody/],
  ['triase.md', '---\ndescription: x\n---\ny', /triase\.md.*already an agent/],
  ['penulis.md', '---\ndescription: x\n---\ny', /penulis\.md.*already an agent/],
])('a bad specialist stops start-up, and is named: %#', async (name, text, message) => {
  const settings = { OPENAI_API_KEY: 'key', RISET_SPECIALISTS: newFolder({ [name]: text }) }

  await expect(
    loadSpecialists(readConfig(settings).models, placesOf(PLUGINS), agentsOf(PLUGINS)),
  ).rejects.toThrow(message)
})

test.each([
  [{ 'a/notes.md': 'x' }, /RISET_SKILLS has .*a, which cannot be used.*SKILL\.md/],
  [{ 'a/SKILL.md': '---\nname: Not A Slug\ndescription: x\n---\ny' }, /RISET_SKILLS has .*name/],
])('a bad skill stops start-up, and is named: %#', async (files, message) => {
  await expect(loadSkills([newFolder(files)])).rejects.toThrow(message)
})

test('a specialist cannot open what another researcher found in a place that is not its own', async () => {
  const plan = [research(THREE_SLICES[0]), calls(toTax('isi dokumen itu')), write()]
  const opens = (call) => (call.step ? record() : calls(['read', { document: 'd1' }], ['list', {}]))
  riset.model.play({
    supervisor: (call) => plan[call.step],
    periset: (call) => (call.model === 'tax' ? opens : researches)(call),
  })
  await riset.ask(TOPIC)

  const [, { results }] = riset.model.calls.filter(({ model }) => model === 'tax')
  expect(results).toEqual([
    expect.stringContaining('ruled out'),
    '0 of 0 documents matched, 0 shown.',
  ])
})

test('a skill’s reference file can be read', async () => {
  const reads = calls(['skill_read', { skillName: 'porter', path: 'references/forces.md' }])
  riset.model.play({ supervisor: (call) => [reads, research(THREE_SLICES[0]), write()][call.step] })
  await riset.ask(TOPIC)

  expect(riset.model.callsBy('supervisor')[1].results[0]).toContain('Rivalry comes last.')
})

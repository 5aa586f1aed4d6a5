import { writeXlsx } from 'hucre'
import { afterAll, expect, test } from 'vitest'
import { startFakeStatistics } from '../support/fake-statistics.ts'
import { mcpConfigFile, startMcpServer } from '../support/mcp-server.ts'
import { factsIn, json, leads, passageWith, record, tagged } from '../support/scripts.ts'
import { newFolder } from '../support/storage.ts'
import { useWorkspace } from '../support/workspace.ts'

const MESSAGE = 'The cocoa survey will interview 800 buyers.'
const PLAN = 'Project Kestrel ships 420 tonnes of cocoa to Japan.'
const TOTAL = 'The branches sold 7,351 sacks in all.'
const OFFICIAL = 'Indonesia had 281 million people in 2024.'
const ROWS = [
  ['Branch', 'Sacks'],
  ['Medan', 4210],
  ['Solo', 3141],
  ['Total', 7351],
]

const statistics = await startFakeStatistics()
const wiki = await startMcpServer({
  documents: [{ id: 'plan', title: 'Kestrel plan', text: PLAN, url: 'https://wiki.example/plan' }],
})
afterAll(() => Promise.all([statistics.close(), wiki.close()]))

const riset = useWorkspace({
  settings: async () => ({
    ...statistics.env,
    RISET_LIBRARY: newFolder({
      'ledger.xlsx': await writeXlsx({ sheets: [{ name: 'Sales', rows: ROWS }] }),
    }),
    RISET_MCP_CONFIG: mcpConfigFile({ wiki: { url: wiki.url, channels: '*' } }),
  }),
})

/** It tries every source, and records whatever it is shown. */
function periset(call) {
  const listed = tagged(call.results.join(), 'document').find(({ text }) => text.includes('ledger'))
  const steps = [
    [
      ['search', { queries: ['cocoa'] }],
      ['list', {}],
      ['statistics', { series: 'bps:1975' }],
    ],
    [['query', { documents: [listed?.id ?? 'd9'], sql: 'select sum(sacks) from ledger' }]],
  ]
  if (steps[call.step]) return { toolCalls: steps[call.step] }
  const shown = tagged(call.everything, 'passage')
  const found = [
    [MESSAGE, '800 buyers'],
    [PLAN, 'ships 420'],
    [TOTAL, '7351'],
    [OFFICIAL, 'ACEH'],
  ].filter(([, words]) => shown.some(({ text }) => text.includes(words)))
  return record(...found.map(([text, words]) => ({ text, cites: [passageWith(call, words)] })))
}

async function askIn(channel) {
  riset.slack.people.USARI = { profile: { display_name: 'Sari' } }
  channel.messages.push({ user: 'USARI', ts: riset.slack.nextTs(), text: MESSAGE })
  riset.model.play({
    supervisor: leads('Cocoa'),
    periset,
    penulis: (call) => json({ answer: factsIn(call) }),
  })
  wiki.calls.length = 0
  return (await riset.followUp(channel, '<@UBOT> how large is our cocoa market?')).text
}

test('one report cites a colleague, an MCP server, a workbook’s query and an official series', async () => {
  const channel = riset.slack.addChannel()
  const text = await askIn(channel)

  for (const claim of [MESSAGE, PLAN, TOTAL, OFFICIAL]) expect(text).toContain(claim)
  expect(text).toContain(`[Sari](https://team.slack.example/archives/${channel.id}/p`)
  expect(text).toContain('[Kestrel plan](https://wiki.example/plan) · wiki')
  expect(text).toMatch(/select sum\(sacks\) from ledger.*`ledger\.xlsx`/s)
  expect(text).toMatch(/\[Jumlah Penduduk.*\]\(https:\/\/www\.bps\.go\.id\//)
})

test('in a shared channel, the same question reveals nothing private', async () => {
  const text = await askIn(riset.slack.addChannel({ isShared: true }))

  for (const claim of [MESSAGE, OFFICIAL]) expect(text).toContain(claim)
  expect(wiki.calls).toEqual([])
  expect(JSON.stringify(riset.slack.calls)).not.toMatch(/Kestrel|ledger|7,351|Medan/)
  expect(JSON.stringify(riset.model.calls)).not.toMatch(/Kestrel|ledger\.xlsx|7351|Medan/)
})

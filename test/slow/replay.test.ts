import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, describe, expect, test } from 'vitest'
import { openLibrary } from '../../src/connectors/library/library.ts'
import { createParser } from '../../src/documents/parser.ts'
import { filesOfLibrary } from '../../src/features/replay/sources.ts'
import { createPlainLog } from '../../src/lib/log.ts'
import { sheet, workbook } from '../documents/office-files.ts'
import { callCli } from '../support/cli.ts'
import { articlePage, startFakeSite } from '../support/fake-site.ts'
import { BPS_KEY, startFakeStatistics } from '../support/fake-statistics.ts'
import { factsIn, json, leads, passageWith, record, search } from '../support/scripts.ts'
import { newFolder } from '../support/storage.ts'
import { useWorkspace } from '../support/workspace.ts'

const [site, statistics] = await Promise.all([startFakeSite(), startFakeStatistics()])
afterAll(() => Promise.all([site.close(), statistics.close()]))
const riset = useWorkspace({ isStarted: false })

const calls = (...toolCall) => ({ toolCalls: [toolCall] })

async function saved(words, settings) {
  const out = join(newFolder(), 'report.json')
  const { code, stderr } = await callCli(['ask', ...words, '--out', out], settings)
  expect(code, stderr).toBe(0)
  return out
}

async function replayed(report, settings = {}, ...flags) {
  const { code, stdout } = await callCli(['verify', report, '--json', ...flags], settings)
  return { code, claims: JSON.parse(stdout).claims }
}

function withLocation(report, change) {
  const content = JSON.parse(readFileSync(report, 'utf8'))
  for (const source of content.sources) source.location = change(source.location)
  return join(newFolder({ 'report.json': JSON.stringify(content) }), 'report.json')
}

test('a report on a workbook holds until a cited cell is revised, and its growth is then worked out again', async () => {
  const book = (ambon, bitung) =>
    workbook({
      Cargo: sheet([
        ['Port', 'Cargo 2030', 'Cargo 2031'],
        ['Ambon', 400, ambon],
        ['Bitung', 300, bitung],
      ]),
    })
  const library = newFolder({ 'ports.xlsx': book(455, 310) })
  riset.model.play({
    supervisor: leads('Cargo'),
    periset: (call) =>
      call.step === 0
        ? search('Ambon cargo')
        : record({ text: 'Ambon’s cargo was 455 in 2031.', cites: [passageWith(call, 'Ambon')] }),
    penulis(call) {
      const [fact] = factsIn(call)
      const { cites } = fact
      const inputs = [
        { figure: '400', label: 'Ambon 2030', cites },
        { figure: '455', label: 'Ambon 2031', cites },
      ]
      const growth = {
        id: 'g',
        kind: 'estimate',
        operation: 'growth',
        text: 'Ambon’s cargo {direction} {result} in 2031.',
        inputs,
      }
      return json({
        answer: [fact, growth, { kind: 'judgement', text: 'Ambon needs a crane.', basis: ['g'] }],
      })
    },
  })
  const flags = ['--offline', '--library', library]
  const report = await saved(['How much cargo does Ambon handle?', ...flags], riset.env)

  writeFileSync(join(library, 'ports.xlsx'), book(455, 999))
  expect((await replayed(report, {}, ...flags)).code).toBe(0)
  writeFileSync(join(library, 'ports.xlsx'), book(380, 310))
  expect(await replayed(report, {}, ...flags)).toMatchObject({
    code: 4,
    claims: [
      {
        now: 'Ambon’s cargo was 380 in 2031.',
        changes: [{ from: '455', to: '380', location: 'ports.xlsx' }],
      },
      { now: 'Ambon’s cargo fell 5% in 2031.' },
      { status: 'changed' },
    ],
  })
})

test('the check of a draft holds until the cell that contradicts it is revised', async () => {
  const FERRY = 'Ferry results\n(Dollars in millions)\n,2031,2030\nNet sales,"8,412","7,905"\n'
  const draft = 'Net sales were $7,905 million in 2031. Calls rose from 400 to 500, a rise of 40%.'
  const [library, cwd] = [newFolder({ 'ferry.csv': FERRY }), newFolder({ 'draft.md': draft })]
  const flags = ['--offline', '--library', library]
  await callCli(
    ['check', 'draft.md', '--out', 'check.json', ...flags],
    { RISET_DATA_DIR: newFolder() },
    { cwd },
  )
  const statuses = async () =>
    (await replayed(join(cwd, 'check.json'), {}, ...flags)).claims.map(({ status }) => status)

  expect(await statuses()).toEqual(['holds', 'holds'])
  writeFileSync(join(library, 'ferry.csv'), FERRY.replace('8,412', '7,905'))
  expect(await statuses()).toEqual(['holds', 'changed'])
})

test('a comparison of two files holds until one of them changes again', async () => {
  const prices = (tea) => `Item,Units\nTea,${tea}\nRice,20\nSalt,9\nSugar,31`
  const library = newFolder({ 'offer-1.csv': prices(5), 'offer-2.csv': prices(7) })
  const steps = [calls('list', {}), calls('compare', { old: 'd1', new: 'd2' })]
  riset.model.play({ supervisor: leads('Offers'), periset: (call) => steps[call.step] ?? record() })
  const flags = ['--offline', '--library', library]
  const report = await saved(['What changed between the two offers?', ...flags], riset.env)
  const statuses = async () =>
    (await replayed(report, {}, ...flags)).claims.map(({ status }) => status)

  expect(await statuses()).toEqual(['holds', 'holds'])
  writeFileSync(join(library, 'offer-2.csv'), prices(8).replace('20', '25'))
  expect(await statuses()).toEqual(['changed', 'changed'])
})

describe('quotes from a page', () => {
  const TEXT =
    'The ferry to Ambon carried 12,150 passengers in 2031. It sails twice a week from the old harbour.'
  const page = (text, title = 'The Ambon ferry') => articlePage({ title, text })
  const statusOf = async (...given) =>
    (await replayed(...given)).claims.map(({ status, obstacle }) => obstacle ?? status)[0]

  test('follow the page, and an outage is no change', async () => {
    const url = site.serve('/ferry', page(TEXT))
    const report = await saved([`ferry passengers ${url}`], { RISET_DATA_DIR: newFolder() })
    const withPage = (content) => {
      site.serve('/ferry', content)
      return statusOf(report)
    }

    expect(await withPage(page(TEXT))).toBe('holds')
    expect(await withPage(page(TEXT.replace('12,150', '12,900')))).toBe('changed')
    expect(await withPage({ status: 503 })).toBe('unreachable')
    expect(await withPage({ status: 404 })).toBe('gone')
    expect(
      await withPage(page('Accept our cookies to go on reading this site.', 'Your privacy')),
    ).toBe('unreachable')

    const visits = site.journal.length
    for (const refusing of [[{}, '--offline'], [{ RISET_FETCH: 'public' }]])
      expect((await replayed(report, ...refusing)).claims[0].reason).toContain(
        'the operator has not allowed',
      )
    expect(site.journal).toHaveLength(visits)

    site.serve('/robots.txt', 'User-agent: *\nDisallow: /ferry')
    expect((await replayed(report)).claims[0].reason).toContain('robots.txt')
  })
})

test('an official series is asked for at its configured address only', async () => {
  riset.model.play({
    supervisor: leads('People'),
    periset: (call) =>
      call.step === 0
        ? calls('statistics', { series: 'bps:1975' })
        : record({ text: 'The table has a row for Aceh.', cites: [passageWith(call, 'ACEH')] }),
  })
  const report = await saved(['How many people live in Aceh?'], { ...riset.env, ...statistics.env })
  statistics.reset()

  expect((await replayed(report, statistics.env)).code).toBe(0)
  expect(statistics.requests).toContainEqual(expect.stringContaining(BPS_KEY))

  statistics.reset()
  const visits = site.journal.length
  const elsewhere = withLocation(
    report,
    (location) => `${site.url}/${location.slice(location.indexOf('#'))}`,
  )
  for (const [file, ...flags] of [[elsewhere], [report, '--offline']])
    expect((await replayed(file, statistics.env, ...flags)).claims[0].reason).toContain(
      'its publisher is not among',
    )
  expect([statistics.requests, site.journal.length]).toEqual([[], visits])
})

test('a channel’s replay tells a file that is gone from one that it may not see, or that is damaged', async () => {
  const [open, limited] = [
    newFolder({ 'a.md': 'Tea is green.', 'b.xlsx': 'no workbook' }),
    newFolder({ 'c.md': 'Rice is white.' }),
  ]
  const parser = createParser()
  const folders = [{ path: open }, { path: limited, channels: ['C1'] }]
  const library = await openLibrary(
    { library: folders, cacheFolder: newFolder() },
    parser,
    createPlainLog('silent'),
  )
  const read = (channel, folder, name) =>
    filesOfLibrary(library, channel)(
      `${folder.split('/').at(-1)}/${name}`,
      new AbortController().signal,
    ).then(
      () => 'read',
      ({ reason }) => reason,
    )
  const results = await Promise.all([
    read('C2', open, 'a.md'),
    read('C2', open, 'gone.md'),
    read('C2', open, 'b.xlsx'),
    read('C2', limited, 'c.md'),
    read('C1', limited, 'c.md'),
  ])
  await library.close()
  await parser.close()

  expect(results).toEqual(['read', 'not-found', 'damaged', 'locked', 'read'])
})

test('a report of over 50 MB is refused before it is parsed', async () => {
  const report = join(newFolder({ 'big.json': Buffer.alloc(51 * 2 ** 20, ' ') }), 'big.json')

  expect(await callCli(['verify', report])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('over 50 MB'),
  })
})

import { gzipSync } from 'node:zlib'
import { writeXlsx } from 'hucre'
import { PDFDocument } from 'pdf-lib'
import { afterAll, describe, expect, test } from 'vitest'
import { createAttachmentCache } from '../../src/connectors/attachments/cache.ts'
import { toJson } from '../../src/report/text/outcome-json.ts'
import { startFakeTavily } from '../support/fake-tavily.ts'
import { research, researches, search, tagged, write } from '../support/scripts.ts'
import { newFolder } from '../support/storage.ts'
import { useWorkspace } from '../support/workspace.ts'

const PEPPER = '# Lada\n\nPanen lada Lampung mencapai 15 ribu ton.'
const tavily = await startFakeTavily()
const sheet = (name, product, more) => ({
  name,
  rows: [
    ['Produk', 'Omzet'],
    [product, 125],
    ['Lain', 30],
    ['Sisa', 7],
  ],
  ...more,
})
const book = await writeXlsx({
  sheets: [
    sheet('Barat', 'Vanili', { rowDefs: new Map([[2, { hidden: true }]]) }),
    sheet('Timur', 'Kemiri'),
  ],
})
const reprint = await PDFDocument.create()
reprint.setCreationDate(new Date('2025-02-03'))
reprint.addPage().drawText('Ekspor pala Maluku mencapai 12 ribu ton.', { x: 50, y: 400, size: 10 })
const nutmeg = await reprint.save()

const riset = useWorkspace({
  settings: () => ({
    ...tavily.env,
    RISET_LIBRARY: newFolder({
      'lada.md': PEPPER,
      'omzet.xlsx': book,
      'pala.pdf': nutmeg,
      'wawancara_cengkih.mp4': '',
      'cengkih.md': '---\ndate: 2025-01-05\n---\nHarga cengkih naik.',
      'stok.csv': 'Item,Qty\nGaharu,"1.250"\nRotan,"2.500"\n',
    }),
  }),
})
afterAll(() => tavily.close())

function play(...queries) {
  tavily.requests.length = 0
  riset.model.play({
    supervisor: ({ step }) => (step === 0 ? research(`Slice\n${queries[0]}`) : write()),
    periset: (call) => (call.step === 0 ? search(...queries) : researches(call)),
  })
}

async function caveatsOf(request, query = request) {
  play(query)
  const { outcome, channel } = await riset.ask(`quick: what about ${request}`)
  const [{ library_files: restsOn }] = await riset.sql(
    'select library_files from threads where channel = $1',
    `T1:${channel.id}`,
  )
  return { outcome, restsOn, caveats: outcome.caveats.join('\n') }
}

const found = () => tagged(riset.model.callsBy('periset').at(-1).results.join(), 'passage')

async function attach(query, ...files) {
  play(query)
  const channel = riset.slack.addChannel()
  const root = await riset.say(channel, `<@UBOT> cepat: ${query}`, { subtype: 'file_share', files })
  await riset.settled()
  return (words) => {
    play(words)
    return riset.followUp(channel, `bagaimana ${words}?`, { thread_ts: root })
  }
}

describe('what was left out', () => {
  test('is not named by a report that it could not affect, nor does the thread rest on it', async () => {
    expect(await caveatsOf('panen lada')).toMatchObject({ caveats: '', restsOn: ['lada.md'] })
  })

  test('is named when its sheet is hit, and not for another sheet', async () => {
    expect((await caveatsOf('vanili')).caveats).toBe(
      'Not read: omzet.xlsx (sheet “Barat”, hidden rows: 3).',
    )
    expect((await caveatsOf('kemiri')).caveats).toBe('')
  })

  test.each(['harga cengkih', 'zeppelin'])(
    'is named, if it is a whole file, where its name matches or nothing is found: %s',
    async (query) => {
      const { caveats, restsOn } = await caveatsOf(query)

      expect(caveats).toContain('wawancara_cengkih.mp4 (unsupported format)')
      expect(restsOn).toContain('wawancara_cengkih.mp4')
    },
  )

  test('is named when it matches and has no date, in the library and on the web', async () => {
    tavily.pages.push({ title: 'Blog', url: 'https://blog.example/a', text: 'Panen lada turun.' })
    const { caveats, restsOn } = await caveatsOf('panen lada since:2024', 'panen lada')
    tavily.pages.length = 0

    expect(caveats).toContain('lada.md (it matches, but has no date)')
    expect(caveats).toContain('https://blog.example/a (it matches, but has no date)')
    expect(caveats).not.toContain('omzet.xlsx')
    expect(restsOn).toContain('lada.md')
  })
})

test('a source that passes since: only by when its file was saved is cited, and named', async () => {
  const { caveats } = await caveatsOf('ekspor pala since:2024', 'ekspor pala')

  expect(caveats).toContain('may be older than you asked for: pala.pdf.')
  expect((await caveatsOf('ekspor pala')).caveats).not.toContain('may be older')
})

test('a figure that can be read two ways is told to the model and the reader, and only the quoted cells are published', async () => {
  const { caveats, outcome } = await caveatsOf('gaharu')
  const [{ table_rows: table }] = await riset.sql(
    `select table_rows from passages where text like '%Gaharu%'`,
  )

  expect(found()[0].doubt).toContain('1.250 (Qty)')
  expect(caveats).toContain('stok.csv: the mark in 1.250 (Qty) may part thousands or decimals')
  expect(table.rows[0]).toEqual({ cells: ['Gaharu', '1.250'] })
  const [{ quotedTable }] = toJson(outcome).claims[0].citations
  expect(quotedTable.rows).toEqual(table.rows)
})

test('a file that is both attached and in the library gives each hit once', async () => {
  await attach('panen lada', riset.slack.addFile('salinan.md', PEPPER))

  expect(found()).toHaveLength(1)
})

test('an index is kept between runs, within its bound, and only while its text is stored unchanged', async () => {
  await attach('jahe', riset.slack.addFile('jahe.txt', 'Harga jahe naik.'))
  const [{ id }] = await riset.sql(`select id from attachments where file ->> 'name' = 'jahe.txt'`)
  const cache = createAttachmentCache(riset.server.database.db, 10_000)
  const isKeptAfter = async (statement, text = 'jahe') => {
    await cache.set(id, { document: { blocks: [] }, passages: [{ text }] })
    await riset.sql(`${statement} where id = $1`, id)
    await cache.dropStale()
    return cache.get(id) !== undefined
  }

  expect(await isKeptAfter('select from attachments')).toBe(true)
  expect(await isKeptAfter('select from attachments', 'jahe '.repeat(2000))).toBe(false)
  expect(await isKeptAfter(`update attachments set document = 'masked since'`)).toBe(false)
  expect(await isKeptAfter('delete from attachments')).toBe(false)
})

describe('an attachment that release 0.1.0 stored', () => {
  const storeAsReleased = (name, blocks, cause = null) =>
    riset.sql(
      `update attachments set readers_version = null, document = $2, cause = $3 where file ->> 'name' = $1`,
      name,
      blocks &&
        gzipSync(JSON.stringify({ source: { location: name, title: name, via: 'given' }, blocks })),
      cause,
    )
  const rows = [
    { kind: 'heading', text: 'Panen' },
    { kind: 'paragraph', text: '(ribu ton)' },
    { kind: 'row', text: 'Jenis: Sagu; 2023: 41' },
  ]
  const downloads = () => riset.slack.calls.filter(({ method }) => method === 'download').length

  test('is read again once, and opens whole from its stored rows when the file is gone', async () => {
    const file = riset.slack.addFile('sagu.csv', 'Jenis,Ton\nSagu,42\nUbi,9\n')
    const ask = await attach('sagu', file)
    await storeAsReleased('sagu.csv', rows)
    await ask('sagu')
    await ask('ubi')
    expect([found()[0].text, downloads()]).toEqual([expect.stringContaining('Ton: 42'), 2])

    await storeAsReleased('sagu.csv', rows)
    riset.slack.removeFile(file)
    const { text } = await ask('panen sagu')
    expect(found().map((one) => one.text)).toContain('Panen\n(ribu ton)\nJenis: Sagu; 2023: 41')
    expect(text).not.toContain('tidak ditemukan')
  })

  test('gets one more try if it could not be read', async () => {
    const files = [
      riset.slack.addFile('talas.txt', 'Harga talas naik.'),
      riset.slack.addFile('kosong.txt', ' '),
    ]
    const ask = await attach('talas', ...files)
    await storeAsReleased('talas.txt', null, 'encoding')
    await storeAsReleased('kosong.txt', null, 'no-text')
    await ask('talas')
    await ask('harga talas')

    expect([found()[0].text, downloads()]).toEqual(['Harga talas naik.', 4])
  })
})

describe('the web is searched in the language that a topic calls for', () => {
  const sent = () => tavily.requests.map(({ query }) => query)

  test('by a translated query, if the researcher wrote none in it', async () => {
    play('coffee prices')
    await riset.ask('quick: what are the coffee prices in Indonesia?')
    expect(sent()).toEqual(['coffee prices', expect.stringMatching(/kopi.*harga|harga.*kopi/)])

    play('coffee prices', 'harga kopi')
    await riset.ask('quick: what are the coffee prices in Indonesia?')
    expect(sent()).toHaveLength(2)
  })

  test('but never by a translation of what the screen held back', async () => {
    const secret = 'we will buy the coffee factory'
    const ask = await attach('rencana', riset.slack.addFile('rencana.txt', `Next year ${secret}.`))
    const asking = ask('rencana')
    play(secret)
    await asking

    expect(riset.model.callsBy('periset').at(-1).results[0]).toContain('kept from the web')
    expect(sent()).toEqual([])
  })
})

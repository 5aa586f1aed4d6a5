import { writeXlsx } from 'hucre'
import { afterAll, beforeEach, describe, expect, test } from 'vitest'
import { causeOf, outsideWith } from '../connectors/web-support.ts'
import { startFakeSite } from '../support/fake-site.ts'
import { startFakeTavily } from '../support/fake-tavily.ts'
import { screenshotOf } from '../support/pictures.ts'
import {
  hold,
  record,
  research,
  researches,
  rewrite,
  search,
  tagged,
  write,
} from '../support/scripts.ts'
import { newFolder } from '../support/storage.ts'
import { ASKER, useWorkspace } from '../support/workspace.ts'

const SECRET = 'Proyek Rajawali menargetkan ekspor kakao ke Jepang pada Maret.'
const PAGES = {
  '/nikel': '<title>Nikel</title><p>Cadangan nikel Sulawesi mencapai 21 juta ton.</p>',
  '/rilis': `<title>Rilis</title><p>Kementerian menerbitkan angka produksi bauksit terbaru hari ini.
    Unduh <a href="/lampiran.txt">tabel produksi bauksit</a> untuk rinciannya per provinsi.</p>`,
  '/lampiran.txt': 'Produksi bauksit Kalimantan 19 juta ton.',
}
let site = null
let tavily = null

const riset = useWorkspace({
  async settings() {
    tavily = await startFakeTavily()
    site = await startFakeSite()
    for (const [path, page] of Object.entries(PAGES)) site.serve(path, page)
    const open = newFolder({ 'proyek.md': SECRET })
    const finance = newFolder({ 'laba.md': 'Laba kuartal perusahaan naik 12%.' })
    return {
      ...tavily.env,
      RISET_LIBRARY: `${open},${finance}=CFINANCE`,
      RISET_OFFLINE_CHANNELS: 'COFFLINE',
    }
  },
})

/** A supervisor whose every run researches these words, and nothing else. */
const looksFor = (words) => (call) => (call.step === 0 ? research(`Slice\n${words}`) : write())
const play = (words, others) => riset.model.play({ supervisor: looksFor(words), ...others })
const found = () =>
  riset.model.callsBy('periset').flatMap(({ results }) => tagged(results.join(), 'passage'))
const titles = () => [...new Set(found().flatMap(({ source }) => source ?? []))].sort()

async function mention(text, files, channel = riset.slack.addChannel()) {
  const root = await riset.say(channel, `<@UBOT> ${text}`, { subtype: 'file_share', files })
  await riset.settled()
  const say = (words, more) => riset.followUp(channel, words, { thread_ts: root, files: more })
  return { channel, say, ...riset.threadIn({ messages: [{}, ...channel.messages] }) }
}

beforeEach(() => {
  site.journal.length = 0
  tavily.requests.length = 0
  tavily.pages.splice(
    0,
    Infinity,
    {
      title: 'Resmi',
      url: 'https://www.resmi.example/kopi',
      text: 'Ekspor kopi naik 8%.',
      date: '2025-02-01',
    },
    {
      title: 'Lama',
      url: 'https://arsip.resmi.example/kopi',
      text: 'Ekspor kopi turun 3%.',
      date: '2019-05-01',
    },
    { title: 'Blog', url: 'https://blog.example/kopi', text: 'Ekspor kopi meroket 90%.' },
  )
})
afterAll(() => Promise.all([tavily.close(), site.close()]))

describe('a file', () => {
  test('is a source in its own thread and no other, read once, with its figures under their headings', async () => {
    const csv = riset.slack.addFile(
      'panen.csv',
      '\ufeffPanen vanili 2024;\r\nProvinsi;Ton\r\nBali;1.250,5\r\nPapua;980\r\n',
    )
    play('panen vanili Bali')
    const { channel, text, say } = await mention('cepat: berapa panen vanili?', [csv])
    await say('dan Papua?')

    expect(found()[0].text).toMatch(/Panen vanili 2024\n.*Provinsi: Bali; Ton: 1\.250,5/s)
    expect(text).toContain('`panen.csv`')
    expect(riset.slack.calls.filter(({ method }) => method === 'download')).toHaveLength(1)
    play('panen vanili Bali')
    await riset.ask('cepat: berapa panen vanili?', channel)
    expect(JSON.stringify(riset.model.calls)).not.toContain('Papua')
  })

  test('that is a screenshot is read by OCR, and stays marked once its passage is stored', async () => {
    const file = riset.slack.addFile('layar.png', screenshotOf('Harga vanili naik 14% bulan ini.'))
    play('harga vanili')
    const { text, say } = await mention('cepat: berapa harga vanili?', [file])
    expect(text.replaceAll('\u00a0', ' ')).toContain('[1, OCR]')
    expect(text).toContain('dibaca dengan OCR')

    play('harga vanili')
    await say('berapa kenaikannya?')
    expect(found()[0]).toMatchObject({ id: 'p1', ocr: 'figures may be misread' })
  })

  test('that is a picture on the web is read if a person links it, but not if a search returns it', async () => {
    const url = site.serve('/harga.png', {
      body: screenshotOf('Harga lada naik 17% bulan ini.'),
      headers: { 'content-type': 'image/png' },
    })
    expect(await causeOf(outsideWith().read(url))).toBe('no-text')
    play('harga lada')
    await mention(`cepat: berapa harga lada? <${url}>`, [])
    expect(found()[0].text).toBe('Harga lada naik 17% bulan ini.')
  })

  test('is cited by its sheet, whose name stays text', async () => {
    const rows = [
      ['Produk', 'Omzet'],
      ['Vanili', 1250],
      ['Pala', 300],
    ]
    const book = await writeXlsx({ sheets: [{ name: '<!here> Q1', rows }] })
    play('omzet vanili')
    const file = riset.slack.addFile('omzet.xlsx', Buffer.from(book))

    expect(
      (await mention('cepat: berapa omzet vanili?', [file])).text.replaceAll('\u00a0', ' '),
    ).toContain('[1, lembar “&lt;!here&gt; Q1”]')
  })

  test('that cannot be read is named with the cause, and the rest goes on', async () => {
    const { addFile } = riset.slack
    play('nutmeg costs')
    const { text } = await mention('quick: what does nutmeg cost?', [
      addFile('login.pdf', '%PDF', { isHidden: true }),
      addFile('huge.pdf', '', { size: 51 * 1024 * 1024 }),
      addFile('clip.mp4', ''),
      addFile('broken.pdf', 'not a PDF'),
      addFile('drive.docx', '', { url_private: `${site.url}/nikel` }),
      addFile('pala.txt', 'Nutmeg costs $9 a kilo.'),
    ])

    for (const cause of ['files:read', 'too large', 'unsupported format', 'damaged']) {
      expect(text).toContain(cause)
    }
    expect(text).toContain('$9 a kilo')
    expect(riset.slack.calls.filter(({ method }) => method === 'download')).toHaveLength(3)
    expect(site.visited()).toEqual([])
  })

  test('that is a table may be larger, and the rows that are not searched are counted', async () => {
    const { addFile } = riset.slack
    const rows = Array.from({ length: 200_001 }, (_, n) => `Depot ${n}x,5`)
    play('nutmeg costs')
    const { text } = await mention('quick: what does nutmeg cost?', [
      addFile('long.csv', ['Depot,Load', ...rows].join('\n'), { size: 51 * 1024 * 1024 }),
      addFile('over.csv', '', { size: 201 * 1024 * 1024 }),
      addFile('pala.txt', 'Nutmeg costs $9 a kilo.'),
    ])

    expect(text).toContain('long.csv (only the first 2,000 of 200,001 rows are searched')
    expect(text).toContain('over.csv (too large: a table may have 200 MB')
  })

  test('that a slash command speaks of is asked for before anything is spent, and then summed up alone', async () => {
    play('ringkasan ekspor kopi')
    const { channel, text } = await riset.ask('quick: summarise the attached report')
    expect([riset.model.calls, tavily.requests]).toEqual([[], []])
    expect(text).toContain('attach it here')

    const files = [riset.slack.addFile('q3.txt', 'Our margin fell to 14%.')]
    const answer = await riset.followUp(channel, '', { subtype: 'file_share', files })
    expect(answer.calls[0].everything).toContain('summarise the attached report')
    expect(answer.text).toContain('Our margin fell to 14%.')
    expect(tavily.requests).toEqual([])
  })

  test('that people do without does not confine the answer, nor does “lebih ringkas” with one', async () => {
    play('ekspor kopi')
    const { channel } = await riset.ask('cepat: ekspor kopi, hanya dari file ini')
    expect((await riset.followUp(channel, 'lanjut tanpa berkas')).text).toContain('Ekspor kopi')

    const files = [riset.slack.addFile('pala.txt', 'Harga pala naik.')]
    await riset.followUp(channel, 'cari juga di web', { subtype: 'file_share', files })
    riset.model.play({ supervisor: () => rewrite() })
    expect((await riset.followUp(channel, 'lebih ringkas')).text).toContain('Ekspor kopi')
  })

  test('is replaced by a later one of its name, and “this file” is the one in that message', async () => {
    const { addFile } = riset.slack
    play('penjualan BYD')
    const { say } = await mention('cepat: penjualan BYD', [
      addFile('mobil.txt', 'Penjualan BYD 15.429.'),
    ])
    play('penjualan BYD')
    const revised = await say('ini revisinya', [addFile('mobil.txt', 'Penjualan BYD 16.000.')])
    expect(revised.text).toMatch(/16\.000.*digantikan/s)
    expect(revised.text).not.toContain('BYD 15.429')

    play('penjualan')
    await say('ringkas file ini', [addFile('teh.txt', 'Harga teh naik.')])
    expect(titles()).toEqual(['teh.txt'])

    play('harga')
    await say('Dari file ini: bagaimana harganya?', [addFile('lada.txt', 'Harga lada turun.')])
    expect(titles()).toEqual(['lada.txt'])
  })

  test('from before Riset was brought into a thread counts, but not an outsider’s', async () => {
    const channel = riset.slack.addChannel()
    const post = (user, name, fields) => {
      const files = [riset.slack.addFile(name, `Harga pala menurut ${name} naik.`)]
      channel.messages.push({ ts: riset.slack.nextTs(), user, text: '', files, ...fields })
    }
    post(ASKER, 'ours.txt')
    post('UPARTNER', 'theirs.txt', { thread_ts: channel.messages[0].ts })
    play('harga pala')
    await riset.followUp(channel, '<@UBOT> bagaimana harga pala?')

    expect(titles()).toEqual(['ours.txt'])
  })

  test('goes with its thread when that is forgotten', async () => {
    const { channel, say, text } = await mention('', [riset.slack.addFile('a.txt', 'Rahasia.')])
    expect(text).toContain('What do you want to know?')
    const stored = () => riset.sql(`select from attachments where file ->> 'name' = 'a.txt'`)
    expect(await stored()).toHaveLength(1)
    await say('forget')
    await riset.click(channel.messages.at(-1), 'Delete')
    await riset.settled()

    expect(await stored()).toEqual([])
  })
})

describe('a link', () => {
  test('that a person gave is read, and one that leads nowhere or is not allowed is named', async () => {
    play('cadangan nikel')
    const closed = site.url.replace('127.0.0.1', 'localhost')
    const { text } = await riset.ask(
      `quick: nickel reserves? ${site.url}/nikel, ${site.url}/gone ${closed}/nikel`,
    )

    expect(text).toMatch(
      /21 juta ton\. \[\\\[1\\\]\]\(http:\/\/127.0.0.1:\d+\/nikel#:~:text=Cadangan\S+\)/,
    )
    expect(text).toMatch(/gone` \(not found\)/)
    expect(text).toMatch(/localhost.*has not allowed/)
    expect(site.visited().filter((path) => path === '/nikel')).toHaveLength(1)
  })

  test('that was read is ruled out once its site is banned', async () => {
    play('cadangan nikel')
    const { channel } = await riset.ask(`quick: nickel reserves? ${site.url}/nikel`)
    await riset.command(channel, 'remember: -site:127.0.0.1')
    play('cadangan nikel')
    const { text } = await riset.followUp(channel, 'and how large are they?')

    expect(text).toContain('its site is ruled out')
    expect(titles()).toEqual([])
  })

  test('in a page can be followed by its id, and no address that a model types is', async () => {
    const read = (link) => ({ toolCalls: [['read', { document: link }]] })
    play('produksi bauksit', {
      periset({ step, results }) {
        if (step === 0) return search(`produksi bauksit ${site.url}/nikel`)
        if (step === 1) return read(`${site.url}/nikel`)
        if (step === 2) return read(tagged(results[0], 'link')[0].id)
        return record(
          ...tagged(results[2], 'passage').map(({ id, text }) => ({ text, cites: [id] })),
        )
      },
    })
    const { text } = await riset.ask(`cepat: produksi bauksit menurut ${site.url}/rilis`)

    expect(text).toContain('Kalimantan 19 juta ton')
    expect(site.visited()).not.toContain('/nikel')
    expect(riset.model.callsBy('periset').at(-1).results[0]).not.toContain('lampiran.txt')
  })
})

describe('code enforces', () => {
  test('site: and since:, in follow-ups too, whatever the model asks for', async () => {
    play('ekspor kopi site:blog.example since:any')
    const { channel, text } = await riset.ask('cepat: ekspor kopi site:resmi.example since:2024')
    await riset.followUp(channel, 'ada lagi?')

    expect(titles()).toEqual(['Resmi'])
    expect(text).toContain('hanya yang bertanggal 2024-01-01')
    expect((await riset.command(channel, 'kopi since:kemarin')).text).toContain('since:kemarin')
  })

  test('a channel’s banned sites, also against what was stored before the ban', async () => {
    play('ekspor kopi meroket')
    const { channel, text } = await riset.ask('cepat: ekspor kopi')
    expect(text).toContain('90%')
    const { text: noted } = await riset.command(channel, 'remember: -site:blog.example')
    play('ekspor kopi')
    const { calls } = await riset.followUp(channel, 'seberapa besar naiknya?')

    expect(noted).toContain('I will take no source from')
    // The supervisor's own memory of the first run is beyond reach, but it can cite nothing.
    const told = calls.map((call) => (call.agent === 'supervisor' ? call.system : call.everything))
    expect(told.join()).not.toMatch(/<(passage|finding)[^<]*90%/)
    expect(titles()).toContain('Resmi')
  })

  test('“use only these”, from the middle of a run until it is lifted', async () => {
    const writer = hold(looksFor('ekspor kopi'), ({ step }) => step === 0)
    riset.model.play({ supervisor: writer.behaviour })
    const channel = riset.slack.addChannel()
    await riset.command(channel, 'cepat: ekspor kopi')
    await writer.reached
    const files = [riset.slack.addFile('kami.txt', 'Ekspor kopi kami 40 ton.')]
    await riset.say(channel, 'pakai file ini saja', { subtype: 'file_share', files })
    await riset.heard()
    writer.release()
    await riset.settled()
    await riset.followUp(channel, 'ada lagi?')
    expect([titles(), tavily.requests]).toEqual([['kami.txt'], []])

    await riset.followUp(channel, 'cari juga di web')
    expect(titles()).toContain('Resmi')
  })

  test.each([
    [
      'a passage of the library, parted by operators',
      'proyek rajawali lang:id intitle:menargetkan ekspor kakao',
      [],
    ],
    ['a passage of the library', 'rajawali MENARGETKAN ekspor kakao, ke mana', []],
    [
      'an attachment',
      'kami akan membeli pabrik cengkih',
      ['Tahun depan kami akan membeli pabrik cengkih.'],
    ],
  ])('that no outside query has five words in a row from %s', async (_, query, texts) => {
    play('x', {
      periset: (call) =>
        [search('ekspor kakao'), search(query, 'ekspor kopi')][call.step] ??
        researches({ ...call, step: 1 }),
    })
    const { text } = await mention(
      'cepat: rencana ekspor',
      texts.map((one) => riset.slack.addFile('a.txt', one)),
    )

    expect(tavily.requests.map((request) => request.query)).toEqual(['ekspor kakao', 'ekspor kopi'])
    expect(text).not.toContain('teks privat')
  })

  test('the same for what a model was shown of a file that is since replaced', async () => {
    const plan = (text) => [riset.slack.addFile('rencana.txt', text)]
    play('pabrik cengkih')
    const { say } = await mention('cepat: pabrik', plan('Kami akan membeli pabrik cengkih.'))
    tavily.requests.length = 0
    play('kami akan membeli pabrik cengkih')
    await say('ini revisinya', plan('Rencana pabrik batal.'))

    expect(riset.model.callsBy('periset')[1].results[0]).toContain('kept from the web')
    expect(tavily.requests).toEqual([])
  })

  test('“don’t search the web”, which leaves the library in', async () => {
    play('ekspor kakao')
    await riset.ask('cepat: ekspor kakao, tidak usah cari di web')

    expect([titles(), tavily.requests]).toEqual([['proyek'], []])
  })

  test('in:, until a reply changes it', async () => {
    play('ekspor kakao kopi')
    const files = [riset.slack.addFile('kami.txt', 'Ekspor kopi kami 40 ton.')]
    const { text, say } = await mention('quick: cocoa exports in:library', files)
    expect([titles(), tavily.requests]).toEqual([['proyek'], []])
    expect(text).toContain('only from the team’s library')

    play('ekspor kakao kopi')
    await say('di:web ada lagi?')
    expect(titles()).toEqual(['Blog', 'Lama', 'Resmi'])
  })

  const limited = (sources, prompt = 'Kakao\nekspor kakao') => [
    'agent-periset',
    { prompt, sources },
  ]
  const delegates = (...toolCalls) =>
    riset.model.play({ supervisor: ({ step }) => (step === 0 ? { toolCalls } : write()) })

  test('a limit that the supervisor gives one slice on all, and in follow-ups, which it cannot lift', async () => {
    delegates(limited(undefined, 'Kopi\nekspor kopi'), limited('no-web'))
    const { channel, text } = await riset.ask(
      'our export plans, and let none of it leave the house',
    )
    const [{ body }] = riset.model.callsBy('supervisor')
    const tool = body.tools.find((one) => one.function.name === 'agent-periset').function
    expect(tool.parameters.properties.sources.enum).toContain('no-web')
    expect(tool.parameters.required).not.toContain('sources')
    expect([titles(), tavily.requests]).toEqual([['proyek'], []])
    expect(text).toContain('no web search')

    delegates(limited('any', 'Kopi\nharga kopi'), limited('web', 'Pala\nharga pala'))
    await riset.followUp(channel, 'and prices?')
    expect(tavily.requests).toEqual([])
    play('ekspor kopi')
    await riset.followUp(channel, 'search the web too')
    expect(titles()).toContain('Resmi')
  })

  test('the supervisor’s limit to a file, which is asked for if there is none', async () => {
    delegates(limited('thread', 'Kopi\nekspor kopi'))
    const { channel, text } = await riset.ask('quick: exports, going by my notes and nothing else')
    expect(text).toContain('attach it here')
    const files = [riset.slack.addFile('kami.txt', 'Ekspor kopi kami 40 ton.')]
    const answer = await riset.followUp(channel, '', { subtype: 'file_share', files })

    expect([titles(), tavily.requests]).toEqual([['kami.txt'], []])
    expect(answer.text).toContain('Only what was given')
  })

  test('that nothing goes outside when no model reads a clause about the web', async () => {
    riset.model.play({ supervisor: () => ({ status: 400 }) })
    const { text } = await riset.ask(
      'quick: Rajawali takeover price. Keep it away from the internet.',
    )
    expect(text).toContain('no query went outside')
    await riset.ask('quick: Rajawali takeover price\nDo not search online')
    play('harga akuisisi')
    await riset.ask('quick: Rajawali takeover price. Do not search online.')
    expect(tavily.requests).toEqual([])

    riset.model.play({ supervisor: () => ({ status: 400 }) })
    await riset.ask('quick: farmers who do not use the internet in Maluku')
    expect(tavily.requests[0].query).toBe('farmers who do not use the internet in Maluku')
  })

  test('the operator’s limits on outside search and on a folder', async () => {
    play('laba kuartal perusahaan')
    expect(
      (await riset.ask('cepat: laba kuartal', riset.slack.addChannel({ id: 'CFINANCE' }))).text,
    ).toContain('12%')
    tavily.requests.length = 0
    const { text } = await riset.ask(
      'cepat: laba kuartal',
      riset.slack.addChannel({ id: 'COFFLINE' }),
    )

    expect(text).toContain('tidak menemukan')
    expect(tavily.requests).toEqual([])
  })
})

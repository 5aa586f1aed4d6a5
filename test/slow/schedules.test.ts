import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, beforeEach, describe, expect, test } from 'vitest'
import { createFiring } from '../../src/features/schedules/firing.ts'
import {
  factsIn,
  hold,
  json,
  judges,
  record,
  research,
  search,
  tagged,
} from '../support/scripts.ts'
import { buttonsIn } from '../support/slack-rules.ts'
import { newFolder } from '../support/storage.ts'
import { cardsIn, repliesTo, shown, useWatching } from '../support/watching.ts'
import { ASKER, until } from '../support/workspace.ts'

const PRICES =
  '# Harga motor listrik\n\nHarga motor listrik Volta pada 2026 adalah Rp 17 juta.\n\nSubsidi motor listrik pada 2026 sebesar Rp 7 juta per unit.'
const library = newFolder({ 'harga.md': PRICES })
const riset = useWatching({ RISET_LIBRARY: library })

const TOPIC = 'harga motor listrik'
/** Mondays at 09:00 WIB, from 4 January 2027. */
const monday = (week) => Date.UTC(2027, 0, 4 + 7 * week, 2)
const labelsIn = (message) => buttonsIn(message).map(({ text }) => text.text)
const agents = () => [...new Set(riset.model.calls.map(({ agent }) => agent))]

/** Records each line that has a price, under a name made of its first words. */
function periset(call) {
  if (call.step === 0) return search(TOPIC)
  const findings = tagged(call.results[0], 'passage').flatMap(({ id, text }) =>
    [...text.matchAll(/^.*?(Volta|[Ss]ubsidi|Gesits).*?Rp ([\d,]+) juta.*$/gm)].map(
      ([line, subject, value]) => ({
        text: line,
        cites: [id],
        figures: [{ figure: value, subject, measure: 'harga' }],
      }),
    ),
  )
  return record(...findings)
}
const play = (overrides) =>
  riset.model.play({
    supervisor: () => research(TOPIC),
    periset,
    penulis: (call) => json({ answer: factsIn(call) }),
    ...overrides,
  })

/** Waits until the library holds the file as it is now. */
async function shelve(name, text) {
  if (text) writeFileSync(join(library, name), text)
  else rmSync(join(library, name), { force: true })
  const query = {
    text: TOPIC,
    language: 'id',
    limit: 12,
    signal: new AbortController().signal,
  }
  await until(async () => {
    const own = (await riset.server.sources.search(query)).excerpts.filter(({ source }) =>
      source.location.endsWith(name),
    )
    return text
      ? text
          .split('\n\n')
          .slice(1)
          .every((line) => own.some((one) => one.text.includes(line)))
      : own.length === 0
  })
}

async function scheduled(text = `setiap senin jam 9 pagi ${TOPIC}`, fields = {}) {
  const channel = riset.slack.addChannel()
  return { channel, answer: await riset.command(channel, text, fields) }
}

beforeEach(() => {
  riset.time = new Date('2027-01-01T00:00Z')
  riset.slack.liftRateLimits()
  play()
})
afterEach(() => riset.sql('delete from schedules'))

describe('making a schedule', () => {
  test.each([
    [
      'every monday 09:00 scooter prices',
      'every Monday at 09:00 WIB',
      /4 Jan 2027, 09:00 · .*11 Jan.* · .*18 Jan/,
    ],
    [
      'tiap hari pukul 07.30 WITA harga beras',
      'setiap hari pukul 07.30 WITA',
      /2 Jan 2027.*07.30 · .*3 Jan.* · .*4 Jan/,
    ],
    [
      'setiap tanggal 1 harga beras',
      'tanggal 1 pukul 09.00 WIB',
      /1 Jan 2027.* · .*1 Feb.* · .*1 Mar/,
    ],
    [
      'every "0 8 * * 1-5" Europe/London rice prices',
      '08:00 Europe/London',
      /1 Jan.* · .*4 Jan.* · .*5 Jan/,
    ],
  ])('“%s” is said back in words, with its next three times', async (text, words, times) => {
    const { answer } = await scheduled(text)
    expect(answer.text).toContain(words)
    expect(answer.text).toMatch(times)
  })

  test.each([
    ['every 15 minutes rice prices', 'at least 60 minutes apart'],
    ['every other monday rice prices', 'every monday'],
    ['setiap senin jam 9 harga beras WITA', 'tepat setelah jam'],
    ['rice prices every day at 9am', 'Shall I run “every day'],
    ['harga beras setiap senin jam 9', 'Jalankan “setiap senin'],
    ['every monday 09:00', 'Say when and what'],
    ['every monday 09:00 goal: find rice prices', 'Set the goal first'],
  ])('“%s” gets an example or a proposal, and makes none', async (text, said) => {
    expect((await scheduled(text)).answer.text).toContain(said)
    expect(await riset.sql('select from schedules')).toEqual([])
  })

  test('a plain request is proposed with a button, and the same schedule is made only once', async () => {
    const { channel, answer } = await scheduled(`tolong pantau ${TOPIC} tiap senin`)
    expect(labelsIn(answer)).toEqual(['Jalankan', 'Riset sekali saja'])
    expect(await riset.sql('select from schedules')).toEqual([])

    expect((await riset.clickAnswer(answer, channel, 'Jalankan')).text).toContain(
      `Dijadwalkan: “${TOPIC}”, setiap Senin`,
    )
    expect((await riset.clickAnswer(answer, channel, 'Jalankan')).text).toContain('sudah ada')
    expect(riset.model.calls).toEqual([])
  })

  test('the list pauses, resumes, runs and deletes one, and only in its own channel', async () => {
    const { channel } = await scheduled(`every monday 09:00 ${TOPIC}`)
    const list = () => riset.command(channel, 'list')
    const press = async (label, where = channel) =>
      (await riset.clickAnswer(await list(), where, label)).text
    expect(labelsIn(await list())).toEqual(['Jeda', 'Jalankan sekarang', 'Hapus'])
    expect(await press('Hapus', riset.slack.addChannel())).toContain('tidak ada di sini')

    await press('Jeda')
    await riset.at(monday(0))
    expect(channel.messages).toEqual([])
    expect(await press('Lanjutkan')).toContain('11 Jan')
    await press('Jalankan sekarang')
    await riset.settled()
    expect(cardsIn(channel)).toHaveLength(1)
    await press('Hapus')
    expect(labelsIn(await list())).toEqual([])
  })
})

describe('an occurrence', () => {
  const runs = async () =>
    (
      await riset.sql(
        `select from runs join schedules on request ->> 'scheduleId' = schedules.id::text`,
      )
    ).length

  test('fires once among racing ticks, once after downtime, and never on top of the last', async () => {
    await scheduled()
    const held = hold(periset)
    play({ periset: held.behaviour })
    await riset.at(monday(0) - 1)
    expect(await runs()).toBe(0)

    riset.time = new Date(monday(3))
    const replica = process.env.TEST_DATABASE_URL ? await riset.startReplica() : undefined
    await Promise.all(
      [riset.server, replica ?? riset.server].map(({ available }) => createFiring(available)()),
    )
    await held.reached
    riset.time = new Date(monday(4))
    await createFiring(riset.server.available)()
    held.release()
    await riset.settled()
    await replica?.close()

    expect(await runs()).toBe(1)
    expect(await riset.sql('select next_at from schedules')).toEqual([
      { next_at: new Date(monday(5)) },
    ])
  })

  test('keeps its wall time across daylight saving, in the asker’s own zone', async () => {
    riset.slack.people.UNEWYORK = { tz: 'America/New_York' }
    riset.time = new Date('2027-03-13T00:00Z')
    await scheduled('every day 9am digest', { user_id: 'UNEWYORK' })
    const next = async () => (await riset.sql('select next_at from schedules'))[0].next_at

    expect(await next()).toEqual(new Date('2027-03-13T14:00Z'))
    await riset.at(await next())
    expect(await next()).toEqual(new Date('2027-03-14T13:00Z'))
  })

  test('whose channel is gone pauses and tells its owner, and whose owner is gone tells the channel', async () => {
    const { channel: archived } = await scheduled()
    const { channel } = await scheduled(undefined, { user_id: 'ULEAVER' })
    archived.isArchived = true
    riset.slack.people.ULEAVER = { deleted: true }
    await riset.at(monday(0))

    expect(shown(riset.slack.directWith(ASKER).messages.at(-1))).toContain(
      'tidak bisa lagi menulis di kanal',
    )
    expect(shown(channel.messages[0])).toContain('pembuatnya sudah keluar')
    expect(riset.model.calls).toEqual([])
    await riset.click(channel.messages[1], 'Lanjutkan')
    expect(await riset.sql('select author from schedules where pause is null')).toEqual([
      { author: ASKER },
    ])
  })

  test('that fails is never “nothing changed”, and the third in a row pauses its schedule', async () => {
    const { channel } = await scheduled()
    await riset.at(monday(0))
    play({ periset: () => ({ status: 401 }) })
    for (const week of [1, 2]) await riset.at(monday(week))
    const [report] = cardsIn(channel)

    expect(cardsIn(channel)).toHaveLength(1)
    expect(
      repliesTo(channel, report).match(/Pemeriksaan terjadwal gagal.*?menolak/gs),
    ).toHaveLength(2)
    expect(repliesTo(channel, report)).not.toContain('tidak ada yang baru')
    for (const week of [3, 4]) await riset.at(monday(week))
    expect(repliesTo(channel, cardsIn(channel)[1])).toContain('gagal tiga kali berturut-turut')
    expect(await runs()).toBe(4)
  })

  test('made in a thread is a signal there, and talk of “every day” makes none', async () => {
    const { channel } = await riset.ask(`cepat: ${TOPIC}`)
    await riset.followUp(channel, 'setiap hari kami menjual motor listrik')
    expect((await riset.followUp(channel, 'tiap senin jam 10 kita rapat ya')).text).toContain(
      'Jalankan “tiap senin',
    )
    expect(await riset.sql('select from schedules')).toEqual([])
    await riset.followUp(channel, 'setiap senin jam 9 cek lagi harganya')
    play()
    await riset.at(monday(0))

    expect(tagged(riset.model.calls[0].prompt, 'notification')[0].text).toContain(
      'cek lagi harganya',
    )
    expect(cardsIn(channel)).toHaveLength(1)
    expect(shown(channel.messages.at(-1))).toContain('tidak ada yang baru')
    expect((await riset.followUp(channel, 'stop')).text).toContain('jeda jadwal')
    expect((await riset.followUp(channel, 'stop schedule')).text).toContain('Dijeda')
  })

  test('of a digest sums up the minor events since the last one, and is silent with none', async () => {
    const { repo, channel } = await riset.watching('releases')
    await riset.command(channel, 'every monday 09:00 digest')
    await riset.happen(repo.openIssue({ title: 'Typo in <!channel>' }), repo.openPull())
    await riset.at(monday(0))
    await riset.at(monday(1))
    await riset.happen(repo.openPull())
    await riset.at(monday(2))

    expect(channel.messages.map(shown)).toEqual([
      expect.stringMatching(
        /Digest: 2 minor events.*Issue opened: 1 · Pull request opened: 1.*Typo in/s,
      ),
      expect.stringMatching(/Digest: 1 minor event /),
    ])
    expect(riset.model.calls).toEqual([])
  })
})

const REWORDED =
  '# Harga motor listrik\n\nSepanjang 2026, motor listrik Volta dijual dengan harga Rp 17 juta.\n\nPemerintah memberi subsidi Rp 7 juta untuk tiap motor listrik pada 2026.'
const GESITS = '# Harga Gesits\n\nHarga motor listrik Gesits pada 2026 adalah Rp 28 juta.'

/** No change, a reworded document, a revised figure, a new document. Returns the agents of each week. */
async function fourWeeks(reworded = REWORDED) {
  await shelve('gesits.md')
  await shelve('harga.md', PRICES)
  const { channel } = await scheduled()
  const called = []
  const edits = [
    [],
    [],
    ['harga.md', reworded],
    ['harga.md', reworded.replace('Rp 17 juta', 'Rp 17,4 juta')],
    ['gesits.md', GESITS],
  ]
  for (const [week, edit] of edits.entries()) {
    if (edit.length > 0) await shelve(...edit)
    play()
    await riset.at(monday(week))
    called.push(agents())
  }
  const [first, revised, added, ...more] = cardsIn(channel)
  expect(more).toEqual([])
  expect(repliesTo(channel, first).match(/tidak ada yang baru/g)).toHaveLength(2)
  expect(shown(revised)).toMatch(/1 berubah, 0 baru.*Rp 17,4 juta.*Sebelumnya: Rp 17 juta/)
  expect(repliesTo(channel, revised)).toMatch(
    /^[^#]*### Berubah sejak laporan terakhir\s+- [^\n]*Rp 17,4 juta\. \[1\] \*Sebelumnya:\* Rp 17 juta \[2\]\n\n### Keadaan sekarang.*\[2\].*sebagaimana dibaca/s,
  )
  expect(repliesTo(channel, revised)).toMatch(
    /naik Rp 0,4 juta \(2,4%\).*Rp 17,4 juta − Rp 17 juta = Rp 0,4 juta.*sebelumnya \[2\].*sekarang \[1\]/s,
  )
  expect(repliesTo(channel, added)).toMatch(
    /^[^#]*### Baru sejak laporan terakhir\s+- [^\n]*Gesits[^\n]*Rp 28 juta[^\n]*\n\n### Keadaan sekarang/,
  )
  expect(channel.messages.map(shown).join()).not.toContain('Tidak ditemukan lagi')
  return { channel, called }
}

describe('four weeks of a changing library', () => {
  test('post twice after the first report, and the writer is called only then', async () => {
    const { channel, called } = await fourWeeks()
    expect(called.map((week) => week.includes('penulis'))).toEqual([true, false, false, true, true])
    expect(called.slice(1, 3).map((week) => week.includes('penyunting'))).toEqual([false, true])
    expect(tagged(riset.model.callsBy('periset')[0].prompt, 'found-last-time')).toContainEqual(
      expect.objectContaining({
        subject: 'Volta',
        period: '2026',
        text: expect.stringContaining('17,4'),
      }),
    )

    await shelve('gesits.md')
    await riset.at(monday(5))
    expect(cardsIn(channel)).toHaveLength(3)
    expect(shown(channel.messages.at(-1))).toMatch(
      /Tidak ditemukan lagi.*Gesits.*bukan berarti tidak lagi benar/s,
    )

    await shelve('harga.md', REWORDED)
    play({ penyunting: judges(() => true) })
    await riset.at(monday(6))
    expect(shown(channel.messages.at(-1))).toContain('Pemeriksaan terjadwal gagal')
    play()
    await riset.at(monday(7))
    expect(shown(cardsIn(channel)[3])).toContain('Sebelumnya: Rp 17,4 juta')
  })

  test('tell what the researcher no longer looks at, once the editor finds that it has changed', async () => {
    await shelve('gesits.md')
    await shelve('harga.md', PRICES)
    const { channel } = await scheduled()
    await riset.at(monday(0))
    await shelve(
      'harga.md',
      PRICES.replace(/Harga motor listrik Volta.*\n\n/, '').replace('Subsidi', 'Pajak'),
    )
    play({
      periset: (call) => (call.step === 0 ? search('panen padi') : record()),
      penyunting: judges((text) => text.startsWith('Subsidi')),
    })
    await riset.at(monday(1))

    const [, card] = cardsIn(channel)
    expect(shown(card)).toMatch(/2 berubah, 0 baru.*Pajak motor.*Sebelumnya: Subsidi motor/)
    expect(repliesTo(channel, card)).toMatch(/### Tidak ada lagi di sumbernya\s+- [^\n]*Volta/)
    await shelve('harga.md', PRICES)
  })

  test('lose nothing that a failed researcher was shown', async () => {
    await shelve('gesits.md', GESITS)
    const { channel } = await scheduled()
    const onlyVolta = (call) =>
      periset({ ...call, results: call.results.map((text) => text.replaceAll('Gesits', '')) })
    const both = () => research(TOPIC, 'merek lain')
    const second = (call) => (call.step === 0 ? periset(call) : { status: 400 })
    play({
      supervisor: both,
      periset: (call) => (call.prompt.includes('merek lain') ? second : onlyVolta)(call),
    })
    await riset.at(monday(0))
    play({ supervisor: both })
    await riset.at(monday(1))
    expect(shown(cardsIn(channel)[1])).toMatch(/1 baru.*Gesits/)
  })

  test('do the same with no model, where a goal says that it needs one', async () => {
    await riset.start({ RISET_MODEL: '', RISET_MODEL_URL: '', RISET_MODEL_KEY: '' })
    // With no editor, other words would be news.
    expect((await fourWeeks(`${PRICES}\n\nDiperbarui 18 Mei 2026.`)).called.flat()).toEqual([])

    const { channel, answer } = await scheduled('goal: find three sources on scooters')
    expect([answer.text, channel.messages]).toEqual([
      expect.stringContaining('Goals need a model'),
      [],
    ])
  })
})

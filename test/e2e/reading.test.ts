import { writeXlsx } from 'hucre'
import { PDFDocument } from 'pdf-lib'
import { afterEach, describe, expect, test, vi } from 'vitest'
import { DEPTH_LIMITS } from '../../src/research/depths.ts'
import {
  factsIn,
  hold,
  json,
  leads,
  record,
  research,
  search,
  tagged,
  write,
} from '../support/scripts.ts'
import { newFolder } from '../support/storage.ts'
import { useWorkspace } from '../support/workspace.ts'

const CROPS = ['Cocoa', 'Coffee', 'Cloves', 'Nutmeg']
const letters = (n) => String.fromCharCode(97 + Math.floor(n / 26), 97 + (n % 26))
const filler = (crop, n) =>
  `Growers of ${crop} in district ${letters(n)} sell through cooperatives. `.repeat(9)
/** Each chapter is too long to share a part with another. */
const YEARBOOK = CROPS.map(
  (crop, at) =>
    `# ${crop}\n\n${crop} exports were ${at + 11} tonnes.\n\n${Array.from({ length: 24 }, (_, n) => filler(crop, n)).join('\n\n')}`,
).join('\n\n')
const SALES = [
  'Branch,Units',
  ...Array.from({ length: 300 }, (_, n) => `Shop ${letters(n)},${n}`),
].join('\n')

const riset = useWorkspace({
  settings() {
    const open = newFolder({ 'yearbook.md': YEARBOOK, 'alpha.md': 'Alpha held less cash.' })
    const finance = newFolder({ 'payroll.md': 'The payroll was 77 million.' })
    return { RISET_LIBRARY: `${open},${finance}=CFINANCE` }
  },
})

afterEach(() => vi.restoreAllMocks())

const use = (tool, input) => ({ toolCalls: [[tool, input]] })
const lastOf = ({ results }) => results.at(-1) ?? ''
const lineWith = (text, words) => {
  const { id, text: whole } = tagged(text, 'passage').find((one) => one.text.includes(words))
  return { text: whole.split('\n').find((line) => line.includes(words)), cites: [id] }
}
/** A researcher that takes these steps. Each is given the last result, and the whole call. */
const takes =
  (...steps) =>
  (call) => {
    const step = steps[call.step] ?? steps.at(-1)
    return typeof step === 'function' ? step(lastOf(call), call) : step
  }
const play = (periset, others) =>
  riset.model.play({
    supervisor: leads('Slice'),
    periset,
    penulis: (call) => json({ title: 'Answer', answer: factsIn(call) }),
    ...others,
  })
const results = () => riset.model.callsBy('periset').at(-1).results

async function mention(text, ...files) {
  const channel = riset.slack.addChannel()
  const given = files.map((file) => riset.slack.addFile(...file))
  const root = await riset.say(channel, `<@UBOT> ${text}`, { subtype: 'file_share', files: given })
  await riset.settled()
  const say = (words) => riset.followUp(channel, words, { thread_ts: root })
  return { say, ...riset.threadIn({ messages: [{}, ...channel.messages] }) }
}

async function pdfOf(...pages) {
  const pdf = await PDFDocument.create()
  for (const text of pages) pdf.addPage().drawText(text, { x: 60, y: 400, size: 11 })
  return Buffer.from(await pdf.save())
}

describe('a researcher', () => {
  test('lists the library, reads an outline and then a section, and sees no folder of another channel', async () => {
    play(
      takes(
        use('list', {}),
        (last) => use('read', { document: tagged(last, 'document').at(-1).id }),
        (last) => use('read', { document: tagged(last, 'passage')[0].document, section: 'cloves' }),
        use('read', { document: 'd3' }),
        (_, call) => record(lineWith(call.results[2], 'exports were')),
      ),
    )
    const { text } = await riset.ask('how much was exported in cloves?')

    expect(results()[0]).toContain('2 of 2 documents matched')
    expect(results()[1]).toContain('# Cocoa\n# Coffee\n# Cloves\n# Nutmeg')
    expect(results()[2]).not.toMatch(/Coffee|Nutmeg/)
    expect(results()[3]).toContain('You were shown no document')
    expect(JSON.stringify(riset.model.calls)).not.toContain('payroll')
    expect(text).toContain('Cloves exports were 13 tonnes.')
    expect(text).toContain('md: read 24 of 96 passages.')
  })

  test('reads a page, and is told if there is none', async () => {
    const pdf = await pdfOf(
      'The harvest began early.',
      'Pepper sold for 41 dollars.',
      'Rain came late.',
    )
    play(
      takes(
        use('read', { document: 'd1', pages: [9] }),
        use('read', { document: 'd1', pages: [2] }),
        (last) => record(lineWith(last, 'Pepper')),
      ),
    )
    const { text } = await mention('what is on page 2?', ['crops.pdf', pdf])

    expect(results()[0]).toBe('It has pages 1 to 3.')
    expect(text).toContain('Pepper sold for 41 dollars.')
    expect(text).toContain('crops.pdf: read 1 of 3 pages.')
  })

  test('is told how much a search left out, and reads on from a passage', async () => {
    const rows = Array.from({ length: 600 }, (_, n) => `Java,${1500 + n},${n * 7 + 3}`)
    const csv = ['Island,Plot,Yield', ...rows].join('\n')
    play(
      takes(
        search('Java yield'),
        search('plot 1500'),
        (last) => use('read', { after: lineWith(last, 'Plot: 1500').cites[0] }),
        (last) => record(lineWith(last, 'Plot: 1530')),
      ),
    )
    const { text } = await mention('what did plot 1530 yield?', ['plots.csv', csv])

    const [, matched] = /“Java yield”: (\d+) matched, 12 shown/.exec(results()[0])
    expect(Number(matched)).toBeGreaterThan(30)
    expect(results()[2]).not.toContain('Plot: 1500')
    expect(results()[2]).toMatch(/\d+ more passages follow/)
    expect(text).toContain('Yield: 213')
  })

  test('goes on with only its findings once it has recorded them, and may not repeat a call', async () => {
    const readOf = (section) => use('read', { document: 'd1', section })
    const recordMore = (_, call) =>
      use('recordFindings', { findings: [lineWith(call.results[0], 'exports were')], more: true })
    const first = takes(readOf('Cocoa'), readOf('Cocoa'), recordMore)
    const second = takes(readOf('Nutmeg'), (last) => record(lineWith(last, 'exports were')))
    play((call) => (call.prompt.includes('Go on from here') ? second : first)(call))
    const { text } = await mention('cocoa and nutmeg exports', ['book.md', YEARBOOK])

    const calls = riset.model.callsBy('periset')
    expect(calls[2].results[1]).toContain('You have made that call')
    expect(calls[3].everything).toContain('Cocoa exports were 11 tonnes.')
    expect(calls[3].everything).not.toContain('Growers of Cocoa')
    expect(text).toMatch(/Cocoa exports were 11 tonnes.*Nutmeg exports were 14 tonnes/s)
  })

  test('must record before it reads more than its context should hold', async () => {
    const reads = CROPS.map((section) => use('read', { document: 'd1', section }))
    play(
      takes(...reads, { toolCalls: CROPS.flatMap((crop) => search(crop).toolCalls) }, (_, call) =>
        record(lineWith(call.results[0], 'exports were')),
      ),
    )
    const { text } = await mention('all exports', ['book.md', YEARBOOK])

    const isRefused = results().map((one) => one.startsWith('Record your findings so far'))
    expect(isRefused).toEqual([...CROPS.map(() => false), ...CROPS.map(() => true)])
    expect(text).toContain('Cocoa exports were 11 tonnes.')
  })
})

describe('a query', () => {
  const ask = (sql) => use('query', { documents: ['d1'], sql })

  test('gives the top rows and their mean from a whole workbook, also in a follow-up', async () => {
    const rows = Array.from({ length: 34 }, (_, n) => [
      `Province ${letters(n)}`,
      ((n * 7) % 34) * 10 + 5,
    ])
    const total = ['Total', rows.reduce((sum, [, value]) => sum + value, 0)]
    const sheets = [{ name: 'Data', rows: [['Province', 'Farms'], ...rows, total] }]
    const top = 'select province, farms from farms order by farms desc limit 5'
    const cite = (text) => (last) => ({ text, cites: [tagged(last, 'passage')[0].id] })
    play(
      takes(
        ask(),
        ask(top),
        ask(`select avg(farms) as mean from (${top})`),
        (last, call) =>
          record(
            cite('Province bd has the most farms, 335.')(call.results[1]),
            cite('The five highest have a mean of 315 farms.')(last),
            cite('The five highest have a mean of 351 farms.')(last),
          ),
        record(),
      ),
    )
    const { text, say } = await mention('the five highest, and their mean', [
      'farms.xlsx',
      Buffer.from(await writeXlsx({ sheets })),
    ])

    expect(results()[0]).toContain('farms: 34 rows')
    expect(text).toContain('Province bd has the most farms, 335.')
    expect(text).toContain('a mean of 315 farms')
    expect(text).not.toContain('351')
    expect(text).not.toMatch(/read \d+ of/)

    play(
      takes(ask('select sum(farms) as farms from farms'), (last) =>
        record(cite('There are 5,780 farms in all.')(last)),
      ),
    )
    expect((await say('and how many are there in all?')).text).toContain('5,780 farms')
  })

  test('does not hide how little was read of another file', async () => {
    const sum = use('query', { documents: ['d1', 'd2'], sql: 'select sum(units) from sales' })
    play(
      takes(sum, search('cocoa exports'), (last) => record(lineWith(last, 'Cocoa exports were'))),
    )
    const { text } = await mention(
      'what do these say?',
      ['sales.csv', SALES],
      ['book.md', YEARBOOK],
    )

    expect(text).toMatch(/md: read \d+ of 96 passages/)
  })

  test('that brings a figure of its own, or reads a file, gives nothing to cite', async () => {
    play(
      takes(
        ask('select sum(units) + 43188 from sales'),
        ask(`select * from read_text('package.json')`),
        record(),
      ),
    )
    const { text } = await mention('total units?', ['sales.csv', SALES])

    expect(results()[0]).toContain('cannot be evidence')
    expect(results().flatMap((one) => tagged(one, 'passage'))).toEqual([])
    expect(text).toContain('sales.csv: read 0 of 300 rows.')
  })
})

describe('a document that is read whole', () => {
  const isPart = (call) => call.tools.join() === 'recordFindings'
  const summarises = (call) =>
    isPart(call)
      ? record(lineWith(call.prompt, 'exports were'))
      : use('readAll', { documents: ['d1'] })
  const chaptersRead = () =>
    riset.model
      .callsBy('periset')
      .filter(isPart)
      .map(({ prompt }) => tagged(prompt, 'chapter')[0].text)

  test('has each chapter read once, through a restart, and reported in order', async () => {
    const last = hold(
      summarises,
      (call) => isPart(call) && call.prompt.includes('Growers of Cocoa'),
    )
    play(last.behaviour)
    const channel = riset.slack.addChannel()
    const files = [riset.slack.addFile('book.md', YEARBOOK)]
    await riset.say(channel, '<@UBOT> summarise each chapter', { subtype: 'file_share', files })
    await last.reached
    const isStored = async () => {
      const [slice] = await riset.sql(`select findings from slices where state = 'open'`)
      expect(slice.findings).toHaveLength(3)
    }
    await vi.waitFor(isStored, 20_000)
    await riset.stop()
    play(summarises)
    await riset.start()
    await riset.settled()

    const { text } = riset.threadIn({ messages: [{}, ...channel.messages] })
    expect(riset.model.callsBy('periset')).toHaveLength(1)
    expect(chaptersRead()).toEqual(['Cocoa'])
    expect(
      tagged(riset.model.callsBy('penulis')[0].prompt, 'finding').map(({ chapter }) => chapter),
    ).toEqual(CROPS)
    expect(text).toContain('md: read all of it.')
  })

  test('is read once however it is named, and says what it skipped though it found nothing', async () => {
    vi.spyOn(DEPTH_LIMITS.standard, 'parts', 'get').mockReturnValue(3)
    const calls = [{ documents: ['d1'] }, { documents: ['d1'], section: 'Cocoa' }]
    play((call) => (isPart(call) ? record() : { toolCalls: calls.map((one) => ['readAll', one]) }))
    const { text } = await mention('list every mention of vanilla', ['book.md', YEARBOOK])

    expect(chaptersRead().sort()).toEqual(['Cloves', 'Cocoa', 'Coffee'])
    expect(text).toMatch(/no evidence.*read 72 of 96 passages\. Skipped, whole or in part: Nutmeg/s)
    expect(text).not.toContain('own words')
  })

  test('says what was skipped when the run may read no more', async () => {
    vi.spyOn(DEPTH_LIMITS.standard, 'parts', 'get').mockReturnValue(3)
    play(summarises)
    const { text } = await mention('summarise each chapter', ['book.md', YEARBOOK])

    expect(chaptersRead().sort()).toEqual(['Cloves', 'Cocoa', 'Coffee'])
    expect(text).toMatch(/md: read \d+ of \d+ passages\. Skipped, whole or in part: Nutmeg\./)
  })
})

describe('what is not found', () => {
  test('is looked for again, by the researcher and then by another, who is told what is known', async () => {
    const plan = [
      research('Exports\ncocoa and vanilla'),
      research('Vanilla\nvanilla alone'),
      write(),
    ]
    const notFound = ['Vanilla exports']
    const first = takes(search('zzz'), record(), search('cocoa exports'), (last) =>
      use('recordFindings', { findings: [lineWith(last, 'Cocoa exports were')], notFound }),
    )
    const second = takes(
      search('vanilla'),
      search('vanili'),
      use('recordFindings', { findings: [], notFound }),
    )
    play((call) => (call.prompt.includes('vanilla alone') ? second : first)(call), {
      supervisor: ({ step }) => plan[step],
    })
    const { text, outcome } = await riset.ask('exports of cocoa and vanilla')

    expect(riset.model.callsBy('periset')[2].results[1]).toContain('one look is too few')
    expect(riset.model.callsBy('periset').at(-1).prompt).toMatch(
      /Others have found this.*Cocoa exports were 11/s,
    )
    expect(outcome.usage.delegations.periset).toBe(2)
    expect(text).toMatch(/Made 4 look-ups, and read \d+ passages of 1 source\./)
  })

  test('because the subject is open gets one question back, whose answer is then researched', async () => {
    const question = 'Which company do you mean, Alpha or Beta?'
    play(takes(search('cash'), use('recordFindings', { findings: [], unclear: 'Alpha or Beta' })), {
      supervisor: ({ step }) => (step === 0 ? research('Cash') : use('askFirst', { question })),
    })
    const { channel, text } = await riset.ask('quick: was there a drop in cash?')
    expect(text).toContain(question)

    play(takes(search('Alpha cash'), (last) => record(lineWith(last, 'Alpha'))))
    expect((await riset.followUp(channel, 'Alpha')).text).toContain('Alpha held less cash.')
    expect(riset.model.callsBy('supervisor')[0].tools).not.toContain('askFirst')
  })
})

test.each([
  ['branch units', /Only \d+ of its rows are quoted/],
  ['which is the largest?', /Nothing in it was added up or ranked/],
])('with no model, “%s” gets the table’s size and columns', async (question, remark) => {
  riset.model.play({ supervisor: () => ({ status: 401 }) })
  const { text } = await mention(question, ['sales.csv', SALES])

  expect(text).toContain('sales.csv has a table: 300 rows, columns: Branch; Units.')
  expect(text).toMatch(remark)
})

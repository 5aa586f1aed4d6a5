import { beforeEach, describe, expect, onTestFinished, test } from 'vitest'
import { linesOf } from '../../src/report/draft.ts'
import { countWords, sizeOf, textOf } from '../../src/report/length.ts'
import { startServe } from '../support/cli.ts'
import {
  ferries,
  isOutlining,
  isRevising,
  isSummarising,
  sectionOf,
} from '../support/long-report.ts'
import { hold, isFollowUp, json, judges, never, rules, tagged, write } from '../support/scripts.ts'
import { newStorage } from '../support/storage.ts'
import { until, useWorkspace } from '../support/workspace.ts'

const { library, models, topics, draftFor } = ferries()
const indonesian = ferries('id')
const riset = useWorkspace({ settings: { RISET_LIBRARY: library } })
const FOUR_PAGES = 'how are the ferries doing? 4 pages for the board'
const BOARD = { pages: 4, audience: 'the board' }

const play = (overrides, asked = BOARD) => riset.model.play({ ...models(asked), ...overrides })
const headingsIn = (text) => text.match(/(?<=^### The network has more ).*(?= each year)/gm)
const taskOf = (call) => {
  const part = isOutlining(call) ? 'outline' : (sectionOf(call) ?? 'summary')
  return isRevising(call) ? `${part} again` : String(part)
}
const tasksIn = (calls) =>
  calls
    .filter(({ agent }) => agent === 'penulis')
    .map(taskOf)
    .sort()
const lastOutcome = async () =>
  (await riset.sql('select outcome from runs order by started_at desc limit 1'))[0].outcome

/** A writer that does as usual, but for what `spoil` does to its reply. */
const spoiling = (spoil) => (call) => {
  const draft = draftFor(call)
  return spoil(draft, call) ?? json(draft)
}

beforeEach(() => riset.slack.liftRateLimits())

test('four pages for a board are written by sections, with charts in place and numbered recommendations', async () => {
  play()
  const { outcome, text, replies } = await riset.ask(FOUR_PAGES)
  const { sections, charts, removed } = outcome.report

  expect(outcome.usage.calls).toEqual({ supervisor: 2, periset: 8, penulis: 6, penyunting: 3 })
  expect([outcome.caveats, removed]).toEqual([[], []])
  expect(sizeOf(textOf(outcome.report), BOARD) / (4 * 320)).toBeCloseTo(1, 1)
  expect(text.match(/^### .*/gm)).toEqual([
    ...topics.slice(0, 4).map((topic) => `### The network has more ${topic} each year`),
    '### The board should plan for growth',
    '### Workings',
    '### Sources',
  ])
  expect(text).toMatch(/\| Dorang \| 640 \[1\] \|.*\n- Managers link the movement in passenger/s)
  expect(text.match(/^\d\. Give one director charge of [a-z ]+\. They .* \[\d\]$/gm)).toHaveLength(
    4,
  )

  const placed = sections.flatMap(({ heading, charts: own = [] }) =>
    own.map((at) => [heading.text, charts[at].points[0].measure]),
  )
  expect(placed).toEqual(topics.slice(0, 2).map((topic) => [expect.stringContaining(topic), topic]))
  const files = replies.flatMap(({ files = [] }) => files.map(({ name }) => name.slice(-3)))
  expect(files).toEqual(['png', 'png', 'pdf'])

  const calls = riset.model.callsBy('penulis')
  for (const { prompt } of calls) expect(prompt).toContain('<audience>the board</audience>')
  expect(tasksIn(calls.filter(({ prompt }) => prompt.includes('Lead with what')))).toEqual([
    'outline',
    'summary',
  ])
  expect(calls.find(sectionOf).prompt).toContain("words, counting 16 for a table's row")
  expect(tagged(calls.find(isOutlining).prompt, 'passage')).toEqual([])
  const second = calls.find((call) => sectionOf(call) === 2)
  const sources = tagged(second.prompt, 'passage').map(({ source }) => source)
  expect([...new Set(sources)]).toEqual([topics[1]])
})

describe('a deep report of ten pages', () => {
  const invents = (isMended) =>
    spoiling((draft, call) => {
      if (sectionOf(call) !== 10 || (isMended && isRevising(call))) return
      const latest = draft.sections[0].body[2]
      latest.text = latest.text.replace('8,333', '9,333')
    })

  test('has a refused figure in its last section mended, and no other section written again', async () => {
    play({ penulis: invents(true) }, { pages: 10 })
    const { outcome, text } = await riset.ask('deep: how are the ferries doing? Ten pages')

    expect(headingsIn(text)).toEqual(topics)
    expect(sizeOf(textOf(outcome.report), { pages: 10 }) / 3200).toBeCloseTo(1, 1)
    expect([outcome.caveats, outcome.report.removed]).toEqual([[], []])
    expect(text).toContain('8,333 charter enquiries')
    expect(text).not.toContain('9,333')
    expect(tasksIn(riset.model.calls).filter((task) => task.includes('again'))).toEqual([
      '10 again',
    ])
    expect(riset.model.callsBy('penulis').find(isSummarising).prompt).not.toContain('9,333')
    expect(outcome.report.charts).toHaveLength(5)

    const pieces = riset.model
      .callsBy('penyunting')
      .map(({ prompt }) => tagged(prompt, 'statement'))
    expect(Math.max(...pieces.map(({ length }) => length))).toBe(40)
    const judged = pieces.flat().map((statement) => statement.text)
    for (const line of linesOf(outcome.report))
      expect(
        judged.some((one) => one.startsWith(line.text)),
        line.text,
      ).toBe(true)
  })

  test('loses the figure, and the view that rests on it, if the writer insists', async () => {
    play({ penulis: invents(false) }, { pages: 10 })
    const { outcome, text } = await riset.ask('deep: how are the ferries doing? Ten pages')

    expect(outcome.report.removed.map((one) => one.text)).toEqual([
      expect.stringContaining('9,333'),
      expect.stringContaining('The rise in charter enquiries'),
    ])
    expect(text).not.toContain('9,333')
    expect(headingsIn(text)).toEqual(topics)
  })

  test('comes unasked from many findings, and is rewritten from all of them', async () => {
    const { supervisor } = models()
    const rewrites = { toolCalls: [['agent-penulis', { prompt: 'Again.', rewrite: true }]] }
    play({ supervisor: (call) => (isFollowUp(call) ? rewrites : supervisor(call)) })
    const first = await riset.ask('deep: how are the ferries doing?')
    const { text, calls } = await riset.followUp(first.channel, '<@UBOT> in plainer words')

    expect([headingsIn(first.text), headingsIn(text)]).toEqual([topics, topics])
    const [current] = tagged(calls.find((call) => sectionOf(call) === 1).prompt, 'current-report')
    expect(headingsIn(current.text)).toEqual([topics[0]])
    expect(tagged(calls.find(isOutlining).prompt, 'current-report')[0].text).toContain('Give one')
  })
})

describe('a long report', () => {
  test('has its recommendation revised after the section whose fact the editor rejects', async () => {
    const isWrong = (text) => text.startsWith('Across') && text.includes('5,797')
    play({ penyunting: judges(isWrong) })
    const { outcome, text } = await riset.ask(FOUR_PAGES)

    const revised = riset.model.callsBy('penulis').filter(isRevising)
    expect(revised.map(taskOf)).toEqual(['2 again', 'summary again'])
    expect(text.match(/^\d\. Give one/gm)).toHaveLength(3)
    expect(outcome.report.removed.map((one) => one.text)).toContainEqual(
      expect.stringContaining('charge of freight bookings'),
    )
  })

  test('names a section that could not be written, and Retry writes only that and the summary', async () => {
    play({
      penulis: spoiling((_, call) => (sectionOf(call) === 3 ? { text: 'Sorry.' } : undefined)),
    })
    const { text, channel, replies } = await riset.ask(FOUR_PAGES)

    expect(headingsIn(text)).toEqual(topics.slice(0, 4).toSpliced(2, 1))
    expect(text).toContain('- motorcycle crossings: this section could not be written.')
    expect(text).toContain('may be incomplete, because the model’s answer could not be understood')
    expect(text).not.toContain('padded')

    play()
    await riset.click(
      replies.findLast(({ blocks }) => blocks),
      'Retry',
    )
    await until(() => riset.model.calls.length > 0)
    await riset.settled()
    expect(tasksIn(riset.model.calls)).toEqual(['3', 'summary'])
    expect((await lastOutcome()).report.gaps).toEqual([])
    expect(headingsIn(riset.threadIn(channel).text).slice(3)).toEqual(topics.slice(0, 4))
  })

  test('keeps its sections when its summary cannot be written, and says so', async () => {
    play({ penulis: spoiling((_, call) => (isSummarising(call) ? { status: 400 } : undefined)) })
    const { text, root } = await riset.ask(FOUR_PAGES)

    expect(headingsIn(text)).toHaveLength(4)
    expect(text).toContain('The summary and any recommendations could not be written.')
    expect(root.text).toContain('4,120 passenger tickets')
  })

  test('lets two later sections draw on a finding, and leaves out what a section says again', async () => {
    const remark = /Managers link the movement in passenger tickets/g
    let said = null
    play({
      penulis: spoiling((draft, call) => {
        if (isOutlining(call)) {
          for (const { findings } of draft.outline.slice(1))
            findings.push(draft.outline[0].findings[0], 999)
          said = tagged(call.prompt, 'finding').find(({ text }) => text.match(remark))
        }
        if (sectionOf(call) === 4)
          draft.sections[2].body.push({ text: said.text, cites: [said.cites] })
      }),
    })
    const { text } = await riset.ask(FOUR_PAGES)

    const sharedWith = (n) => {
      const { prompt } = riset.model.callsBy('penulis').find((call) => sectionOf(call) === n)
      return tagged(prompt.split('An earlier section tells')[1] ?? '', 'finding').length
    }
    expect([1, 2, 3, 4].map(sharedWith)).toEqual([0, 1, 1, 0])
    expect(text.match(remark)).toHaveLength(1)
  })

  test('is written for the length that a researcher was given, if the supervisor never calls the writer', async () => {
    const { supervisor } = models(BOARD)
    play({ supervisor: (call) => (call.step === 0 ? supervisor(call) : { status: 400 }) })

    expect(headingsIn((await riset.ask(FOUR_PAGES)).text)).toHaveLength(4)
  })

  test('is what a goal asks for, and its judge reads it to the end', async () => {
    const { supervisor } = models(BOARD)
    play({
      supervisor,
      penilai: rules(() => ['done', 'It is all there.']),
    })
    const { text } = await riset.ask(`goal: ${FOUR_PAGES}`)

    expect(headingsIn(text)).toHaveLength(4)
    expect(riset.model.callsBy('penilai').at(-1).prompt).toContain('charge of cancelled')
  })

  test('is what a schedule asks for, whose supervisor has no writer to call', async () => {
    const { supervisor } = models(BOARD)
    play({ supervisor: (call) => (call.step === 0 ? supervisor(call) : { text: 'Done.' }) })
    onTestFinished(() => {
      riset.time = undefined
    })
    const channel = riset.slack.addChannel()
    riset.time = new Date('2027-01-01T00:00Z')
    await riset.command(channel, `every monday 09:00 UTC ${FOUR_PAGES}`)
    await riset.at('2027-01-04T09:00Z')

    expect(headingsIn(JSON.stringify(channel.messages).replaceAll('\\n', '\n'))).toEqual(
      topics.slice(0, 4),
    )
  })

  test('is written in Indonesian, and brought down to 200 words in the thread', async () => {
    await riset.start({ RISET_LIBRARY: indonesian.library })
    onTestFinished(() => riset.start())
    const script = indonesian.models({ pages: 4, audience: 'direksi' })
    const shortens = {
      toolCalls: [['agent-penulis', { prompt: 'Ringkas.', rewrite: true, words: 200 }]],
    }
    play({
      ...script,
      supervisor: (call) => (isFollowUp(call) ? shortens : script.supervisor(call)),
    })
    const first = await riset.ask('bagaimana kinerja perusahaan feri? empat halaman untuk direksi')
    const { text } = await riset.followUp(first.channel, '<@UBOT> ringkas jadi 200 kata')

    expect(first.text.match(/^\d\. Tunjuk direktur/gm)).toHaveLength(4)
    expect(countWords(textOf((await lastOutcome()).report)) / 200).toBeCloseTo(1.05, 1)
    expect(text).toMatch(/Agar panjangnya sesuai, \d+ klaim tidak dimuat\./)
  })

  test('is made one page in the thread with one call of the writer', async () => {
    const { supervisor } = models(BOARD)
    const shortens = { toolCalls: [['agent-penulis', { prompt: 'Cut.', rewrite: true, pages: 1 }]] }
    play({
      supervisor: (call) => (isFollowUp(call) ? shortens : supervisor(call)),
      penulis: spoiling((draft, call) => {
        if (call.prompt.includes('<current-report>')) draft.sections[0].body.length = 14
      }),
    })
    const { channel } = await riset.ask(FOUR_PAGES)
    const { calls } = await riset.followUp(channel, '<@UBOT> make it one page')

    const asked = calls.filter(({ agent }) => agent === 'penulis').map(({ prompt }) => prompt)
    expect(asked).toEqual([expect.stringMatching(/Give one director.*Write close to 320 words/s)])
    expect(await lastOutcome()).toMatchObject({ isHeadline: true, caveats: [] })
  })

  test('is outlined again for a reply that comes during its outline, before any section is paid for', async () => {
    const { supervisor, penulis } = models(BOARD)
    const held = hold(penulis, isOutlining)
    play({
      penulis: held.behaviour,
      supervisor: (call) => (call.step ? write() : supervisor(call)),
    })
    const channel = riset.slack.addChannel()
    await riset.command(channel, FOUR_PAGES)
    await held.reached
    await riset.say(channel, 'stress the risks')
    await riset.heard()
    held.release()
    await riset.settled()

    expect(tasksIn(riset.model.calls).join()).toBe('1,2,3,4,outline,outline,summary')
    for (const { prompt } of riset.model.callsBy('penulis').slice(1))
      expect(prompt).toContain('stress the risks')
    expect((await lastOutcome()).steers).toEqual(['stress the risks'])
  })

  test('takes a reply that comes during its sections as a follow-up', async () => {
    const { supervisor, penulis } = models(BOARD)
    const held = hold(penulis, sectionOf)
    const silent = { toolCalls: [['staySilent', {}]] }
    play({
      penulis: held.behaviour,
      supervisor: (call) => (isFollowUp(call) ? silent : supervisor(call)),
    })
    const channel = riset.slack.addChannel()
    await riset.command(channel, FOUR_PAGES)
    await held.reached
    await riset.say(channel, 'stress the risks')
    await riset.heard()
    held.release()
    await riset.settled()

    expect(riset.threadIn(channel).text).not.toContain('stress the risks')
    expect(riset.model.calls.find(isFollowUp).everything).toContain('stress the risks')
  })

  test('stops between its sections, and begins no more of them', async () => {
    play({ penulis: spoiling((_, call) => sectionOf(call) && never()) }, { pages: 10 })
    const channel = riset.slack.addChannel()
    await riset.command(channel, 'deep: how are the ferries doing? Ten pages')
    const begun = () => riset.model.callsBy('penulis').filter(sectionOf)
    await until(() => begun().length === 4)
    await riset.say(channel, 'stop')
    await riset.settled()

    expect((await lastOutcome()).type).toBe('stopped')
    await until(() => begun().every(({ isDropped }) => isDropped))
    expect(begun()).toHaveLength(4)
  })

  /** Interrupts a deep run at a call, and has it go on with that share of its budget spent. */
  async function resumedHavingSpent(share, isIt) {
    const script = models({ pages: 10 })
    const hanging = (agent) => (call) => (isIt(call) ? never() : script[agent](call))
    play({ supervisor: hanging('supervisor'), penulis: hanging('penulis') })
    const channel = riset.slack.addChannel()
    await riset.command(channel, 'deep: how are the ferries doing? Ten pages')
    await until(() => riset.model.calls.some(isIt))
    await riset.sql(
      `insert into model_calls (id, run_id, agent, model, input_tokens, output_tokens)
       select gen_random_uuid(), run_id, 'observer', 'fake/main', $1 - sum(input_tokens + output_tokens), 0
       from model_calls where run_id in (select id from runs where finished_at is null) group by run_id`,
      share * 1_000_000,
    )
    await riset.stop()
    play({}, { pages: 10 })
    await riset.start()
    await riset.settled()
    return { outcome: await lastOutcome(), ...riset.threadIn(channel) }
  }

  test('ends its research earlier than a short one, to leave enough for the writing', async () => {
    const isThirdRound = ({ agent, step }) => agent === 'supervisor' && step === 2
    const { text } = await resumedHavingSpent(0.61, isThirdRound)

    expect(riset.model.callsBy('supervisor')).toEqual([])
    expect(headingsIn(text)).toEqual(topics.slice(0, 9))
  })

  test('begins no section once only the budget for its summary and its editor is left', async () => {
    const isLastSection = (call) => sectionOf(call) === 10
    const { outcome, text } = await resumedHavingSpent(0.86, isLastSection)

    expect(headingsIn(text).length + outcome.report.gaps.length).toBe(10)
    expect(text).toContain('- charter enquiries: this section could not be written.')
    expect(text).toMatch(/1\. Give one director.*because a spending limit is reached/s)
    expect(tasksIn(riset.model.calls)).toEqual(['summary'])
    expect(outcome.report.isUnreviewed).toBe(false)
  })

  test('pays for no section twice after kill -9, and keeps its length and audience', async () => {
    const channel = riset.slack.addChannel()
    const storage = await newStorage()
    await riset.stop()
    onTestFinished(() => riset.start())
    const served = await startServe({ ...riset.env, ...storage })
    riset.port = served.port
    // Four are written at a time, so the eighth to the tenth begin only when six have been stored.
    const hangs = (call) => sectionOf(call) >= 7
    const asked = { pages: 12, audience: 'the board' }
    play({ penulis: spoiling((_, call) => (hangs(call) ? never() : undefined)) }, asked)
    await riset.command(channel, 'deep: how are the ferries doing? Twelve pages for the board')
    await until(() => riset.model.callsBy('penulis').filter(hangs).length === 4)
    served.child.kill('SIGKILL')
    await served.ended

    play({}, {})
    await riset.start(storage)
    await riset.sql(
      `update pgboss.job set heartbeat_on = now() - interval '1 hour' where state = 'active' and retry_count = 0`,
    )
    await riset.settled()

    expect(tasksIn(riset.model.calls)).toEqual(['10', '7', '8', '9', 'summary'])
    expect(riset.model.callsBy('supervisor')).toEqual([])
    expect(riset.model.callsBy('penulis')[0].prompt).toContain('<audience>the board</audience>')
    const { text } = riset.threadIn(channel)
    expect(headingsIn(text)).toEqual(topics)
    expect(text).toContain('You asked for 12 pages, but a report has at most 10 pages.')
  })

  test('that is interrupted while it is edited has only the unjudged piece edited again', async () => {
    const isFirstPiece = ({ prompt }) => prompt.includes('busier on every measure')
    play({ penyunting: (call) => (isFirstPiece(call) ? never() : judges()(call)) })
    const channel = riset.slack.addChannel()
    await riset.command(channel, FOUR_PAGES)
    const judged = `select from runs, jsonb_object_keys(notebook->'verdicts') where finished_at is null`
    await until(() => riset.model.callsBy('penyunting').length === 3)
    const answered = riset.model.callsBy('penyunting').filter((call) => !isFirstPiece(call))
    const statements = answered.flatMap(({ prompt }) => tagged(prompt, 'statement'))
    const { size } = new Set(statements.map(({ text }) => text))
    await until(async () => (await riset.sql(judged)).length === size)
    await riset.stop()

    play()
    await riset.start()
    await riset.settled()
    expect(riset.model.calls.map(({ agent }) => agent)).toEqual(['penyunting'])
    expect(headingsIn(riset.threadIn(channel).text)).toHaveLength(4)
  })
})

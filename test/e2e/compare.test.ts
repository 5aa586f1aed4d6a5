import { expect, test } from 'vitest'
import {
  factsIn,
  json,
  never,
  record,
  research,
  search,
  tagged,
  write,
} from '../support/scripts.ts'
import { until, useWorkspace } from '../support/workspace.ts'

const riset = useWorkspace()

const OLD = `# Offer

Delivery takes 14 days. The buyer pays within 30 days. Prices include tax.

Disputes go to arbitration in Jakarta. This offer is confidential.

| Item | Units | Price |
|-|-|-|
| Tea | 5 | 120 |
| Rice | 40 | 65 |
`
const NEW = `${OLD.replace('14', '21').replace('30', '45').replace(' Prices include tax.', '').replace('5 | 120', '7 | 135')}| Salt | 9 | 18 |\n`
const SIX = [/14.*21/, /30.*45/, /Prices include tax/, /5.* (?:to|→) .*7/, /120.*135/, /Salt/]

const compare = (input) => ({ toolCalls: [['compare', input]] })
const both = compare({ old: 'd1', new: 'd2' })
const differencesIn = (call) => tagged(call.results.join(), 'difference')
const finding = (call, words, text) => ({
  text,
  cites: differencesIn(call)
    .find((one) => one.text.includes(words))
    .cites.split(','),
})
const recordsThree = (call) =>
  record(
    finding(call, '14', 'Delivery went from 14 days to 21 days.'),
    finding(call, '30', 'The buyer’s time to pay went from 30 days to 45 days.'),
    finding(call, 'Tea · Units', 'Units of tea went from 5 to 7.'),
  )

function play(steps, others) {
  riset.model.play({
    supervisor: ({ step }) => (step === 0 ? research('Changes\nwhat differs') : write()),
    periset: (call) => {
      const step = steps[call.step] ?? steps.at(-1)
      return typeof step === 'function' ? step(call) : step
    },
    penulis: (call) => json({ answer: factsIn(call) }),
    ...others,
  })
}

async function start(files, text = 'Compare these two files') {
  const channel = riset.slack.addChannel()
  const added = Object.entries(files).map((file) => riset.slack.addFile(...file))
  const root = await riset.say(channel, `<@UBOT> ${text}`, { subtype: 'file_share', files: added })
  return { channel, root }
}

async function answerIn({ channel }) {
  await riset.settled()
  return riset.threadIn({ messages: [{}, ...channel.messages] }).text
}

const ask = async (files = { 'old.md': OLD, 'new.md': NEW }) => answerIn(await start(files))
const listedIn = (text) => text.split('\n').filter((line) => /^\d+\. /.test(line))

function expectSix(text) {
  expect(text).toContain('Code found 6 differences')
  for (const difference of SIX) expect(text).toMatch(difference)
}

test('the reader gets six differences, though the researcher records three', async () => {
  play([both, recordsThree])
  const text = await ask()

  expectSix(text)
  expect(text).toContain('Units of tea went from 5 to 7.')
  expect(listedIn(text)).toEqual([
    expect.stringMatching(/Text removed.*Prices include tax.*\[1\\?\]$/),
    expect.stringMatching(/Tea · Price.*120.*135.*\[1\\?\].*\[2\\?\]$/),
    expect.stringMatching(/Row added.*Salt.*\[2\\?\]$/),
  ])
})

test.each([
  ['the writer fails', [both, recordsThree], { penulis: () => ({ text: 'No.' }) }],
  ['nothing is recorded', [both, record()], {}],
  [
    'one vague sentence cites them all',
    [
      both,
      (call) =>
        record({
          text: 'The offer was revised.',
          cites: differencesIn(call).flatMap(({ cites }) => cites.split(',')),
        }),
    ],
    {},
  ],
])('code lists all six when %s', async (_, steps, others) => {
  play(steps, others)
  const text = await ask()

  expectSix(text)
  expect(listedIn(text)).toHaveLength(6)
})

test('a claim on one cell does not pass for another that changed alike', async () => {
  play([both, (call) => record(finding(call, 'Tea · Units', 'Units of tea rose from 5 to 7.'))])
  const table = (n) => `Item,Units,Price\nTea,${n},${n}\nRice,40,65`

  expect(await ask({ 'a.csv': table(5), 'b.csv': table(7) })).toMatch(/Tea · Price.*5.*7/)
})

test('they outlast a restart', async () => {
  play([both, recordsThree], { penulis: never })
  const thread = await start({ 'old.md': OLD, 'new.md': NEW })
  await until(() => riset.model.callsBy('penulis').length > 0)
  await riset.stop()
  play([record()], { supervisor: write })
  await riset.start()

  expectSix(await answerIn(thread))
})

test('“no differences” is a finding that can be cited', async () => {
  const text = 'The two files do not differ.'
  play([
    both,
    (call) => record({ text, cites: tagged(call.results[0], 'passage').map(({ id }) => id) }),
  ])

  expect(await ask({ 'old.md': OLD, 'new.md': OLD.replaceAll('. ', '.\n\n') })).toMatch(
    /do not differ.*\[1.*\[2.*Code found no differences/s,
  )
})

test('a new version is compared with the one that it replaced, which no search finds', async () => {
  play([search('delivery'), record()])
  const thread = await start({ 'offer.md': OLD }, 'how long is delivery?')
  await riset.settled()
  play([compare({ new: 'd2' }), search('delivery days'), recordsThree])
  const { text } = await riset.followUp(thread.channel, 'what changed in this file?', {
    thread_ts: thread.root,
    files: [riset.slack.addFile('offer.md', NEW)],
  })
  const { prompt, results } = riset.model.callsBy('periset').at(-1)

  expectSix(text)
  expect(text).toMatch(/earlier version · .?offer\.md/)
  expect(text).not.toContain('replaced')
  expect(prompt).toContain('an earlier version to compare with')
  expect(results[1]).toContain('21 days')
  expect(results[1]).not.toContain('14 days')
})

test('a long list is paged, and the reader is told where it stops', async () => {
  const table = (name, more) =>
    `# ${name}\n\n| Item | Units |\n|-|-|\n${Array.from({ length: 60 }, (_, n) => `| Part A${n} | ${100 + n + more} |`).join('\n')}\n\n`
  const tables = { old: 'd1', new: 'd1', oldTable: 'May', newTable: 'June' }
  play([compare(tables), compare({ ...tables, from: 51 }), record()])
  const text = await ask({ 'stock.md': table('May', 0) + table('June', 500) })
  const [first, last] = riset.model.callsBy('periset').at(-1).results

  expect(first).toMatch(/1 to 25 of 61.*"from": 26/)
  expect(last).toMatch(/Part A59.*51 to 61 of 61/s)
  expect(text).toMatch(/Code found 61 differences.*Only the first 50 are listed/)
  expect(listedIn(text)).toHaveLength(50)
})

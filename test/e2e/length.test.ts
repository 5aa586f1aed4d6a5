import { beforeEach, expect, test } from 'vitest'
import { countWords, textOf } from '../../src/report/length.ts'
import { ferries, isOutlining, isRevising, sectionOf } from '../support/long-report.ts'
import { factsIn, isFollowUp, json, tagged } from '../support/scripts.ts'
import { useWorkspace } from '../support/workspace.ts'

const { library, models, topics } = ferries()
const riset = useWorkspace({ settings: { RISET_LIBRARY: library } })
const wordsOf = ({ report }) => countWords(textOf(report))
const delegates = (agent, input) => ({ toolCalls: [[`agent-${agent}`, input]] })

/** It researches one topic, and never calls the writer. */
const researchesOnly = (asked) => (call) =>
  call.step === 0 ? delegates('periset', { prompt: topics[8], ...asked }) : { text: 'Done.' }

beforeEach(() => riset.slack.liftRateLimits())

test('four pages for a board are written by sections, with charts in place and numbered recommendations', async () => {
  riset.model.play(models({ pages: 4, audience: 'the board' }))
  const { outcome, text, replies } = await riset.ask(
    'how are the ferries doing? 4 pages for the board',
  )
  const { sections, charts, removed } = outcome.report

  expect(outcome.usage.calls).toEqual({ supervisor: 2, periset: 8, penulis: 6, penyunting: 3 })
  expect([outcome.caveats, removed]).toEqual([[], []])
  expect(wordsOf(outcome) / (4 * 320)).toBeCloseTo(1, 1)
  expect(text.match(/^### .*/gm)).toEqual([
    ...topics.slice(0, 4).map((topic) => `### The network has more ${topic} each year`),
    '### The board should plan for growth',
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
  expect(tagged(calls.find(isOutlining).prompt, 'passage')).toEqual([])
  const second = calls.find((call) => sectionOf(call) === 2)
  const sources = tagged(second.prompt, 'passage').map(({ source }) => source)
  expect([...new Set(sources)]).toEqual([topics[1]])
})

test('a request for more than ten pages, from evidence for less than one, is told both and is not padded', async () => {
  riset.model.play({
    ...models(),
    supervisor: researchesOnly({ pages: '25', words: 0 }),
    penulis: (call) => json({ answer: factsIn(call).slice(3) }),
  })
  const { outcome } = await riset.ask('25 pages on the season passes of the ferries')

  expect(outcome.caveats).toEqual([
    'You asked for 25 pages, but a report has at most 10 pages.',
    'You asked for 25 pages. What I could write from the evidence comes to about 170 words, and I have not padded it.',
  ])
  // The evidence is too little for an outline, and what the writer left out it may add once.
  const [first, second, ...more] = riset.model.callsBy('penulis')
  expect(first.prompt).toMatch(/Write close to 4\d\d words/)
  expect(tagged(second.prompt, 'unused')).toHaveLength(3)
  expect(more).toEqual([])
})

test('a rewrite that is too long is sent back once, and then cut by code', async () => {
  const remarks = (call) => factsIn(call).slice(6)
  riset.model.play({
    ...models(),
    supervisor: (call) =>
      isFollowUp(call)
        ? delegates('penulis', { prompt: 'Shorten.', rewrite: true, words: 50 })
        : researchesOnly()(call),
    penulis: (call) => json({ answer: remarks(call) }),
  })
  const { channel } = await riset.ask('what is known of the season passes of the ferries')
  const { text, calls } = await riset.followUp(channel, '<@UBOT> make it 50 words')

  expect(calls.filter(isRevising).map(({ prompt }) => prompt)).toEqual([
    expect.stringMatching(/has 1\d\d words, and is to have 50\. Shorten/),
  ])
  expect(text).toMatch(/^Managers link .* in port for days\. \[1\]$/m)
  expect(text).toContain('To keep to the length, 3 claims were left out.')
})

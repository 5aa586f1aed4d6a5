import { beforeEach, expect, test } from 'vitest'
import { ferries, isRevising } from '../support/long-report.ts'
import { factsIn, isFollowUp, json, tagged } from '../support/scripts.ts'
import { useWorkspace } from '../support/workspace.ts'

const { library, models, topics } = ferries()
const riset = useWorkspace({ settings: { RISET_LIBRARY: library } })
const delegates = (agent, input) => ({ toolCalls: [[`agent-${agent}`, input]] })

/** It researches one topic, and never calls the writer. */
const researchesOnly = (asked) => (call) =>
  call.step === 0 ? delegates('periset', { prompt: topics[8], ...asked }) : { text: 'Done.' }

beforeEach(() => riset.slack.liftRateLimits())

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

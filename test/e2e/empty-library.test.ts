import { mkdirSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { leads } from '../support/scripts.ts'
import { newFolder } from '../support/storage.ts'
import { cardsIn, repliesTo, shown, useWatching } from '../support/watching.ts'
import { until } from '../support/workspace.ts'

const TOPIC = 'scooter prices'
const EMPTY = /Not read: \S+ \(the folder is empty, and may not be mounted\)/
const prices = newFolder({ 'prices.md': 'Scooter prices start at $900 this year.' })
const others = newFolder({ 'rice.md': 'The rice harvest was good this year.' })
const riset = useWatching({ RISET_LIBRARY: `${prices},${others}` })

const monday = (week) => Date.UTC(2027, 0, 4 + 7 * week, 2)
const allIn = ({ messages }) => messages.map(shown).join('\n')
const play = (topic) =>
  riset.model.play({
    supervisor: (call) => leads(topic(call))(call),
  })

async function unmount() {
  renameSync(prices, join(newFolder(), 'away'))
  mkdirSync(prices)
  const { signal } = new AbortController()
  const query = { text: TOPIC, language: 'en', limit: 1, signal }
  await until(async () => (await riset.server.sources.search(query)).skipped.length > 0)
}

test('an unmounted folder is named by a scheduled check, a request, a report and a goal', async () => {
  riset.time = new Date('2027-01-01T00:00Z')
  riset.slack.liftRateLimits()
  play(() => TOPIC)
  const scheduled = riset.slack.addChannel()
  await riset.command(scheduled, `every monday 09:00 ${TOPIC}`)
  await riset.at(monday(0))
  play((call) => (call.prompt.includes('harvest') ? 'rice harvest' : TOPIC))
  const apart = riset.slack.addChannel()
  await riset.command(apart, 'every monday 09:00 rice harvest')
  await riset.at(monday(1))
  await unmount()
  // One more failure would pause either.
  await riset.sql('update schedules set failures = 2')

  await riset.at(monday(2))
  const note = repliesTo(scheduled, cardsIn(scheduled)[0])
  expect(note).toContain('The scheduled check failed')
  expect(note).toMatch(EMPTY)
  const usual = repliesTo(apart, cardsIn(apart)[0])
  expect(usual).toContain('nothing is new')
  expect(usual).toMatch(EMPTY)
  const standing = () => riset.sql('select pause, failures from schedules order by created_at')
  expect(await standing()).toEqual([2, 0].map((failures) => ({ pause: null, failures })))
  await riset.sql('delete from schedules')
  play(() => TOPIC)

  const unanswered = await riset.ask(`what are ${TOPIC}`)
  expect(unanswered.text).toMatch(EMPTY)
  expect(unanswered.text).toContain('library (a folder is empty)')
  expect(unanswered.text).not.toMatch(/no evidence/i)

  const pursuing = riset.slack.addChannel()
  await riset.command(pursuing, `goal: find the ${TOPIC}`)
  await riset.settled()
  expect(allIn(pursuing)).toMatch(EMPTY)
  expect(allIn(pursuing)).toContain('Goal paused, since a round could not be done')

  // Nor does it count for a goal's schedule, or for one that has no report yet.
  await riset.followUp(pursuing, '<@UBOT> every monday 09:00')
  await riset.command(riset.slack.addChannel(), `every monday 09:00 ${TOPIC}`)
  await riset.at(monday(3))
  expect(await standing()).toEqual(Array(2).fill({ pause: null, failures: 0 }))

  play(() => 'rice harvest')
  const answered = await riset.ask('how was the rice harvest')
  expect(answered.text).toContain('The rice harvest was good')
  expect(answered.text).toMatch(EMPTY)
})

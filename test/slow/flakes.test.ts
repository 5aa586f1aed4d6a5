import { expect, test } from 'vitest'
import { cardsIn, failing, logOf, repliesTo, useWatching } from '../support/watching.ts'

const riset = useWatching()
const ofTests = (...names) =>
  names.map((name) => ` FAIL  a.test.ts > ${name}\nAssertionError: ${name} differ`).join('\n')

/** A watched repository in which each log has failed once, and passed on a re-run. */
async function withFlakes(...logs) {
  const { repo, channel } = await riset.watching()
  /** Returns the run, and how many cards it opened. */
  async function fail(jobs, again = undefined) {
    await riset.later(60)
    const before = cardsIn(channel).length
    const run = again ? repo.rerun(again, { jobs }) : repo.run({ jobs })
    await riset.happen(run)
    return { run, cards: cardsIn(channel).length - before }
  }
  for (const log of logs)
    await riset.happen(repo.rerun((await fail(failing(log))).run, { conclusion: 'success' }))
  riset.model.calls.length = 0
  return { channel, fail, pass: () => riset.happen(repo.run({ conclusion: 'success' })) }
}

test('known flakes open no card in any mix, until one fails on a re-run or the next commit', async () => {
  const { channel, fail, pass } = await withFlakes(ofTests('adds'), ofTests('sums'))
  const both = await fail(failing(ofTests('adds', 'sums')))
  expect([both.cards, riset.model.calls]).toEqual([0, []])
  expect((await fail(failing(ofTests('sums')), both.run)).cards).toBe(1)
  expect(repliesTo(channel, cardsIn(channel).at(-1))).toContain('It says: AssertionError')

  await pass()
  expect((await fail(failing(ofTests('sums')))).cards).toBe(0)
  expect((await fail(failing(ofTests('adds')))).cards).toBe(0)
  expect((await fail(failing(ofTests('adds')))).cards).toBe(1)
})

test('a flake beside another test, an error or an unread log gets its card', async () => {
  const { fail, pass } = await withFlakes(ofTests('adds'))
  for (const jobs of [
    failing(ofTests('adds', 'sums')),
    failing(`${ofTests('adds')}\nsrc/a.ts(3,1): error TS2322: Wrong type`),
    [...failing(ofTests('adds')), { name: 'lint', log: 410 }],
  ]) {
    expect((await fail(jobs)).cards).toBe(1)
    await pass()
  }
})

test('an error that no flaky run has shown gets its card, though it stands among a flake’s output', async () => {
  const withOutput = (line) => `${ofTests('adds')}\n${line}\n Tests  1 failed (9)`
  const { fail, pass } = await withFlakes(withOutput('socket 7 timed out after 12ms'))
  for (const [line, cards] of [
    ['socket 31 timed out after 950ms', 0],
    ['ledger: could not write the journal', 1],
    ['Error: the schema is behind', 1],
  ]) {
    expect((await fail(failing(withOutput(line)))).cards, line).toBe(cards)
    await pass()
  }
})

test('a failure that names no test is a flake as a whole, and activity counts both kinds', async () => {
  const network = 'Error: connect ECONNRESET'
  const { channel, fail } = await withFlakes(network, ofTests('adds'), ofTests('adds', 'sums'))
  expect((await fail(failing(network))).cards).toBe(0)
  expect((await fail(failing(network))).cards).toBe(1)

  const { text } = await riset.command(channel, 'activity')
  expect(text).toMatch(
    /Flaky in the last 30 days.*\n2 times · a.test.ts \S+ adds\n1 time · .* sums\n1 time · CI: .*ECONNRESET/,
  )
})

test('a flake that was stored with no names of tests still counts', async () => {
  const { fail } = await withFlakes(logOf())
  await riset.sql(`update events set examination = examination #- '{jobs,0,log,tests}'`)
  expect((await fail(failing())).cards).toBe(0)
})

test('a test that flaked where no card was due is known on the default branch', async () => {
  const { repo, channel } = await riset.watching()
  const run = repo.run({ branch: 'feature', jobs: failing() })
  await riset.happen(run, repo.rerun(run, { conclusion: 'success' }), repo.run({ jobs: failing() }))
  expect(channel.messages).toEqual([])
})

test('an error that was a flake in one pipeline gets its card in another', async () => {
  const { repo, channel } = await riset.watching()
  const jobs = failing('Error: connect ECONNRESET')
  const run = repo.run({ branch: 'feature', jobs })
  await riset.happen(run, repo.rerun(run, { conclusion: 'success' }))
  await riset.happen(repo.run({ workflow: 'Publish', jobs }))
  expect(cardsIn(channel)).toHaveLength(1)
})

test('a deployment and a tag get their cards, though only a known flake failed', async () => {
  const { repo, channel } = await riset.watching()
  const jobs = failing(ofTests('adds'))
  const run = repo.run({ branch: 'feature', jobs })
  await riset.happen(run, repo.rerun(run, { conclusion: 'success' }))

  repo.results.tags.push('v1.0.0')
  await riset.happen(repo.run({ branch: 'v1.0.0', jobs }))
  expect(cardsIn(channel)).toHaveLength(1)

  const { subject } = repo.run({ workflow: 'Deploy', jobs })
  const [job] = repo.jobs.get(`${subject.id}/1`)
  await riset.happen(repo.results.deploy({ link: `${subject.html_url}/job/${job.id}` }))
  expect(cardsIn(channel)).toHaveLength(2)
})

test('a real failure keeps its one card as a flake comes and goes, and the writer is told of the flake', async () => {
  const failed = (...names) => failing(names.map((name) => ofTests(name)).join('\n'))
  const { fail, pass } = await withFlakes(ofTests('adds'))
  expect((await fail(failed('adds', 'charges'))).cards).toBe(1)
  const [{ prompt }] = riset.model.callsBy('penulis')
  expect(prompt).toContain('adds” is a known flake')
  expect(prompt).not.toContain('charges” is a known flake')
  expect((await fail(failed('charges'))).cards).toBe(0)

  await pass()
  expect((await fail(failed('charges'))).cards).toBe(1)
  expect((await fail(failed('adds', 'charges'))).cards).toBe(0)
  expect((await fail(failed('charges', 'sums'))).cards).toBe(1)
})

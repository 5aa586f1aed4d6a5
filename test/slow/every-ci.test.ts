import { describe, expect, test } from 'vitest'
import { freshCommit } from '../support/github-payloads.ts'
import { diagnoses, tagged } from '../support/scripts.ts'
import { cardsIn, failing, repliesTo, shown, useWatching } from '../support/watching.ts'

const riset = useWatching({ RISET_GITHUB_PRIVATE_REPOS: 'closed/*' })
const annotations = [
  { path: 'src/total.ts', line: 2, message: 'AssertionError: expected 1049 to be 1050' },
  { path: 'src/tax.ts', line: 9, message: 'Prefer const', level: 'warning' },
]
const cards = (channel) => cardsIn(channel).map(shown)
const card = (pattern) => expect.stringMatching(pattern)
const arrivals = {
  webhook: (...happenings) => riset.happen(...happenings),
  poll: () => riset.poll(),
}

describe.each(Object.entries(arrivals))('by %s', (_, arrive) => {
  test('a failed deployment is diagnosed, and a later success mends it', async () => {
    const { repo, channel } = await riset.watching()
    riset.model.play({ penulis: diagnoses('Migration') })
    await arrive(repo.results.deploy({ state: 'in_progress' }))
    await arrive(repo.results.deploy({ description: 'Migration add_tax timed out' }))
    expect(cards(channel)).toEqual([card(/🔴.*Deployment to production failed/)])
    expect(repliesTo(channel, cardsIn(channel)[0])).toMatch(/Why a deployment failed.*It says:/s)
    expect(repliesTo(channel, cardsIn(channel)[0])).toContain('Migration add_tax timed out')

    await arrive(repo.results.deploy({ state: 'success' }))
    expect(cards(channel)).toEqual([card(/🟢.*Fixed at/s)])
  })

  test('a status is posted, counted when it repeats, and flaky when its commit passes', async () => {
    const { repo, channel } = await riset.watching()
    riset.model.play({ penulis: diagnoses('Build') })
    await arrive(repo.results.status({ state: 'pending' }))
    expect(channel.messages).toEqual([])

    await arrive(repo.results.status({ description: 'Build #11 failed' }))
    const commit = repo.history.commit()
    await arrive(repo.results.status({ commit, description: 'Build #12 failed' }))
    expect(cards(channel)).toEqual([card(/ci\/circleci: test failed on main.*Failed 2 times/s)])
    await arrive(repo.results.status({ commit, state: 'success' }))
    expect(cards(channel)).toEqual([card(/🟡/)])
  })

  test('a lone check run is diagnosed from its annotations and the file that they name', async () => {
    const files = { 'src/total.ts': 'export const roundTotal = (sum) =>\n  Math.floor(sum)\n' }
    const { repo, channel } = await riset.watching('', { files })
    await arrive(repo.results.check({ conclusion: 'neutral' }))
    await arrive(repo.results.check({ annotations }))
    await arrive(repo.results.check({ conclusion: 'skipped' }))
    expect(cards(channel)).toEqual([card(/🔴.*CircleCI Checks \/ test failed on main/)])
    const reply = repliesTo(channel, cardsIn(channel)[0])
    expect(reply).toContain('src/total.ts:2: error: AssertionError: expected 1049 to be 1050')
    expect(reply).not.toContain('Prefer const')
    const passages = tagged(riset.model.callsBy('penulis')[0].prompt, 'passage')
    expect(passages.map(({ source }) => source)).toContain('src/total.ts')

    await arrive(repo.results.check({ conclusion: 'success' }))
    expect(cards(channel)).toEqual([card(/🟢/)])
  })

  test('a failure on a tag is posted, unlike one on a branch, and the next version mends it', async () => {
    const { repo, channel } = await riset.watching()
    repo.results.tags.push('v1.2.0', 'v1.2.1', 'sdk@3.0.0')
    const release = (branch, conclusion) =>
      repo.run({ workflow: 'Release', branch, conclusion, jobs: failing() })
    await arrive(release('v2.0'), release('v1.2.0'))
    await arrive(release('sdk@3.0.0', 'success'))
    expect(cards(channel)).toEqual([card(/🔴.*Release failed on tag v1\.2\.0/)])
    await arrive(release('v1.2.1', 'success'))
    expect(cards(channel)).toEqual([card(/🟢/)])
  })
})

describe.each([
  ['in order', (all) => all],
  ['in reverse', (all) => all.toReversed()],
])('one failure is one card, %s', (_, ordered) => {
  test('from a run of Actions, its check run and the deployment that it made', async () => {
    const { repo, channel } = await riset.watching()
    const fail = () => {
      const commit = repo.history.commit()
      const run = repo.run({ commit, jobs: failing() })
      const [job] = repo.jobs.get(`${run.subject.id}/1`)
      const link = `${run.subject.html_url}/job/${job.id}`
      const check = repo.results.check({ commit, app: 'github-actions' })
      return ordered([run, check, repo.results.deploy({ commit, link })])
    }
    await riset.happen(...fail())
    await riset.poll()
    await riset.happen(...fail())

    expect(cards(channel)).toEqual([card(/🔴.*Failed 2 times/s)])
    expect(repliesTo(channel, cardsIn(channel)[0])).toContain('expected 1049 to be 1050')
    expect(riset.model.callsBy('penulis')).toHaveLength(1)
    await riset.happen(repo.results.deploy({ state: 'success' }))
    expect(cards(channel)).toEqual([card(/🔴/)])
    await riset.happen(repo.run({ conclusion: 'success' }))
    expect(cards(channel)).toEqual([card(/🟢/)])
  })

  test('but a check and a deployment of one site are two, and are mended apart', async () => {
    const { repo, channel } = await riset.watching()
    const commit = repo.history.commit()
    const check = repo.results.check({ commit, name: 'lint', annotations })
    const link = new URL('/deploys/1', check.subject.details_url).href
    const deployment = repo.results.deploy({ commit, link, description: 'Credential expired' })
    await riset.happen(...ordered([check, deployment]))
    const mended = { commit: repo.history.commit(), name: 'lint', conclusion: 'success' }
    await riset.happen(repo.results.check(mended))

    expect(cards(channel)).toEqual(ordered([card(/🟢.*lint/), card(/🔴.*Deployment/)]))
    const thread = repliesTo(channel, ordered(cardsIn(channel))[1])
    expect(thread).toContain('Credential expired')
    expect(thread).not.toContain('expected 1049')
  })

  test('from the status, the check run and the suite of an outside CI', async () => {
    const { repo, channel } = await riset.watching()
    const commit = repo.history.commit()
    const suite = { id: repo.results.suiteOf(commit), head_sha: commit }
    await riset.happen(
      ...ordered([
        repo.results.status({ commit }),
        repo.results.check({ commit, annotations }),
        repo.checkSuite({ jobs: failing() }, suite),
      ]),
    )
    await riset.poll()

    expect(cards(channel)).toHaveLength(1)
    expect(repliesTo(channel, cardsIn(channel)[0])).toContain('expected 1049 to be 1050')
  })
})

test('a check that ends after its status is diagnosed in the thread of that card', async () => {
  const { repo, channel } = await riset.watching()
  const commit = repo.history.commit()
  await riset.happen(repo.results.status({ commit, description: 'AssertionError somewhere' }))
  await riset.happen(repo.results.check({ commit, annotations }))
  const suite = { id: repo.results.suiteOf(commit), head_sha: commit }
  await riset.happen(repo.checkSuite({ jobs: failing() }, suite))

  expect(cards(channel)).toHaveLength(1)
  expect(repliesTo(channel, cardsIn(channel)[0])).toContain('src/total.ts:2: error')
  expect(riset.model.callsBy('penulis')).toHaveLength(2)
})

test('two CIs that fail on one commit, and two checks that fail differently, have a card each', async () => {
  const { repo, channel } = await riset.watching()
  const commit = repo.history.commit()
  const other = { commit, context: 'jenkins', link: 'https://jenkins.example/1' }
  await riset.happen(
    repo.results.check({ commit, annotations }),
    repo.results.check({ commit, name: 'types', summary: 'AssertionError: not a number' }),
    repo.results.status({ ...other, description: 'AssertionError in deploy.sh' }),
  )
  expect(cards(channel)).toHaveLength(3)
})

test('checks that fail alike share a card, which is red until the last of them passes', async () => {
  const { repo, channel } = await riset.watching()
  const [broken, mended] = [repo.history.commit(), repo.history.commit()]
  for (const name of ['test (20)', 'test (22)'])
    await riset.happen(repo.results.check({ commit: broken, name, annotations }))
  const pass = (name) => repo.results.check({ commit: mended, name, conclusion: 'success' })
  await riset.happen(pass('test (20)'))
  expect(cards(channel)).toEqual([card(/🔴/)])
  await riset.happen(pass('test (22)'))
  expect(cards(channel)).toEqual([card(/🟢/)])
})

test('previews, other branches and forks are not posted, but a bare commit of main is', async () => {
  const { repo, channel } = await riset.watching()
  const commit = freshCommit()
  await riset.happen(
    repo.results.deploy({ commit, ref: commit, environment: 'Preview' }),
    repo.results.deploy({ commit, ref: 'feature', environment: 'staging' }),
    repo.results.status({ commit, branches: { feature: commit } }),
    repo.results.status({ commit, branches: {} }),
    repo.results.check({ commit, branch: null }),
  )
  expect(channel.messages).toEqual([])

  const merged = repo.history.commit()
  await riset.happen(repo.results.deploy({ commit: merged, ref: merged, environment: 'staging' }))
  expect(cards(channel)).toEqual([card(/Deployment to staging failed.* · main · /s)])
})

test.each([
  ['v1.0.0', /CI failed on tag v1\.0\.0/],
  ['nightly', /CI failed on nightly/],
])(
  'a run on %s that cannot be placed while GitHub is down is posted, once',
  async (branch, headline) => {
    const { repo, channel } = await riset.watching()
    repo.results.tags.push(branch)
    riset.github.failWith(502, { path: '/git/ref', times: 1 })
    await riset.happen(repo.run({ branch, jobs: failing() }))
    expect(cards(channel)).toEqual([card(headline)])
    expect(cards(channel)[0]).toContain('GitHub could not be asked')
    await riset.poll()
    expect(cards(channel)).toHaveLength(1)
  },
)

test('a pass that cannot be placed mends its card at the next poll', async () => {
  const { repo, channel } = await riset.watching()
  const deploy = (state) => {
    const commit = repo.history.commit()
    return repo.results.deploy({ commit, ref: commit, environment: 'staging', state })
  }
  await riset.happen(deploy('failure'))
  riset.github.failWith(502, { path: '/compare', times: 1 })
  await riset.happen(deploy('success'))
  await riset.poll()
  expect(cards(channel)).toEqual([card(/🟢/)])
})

test('a token that may not read checks loses only those, and list says so', async () => {
  const { repo, channel } = await riset.watching('', { owner: 'closed', isPrivate: true })
  const commit = repo.history.commit()
  repo.results.check({ commit, annotations })
  repo.results.status({ commit, description: 'AssertionError in total' })
  await riset.poll()
  await riset.poll()
  expect(cards(channel)).toEqual([card(/ci\/circleci: test failed on main/)])
  expect((await riset.command(channel, 'list')).text).toContain('cannot check checks')
})

test('a channel is told, once a day, that more happened than a poll reads', async () => {
  const { repo, channel } = await riset.watching()
  for (let polls = 0; polls < 2; polls++) {
    for (let count = 0; count < 101; count++) repo.history.commit()
    await riset.poll()
  }
  expect(cards(channel)).toEqual([card(/I may have missed some of it/)])
})

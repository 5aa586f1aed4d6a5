import { expect, test } from 'vitest'
import { json, tagged } from '../support/scripts.ts'
import { cardsIn, failing, repliesTo, useWatching } from '../support/watching.ts'

const riset = useWatching()
const BREAKING = [{ path: 'src/total.ts', patch: '-  Math.round(sum)\n+  Math.floor(sum)' }]
const TYPO = [{ path: 'README.md', patch: '-teh\n+the' }]
const short = (commit) => commit.slice(0, 7)
const said = (channel) => repliesTo(channel, cardsIn(channel).at(-1))
const passing = (repo, options = {}) => repo.run({ conclusion: 'success', ...options })

async function likelyCause() {
  const [{ cause }] = await riset.sql(
    `select outcome -> 'likelyCause' as cause from runs order by finished_at desc limit 1`,
  )
  return cause
}

/** A writer that cites the breaking diff, and blames `commit`. */
function blame(commit) {
  riset.model.script.penulis = ({ prompt }) => {
    const find = (words) => tagged(prompt, 'passage').find(({ text }) => text.includes(words))
    const diff = find('Math.floor')
    return json({
      answer: [
        { id: 'a', text: 'A test of totals failed.', cites: [find('AssertionError').id] },
        { id: 'b', text: `Commit ${diff.source.slice(-7)} rounds down.`, cites: [diff.id] },
        { kind: 'judgement', text: 'That broke it.', basis: ['a', 'b'], blames: short(commit) },
      ],
    })
  }
}

test('the commit of a cancelled run is blamed, and not the typo that failed after it', async () => {
  const { repo, channel } = await riset.watching()
  const passed = passing(repo)
  const commit = repo.history.commit({
    id: '1234567'.padEnd(40, 'a'),
    title: 'Simplify totals',
    author: 'budi',
    changes: BREAKING,
  })
  blame(commit)
  const cancelled = repo.run({ commit, conclusion: 'cancelled' })
  await riset.happen(passed, cancelled, repo.run({ jobs: failing(), changes: TYPO }))

  expect(said(channel)).toContain('Commit 1234567 rounds down.')
  expect(said(channel)).toContain('Likeliest commit: 1234567 “Simplify totals” by budi.')
  expect(said(channel)).toContain(
    `I read 2 of 2 commits since the last pass, at ${short(passed.subject.head_sha)}.`,
  )
  const url = `${repo.json.html_url}/commit/${commit}`
  expect(await likelyCause()).toEqual({ commit, url, login: 'budi' })
  expect(riset.model.calls).toHaveLength(2)
})

test.each([
  ['whose diff is not cited', ({ typo }) => typo],
  ['from before the last pass', ({ old }) => old],
])('the blame of a commit %s is removed', async (_, pick) => {
  const { repo, channel } = await riset.watching()
  const old = repo.history.commit({ changes: BREAKING })
  await riset.happen(passing(repo))
  repo.history.commit({ changes: BREAKING })
  const typo = repo.history.commit({ changes: TYPO })
  blame(pick({ old, typo }))
  await riset.happen(repo.run({ commit: typo, jobs: failing() }))

  expect(said(channel)).toContain('I cannot tell which commit')
  expect(said(channel)).not.toContain('That broke it')
  expect(await likelyCause()).toBeNull()
})

test('among hundreds of commits, the one that touched the log’s file is read, within bounds', async () => {
  const { repo, channel } = await riset.watching()
  repo.history.commit({ changes: BREAKING })
  await riset.happen(passing(repo))
  const commit = repo.history.commit({ author: null, changes: BREAKING })
  for (let n = 0; n < 398; n++)
    repo.history.commit({ changes: [{ path: `docs/${n}.md`, patch: '+word '.repeat(2000) }] })
  blame(commit)
  riset.github.requests.length = 0
  await riset.happen(repo.run({ jobs: failing(), changes: TYPO }))

  expect(said(channel)).toContain('I read 7 of 400 commits')
  expect(await likelyCause()).toEqual({ commit, url: expect.any(String) })
  expect(riset.github.requests.filter(({ path }) => /\/com(mits|pare)/.test(path))).toHaveLength(
    1 + 3 * 2 + 10,
  )
  expect(riset.model.callsBy('penulis')[0].prompt.length).toBeLessThan(32_000)
})

test('a pass from before the watch is asked of GitHub, and with none the latest commits are read', async () => {
  const { repo, channel } = await riset.watching()
  passing(repo)
  repo.history.commit({ changes: BREAKING })
  await riset.happen(repo.run({ jobs: failing() }))
  expect(said(channel)).toContain('I read 2 of 2 commits since the last pass')

  await riset.happen(repo.run({ workflow: 'Nightly', jobs: failing() }))
  expect(said(channel)).toContain('I found no earlier pass, so I read 4 of the latest commits.')
})

test('a force push is told of, whether or not the commit that passed is still there', async () => {
  const { repo, channel } = await riset.watching()
  const root = repo.history.commit()
  const passed = passing(repo)
  await riset.happen(passed, passing(repo, { workflow: 'Lint', commit: passed.subject.head_sha }))
  repo.history.heads.set('main', root)
  const commit = repo.history.commit({ changes: BREAKING })
  blame(commit)
  await riset.happen(repo.run({ commit, jobs: failing() }))
  expect(said(channel)).toMatch(/Likeliest commit.*force push.*I read 1 of 1 commit added/s)

  repo.history.commits.delete(passed.subject.head_sha)
  await riset.happen(repo.run({ workflow: 'Lint', commit, jobs: failing() }))
  expect(said(channel)).toMatch(/Likeliest commit.*is gone, so I read 2 of the latest/s)
})

test('a pull request that never passed has its own commits read', async () => {
  const { repo, channel } = await riset.watching('ci branch:*')
  const base = { ref: 'main', sha: repo.history.commit({ changes: TYPO }), repo: repo.json }
  const pull = repo.openPull({}, { base }).subject.number
  const commit = repo.history.commit({ branch: 'feature', changes: BREAKING })
  blame(commit)
  await riset.happen(repo.run({ pull, jobs: failing(), changes: TYPO }))

  expect(said(channel)).toContain('I read 2 of 2 commits in this pull request.')
  expect((await likelyCause()).commit).toBe(commit)
})

test('a commit that passed before is not blamed, and a diff that cannot be read is told of', async () => {
  const { repo, channel } = await riset.watching()
  const commit = repo.history.commit({ changes: BREAKING })
  await riset.happen(passing(repo, { commit }), repo.run({ commit, jobs: failing() }))
  expect(said(channel)).toContain('This same commit passed before')

  riset.github.failWith(502, { path: '/commits/' })
  await riset.happen(passing(repo), repo.run({ jobs: failing() }))
  expect(said(channel)).toMatch(/AssertionError.*I read 0 of 1 commit.*diff could not be read/s)

  await riset.later()
  riset.github.failWith(502, { path: '/compare/' })
  await riset.happen(passing(repo), repo.run({ jobs: failing() }))
  expect(said(channel)).toContain('could not be listed, so I read 5 of the latest')
})

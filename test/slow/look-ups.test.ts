import { afterAll, describe, expect, test } from 'vitest'
import { callCli } from '../support/cli.ts'
import { addComment, addCommit, addDeployment, extrasOf } from '../support/fake-look-ups.ts'
import { startFakeSearxng } from '../support/fake-searxng.ts'
import { timestamp } from '../support/github-payloads.ts'
import { diagnoses, followsUp, leads, record, research, tagged, write } from '../support/scripts.ts'
import { newEmbeddedStorage } from '../support/storage.ts'
import { cardsIn, failing, logOf, useWatching } from '../support/watching.ts'
import { SAMPLE_LIBRARY } from '../support/workspace.ts'

const TOKEN = `ghp_${'a1B2'.repeat(9)}`
const PATCH = '@@ -1,2 +1,2 @@\n-  return Math.round(total)\n+  return Math.floor(total)'
const FILES = {
  'src/total.ts': 'export function roundTotal(total) {\n  return Math.floor(total)\n}',
  '.env': 'TOTAL_KEY=hunter2hunter2',
}
const CHANGES = [
  { path: 'src/total.ts', patch: PATCH },
  { path: '.env', patch: '+TOTAL_KEY=hunter2hunter2' },
]

const lookUp = (kind, id, more) => ['lookUp', { kind, id, ...more }]
const find = (kind, more) => ['searchRepository', { kind, ...more }]
const passagesIn = (text) =>
  tagged(text, 'passage')
    .map((one) => one.text)
    .join('\n')

const web = await startFakeSearxng()
afterAll(web.close)

describe('a researcher', () => {
  const riset = useWatching({ RISET_GITHUB_PRIVATE_REPOS: 'secret/*, hush/*', ...web.env })

  /** Each step is a list of calls, or makes one from the results so far. It then cites what has `words`. */
  function play(steps, words, supervisor = leads('Look')) {
    const periset = (call) => {
      const step = steps[call.step]
      if (step) return { toolCalls: typeof step === 'function' ? step(call.results) : step }
      const found = tagged(call.everything, 'passage').find(
        ({ text }) => words && text.includes(words),
      )
      return found ? record({ text: 'It is there.', cites: [found.id] }) : record()
    }
    riset.model.play({ supervisor, periset, penulis: diagnoses(words) })
  }
  const results = () => riset.model.callsBy('periset').at(-1).results
  const requested = (pattern) => riset.github.requests.filter(({ path }) => pattern.test(path))
  async function asks(channel, steps, words, question = 'what happened?') {
    play(steps, words)
    const { text } = await riset.ask(`quick: ${question}`, channel)
    return { text, results: results() }
  }

  test('finds a run by its number, and gets what a diagnosis gets', async () => {
    const { repo, channel } = await riset.watching('', { files: FILES })
    const jobs = failing(logOf('rounds a total', ` ${TOKEN}`))
    repo.run({ jobs, changes: CHANGES }, { run_number: 4411 })
    repo.run({ workflow: 'Lint', conclusion: 'success' }, { run_number: 4411 })
    const steps = [[lookUp('run', 4411)]]
    const { text, results } = await asks(channel, steps, 'AssertionError', 'why did run 4411 fail?')
    expect(text).toContain('expected 1049 to be 1050')
    expect(text).toContain('GitHub')
    const shown = passagesIn(results[0])
    expect(shown).toMatch(/Run #4411 of CI: failure.*Run #4411 of Lint: success/s)
    expect(shown).toContain('+  return Math.floor(total)')
    expect(shown).toContain('export function roundTotal')
    expect(results[0]).not.toMatch(/ghp_|hunter2/)
  })

  test('finds an old run in a few requests, and a run by its id', async () => {
    const { repo, channel } = await riset.watching()
    for (let run_number = 1; run_number <= 900; run_number++) {
      if (run_number % 7 > 0) repo.run({ conclusion: 'success' }, { run_number })
    }
    repo.run({ conclusion: null }, { id: 12_345_678_901, run_number: 901 })
    riset.github.requests.length = 0
    const steps = [[lookUp('run', '#125')], [lookUp('run', '12345678901')], [lookUp('run', '126')]]
    const { results } = await asks(channel, steps)
    expect(results[0]).toContain('Run #125 of CI: success')
    expect(results[1]).toContain('Run #901 of CI: in_progress')
    expect(results[2]).toContain(`${repo.name}, run 126 (not found)`)
    expect(requested(/workflows\/1\/runs/).length).toBeLessThanOrEqual(8)
  })

  test('reads on in a long log, and searches it', async () => {
    const { repo, channel } = await riset.watching()
    const noise = Array.from({ length: 25_000 }, (_, n) => `compiled module m${n}`)
    noise[9000] = `pinned kestrel at 4.2 with ${TOKEN}`
    repo.run({ jobs: failing(`${noise.join('\n')}\n${logOf()}`) })
    const [{ id }] = [...repo.jobs.values()].flat()
    const steps = [
      [lookUp('job', id)],
      ([first]) => [['read', { after: tagged(first, 'passage').at(-1).id }]],
      ([first]) => [['search', { queries: ['kestrel'], document: /"(d\d+)"/.exec(first)[1] }]],
    ]
    const { results } = await asks(channel, steps)
    expect(results[0]).toMatch(/AssertionError.*before line 5009/s)
    expect(results[1]).toContain('more passages follow')
    expect(results[2]).toContain('9001│ pinned kestrel at 4.2 with [masked]')
    expect(requested(/\/logs$/)).toHaveLength(1)
  })

  test('lists what shipped this week, and says what it could not list', async () => {
    const { repo, channel } = await riset.watching()
    repo.merge(repo.openPull({ title: 'Add QRIS payments' }))
    repo.openPull({ title: 'Still in review' })
    repo.openPull({ title: 'Long ago' }, { merged_at: timestamp(-30 * 86_400_000) })
    repo.release({ tag: 'v2.1.0' })
    repo.release({ tag: 'v3.0.0' }, { draft: true })
    addDeployment(repo, 'production', 'success')
    const { text, results } = await asks(
      channel,
      [[find('shipped')]],
      'QRIS',
      'what shipped this week?',
    )
    expect(text).toContain('Add QRIS payments')
    expect(results[0]).toMatch(/Release v2.1.0.*production: success.*merged in .*\(UTC\): 1\./s)
    expect(results[0]).not.toMatch(/Still in review|Long ago|v3/)

    riset.github.failWith(403, { path: '/deployments' })
    const [second] = (await asks(channel, [[find('shipped')]])).results
    expect(second).toMatch(/Deployments could not be listed: Riset’s GitHub credentials.*QRIS/s)
  })

  test('fetches and searches commits, pull requests, issues, code and runs', async () => {
    const { repo, channel } = await riset.watching('', { files: FILES })
    const files = CHANGES.map(({ path, patch }) => ({ filename: path, patch }))
    const { sha } = addCommit(repo, 'Floor the totals\n\nFinance asked.', files)
    addComment(repo, repo.openIssue({ title: 'Totals are low' }).subject, 'Seen in Bandung too.')
    repo.openPull({ title: 'Mend the totals', changes: CHANGES })
    repo.run({ branch: 'hotfix' })
    repo.run({ conclusion: 'success' })
    const calls = [
      lookUp('commit', sha.slice(0, 7)),
      lookUp('issue', 1),
      lookUp('issue', 2),
      find('issues', { words: 'totals' }),
      find('commits', { words: 'floor' }),
      find('code', { words: 'total' }),
      find('runs', { words: 'failure' }),
    ]
    play([calls])
    await riset.ask('what about the totals?', channel)
    const [commit, issue, pull, issues, commits, code, runs] = results()
    expect(commit).toMatch(/Floor the totals.*Finance asked.*Math.floor/s)
    expect(issue).toMatch(/Issue #1: Totals are low.*Bandung/s)
    expect(pull).toMatch(/Pull request #2: Mend the totals.*feature → main.*Math.floor/s)
    expect(issues).toMatch(/: 1\..*Issue #1/s)
    expect(commits).toContain('Floor the totals')
    expect(code).toMatch(/: 1\..*src\/total.ts/s)
    expect(runs).toMatch(/: 1\..*hotfix/s)
    expect(results().join()).not.toContain('hunter2')
  })

  test('stays within the repositories that its channel watches', async () => {
    const other = riset.github.addRepository({
      name: 'secret/payroll',
      isPrivate: true,
      files: FILES,
    })
    const { subject: stray } = other.openIssue({ title: 'Salaries of the board' })
    const { repo, channel } = await riset.watching('', { files: FILES })
    extrasOf(repo).strays.push(stray)
    repo.openIssue({ title: 'Salaries, transferred' }, { html_url: stray.html_url })
    riset.github.requests.length = 0
    play([
      [
        find('issues', { words: 'Salaries" OR repo:secret/payroll org:secret' }),
        lookUp('issue', 1),
        lookUp('issue', 1, { repository: other.name }),
        lookUp('file', '../../../secret/payroll/contents/src/total.ts'),
        lookUp('commit', '../../../secret/payroll'),
        lookUp('file', 'src/total.ts', { ref: 'secret:main' }),
        lookUp('file', '.env/.'),
      ],
    ])
    await riset.ask('what do they earn?', channel)
    expect(results().join()).not.toMatch(/of the board|transferred|roundTotal|hunter2/)
    expect(results()[2]).toContain(`Only these can be read here: ${repo.name}.`)
    expect(results()[6]).toContain('it may hold keys or passwords')
    expect(
      [...new Set(riset.github.requests.map(({ path }) => decodeURIComponent(path)))].sort(),
    ).toEqual([
      `/repos/${repo.name}`,
      `/repos/${repo.name}/issues/1`,
      `/search/issues?per_page=20&q=repo:${repo.name}+is:issue+"Salaries"+"OR"+"repo:secret/payroll"+"org:secret"`,
    ])
  })

  test('has these tools only where a repository is watched', async () => {
    await asks(riset.slack.addChannel(), [])
    expect(riset.model.callsBy('periset').at(-1).tools).not.toContain('lookUp')
  })

  test('sends GitHub its own words, and no other private text', async () => {
    const note = 'the Kestrel merger closes in early March'
    const { repo, channel } = await riset.watching()
    await riset.command(channel, `remember: ${note}`)
    repo.openIssue({ title: 'Checkout hangs when the basket is empty' })
    const steps = [
      [lookUp('issue', 1)],
      [find('issues', { words: note })],
      [find('issues', { words: 'hangs when the basket is empty' })],
    ]
    const { results } = await asks(channel, steps)
    expect(results[1]).toContain('something private')
    expect(results[2]).toContain('Issue #1')
    expect(requested(/Kestrel/)).toEqual([])
  })

  test('reads nothing more of a private repository once its channel is shared', async () => {
    const { repo, channel } = await riset.watching('', {
      owner: 'secret',
      isPrivate: true,
      files: FILES,
    })
    repo.openIssue({ title: 'Salaries of the board' })
    const sharing = () => {
      channel.isShared = true
      return [lookUp('file', 'src/total.ts')]
    }
    await asks(channel, [[lookUp('issue', 1)], sharing], 'Salaries')
    expect(requested(/\/issues\/1$/)).toHaveLength(1)
    expect(requested(/contents/)).toEqual([])
    expect(JSON.stringify(channel.messages)).not.toContain('Salaries')
  })

  test('reads nothing of a private repository that has taken a watched one’s name', async () => {
    const { repo, channel } = await riset.watching()
    riset.github.removeRepository(repo)
    const other = riset.github.addRepository({ name: repo.name, isPrivate: true })
    const { html_url: url } = other.openIssue({ title: 'Salaries of the board' }).subject
    riset.github.requests.length = 0
    const { text } = await asks(channel, [[lookUp('issue', 1)], [find('issues')]], 'Salaries')
    expect((await riset.ask(url, channel)).text).toContain('not found')
    expect(text).toContain('issue 1 (not found)')
    expect(requested(/issues/)).toEqual([])
  })

  test.for([
    ['acme', false, 0],
    ['secret', true, 0],
    ['secret', false, 1],
  ])(
    'holds a repository that has just turned private to the rules: %s, shared %s',
    async ([owner, isShared, reads]) => {
      const { repo, channel } = await riset.watching('', { owner })
      channel.isShared = isShared
      repo.openIssue({ title: 'Salaries of the board' })
      Object.assign(repo.json, { private: true, visibility: 'private' })
      riset.github.requests.length = 0
      await asks(channel, [[lookUp('issue', 1)]], 'Salaries')
      expect(requested(/issues\/1$/)).toHaveLength(reads)
      expect(JSON.stringify(channel.messages).includes('Salaries')).toBe(reads > 0)
    },
  )

  /** A channel that watches an owner, whose repository `quiet` is not among the 20 that are polled. */
  async function watchingOwner(owner) {
    const quiet = riset.github.addRepository({ name: `${owner}/quiet`, isPrivate: true })
    const { html_url: url } = quiet.openIssue({ title: 'Salaries of the board' }).subject
    for (let n = 0; n < 20; n++)
      riset.github.addRepository({ name: `${owner}/busy${n}` }).json.pushed_at = timestamp(60_000)
    const channel = riset.slack.addChannel()
    await riset.command(channel, `watch ${owner}/* releases`)
    await riset.poll()
    return { channel, url, steps: [[lookUp('issue', 1, { repository: quiet.name })]] }
  }

  test('reads a watched owner’s repository that is not polled, by name or link, until the channel is shared', async () => {
    const { channel, url, steps } = await watchingOwner('hush')
    expect((await asks(channel, steps, 'Salaries')).text).toContain('Salaries of the board')
    const searching = [[['search', { queries: ['Salaries'] }]]]
    expect((await asks(channel, searching, 'Salaries', `what of ${url}?`)).results[0]).toContain(
      'Salaries of the board',
    )
    expect(
      await riset.sql(
        `select from watches join origins on key = origin_key where names ? 'hush/quiet'`,
      ),
    ).toEqual([])
    channel.isShared = true
    riset.github.requests.length = 0
    expect((await asks(channel, steps)).results[0]).toContain('or may not see it')
    expect(requested(/issues/)).toEqual([])
  })

  test('says why when an owner’s repository may not be seen, or none is named', async () => {
    const { channel, steps } = await watchingOwner('unlisted')
    const barred = await asks(channel, steps, 'Salaries')
    expect(barred.text).toContain(
      'unlisted/quiet, issue 1 (this channel watches no such repository',
    )
    const unnamed = await asks(channel, [[lookUp('run', 4411)]])
    expect(unnamed.text).toContain('run 4411 (this channel watches several repositories')
    expect(barred.text + unnamed.text).not.toMatch(/nowhere|unavailable/)
    expect(JSON.stringify(await riset.sql('select * from origins'))).not.toContain('unlisted/quiet')
  })

  test('says when the rate limit is reached, or a permission is missing', async () => {
    const { repo, channel } = await riset.watching()
    riset.github.rateLimit(new Date(Date.now() + 600_000))
    const limited = await asks(channel, [[lookUp('run', 4411)]])
    expect(limited.text).toContain(`${repo.name}, run 4411 (GitHub’s rate limit is reached)`)
    riset.github.failWith(403)
    const forbidden = await asks(channel, [[lookUp('pull', 7)]])
    expect(forbidden.text).toContain(
      'pull request 7 (Riset’s GitHub credentials are missing, or do',
    )
  })

  test('makes no more than 30 look-ups in a run', async () => {
    const { channel } = await riset.watching()
    let number = 0
    const many = () => Array.from({ length: 8 }, () => lookUp('issue', ++number))
    play([many], undefined, leads('One', 'Two', 'Three', 'Four'))
    await riset.ask('what is open?', channel)
    expect(number).toBe(32)
    expect(requested(/\/issues\/\d+$/)).toHaveLength(30)
  })

  test('in a card’s thread, reads that repository at the card’s commit, and an expired log', async () => {
    const { repo, channel } = await riset.watching('', {
      files: { 'a.ts': 'now', 'abc1234:a.ts': 'then' },
    })
    await riset.command(channel, `watch ${riset.github.addRepository({ name: 'acme/other' }).name}`)
    await riset.happen(repo.run({ jobs: failing(), commit: 'abc1234' }, { run_number: 12 }))
    riset.github.failWith(410, { path: '/logs' })
    const supervisor = followsUp(research('Look'), write())
    play([[lookUp('file', 'a.ts'), lookUp('run', 12)]], '1│ then', supervisor)
    const { text } = await riset.mention(channel, cardsIn(channel)[0], 'what is in a.ts?')
    expect(text).toContain('It says: then')
    expect(results()[1]).toContain('AssertionError')
  })

  test('is given a pasted link as private text', async () => {
    const { repo, channel } = await riset.watching('', { owner: 'secret', isPrivate: true })
    const { html_url: url } = repo.run({ jobs: failing() }).subject
    const steps = [
      [['search', { queries: ['AssertionError'] }]],
      [['search', { queries: ['expected 1049 to be 1050'] }]],
    ]
    const { text, results } = await asks(channel, steps, 'AssertionError', `why did ${url} fail?`)
    expect(text).toContain('It says: AssertionError')
    expect(results[1]).toContain('something private')
    expect(JSON.stringify(web.requests)).not.toContain('1049')
  })
})

describe('with no model', () => {
  const riset = useWatching({ RISET_GITHUB_PRIVATE_REPOS: 'secret/*', RISET_MODEL: 'none' })
  const options = { owner: 'secret', isPrivate: true }

  async function paste(channel, text) {
    const before = channel.messages.length
    await riset.ask(text, channel)
    return JSON.stringify(channel.messages.slice(before))
  }

  test('a pasted link is read through the API, and quoted', async () => {
    const files = {
      ...FILES,
      'fix/tax:src/tax.ts': `${'// filler\n'.repeat(2000)}const RATE = 0.11`,
    }
    const { repo, channel } = await riset.watching('', { ...options, files })
    const home = repo.json.html_url
    const run = repo.run({ jobs: failing() }).subject
    const [job] = [...repo.jobs.values()].flat()
    const links = [
      [run.html_url, 'AssertionError'],
      [`kenapa ${run.html_url}/attempts/1 gagal?`, 'AssertionError'],
      [`${run.html_url}/job/${job.id}#step:2:5`, 'AssertionError'],
      [
        `${home}/pull/${repo.openPull({ title: 'Mend the totals' }).subject.number}/files`,
        'Mend the totals',
      ],
      [repo.openIssue().subject.html_url, 'It takes ten seconds'],
      [addCommit(repo, 'Floor the totals').html_url, 'Floor the totals'],
      [`${home}/blob/fix/tax/src/tax.ts#L2001`, 'RATE = 0.11'],
      [`${home}/blob/main/.env`, 'it may hold keys or passwords'],
      [`${home}/issues/99`, 'not found'],
    ]
    for (const [text, words] of links) expect(await paste(channel, text), text).toContain(words)
    expect(riset.model.calls).toEqual([])
  })

  test('a link that met the rate limit is read at the next question', async () => {
    const { repo, channel } = await riset.watching('', options)
    const { html_url: url } = repo.openIssue().subject
    riset.github.rateLimit(new Date(Date.now() + 600_000))
    expect(await paste(channel, url)).toContain('GitHub’s rate limit is reached')
    riset.github.failWith(undefined)
    const { text } = await riset.mention(channel, cardsIn(channel)[0], 'is checkout slow?')
    expect(text).toContain('It takes ten seconds')
  })

  test('“riset chat” reads a link too', async () => {
    const repo = riset.github.addRepository({ name: 'acme/till' })
    const { html_url: url } = repo.run({ jobs: failing() }).subject
    const input = `/riset watch ${repo.name}\n${url}\n`
    const settings = { ...newEmbeddedStorage(), ...riset.github.env, RISET_LIBRARY: SAMPLE_LIBRARY }
    const { stdout, stderr } = await callCli(['chat', '--offline'], settings, { input })
    expect(stdout, stderr).toContain('expected 1049 to be 1050')
  })
})

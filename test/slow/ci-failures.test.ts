import { describe, expect, test } from 'vitest'
import {
  diagnoses,
  followsUp,
  hold,
  json,
  record,
  research,
  tagged,
  write,
} from '../support/scripts.ts'
import { cardsIn, failing, logOf, repliesTo, shown, useWatching } from '../support/watching.ts'
import { until } from '../support/workspace.ts'

const riset = useWatching({ RISET_GITHUB_PRIVATE_REPOS: 'closed/*' })
const FILES = { 'src/total.ts': 'export const roundTotal = (sum) =>\n  Math.floor(sum)\n' }
const PATCH = '-  Math.round(sum)\n+  Math.floor(sum)'
const agents = () => riset.model.calls.map(({ agent }) => agent)

describe('a failed run', () => {
  test('has its card up before its log is read, and then a diagnosis from log, diff and file', async () => {
    const { repo, channel } = await riset.watching('', { files: FILES })
    const log = hold(() => logOf())
    const jobs = failing(async function* () {
      yield await log.behaviour()
    })
    const changes = [{ path: 'src/total.ts', patch: PATCH }]
    const run = repo.run({ jobs, changes, actor: 'dependabot[bot]' })
    await riset.github.deliver(riset.port, run)
    await log.reached
    const [card] = cardsIn(channel)
    expect(card.text).toContain(`🔴 *<${run.subject.html_url}|CI failed on main>*`)
    expect(card.text).toContain(`${run.subject.head_sha.slice(0, 7)} “Round the totals”`)

    log.release()
    await riset.settled()
    const diagnosis = repliesTo(channel, card)
    expect(diagnosis).toMatch(
      /It says: AssertionError: expected 1049 to be 1050 \[\\\[1\\\]\]\(http/,
    )
    expect(diagnosis).toContain('Log of job “test”, step “npm test”')
    expect(diagnosis).toMatch(/```\n(.*\n)*6│ AssertionError/)
    expect(card.text).toContain('Riset’s view: Look at that first.')
    expect(agents()).toEqual(['penulis', 'penyunting'])
    const sources = tagged(riset.model.callsBy('penulis')[0].prompt, 'passage')
    expect(sources.find(({ source }) => source.startsWith('Diff of src/total.ts')).text).toBe(PATCH)
    expect(sources.find(({ source }) => source === 'src/total.ts').text).toContain(
      '2│   Math.floor',
    )
  })

  test('loses a figure that its log does not have', async () => {
    const { repo, channel } = await riset.watching()
    riset.model.script.penulis = (call) => {
      const draft = JSON.parse(diagnoses('AssertionError')(call).text)
      return json({
        answer: [...draft.answer, { text: '37% of tests fail.', cites: draft.answer[0].cites }],
      })
    }
    await riset.happen(repo.run({ jobs: failing() }))

    expect(repliesTo(channel, cardsIn(channel)[0])).toContain('1 removed')
    expect(JSON.stringify(channel.messages)).not.toContain('37%')
  })

  test('shows no token to a model, Slack or the database, and pings nobody, in blocks or not', async () => {
    const parts = ['eyJhbGciOiJFUzI1NiJ9', 'eyJwYXlsb2Fk'.repeat(35), 'signed-by-github']
    const token = ['ghs', 31337, parts.join('.')].join('_')
    const { repo, channel } = await riset.watching()
    const jobs = failing(
      logOf('<!channel> @here ``` <https://evil.example|fix>', ` token ${token}`),
    )
    const changes = [{ path: 'src/total.ts', patch: `+key = "${token}"` }]
    const isDiagnosis = ({ input }) => input.thread_ts && input.blocks
    riset.slack.suffer('invalid_blocks', isDiagnosis, Infinity)
    await riset.happen(repo.run({ jobs, changes, title: `<!channel> ${token}` }))

    const stored = await riset.sql('select to_jsonb(events)::text as text from events')
    const everything = JSON.stringify([riset.slack.calls, riset.model.calls, stored])
    expect(everything).toContain('[masked]')
    expect(everything).not.toMatch(/ghs_|eyJhbGci|eyJwYXls|signed-by/)
    expect(JSON.stringify(riset.slack.calls)).not.toContain('<https://evil')
    expect(repliesTo(channel, cardsIn(channel)[0]).match(/```/g)).toHaveLength(2)
  })

  test('is one card, whatever reports it, in however many matrix jobs, and however often', async () => {
    const { repo, channel } = await riset.watching()
    const jobs = [18, 20, 22].map((node) => ({
      name: `test (${node})`,
      step: 'npm test',
      log: logOf(),
    }))
    const run = repo.run({ jobs })
    const { repository } = run.payload
    const job = {
      name: 'workflow_job',
      payload: { action: 'completed', workflow_job: { conclusion: 'failure' }, repository },
    }
    const suite = repo.checkSuite({}, { app: { id: 15368, slug: 'github-actions' } })
    await riset.happen(job, suite, run, run)
    await riset.poll()

    expect(channel.messages).toHaveLength(2)
    const passages = tagged(riset.model.callsBy('penulis')[0].prompt, 'passage')
    expect(passages.filter(({ source }) => source.startsWith('Log of'))).toHaveLength(1)
    expect(shown(channel.messages[1])).toContain('Failed: job “test (22)”')
  })

  test('of one of GitHub’s services is no news of CI, unlike its build of Pages or CodeQL', async () => {
    const { repo, channel } = await riset.watching()
    const dynamic = (workflow, path) =>
      repo.run({ workflow, jobs: failing() }, { event: 'dynamic', path: `dynamic/${path}` })
    await riset.happen(dynamic('Dependabot Updates', 'dependabot/dependabot-updates'))
    dynamic('Dependency Graph', 'dependabot/update-graph')
    dynamic('Copilot', 'copilot-swe-agent/copilot')
    await riset.poll()
    expect(channel.messages).toEqual([])

    await riset.happen(dynamic('pages-build-deployment', 'pages/pages-build-deployment'))
    dynamic('CodeQL', 'github-code-scanning/codeql')
    await riset.poll()
    expect(cardsIn(channel).map(shown)).toEqual([
      expect.stringContaining('pages-build-deployment failed on main'),
      expect.stringContaining('CodeQL failed on main'),
    ])
    const { text } = await riset.command(channel, 'activity')
    expect(text).toContain('CodeQL')
    expect(text).not.toMatch(/Depend|Copilot/)
  })

  test('of an outside app is posted with the reason when a fine-grained token cannot read its checks', async () => {
    const { repo, channel } = await riset.watching('', { owner: 'closed', isPrivate: true })
    await riset.happen(repo.checkSuite({ jobs: failing() }), repo.run({ jobs: failing() }))

    const [outside, actions] = cardsIn(channel)
    expect(shown(outside)).toContain('CircleCI Checks failed on main')
    expect(repliesTo(channel, outside)).toContain('do not allow it')
    expect(repliesTo(channel, actions)).toContain('expected 1049 to be 1050')
  })

  test('is posted with the reason when its log is gone, and can be retried when GitHub was down', async () => {
    const { repo, channel } = await riset.watching()
    await riset.happen(repo.run({ jobs: failing(410) }))
    riset.github.failWith(502, { path: '/jobs' })
    await riset.happen(repo.run({ workflow: 'Deploy', jobs: failing() }))
    const [gone, down] = cardsIn(channel)

    expect(repliesTo(channel, gone)).toContain('A log could not be read: it has expired.')
    expect(repliesTo(channel, gone)).toContain('job “test”, step “npm test”')
    expect(repliesTo(channel, down)).toContain('GitHub is unavailable')
    expect(agents()).toEqual([])

    riset.github.failWith(undefined)
    await riset.click(channel.messages.at(-1), 'Retry')
    await riset.settled()
    expect(down.text).toContain('It says: AssertionError')
  })

  test('still has its excerpt posted when the model fails', async () => {
    const { repo, channel } = await riset.watching()
    riset.model.play({ supervisor: () => ({ status: 401 }), penulis: () => ({ status: 401 }) })
    await riset.happen(repo.run({ jobs: failing() }))

    const said = repliesTo(channel, cardsIn(channel)[0])
    expect(said).toContain('refused the key')
    expect(said).toContain('5│')
  })

  test('from a fork’s branch named main is reported by its commit, and only when asked for', async () => {
    const { repo, channel } = await riset.watching()
    const [onMain, onPulls] = [riset.slack.addChannel(), riset.slack.addChannel()]
    await riset.command(onMain, `watch ${repo.name} ci branch:main`)
    await riset.command(onPulls, `watch ${repo.name} ci branch:*`)
    const run = repo.run({ fork: 'stranger', branch: 'main', jobs: failing(410) })
    await riset.happen(run)

    expect([channel.messages, onMain.messages]).toEqual([[], []])
    expect(cardsIn(onPulls)[0].text).toContain(
      `CI failed on commit ${run.subject.head_sha.slice(0, 7)}`,
    )
    expect((await riset.command(channel, 'activity')).text).not.toMatch(/^main is red/m)
  })
})

describe('a card', () => {
  test('counts the same failure, leaves another to its own card, and is marked fixed', async () => {
    const { repo, channel } = await riset.watching()
    await riset.happen(repo.run({ jobs: failing() }))
    riset.model.calls.length = 0
    await riset.happen(repo.run({ jobs: failing() }))
    expect(cardsIn(channel).map(shown)).toEqual([expect.stringContaining('Failed 2 times')])
    expect(agents()).toEqual([])

    await riset.happen(repo.run({ jobs: failing(logOf('applies a coupon')) }))
    await riset.happen(repo.run({ conclusion: 'success', commit: 'f'.repeat(40) }))
    const fixed = expect.stringMatching(/^🟢.*Fixed at fffffff.*It says/s)
    expect(cardsIn(channel).map(shown)).toEqual([fixed, fixed])
    expect(channel.messages).toHaveLength(4)
  })

  test('takes no failure for its own that it cannot see, or that has a new broken matrix leg', async () => {
    const { repo, channel } = await riset.watching()
    const linux = { name: 'test (linux)', step: 'npm test', log: logOf() }
    const windows = { ...linux, name: 'test (windows)', log: logOf('joins a path') }
    await riset.happen(repo.run({ jobs: [linux] }), repo.run({ jobs: [linux, windows] }))
    await riset.happen(repo.run({ conclusion: 'startup_failure' }))

    expect(cardsIn(channel)).toHaveLength(3)
    expect(cardsIn(channel)[2].text).toContain('check its file')
  })

  test('is marked flaky by a re-run, and that flake opens no card again', async () => {
    const { repo, channel } = await riset.watching()
    const run = repo.run({ jobs: failing() })
    await riset.happen(run, repo.rerun(run, { conclusion: 'success' }))
    expect(cardsIn(channel)[0].text).toMatch(/^🟡.*Flaky/s)

    riset.model.calls.length = 0
    await riset.happen(repo.run({ jobs: failing() }))
    expect(cardsIn(channel)).toHaveLength(1)
    expect(agents()).toEqual([])
  })

  test('is not opened for a run that was cancelled, or that arrives after a later one', async () => {
    const { repo, channel } = await riset.watching()
    const late = repo.run({ jobs: failing() })
    await riset.happen(
      repo.run({ conclusion: 'success' }),
      late,
      repo.run({ conclusion: 'cancelled' }),
    )

    expect(channel.messages).toEqual([])
    expect((await riset.command(channel, 'activity')).text).toContain('main is green')
  })

  test('whose run is superseded before its diagnosis costs no model call', async () => {
    const { repo, channel } = await riset.watching()
    const log = hold(() => logOf())
    const jobs = failing(async function* () {
      yield await log.behaviour()
    })
    await riset.github.deliver(riset.port, repo.run({ jobs }))
    await log.reached
    await riset.github.deliver(riset.port, repo.run({ conclusion: 'success' }))
    await until(() => channel.messages[0].text.includes('Fixed'))
    log.release()
    await riset.settled()

    expect(repliesTo(channel, channel.messages[0])).toContain('a later run has replaced this one')
    expect(agents()).toEqual([])
  })

  test('is posted once when Slack’s answer is lost, and anew once people have deleted it', async () => {
    const { repo, channel } = await riset.watching()
    riset.slack.suffer('lost', ({ method }) => method === 'chat.postMessage')
    await riset.happen(repo.run({ jobs: failing(410) }))
    expect(cardsIn(channel)).toHaveLength(1)

    await riset.event(channel, { subtype: 'message_deleted', deleted_ts: channel.messages[0].ts })
    await riset.happen(repo.run({ jobs: failing(410) }))
    expect(cardsIn(channel)).toHaveLength(2)
  })

  test('has a thread in which only a mention is answered, from the repository’s files too', async () => {
    const files = { 'src/tax.ts': 'export const RATE = 0.11', '.env.local': 'KEY=1' }
    const { repo, channel } = await riset.watching('', { files })
    await riset.happen(repo.run({ jobs: failing() }))
    const [card] = cardsIn(channel)
    expect((await riset.followUp(channel, 'my fault, sorry')).calls).toEqual([])

    riset.model.play({
      supervisor: followsUp(research('Tax\nsrc/tax.ts'), write()),
      periset: (call) => {
        const paths = ['src/tax.ts', '.env.local', '../other/x.ts']
        if (call.step === 0)
          return { toolCalls: paths.map((id) => ['lookUp', { kind: 'file', id }]) }
        return record({
          text: 'The rate is set there.',
          cites: [tagged(call.results[0], 'passage')[0].id],
        })
      },
      penulis: diagnoses('RATE'),
    })
    const { text, calls } = await riset.mention(channel, card, 'what is in src/tax.ts?')
    expect(text).toContain('RATE = 0.11')
    expect(calls[0].everything).toMatch(/<notification>CI failed on main.*my fault, sorry/s)
    expect(riset.github.requests.filter(({ path }) => /\.env|other/.test(path))).toEqual([])
  })
})

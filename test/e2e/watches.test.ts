import { execFile, spawnSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { describe, expect, test } from 'vitest'
import { diagnoses, hold, leads } from '../support/scripts.ts'
import { newFolder } from '../support/storage.ts'
import { cardsIn, failing, logOf, repliesTo, shown, useWatching } from '../support/watching.ts'
import { ASKER, TOPIC } from '../support/workspace.ts'

const riset = useWatching({ RISET_GITHUB_PRIVATE_REPOS: 'Allowed/*, limited/shop=CELSEWHERE' })
const told = async (channel, text) => (await riset.command(channel, text)).text
const NO_LOG = { jobs: failing(410) }

describe('watch', () => {
  test('says in words what will be posted, and a second one replaces the first', async () => {
    const { repo, channel, reply } = await riset.watching()
    expect(reply).toMatch(
      /failed CI on main.*\n• bug reports.*\n• security alerts\n• releases.*\nBots’/,
    )

    const again = await told(
      channel,
      `pantau https://github.com/${repo.name}.git pr -label:wip jalur:src/`,
    )
    expect(again).toContain('kecuali jika labelnya “wip”; hanya jika berkas yang berubah “src/”')
    expect(again).toContain('menggantikan')
    const changed = (path) => ({ changes: [{ path, patch: '+' }] })
    await riset.happen(
      repo.openPull({ title: 'Docs', ...changed('docs/a.md') }),
      repo.openPull({ title: 'Draft', labels: ['WIP'], ...changed('src/a.ts') }),
      repo.openPull({ title: 'Code', ...changed('src/deep/a.ts') }),
      repo.run(NO_LOG),
    )
    expect(channel.messages.map(shown)).toEqual([expect.stringContaining('#3 dibuka: Code')])
  })

  test('keeps a workflow’s name whole, matches it, and echoes it as stored', async () => {
    const { repo, channel, reply } = await riset.watching(
      'ci workflow:"Build, Test & Lint" workflow:“:rocket: Prod”',
    )
    await riset.happen(
      ...['Build', 'Build, Test & Lint', '🚀 Prod'].map((workflow) =>
        repo.run({ workflow, ...NO_LOG }),
      ),
    )

    expect(reply).toContain('workflow:"Build, Test &amp; Lint" workflow:":rocket: Prod"')
    expect(cardsIn(channel).map(({ text }) => /\|(.*) failed/.exec(text)[1])).toEqual([
      'Build, Test &amp; Lint',
      '🚀 Prod',
    ])
  })

  test('is refused with the cause, and stores nothing', async () => {
    riset.github.addRepository({ name: 'acme/real' })
    const channel = riset.slack.addChannel()
    const refusals = {
      'acme/absent': 'cannot find acme/absent',
      'acme/real#9': 'cannot find acme/real#9',
      'git@gitlab.example:acme/real.git': 'only repositories on',
      'acme/real relases': 'did not understand “relases”',
      'acme/real releases label:x': '“label:” would change nothing',
    }
    for (const [words, cause] of Object.entries(refusals)) {
      expect(await told(channel, `watch ${words}`)).toContain(cause)
    }
    const closed = riset.slack.addChannel({ type: 'private', isMember: false })
    expect(await told(closed, 'watch acme/real')).toContain('Invite me')
    riset.github.failWith(500)
    expect(await told(channel, 'watch acme/real')).toContain('GitHub is unavailable')
    expect(await riset.sql('select from watches')).toEqual([])
  })

  test('holds through a rename, and unwatch needs no GitHub, under either name', async () => {
    const { repo, channel } = await riset.watching()
    const [oldName, other] = [repo.name, riset.slack.addChannel()]
    await told(other, `watch ${oldName} security`)
    await riset.happen(repo.rename('newco/store'), repo.run(NO_LOG))
    expect(cardsIn(channel)[0].text).toContain('newco/store')

    riset.github.failWith(500)
    expect(await told(channel, `unwatch ${oldName.toUpperCase()}`)).toBe('Removed 1 watch.')
    expect(await told(other, 'lepas newco/store')).toBe('1 pantauan dihapus.')
    await riset.happen(repo.release())
    expect(await riset.sql(`select from events where event ->> 'type' = 'release'`)).toEqual([])
  })

  test('is listed with when it last heard anything, and a button that removes it', async () => {
    const { repo, channel } = await riset.watching('releases')
    expect(await told(channel, 'list')).toContain(`1. ${repo.name} releases · nothing heard yet`)
    await riset.happen(repo.push())
    const listed = await riset.command(channel, 'list')
    expect(listed.text).toMatch(/last heard <!date\^.*\|\d{4}-\d\d-\d\d \d\d:\d\d UTC>/)

    await riset.clickAnswer(listed, riset.slack.addChannel(), 'Remove 1')
    expect(riset.slack.responses.at(-1).text).toContain('no such watch')
    await riset.clickAnswer(listed, channel, 'Remove 1')
    expect(await told(channel, 'list')).toContain('watches nothing')
  })
})

describe('a private repository', () => {
  const PRIVATE = { owner: 'allowed', isPrivate: true }

  test('can be watched only where the operator allowed it, and never from a shared channel', async () => {
    riset.github.addRepository({ name: 'limited/shop', isPrivate: true })
    const { repo, channel, reply } = await riset.watching('', PRIVATE)

    expect(reply).toContain('Watching')
    expect((await riset.watching('', { isPrivate: true })).reply).toContain('has not allowed it')
    expect(await told(channel, 'watch limited/shop')).toContain('has not allowed it')
    expect(await told(channel, 'watch limited/shop#1')).toContain('has not allowed it')
    expect(
      await told(riset.slack.addChannel({ id: 'CELSEWHERE' }), 'watch limited/shop'),
    ).toContain('Watching')
    expect(await told(riset.slack.addChannel({ isShared: true }), `watch ${repo.name}`)).toContain(
      'shared with',
    )
  })

  test('is checked again before each post, and the channel is told once without its name', async () => {
    const { repo, channel } = await riset.watching('', PRIVATE)
    const writer = hold(diagnoses('AssertionError'))
    riset.model.play({ penulis: writer.behaviour })
    await riset.github.deliver(riset.port, repo.run({ jobs: failing() }))
    await writer.reached
    channel.isShared = true
    riset.slack.calls.length = 0
    writer.release()
    await riset.settled()
    await riset.happen(repo.release(), repo.alert(), repo.run({ conclusion: 'success' }))
    await riset.say(channel, '<@UBOT> list')
    await riset.say(channel, '<@UBOT> activity')
    await riset.settled()

    expect(channel.messages.slice(1, 4).map(shown)).toEqual([
      expect.stringContaining('I have withheld my answer'),
      expect.stringContaining('A watch here is paused'),
      expect.stringContaining('1. Paused. That is private, and this channel is shared'),
    ])
    expect(JSON.stringify(riset.slack.calls)).not.toMatch(/AssertionError|v1\.0|Fixed|is green/)
    expect(channel.messages.slice(2).map(shown).join()).not.toContain(repo.name)
  })

  test('does not reach a newly shared channel through progress, and costs that thread no more calls', async () => {
    const { repo, channel } = await riset.watching('', PRIVATE)
    await riset.happen(repo.openPull({ title: 'Acquire Globex' }))
    const supervisor = hold(leads('Acquire Globex\npenjualan mobil listrik'))
    riset.model.play({ supervisor: supervisor.behaviour })
    await riset.command(channel, `cepat: ${TOPIC}`)
    await supervisor.reached
    channel.isShared = true
    supervisor.release()
    await riset.settled()
    const { text, calls } = await riset.followUp(channel, 'why is that?')

    expect(JSON.stringify(riset.slack.calls)).not.toContain('Globex')
    expect([text, calls]).toEqual([expect.stringContaining('withheld'), []])
  })

  test('that was public when it was watched is paused, whatever a late delivery says', async () => {
    const { repo, channel } = await riset.watching()
    const late = repo.release()
    repo.json.private = true
    await riset.happen(repo.push(), late)

    expect(channel.messages.map(shown)).toEqual([expect.stringContaining('paused')])
  })
})

describe('any other CI', () => {
  const FAILED = {
    pipeline: 'deploy',
    status: 'FAILURE',
    branch: 'origin/develop',
    url: 'https://ci.example/7',
    commit: '',
  }

  function hookIn(text) {
    const [, url, secret] = /RISET_URL=(\S+)\nRISET_SECRET=(\S+)/.exec(text)
    const send = async (body, given = secret, to = url) => {
      const headers = { authorization: `Bearer ${given}` }
      const response = await fetch(to, {
        method: 'POST',
        headers,
        body: body.trim?.() ?? JSON.stringify(body),
      })
      await riset.settled()
      return `${response.status} ${await response.text()}`
    }
    return { url, secret, send }
  }

  test('gets a URL and a secret in private, and its failures are diagnosed and marked fixed', async () => {
    const channel = riset.slack.addChannel()
    const { send } = hookIn(await told(channel, 'watch ci:Jenkins'))
    const failed = { ...FAILED, log: logOf() }
    const passed = { ...FAILED, status: 'success' }
    for (const body of [failed, failed, passed]) expect(await send(body)).toBe('200 ok\n')

    expect(channel.messages).toHaveLength(2)
    expect(channel.messages[0].text).toMatch(/^🟢.*deploy failed on develop.*ci:jenkins.*Fixed/s)
    expect(repliesTo(channel, channel.messages[0])).toContain('It says: AssertionError')
    await send(FAILED)
    await send(passed)
    expect(cardsIn(channel)[1].text).toContain('Fixed')
  })

  test.runIf(spawnSync('jq', ['--version']).status === 0)(
    'can report with the sample script',
    async () => {
      const channel = riset.slack.addChannel()
      const { url, secret } = hookIn(await told(channel, 'watch ci:gitlab'))
      const cwd = newFolder({ 'job.log': `\u001b[31m"quoted"\u0000\n${logOf()}` })
      const script = fileURLToPath(new URL('../../examples/report-to-riset.sh', import.meta.url))
      const env = { PATH: process.env.PATH, RISET_URL: url, RISET_SECRET: secret }
      await promisify(execFile)(script, ['unit tests', 'failed', 'main', '', '', 'job.log'], {
        cwd,
        env,
      })
      await riset.settled()

      expect(channel.messages[0].text).toMatch(/unit tests failed on main.*AssertionError/s)
    },
  )

  test('is refused with the cause, and after a mention the secret goes to a direct message', async () => {
    const channel = riset.slack.addChannel()
    await riset.say(channel, '<@UBOT> watch ci:gitlab')
    await riset.settled()
    const { url, secret, send } = hookIn(riset.slack.directWith(ASKER).messages.at(-1).text)
    const stored = await riset.sql(
      'select content::text from posts union all select to_jsonb(origins)::text from origins',
    )
    expect(JSON.stringify([channel.messages, stored])).not.toContain(secret)

    expect(await send(FAILED, 'riset_wrong')).toMatch(/^401/)
    expect(await send(FAILED, secret, `${url}0`)).toMatch(/^404/)
    expect(await send('{"log": "two\nlines"}')).toMatch(/^400 The body is not JSON/)
    expect(await send({ ...FAILED, status: 'red' })).toMatch(/^400 status: .*"failed"/)
    expect(await send({ ...FAILED, url: 'javascript:alert(1)' })).toMatch(/^400 url:/)
    expect(await told(channel, 'watch ci:gitlab branch:main')).toContain(
      'URL and secret are unchanged',
    )
    expect(await send(FAILED)).toMatch(/^200/)
    expect(channel.messages).toHaveLength(1)
    await told(channel, 'unwatch ci:gitlab')
    expect(await send(FAILED)).toMatch(/^404/)
  })
})

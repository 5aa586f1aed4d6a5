import { afterEach, describe, expect, test } from 'vitest'
import { json, tagged } from '../support/scripts.ts'
import { pingsIn } from '../support/slack-rules.ts'
import { cardsIn, failing, repliesTo, shown, useWatching } from '../support/watching.ts'

const riset = useWatching()
const DATE = /<!date\^\d{10}\^\{date_num\} \{time\}\|\d{4}-\d\d-\d\d \d\d:\d\d UTC>/g
const told = async (channel, text, user_id = 'UASKER') =>
  (await riset.command(channel, text, { user_id })).text

test('a card, activity and list give times as dates, and a title’s time stays text', async () => {
  const { repo, channel } = await riset.watching('issues')
  const title = 'Down since 2020-01-01 10:00 UTC'
  await riset.happen(repo.openIssue({ title, labels: ['question'] }))

  const texts = [
    shown(channel.messages[0]),
    await told(channel, 'activity'),
    await told(channel, 'list'),
  ]
  for (const text of texts) {
    expect(text).toMatch(DATE)
    expect(text.replace(DATE, '').replaceAll(title, '')).not.toContain('UTC')
  }
  expect(texts[1]).toContain(title)
})

test('tag: filters releases', async () => {
  const { repo, channel, reply } = await riset.watching('releases tag:v2.* -tag:*-rc*')
  await riset.happen(
    ...['v1.9', 'v2.0-rc1', 'v2.0'].map((tag) => repo.release({ tag, name: 'New' })),
  )

  expect(reply).toContain('only where the tag is “v2.*”; not where the tag is “*-rc*”')
  expect(cardsIn(channel).map(shown)).toEqual([expect.stringContaining('New (v2.0)')])
})

describe('a card says what could not be applied:', () => {
  const INSTRUCTION = 'only tell me about payments'
  const NOT_APPLIED = 'standing instruction was not applied'
  const files = (n) => Array.from({ length: n }, (_, at) => ({ path: `docs/${at}.md` }))

  test('path:, when the files are cut or not listed', async () => {
    const { repo, channel } = await riset.watching('pulls path:src')
    await riset.happen(
      repo.openPull({ changes: files(99) }),
      repo.openPull({ changes: [{ path: 'src/a.ts' }] }),
      repo.openPull({ changes: [...files(100), { path: 'src/a.ts' }] }),
    )
    riset.github.failWith(500, { path: '/files' })
    await riset.happen(repo.openPull({ changes: files(1) }))

    expect(cardsIn(channel).map(shown)).toEqual([
      expect.not.stringContaining('path:'),
      expect.stringContaining('only to the first 100 changed files'),
      expect.stringContaining('GitHub did not list the changed files'),
    ])
  })

  test('an instruction, on a failure with no log but not on one that was judged', async () => {
    const { repo, channel } = await riset.watching(`ci ${INSTRUCTION}`)
    await riset.happen(
      repo.run({ jobs: failing() }),
      repo.run({ workflow: 'Lint', jobs: failing(410) }),
    )

    expect(cardsIn(channel).map(shown)).toEqual([
      expect.not.stringContaining(NOT_APPLIED),
      expect.stringContaining(NOT_APPLIED),
    ])
  })

  test('an instruction, when the supervisor fails and on a storm’s summary', async () => {
    const { repo, channel } = await riset.watching(`releases ${INSTRUCTION}`)
    riset.model.script.supervisor = () => ({ status: 400 })
    await riset.happen(...[1, 2, 3, 4].map((n) => repo.release({ tag: `v${n}` })))

    expect(cardsIn(channel).map(shown)).toEqual([
      ...Array(3).fill(expect.stringContaining(NOT_APPLIED)),
      expect.stringContaining('No standing instruction was applied to these'),
    ])
  })
})

describe('a GitHub login', () => {
  afterEach(() => riset.sql('delete from github_logins'))

  /** A failure whose diagnosis blames a new commit of that author's. */
  function brokenBy(repo, author, workflow) {
    const changes = [{ path: 'src/total.ts', patch: '-  Math.round(sum)\n+  Math.floor(sum)' }]
    const passed = repo.run({ workflow, conclusion: 'success' })
    const commit = repo.history.commit({ author, changes })
    riset.model.script.penulis = ({ prompt }) => {
      const idOf = (words) => tagged(prompt, 'passage').find(({ text }) => text.includes(words)).id
      return json({
        answer: [
          { id: 'a', text: 'A test of totals failed.', cites: [idOf('AssertionError')] },
          { id: 'b', text: 'The change rounds down.', cites: [idOf('Math.floor')] },
          {
            kind: 'judgement',
            text: 'That broke it.',
            basis: ['a', 'b'],
            blames: commit.slice(0, 7),
          },
        ],
      })
    }
    return [passed, repo.run({ workflow, commit, jobs: failing() })]
  }

  test('is set, shown and removed by its own person, and nobody takes it over', async () => {
    const channel = riset.slack.addChannel()

    expect(await told(channel, 'my github: @Budi_acme', 'UBUDI')).toContain('login is budi_acme')
    expect(await told(channel, 'my github: budi_acme')).toMatch(/\|UBUDI> has already given/)
    expect(await told(channel, 'my github: two words')).toContain('no GitHub login')
    expect(await told(channel, 'forget my github')).toContain('I have no GitHub login')
    expect(await told(channel, 'github saya', 'UBUDI')).toContain('Akun GitHub Anda budi_acme')
    expect(await told(channel, 'forget my github', 'UBUDI')).toContain('I have removed')
    expect(await riset.sql('select from github_logins')).toEqual([])
  })

  test('passes on from someone who has left, and says so', async () => {
    const channel = riset.slack.addChannel()
    await told(channel, 'my github: budi', 'ULEFT')
    riset.slack.people.ULEFT = { deleted: true }

    expect(await told(channel, 'my github: budi')).toContain('someone who has left')
    expect(await riset.sql('select person from github_logins')).toEqual([{ person: 'UASKER' }])
  })

  test('gets its person one mention, in the thread of the failure that their commit likely caused', async () => {
    const { repo, channel } = await riset.watching()
    await told(channel, 'my github: budi', 'UBUDI')
    await told(channel, 'my github: sari', 'USARI')
    riset.mayPing('UBUDI')
    const [passed, failed] = brokenBy(repo, 'Budi', 'CI')
    const commit = failed.subject.head_sha
    await riset.happen(passed, failed, repo.run({ workflow: 'Build', commit, jobs: failing() }))
    await riset.happen(repo.run({ jobs: failing() }))
    await riset.happen(...brokenBy(repo, 'dewi', 'Lint'))

    const cards = cardsIn(channel)
    const mentions = channel.messages.filter((message) => pingsIn(message).length > 0)
    expect(mentions).toMatchObject([
      {
        thread_ts: expect.toBeOneOf([cards[0].ts, cards[1].ts]),
        text: expect.stringMatching(/^<@UBUDI> Your commit \w{7} /),
      },
    ])
    expect(cards).toHaveLength(3)
    for (const card of cards) expect(repliesTo(channel, card)).toContain('That broke it')
  })

  test('which anyone can claim, brings its person nothing of a channel that they are not in', async () => {
    const { repo, channel } = await riset.watching()
    await told(riset.slack.addChannel(), 'my github: maya', 'UMAYA')
    riset.mayPing('UMAYA')
    await riset.happen(...brokenBy(repo, 'maya', 'CI'))

    const naming = riset.slack.calls.filter(({ input }) => JSON.stringify(input).includes('UMAYA'))
    const sent = naming.filter(({ method }) => method !== 'users.info')
    expect(sent).toMatchObject([{ method: 'chat.postMessage', input: { channel: channel.id } }])
  })
})

import { describe, expect, test } from 'vitest'
import { cardsIn, failing, repliesTo, shown, useWatching } from '../support/watching.ts'

const RELEASE = { tag: 'v2.0.0' }
let owners = 0

function organisation(riset, prefix = 'org') {
  owners += 1
  const owner = `${prefix}${owners}`
  const add = (name, { raw, ...options } = {}) => {
    const repo = riset.github.addRepository({ name: `${owner}/${name}`, ...options })
    Object.assign(repo.json, raw)
    return repo
  }
  const channel = riset.slack.addChannel()
  const told = async (text, where = channel) => (await riset.command(where, text)).text
  async function watch(words = '', where = channel) {
    const reply = await told(`watch ${owner}/* ${words}`, where)
    await riset.poll()
    return reply
  }
  return { owner, add, channel, told, watch }
}

const headings = (channel) => cardsIn(channel).map((card) => shown(card).split('\n')[0])

describe('watch owner/*', () => {
  const riset = useWatching({ RISET_GITHUB_PRIVATE_REPOS: 'org3/open, org4/*' })

  test('is one line and one unwatch, and diagnoses each repository by webhook and by poll', async () => {
    const { owner, add, channel, told, watch } = organisation(riset)
    const shop = add('shop')
    const others = [add('old', { raw: { archived: true } }), add('copy', { raw: { fork: true } })]
    expect(await watch('ci releases')).toMatch(/failed CI on each default branch.*at most 20 repo/s)

    await riset.happen(shop.run({ jobs: failing() }), ...others.map((one) => one.release()))
    expect(repliesTo(channel, cardsIn(channel)[0])).toContain('AssertionError')
    await riset.happen(add('hooked').release({ tag: 'v-hooked' }))
    add('polled').release({ tag: 'v-polled' })
    await riset.poll()
    expect(headings(channel)).toEqual(
      ['CI failed', 'v-hooked', 'v-polled'].map((text) => expect.stringContaining(text)),
    )

    expect((await told('list')).split('\n').slice(1, 3)).toEqual([
      expect.stringContaining(`1. ${owner}/* ci releases · 3 repositories, 3 polled · last heard`),
    ])
    expect(await told('activity')).toMatch(new RegExp(`How ${owner}/shop stands now:\nmain is red`))
    expect(await told(`unwatch ${owner}/shop`)).toContain(`${owner}/* is still watched`)
    expect(await told(`unwatch ${owner}/*`)).toBe('Removed 1 watch.')
    expect(await riset.sql('select from watches')).toEqual([])
  })

  test('leaves a repository to the watch that names it, and passes new options on to the rest', async () => {
    const { add, channel, told, watch } = organisation(riset)
    const [shop, sdk] = [add('shop'), add('sdk')]
    await watch('releases')
    expect(await told(`watch ${shop.name} releases tag:v2.*`)).not.toContain('replaces')
    await watch('releases tag:v3.*')
    await riset.happen(
      ...[shop, sdk].flatMap((one) => ['v2.0', 'v3.0'].map((tag) => one.release({ tag }))),
    )
    await riset.poll()

    expect(cardsIn(channel).map(shown)).toEqual([
      expect.stringMatching(/v2\.0.*\/shop/s),
      expect.stringMatching(/v3\.0.*\/sdk/s),
    ])
  })

  test('neither names nor stores a private repository that the operator has not listed', async () => {
    const { add, channel, told, watch } = organisation(riset)
    const [open, secret] = ['open', 'secret'].map((name) => add(name, { isPrivate: true }))
    const reply = await watch()
    await riset.happen(secret.release(RELEASE), open.release(RELEASE))

    expect(cardsIn(channel).map(shown)).toEqual([expect.stringContaining(open.name)])
    const stored = JSON.stringify(await riset.sql('select * from origins'))
    expect([reply, await told('list'), await told('activity'), stored].join()).not.toContain(
      '/secret',
    )
  })

  test('gives a shared channel nothing private, and pauses it in one that becomes shared', async () => {
    const { add, channel, told, watch } = organisation(riset)
    const secret = add('secret', { isPrivate: true })
    const shared = riset.slack.addChannel({ isShared: true })
    await watch('', shared)
    await watch()
    channel.isShared = true
    await riset.happen(secret.release(RELEASE))

    expect(shared.messages).toEqual([])
    expect(await told('list', shared)).not.toContain('private')
    const seen = [...channel.messages.map(shown), await told('list'), await told('activity')].join()
    expect(seen).toContain('paused, because this channel is shared')
    expect(seen).not.toContain('/secret')
  })

  test('polls the 20 last pushed to, and hears the others by webhook', async () => {
    const { add, channel, told, watch } = organisation(riset)
    const [quiet] = Array.from({ length: 120 }, (_, n) => add(`r${n}`))
    await watch('releases')
    await riset.happen(quiet.release(RELEASE))
    riset.github.requests.length = 0
    await riset.poll()

    const polled = riset.github.requests.flatMap(({ path }) => /\/r(\d+)$/.exec(path)?.[1] ?? [])
    expect(new Set(polled.map(Number))).toEqual(
      new Set(Array.from({ length: 20 }, (_, n) => 100 + n)),
    )
    expect(cardsIn(channel)).toHaveLength(1)
    expect(await told('list')).toContain('21 repositories, 20 polled')
  })

  test('lets go, with no warning, of a repository that is archived or deleted', async () => {
    const { add, channel, told, watch } = organisation(riset)
    const [archived, deleted] = [add('a'), add('b'), add('c')]
    await watch()
    archived.json.archived = true
    await riset.happen(archived.release(RELEASE))
    riset.github.removeRepository(deleted)
    await riset.poll()

    expect(channel.messages).toEqual([])
    expect(await told('list')).toContain('1 repository, 1 polled')
  })

  test('follows a user, and refuses an owner that GitHub lacks or a filter that does nothing', async () => {
    riset.github.addRepository({ name: 'Sari-user/notes' })
    const { told } = organisation(riset)

    expect(await told('watch nobody/*')).toContain('cannot find nobody/*')
    expect(await told('watch sari-user/* ci author:x')).toContain('would change nothing')
    expect(await told('pantau sari-user/*')).toContain('Memantau Sari-user/*')
    await riset.poll()
    expect(await told('list')).toContain('1 repository')
  })
})

describe('watch owner/* with an App and no webhook', () => {
  const riset = useWatching({ RISET_GITHUB_PRIVATE_REPOS: 'app/*' })

  test('lists private repositories with the installation’s token', async () => {
    const { id, privateKey } = riset.github.app()
    await riset.stop()
    await riset.start({
      GITHUB_TOKEN: '',
      GITHUB_WEBHOOK_SECRET: '',
      GITHUB_APP_ID: id,
      GITHUB_APP_PRIVATE_KEY: privateKey,
    })
    const repo = riset.github.addRepository({ name: 'app/shop', isPrivate: true })
    const channel = riset.slack.addChannel()
    expect((await riset.command(channel, 'watch app/*')).text).toContain('With no webhook')
    repo.release(RELEASE)
    await riset.poll()

    expect(cardsIn(channel).map(shown)).toEqual([expect.stringContaining('app/shop')])
  })
})

describe('a listing of owner/*', () => {
  const riset = useWatching()

  test('tells that a member which is not polled has turned private', async () => {
    const { add, told, watch } = organisation(riset, 'turning')
    const shop = add('shop')
    for (let n = 0; n < 20; n++) add(`busy${n}`, { raw: { pushed_at: '2100-01-01T00:00:00Z' } })
    await watch('releases')
    await riset.happen(shop.release(RELEASE))
    expect(await told('list')).toContain('21 repositories, 20 polled')
    expect(await told('activity')).toContain(RELEASE.tag)
    Object.assign(shop.json, { private: true, visibility: 'private' })
    await riset.poll()
    expect(await told('activity')).not.toContain(RELEASE.tag)
  })
})

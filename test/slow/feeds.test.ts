import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from 'vitest'
import { dump } from '../../src/db/backup/dump.ts'
import { privateSources } from '../../src/db/migrations/0006-private-sources.ts'
import { privateConnectors } from '../../src/db/migrations/0009-private-connectors.ts'
import { createLog } from '../../src/lib/log.ts'
import { openMemoryStore } from '../../src/research/agents/memory.ts'
import { prune } from '../../src/threads/pruning.ts'
import { tablesIn } from '../db/fixtures.ts'
import { articlePage, rssFeed, startFakeSite } from '../support/fake-site.ts'
import { hold, json, leads, never, staySilent, tagged, write, writes } from '../support/scripts.ts'
import { newFolder } from '../support/storage.ts'
import { cardsIn, repliesTo, shown } from '../support/watching.ts'
import { TOPIC, until, useWorkspace } from '../support/workspace.ts'

const riset = useWorkspace({
  async settings(workspace) {
    const offline = workspace.slack.addChannel()
    Object.assign(workspace, { offline })
    const hosts = sites.map(({ host }) => host).join()
    return {
      RISET_FETCH: hosts,
      RISET_FEED_POLL_SECONDS: '86400',
      RISET_OFFLINE_CHANNELS: offline.id,
    }
  },
})
// Requests to one host are spaced out, so each address is on a site of its own.
const sites = await Promise.all(Array.from({ length: 24 }, startFakeSite))
const unused = [...sites]
const unlisted = await startFakeSite()

const OLD = { title: 'Office moves' }
const NICKEL = { title: 'Nickel levy', text: '<p>The levy rises to 7%. &lt;!channel&gt;</p>' }
const prices = (price, day = 1) =>
  articlePage({ title: 'Prices', text: `Pro costs $${price} a month.\n\nUpdated ${day} May 2026` })
const told = async (channel, text) => (await riset.command(channel, text)).text
const notesIn = ({ messages }) => messages.filter(({ thread_ts }) => thread_ts)
const broadcasts = () => riset.slack.calls.filter(({ input }) => input.reply_broadcast)

// On a busy machine, starting the parser can take longer than a command waits for a site.
beforeAll(async () => {
  await told(riset.slack.addChannel(), `watch ${published(prices(1)).url}`)
  await until(
    async () => (await riset.sql('select from origins where polled_at is not null')).length,
  )
  await riset.settled()
  await riset.sql('delete from watches')
})
beforeEach(() => {
  riset.model.play({
    supervisor: ({ prompt }) => (/levy|Pro costs/.test(prompt) ? write() : staySilent()),
    penulis({ prompt }) {
      const passages = tagged(prompt, 'passage')
      const text = passages.map((passage) => passage.text.replace('\n', ': ')).join(' ')
      return json({ answer: [{ id: 'a', text, cites: passages.map(({ id }) => id) }] })
    },
  })
})
afterEach(() => riset.sql('delete from watches'))
afterAll(() => Promise.all([...sites, unlisted].map((site) => site.close())))

function published(content, path = '/news') {
  const site = unused.pop()
  return { site, url: site.serve(path, content), becomes: (next) => site.serve(path, next) }
}

/** Waits for a poll of every watch, or for its postponement, and for all that comes of it. */
async function poll() {
  const isOpen = `select from origins join watches on origin_key = key
    where poll_at <= now() or poll_at between now() + interval '2 minutes' and now() + interval '1 hour'`
  await riset.sql('update origins set poll_at = now()')
  await until(async () => (await riset.sql(isOpen)).length === 0)
  await riset.settled()
}

test('a page that other readers wrote down is read again at once, and is no news while its server says it is the same', async () => {
  const channel = riset.slack.addChannel()
  await told(channel, `watch ${published(prices(9)).url}`)
  const memory = { type: 'page', passages: [{ key: 'a', text: 'Misread', under: '' }], told: {} }
  const watched = 'key in (select origin_key from watches)'
  await riset.sql(
    `update origins set cursor = jsonb_set(cursor, '{memory}', $1) where ${watched}`,
    memory,
  )
  await poll()
  const [{ cursor }] = await riset.sql(`select cursor from origins where ${watched}`)

  expect(JSON.stringify(cursor.memory)).toContain('Pro costs $9')
  expect([notesIn(channel), riset.model.calls]).toEqual([[], []])
})

test('only what matters in a feed or a page is told, in the watch’s own thread and to the channel', async () => {
  const channel = riset.slack.addChannel()
  const [feed, page] = [published(rssFeed(OLD)), published(prices(9), '/a/b')]
  const secret = 'hunter2hunter2'
  const reply = await told(channel, `watch ${feed.url}?token=${secret} nickel`)
  await told(channel, `pantau ${page.url}`)
  expect(reply).toMatch(/Watching the feed.*\n.*\nWhat matters is “nickel”/)

  feed.becomes(rssFeed({ title: 'Picnic' }, OLD))
  page.becomes(prices(9, 2))
  await poll()
  const [feedCard, pageCard] = cardsIn(channel)
  expect(shown(feedCard)).toContain('What matters: nickel')
  expect([channel.messages.length, riset.model.calls.length]).toEqual([2, 1])

  feed.becomes(rssFeed(NICKEL, { title: 'Tin quota' }, OLD))
  page.becomes(prices(12, 3))
  await poll()
  expect(repliesTo(channel, feedCard)).toMatch(/rises to 7%.*Tin quota/s)
  expect(repliesTo(channel, feedCard)).toContain(`${feed.site.url}/Nickel`)
  expect(repliesTo(channel, pageCard)).toMatch(
    /Sebelumnya: Pro costs \\?\$9.*Sekarang: Pro costs \\?\$12/,
  )
  expect([channel.messages.length, broadcasts().length, riset.model.calls.length]).toEqual([
    4, 2, 6,
  ])

  const lists = [await told(channel, 'list'), await told(channel, 'activity')]
  expect(lists[0]).toMatch(/token=HIDDEN.*nickel.*last heard/)
  expect(lists[1]).toMatch(/2 new items.*\n.*1 new item: Picnic/)
  expect(lists[1]).toContain('1 changed passage')
  expect(JSON.stringify([lists, riset.slack.calls, riset.model.calls])).not.toContain(secret)
  expect(await told(riset.slack.addChannel(), `unwatch ${feed.url}?token=${secret}`)).toContain(
    'no such',
  )

  riset.model.play()
  await riset.ask(`quick: ${TOPIC}`, channel)
  expect(JSON.stringify(riset.model.calls)).not.toContain(feed.site.host)

  expect(await told(channel, `unwatch ${feed.url}?token=${secret}`)).toBe('Removed 1 watch.')
  await riset.settled()
  expect(shown(cardsIn(channel)[0])).toContain('This watch has ended')
})

test('news waits for the channel’s allowance, and gets a new card if the old one is gone', async () => {
  const channel = riset.slack.addChannel()
  const feeds = Array.from({ length: 4 }, () => published(rssFeed()))
  for (const { url } of feeds) await told(channel, `watch ${url}`)
  for (const feed of feeds) feed.becomes(rssFeed(NICKEL))
  await poll()
  expect([cardsIn(channel).length, notesIn(channel).length]).toEqual([4, 3])

  await riset.sql(`update notifications set received_at = received_at - interval '2 minutes'`)
  await riset.sql('update threads set is_gone = true')
  await poll()
  expect([cardsIn(channel).length, notesIn(channel).length]).toEqual([5, 4])
  expect(feeds.map(({ site }) => site.journal.at(-1).status).sort()).toEqual([200, 304, 304, 304])
  expect(repliesTo(channel, cardsIn(channel).at(-1))).toContain('rises to 7%')
})

test('what cannot be watched is refused with the cause', async () => {
  const [channel, banning] = [riset.slack.addChannel(), riset.slack.addChannel()]
  const [closed, untouched] = [published(prices(9)), published(prices(9))]
  closed.site.serve('/robots.txt', 'User-agent: *\nDisallow: /')
  await told(banning, 'remember: never cite gossip.com')
  const refusals = [
    [channel, unlisted.serve('/', prices(9)), 'its address is private'],
    [channel, closed.url, 'forbids it'],
    [channel, published({ status: 404 }).url, 'no such page'],
    [channel, published({ status: 500 }).url, 'answers with an error'],
    [channel, published('<div id="app"></div>').url, 'has no text'],
    [channel, untouched.url.replace('//', '//me:pw@'), 'a user name or a password'],
    [channel, `${untouched.url} ${closed.url}`, 'one address at a time'],
    [riset.offline, untouched.url, 'RISET_OFFLINE_CHANNELS'],
    [banning, 'https://gossip.com/feed', 'bans its site'],
  ]
  for (const [where, url, cause] of refusals)
    expect(await told(where, `watch ${url}`)).toContain(cause)
  expect([...unlisted.journal, ...untouched.site.journal]).toEqual([])
  expect(await riset.sql('select from watches')).toEqual([])
})

describe('a feed’s secret is in no table of a backup', () => {
  let count = 0

  /** The tables of a whole backup that hold it, compressed documents included. */
  async function holdersOf(secret) {
    const file = join(newFolder(), 'backup.gz')
    await dump(riset.server.database.db, file)
    const unpacked = ({ document, ...row }) =>
      JSON.stringify(row) + (document ? gunzipSync(Buffer.from(document.slice(2), 'hex')) : '')
    const tables = Object.values(tablesIn(file))
    return tables
      .filter(({ rows }) => rows.some((row) => unpacked(row).includes(secret)))
      .map(({ name }) => name)
  }

  /** A channel that watches, by a mention, a feed that repeats its own address. */
  async function watching(pathWith = (secret) => `/news?token=${secret}`) {
    count += 1
    const secret = `sesame${count}sesamesesame`
    const { site } = published('')
    const url = site.url + pathWith(secret)
    const becomes = (...items) =>
      site.serve(new URL(url).pathname, rssFeed(...items, { title: 'About', text: `At ${url}` }))
    becomes()
    const channel = riset.slack.addChannel()
    const root = await riset.say(channel, `<@UBOT> watch ${url}`)
    // On a busy machine, the first reading is left to the first poll.
    const unread = 'select from origins join watches on origin_key = key where polled_at is null'
    await until(async () => (await riset.sql(unread)).length === 0)
    await riset.settled()
    expect(await holdersOf(secret)).toEqual(['origins'])
    const say = (text) => riset.followUp(channel, text, { thread_ts: root })
    return { secret, url, site, channel, say, becomes }
  }

  test('after unwatch, though people had it researched, and other threads keep their words', async () => {
    const { secret, url, site, channel, say, becomes } = await watching(
      (key) => `/news?key=report&token=${key}%2F`,
    )
    becomes({ ...NICKEL, text: `The levy rises to 7%. See ${url}` })
    await poll()
    site.serve(
      '/news',
      `<p>The nickel levy rises to 7%. This report is kept at ${url} for you.</p>`,
    )
    riset.model.play({ supervisor: leads('Levy\nnickel levy') })
    await say(`quick: what is the nickel levy? ${url}`)
    await riset.ask(`quick: every monday watch the nickel levy at ${url}`, channel)
    await riset.ask('quick: what does key=report do?', channel)
    expect(await holdersOf(secret)).toEqual(
      expect.arrayContaining([
        'turns',
        'runs',
        'posts',
        'passages',
        'attachments',
        'mastra.mastra_messages',
      ]),
    )

    expect((await say(`unwatch ${url}`)).text).toBe('Removed 1 watch.')
    expect(await holdersOf(secret)).toEqual([])
    expect(
      await riset.sql(`select from turns where text like '%does key=report do%'`),
    ).toHaveLength(1)
    expect((await say('quick: and the nickel levy again?')).text).toContain('7%')
  })

  test('after its thread is forgotten, unless another channel watches it too', async () => {
    const { secret, url, channel, say } = await watching((key) => `/private/${key}.xml`)
    const other = riset.slack.addChannel()
    await told(other, `watch ${url}`)
    await say('forget')
    await riset.click(channel.messages.at(-1), 'Delete')
    await riset.settled()
    const kept = await riset.sql(
      `select channel from origins left join watches on origin_key = key
      where details ->> 'address' = $1`,
      url,
    )
    expect(kept).toEqual([{ channel: `T1:${other.id}` }])

    await told(other, 'unwatch all')
    expect(await holdersOf(secret)).toEqual([])
  })

  test('though a poll was under way', async () => {
    const { secret, site, channel } = await watching()
    const slow = hold((response) => response.end(rssFeed(NICKEL)))
    site.serve('/news', (_request, response) => slow.behaviour(response))
    await riset.sql('update origins set poll_at = now()')
    await slow.reached
    await told(channel, 'unwatch all')
    slow.release()
    const found = `select from events join origins on origins.key = origin_key where details ->> 'name' like $1`
    await until(async () => (await riset.sql(found, `%${site.host}%`)).length > 0)

    expect(await holdersOf(secret)).toEqual([])
  })

  test('once a schedule that was given it is deleted too, nor in a note', async () => {
    const { secret, url, channel } = await watching((key) => `/news?key=1&code=report&token=${key}`)
    await told(channel, `remember: our feed is ${url}`)
    await told(channel, 'remember: sort by key=15 or code=report')
    await told(channel, `every monday quick: the nickel levy at ${url}`)
    await told(channel, 'unwatch all')
    expect(await holdersOf(secret)).toContain('schedules')

    await told(channel, 'delete schedule')
    expect(await holdersOf(secret)).toEqual([])
    expect(await told(channel, 'memory')).toMatch(
      /key=1&(amp;)?code=HIDDEN&(amp;)?token=HIDDEN.*key=15 or code=report/s,
    )
  })

  test('after the run that was reading it has ended, which it does not disturb', async () => {
    const { secret, url, site, channel } = await watching()
    site.serve('/news', '<p>The nickel levy rises to 7% in the coming year.</p>')
    const writer = hold(writes)
    riset.model.play({ supervisor: leads('Levy\nnickel levy'), penulis: writer.behaviour })
    await riset.command(channel, `quick: what is the nickel levy? ${url}`)
    await writer.reached
    await riset.command(channel, 'unwatch all')
    writer.release()
    await riset.settled()
    expect(shown(channel.messages.at(-1))).toContain('7%')

    const { db, pool } = riset.server.database
    const parts = {
      db,
      memory: await openMemoryStore(pool),
      keepDays: 90,
    }
    await prune({ ...parts, log: createLog('silent') }, new AbortController().signal)
    expect(await holdersOf(secret)).toEqual([])
  })
})

test('a page with a long id is public, and its citations outlast its watch', async () => {
  const channel = riset.slack.addChannel({ isShared: true })
  const text = 'The nickel levy rises to 7% this year.'
  const page = published(articlePage({ title: 'Filing', text }), '/data/000006674023000014/mmm.htm')
  const url = `${page.url}?session=2023-2024`
  expect(await told(channel, `watch ${url}`)).toContain('Watching the page')
  riset.model.play({ supervisor: leads('Levy\nnickel levy') })
  await riset.ask(`quick: what is the nickel levy? ${url}`, channel)
  // Another channel's ended watch is not this command's work.
  const { details } = (
    await riset.sql(`select details from origins where details ->> 'address' = $1`, url)
  )[0]
  await riset.sql(
    `insert into origins (key, realm, provider, details, names) values ('other', 'server', 'feeds', $1, '[]')`,
    JSON.stringify({ ...details, id: 'other' }),
  )
  expect(await told(channel, `unwatch ${url}`)).toBe('Removed 1 watch.')

  expect(
    await riset.sql(`delete from origins where details ->> 'address' = $1 returning key`, url),
  ).toEqual([{ key: 'other' }])
  expect(
    await riset.sql(`select from passages where source ->> 'location' = $1`, url),
  ).toHaveLength(1)
  expect(await riset.sql('select from runs where strpos(outcome::text, $1) > 0', url)).toHaveLength(
    1,
  )
})

test('with no model news is quoted, a slow site is watched, and one that stays down is reported once', async () => {
  const [other, failing] = [riset.slack.addChannel(), published(prices(9))]
  await told(other, `watch ${failing.url}`)
  await riset.start({
    RISET_MODEL: undefined,
    RISET_FAST_MODEL: undefined,
    RISET_MODEL_URL: undefined,
    RISET_MODEL_KEY: undefined,
  })
  const [channel, slow] = [riset.slack.addChannel(), published('')]
  const answerSlowly = () => {
    slow.becomes(rssFeed(OLD))
    return never()
  }
  slow.becomes(answerSlowly)
  const root = riset.slack.nextTs()
  await riset.say(channel, `<@UBOT> watch <${slow.url}|the news page> nickel`, { ts: root })
  failing.becomes({ status: 503 })
  await until(async () => (await riset.sql('select from watches')).length === 2)
  await poll()
  expect(repliesTo(channel, { ts: root })).toMatch(
    /first reading.*cannot apply what you said matters/s,
  )
  expect(await told(other, 'list')).toContain('the site does not answer')
  expect(other.messages).toHaveLength(1)

  slow.becomes(rssFeed(NICKEL, OLD))
  await riset.sql(
    `update origins set troubles = troubles || '{"failedPolls": 2}' where troubles ? 'all'`,
  )
  await poll()
  await poll()
  expect(repliesTo(channel, { ts: root })).toMatch(
    /Quotes only.*could not be applied.*rises to 7%/s,
  )
  expect(cardsIn(channel)).toEqual([])
  expect(other.messages.slice(1).map(shown)).toEqual([
    expect.stringContaining('the site does not answer'),
  ])
})

test('a feed whose address holds a secret is private, so a shared channel gets none of it', async () => {
  const channel = riset.slack.addChannel()
  const feed = published(rssFeed(OLD))
  const watch = `watch ${feed.url}?token=hunter2hunter2`
  await told(channel, watch)
  await riset.settled()
  const privateOnes = () =>
    riset.sql(
      `select key from origins where details @> '{"isPrivate": true}' and details ? 'address' order by key`,
    )
  const marked = await privateOnes()
  // An upgrade finds the same among feeds that were all stored as public.
  await riset.sql(`update origins set details = details || '{"isPrivate": false}'`)
  await riset.sql('alter table threads drop library_files, drop connector_ids')
  await riset.server.database.db.transaction().execute(privateSources)
  await riset.server.database.db.transaction().execute(privateConnectors)
  expect(await privateOnes()).toEqual(marked)
  channel.isShared = true
  feed.becomes(rssFeed(NICKEL, OLD))
  await poll()

  expect(shown(channel.messages.at(-1))).toContain('A watch here is paused')
  expect(JSON.stringify(riset.slack.calls)).not.toContain('levy')
  const shared = riset.slack.addChannel({ isShared: true })
  expect(await told(shared, watch)).toContain('That is private')
  expect(await told(shared, `watch ${feed.url}`)).toContain('Watching')
})

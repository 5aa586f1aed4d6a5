import { describe, expect, onTestFinished, test } from 'vitest'
import { startFakeSite } from '../support/fake-site.ts'
import {
  factsIn,
  hold,
  isFollowUp,
  json,
  leads,
  staySilent,
  THREE_SLICES,
  wellBehaved,
  writes,
} from '../support/scripts.ts'
import { linksIn, textsOf } from '../support/slack-rules.ts'
import { ASKER, TOPIC, until, useWorkspace } from '../support/workspace.ts'

const QUICK = `cepat: ${TOPIC}`
const isPost = ({ method }) => method === 'chat.postMessage'
const isRoot = (call) => isPost(call) && !call.input.thread_ts
const isReply = (call) => isPost(call) && Boolean(call.input.thread_ts)

describe('the command', () => {
  const riset = useWorkspace()

  test.each([
    ['HELP', /^I research.*\/riset quick: /s],
    ['bantuan', /^Saya meriset.*\/riset cepat: /s],
    ['deep:', /needs a topic/],
    ['kopi '.repeat(801), /4004 karakter, sedangkan batasnya 4000/],
  ])('answers %# privately, and starts nothing', async (text, answer) => {
    const { acknowledgement, channel } = await riset.ask(text)

    expect(acknowledgement).toMatch(answer)
    expect(channel.messages).toEqual([])
  })

  test('alone gives help in both languages, which takes two messages', async () => {
    const { acknowledgement, channel } = await riset.ask('')
    await until(() => riset.slack.responses.length > 0)

    expect(acknowledgement + riset.slack.responses[0].text).toMatch(/Bertanyalah.*Ask in English/s)
    expect(channel.messages).toEqual([])
  })

  test('is refused with a wrong signature', async () => {
    const channel = riset.slack.addChannel()
    const { status } = await riset.command(channel, TOPIC, { delivery: { secret: 'wrong' } })
    await riset.settled()

    expect(status).toBe(401)
    expect(channel.messages).toEqual([])
  })

  test('says so when the request cannot be stored', async () => {
    await riset.sql('alter table turns rename to turns_away')
    const { text } = await riset.command(riset.slack.addChannel(), TOPIC)
    await riset.sql('alter table turns_away rename to turns')

    expect(text).toContain('gagal disimpan')
  })

  test('shows a topic as text, whatever is in it', async () => {
    riset.model.play({ supervisor: () => ({ status: 401 }) })
    const { root } = await riset.ask(
      '<!channel> @here R&D \u0000 https://a.example/x mobil listrik',
    )

    expect(root.text).toContain('&lt;!channel&gt; @\u2060here R&amp;D `https://a.example/x`')
  })

  test('joins a public channel first', async () => {
    const { replies } = await riset.ask(QUICK, riset.slack.addChannel({ isMember: false }))

    expect(replies).toHaveLength(1)
  })

  test('works in a direct message with Riset', async () => {
    const { replies } = await riset.ask(QUICK, riset.slack.addChannel({ type: 'im' }))

    expect(replies).toHaveLength(1)
  })

  test('is taken though the look-up of its sender meets a passing error', async () => {
    riset.slack.suffer('team_added_to_org', ({ method }) => method === 'users.info')
    const { text } = await riset.command(riset.slack.addChannel(), 'help', { user_id: 'UNEW' })

    expect(text).toMatch(/^I research/)
  })

  test('works in a group direct message, where Riset answers as in a channel', async () => {
    const group = riset.slack.addChannel({ type: 'mpim', members: [ASKER] })
    const { text } = await riset.ask(QUICK, group)
    expect(text).toContain('17.000 unit')
    expect((await riset.followUp(group, 'berapa penjualannya?')).text).toContain('17.000 unit')
    expect((await riset.followUp(group, QUICK, { thread_ts: undefined })).replies).toEqual([])
    const mentioned = await riset.followUp(group, `<@UBOT> ${QUICK}`, { thread_ts: undefined })
    expect(mentioned.text).toContain('17.000 unit')

    await riset.event(group, { type: 'app_home_opened', tab: 'home', user: ASKER })
    await until(() => riset.slack.views.length > 0)
    expect(JSON.stringify(riset.slack.views)).toContain(`<#${group.id}>`)
  })

  test('says what a group direct message needs of an app without its scopes, whose Home still works', async () => {
    for (const scope of ['mpim:read', 'mpim:history']) {
      riset.slack.scopes.delete(scope)
      onTestFinished(() => void riset.slack.scopes.add(scope))
    }
    const group = riset.slack.addChannel({ type: 'mpim' })
    const lack = /lacks a permission.*\(mpim:read\).*reinstall/
    await riset.ask('coffee exports', group)
    expect(riset.slack.responses[0].text).toMatch(lack)
    expect((await riset.command(group, 'every monday coffee exports')).text).toMatch(lack)
    const ts = await riset.say(group, '<@UBOT> coffee exports', { type: 'app_mention' })
    await riset.settled()
    expect(group.messages).toMatchObject([{ thread_ts: ts, text: expect.stringMatching(lack) }])
    expect(riset.model.calls).toEqual([])

    const { channel } = await riset.ask(QUICK, riset.slack.addChannel({ members: [ASKER] }))
    await riset.event(channel, { type: 'app_home_opened', tab: 'home', user: ASKER })
    await until(() => riset.slack.views.length > 0)
    expect(JSON.stringify(riset.slack.views)).toContain(`<#${channel.id}>`)
  })

  test('is not held up by someone whom Slack hides, as a thread’s speaker or a schedule’s owner', async () => {
    const channel = riset.slack.addChannel()
    channel.messages.push({ ts: riset.slack.nextTs(), user: 'UHIDDEN', text: 'mobil listrik?' })
    expect((await riset.followUp(channel, `<@UBOT> ${QUICK}`)).text).toContain('17.000 unit')

    const other = riset.slack.addChannel()
    await riset.command(other, `setiap hari ${QUICK}`)
    await riset.settled()
    riset.slack.people[ASKER] = { isHidden: true }
    onTestFinished(async () => {
      riset.slack.people[ASKER] = undefined
      await riset.sql('delete from schedules')
    })
    await riset.sql('update schedules set next_at = now()')
    await riset.at(Date.now() + 1000)
    expect(await riset.sql('select pause from schedules')).toEqual([{ pause: null }])
    expect(other.messages.flatMap(textsOf).join()).toContain('17.000 unit')
  })

  test.each([
    ['a group direct message without Riset', { type: 'mpim', isMember: false }],
    ['a private channel without Riset', { type: 'private', isMember: false }],
    ['a direct message between two people', { type: 'im', isMember: false }],
    ['an archived channel', { isArchived: true }],
  ])('in %s says what to do, before anything is spent', async (_where, details) => {
    const { channel } = await riset.ask('coffee exports', riset.slack.addChannel(details))

    expect(channel.messages).toEqual([])
    expect(riset.model.calls).toEqual([])
    expect(riset.slack.responses).toEqual([
      expect.objectContaining({
        response_type: 'ephemeral',
        text: expect.stringMatching(
          /\/invite <@UBOT>.*direct message with <@UBOT>.*coffee exports/s,
        ),
      }),
    ])
  })

  test('says it in a direct message when the command can no longer be answered', async () => {
    const channel = riset.slack.addChannel({ type: 'private', isMember: false })
    await riset.command(channel, 'tea exports', {
      response_url: `${riset.slack.url}/respond/expired`,
    })
    await riset.settled()

    expect(riset.slack.directWith(ASKER).messages.at(-1).text).toMatch(/\/invite.*tea exports/s)
  })

  test.each(['public', 'mpim'])(
    'keeps the library from a %s channel that is shared with another organisation',
    async (type) => {
      const { text } = await riset.ask(QUICK, riset.slack.addChannel({ type, isShared: true }))

      expect(JSON.stringify(riset.model.calls)).not.toContain('17.000 unit')
      expect(text).toContain('Pustaka tidak dicari')
    },
  )
})

describe('delivery', () => {
  const riset = useWorkspace()

  test.each([
    ['root’s response is lost', 'lost', isRoot],
    ['report’s response is lost', 'lost', isReply],
    ['report meets a 429', 429, isReply],
    ['report meets a 500', 500, isReply],
    ['report meets an internal error', 'internal_error', isReply],
  ])('posts once when the %s', async (_what, mishap, matches) => {
    const channel = riset.slack.addChannel()
    riset.slack.suffer(mishap, matches)
    const { root, text } = await riset.ask(QUICK, channel)

    expect(channel.messages).toHaveLength(2)
    expect(text).toContain('17.000 unit')
    expect(root.text).toContain('17.000 unit')
  })

  test('outlasts each of Slack’s passing errors, in a look-up, a post, an edit and an upload', async () => {
    const channel = riset.slack.addChannel()
    const of = (name) => (call) => call.method === name
    const isLastEdit = (call) => of('chat.update')(call) && call.input.text.includes('17.000')
    riset.slack.suffer('org_login_required', of('conversations.info'))
    riset.slack.suffer('team_added_to_org', isRoot)
    riset.slack.suffer('rate_limited', isReply)
    riset.slack.suffer('update_failed', isLastEdit)
    riset.slack.suffer('external_channel_migrating', isLastEdit)
    riset.slack.suffer('file_update_failed', of('files.completeUploadExternal'))
    const settledInHaste = () =>
      until(async () => {
        await riset.sql(`update pgboss.job set start_after = now() where state < 'active'`)
        return (await riset.sql(`select from pgboss.job where state < 'completed'`)).length === 0
      })
    await riset.command(channel, QUICK)
    await settledInHaste()
    await riset.say(channel, 'ekspor md')
    await settledInHaste()

    const { root, replies, text } = riset.threadIn(channel)
    expect(replies.map(({ files }) => files?.length)).toEqual([undefined, 1])
    expect(text).toContain('17.000 unit')
    expect(root.text).toContain('17.000 unit')
  })

  test.each([
    ['blocks', 0],
    ['plain text', Infinity],
  ])('links to a source’s own address in %s', async (_form, refusals) => {
    const site = await startFakeSite()
    onTestFinished(site.close)
    const page = site.serve('/bev', '<p>Penjualan mobil listrik baterai BEV 2023 naik pesat.</p>')
    const url = `${page}?a=1&amp;b=2&c=3`
    riset.slack.suffer('invalid_blocks', (call) => isReply(call) && call.input.blocks, refusals)
    const channel = riset.slack.addChannel({ isShared: true })
    const { replies } = await riset.ask(`${QUICK} ${url}`, channel)

    const links = replies.flatMap(linksIn).map((link) => link.split('#')[0])
    expect([...new Set(links)]).toEqual([url])
  })

  test('finds its root among later talk, by a block’s id if the metadata is gone', async () => {
    const channel = riset.slack.addChannel()
    const talk = () => ({ ts: riset.slack.nextTs(), user: 'U2', text: 'hello' })
    riset.slack.suffer('lost', isRoot)
    riset.slack.suffer(429, ({ method }) => {
      if (method !== 'conversations.history') return false
      channel.messages[0].metadata = undefined
      return channel.messages.push(talk(), talk(), talk())
    })
    await riset.ask(QUICK, channel)

    expect(channel.messages.filter(({ bot_id }) => bot_id)).toHaveLength(2)
  })

  test('gets the short answer into the root though edits are rate-limited', async () => {
    riset.slack.suffer(429, ({ method }) => method === 'chat.update', 3)

    expect((await riset.ask(QUICK)).root.text).toContain('17.000 unit')
  })

  test('falls back to plain text when Slack refuses the blocks', async () => {
    riset.slack.suffer('invalid_blocks', ({ input }) => input.blocks?.length > 0, 100)
    riset.model.play({
      penulis: (call) => json({ answer: factsIn(call), gaps: ['Harga <!channel> *baterai*.'] }),
    })
    const { root, replies, text } = await riset.ask(QUICK)

    expect(replies).toHaveLength(1)
    expect(text).toMatch(
      /^<@UASKER>.*17\.000.*\*Belum ditemukan\*.*&lt;!channel&gt;.*klaim diperiksa/s,
    )
    expect(root.text).toContain('17.000 unit')
  })

  test('sends the report to the asker when the channel stops taking it', async () => {
    const channel = riset.slack.addChannel({ type: 'private' })
    riset.model.play({
      penulis(call) {
        channel.isMember = false
        return writes(call)
      },
    })
    await riset.ask(QUICK, channel)

    const direct = textsOf(riset.slack.directWith(ASKER).messages.at(-1)).join()
    expect(direct).toMatch(/tidak bisa lagi menulis di kanal itu.*17\.000 unit/s)
  })

  test.each([
    ['report', QUICK, wellBehaved().supervisor, /17\.000 unit/],
    [
      'question',
      `mendalam: ${TOPIC}`,
      () => ({ toolCalls: [['askFirst', { question: 'Mobil atau motor?' }]] }),
      /pakai \/riset di sini.*adopsi kendaraan/s,
    ],
  ])('closes the root when its thread refuses the %s', async (_what, text, supervisor, said) => {
    riset.slack.suffer('restricted_action_non_threadable_channel', isReply)
    riset.model.play({ supervisor })
    const { root } = await riset.ask(text)

    expect(root.text).toContain('beralih ke pesan langsung')
    expect(textsOf(riset.slack.directWith(ASKER).messages.at(-1)).join()).toMatch(said)
  })

  const words = (count, word) => Array.from({ length: count }, () => word).join(' ')
  const tableOf = (cites, n) => ({
    heading: `Tabel ${words(n + 1, 'a')}`,
    table: { columns: ['Tahun', 'BEV'], rows: [{ cells: ['2023', '17.000'], cites }] },
  })

  test.each([
    [
      'an answer of 3,001 characters',
      'kata',
      600,
      (fact) => ({ answer: [fact(`${words(600, 'kata')}!!`)] }),
    ],
    [
      'blocks that total 13,300 characters',
      'panjang',
      1680,
      (fact) => ({ answer: Array.from({ length: 14 }, () => fact(words(120, 'panjang'))) }),
    ],
    [
      '55 small tables',
      '| 17.000 [1] |',
      55,
      (fact) => ({
        answer: [fact('Naik.')],
        sections: Array.from({ length: 55 }, (_, n) => tableOf(fact('').cites, n)),
      }),
    ],
  ])(
    'delivers all of %s, once, though a part’s response is lost',
    async (_what, piece, count, draft) => {
      riset.slack.suffer(
        'lost',
        (call) => isReply(call) && JSON.stringify(call.input).includes('diperiksa'),
      )
      riset.model.play({
        penulis: (call) => json(draft((text) => ({ text, cites: factsIn(call)[0].cites }))),
      })
      const { replies, text } = await riset.ask(QUICK)

      expect(text.split(piece)).toHaveLength(count + 1)
      expect(replies.every(({ blocks }) => blocks)).toBe(true)
    },
  )
})

describe.each(['http', 'socket'])('a deep request that is ambiguous, over %s', (transport) => {
  const riset = useWorkspace({ transport })
  const QUESTION = 'Mobil listrik atau motor listrik?'
  const asks = (question) => (call) =>
    call.tools.includes('askFirst') && call.step === 0
      ? { toolCalls: [['askFirst', { question }]] }
      : leads(THREE_SLICES[0])({
          ...call,
          step: call.results.filter((r) => r.includes('<finding')).length,
        })

  async function askDeep() {
    riset.model.play({ supervisor: asks(QUESTION) })
    const { channel, text } = await riset.ask('mendalam: pasar kendaraan listrik')
    expect(text).toContain(QUESTION)
    expect(riset.model.calls).toHaveLength(1)
    return channel
  }

  test('gets one question, and one report however the answer is delivered', async () => {
    const channel = await askDeep()
    const same = { ts: riset.slack.nextTs(), subtype: 'thread_broadcast' }
    await riset.reply(channel, 'mobil saja', same, { retry: true })
    await riset.reply(channel, 'mobil saja', { ...same, type: 'app_mention' })
    await riset.reply(channel, 'mobil saja', same)
    await riset.settled()

    const { root, replies, text } = riset.threadIn(channel)
    expect(replies.map(({ thread_ts }) => thread_ts)).toEqual([root.ts, root.ts, root.ts])
    expect(replies[2].files).toHaveLength(1)
    expect(text).toContain('17.000 unit')
    expect(riset.model.callsBy('supervisor')[1].tools).not.toContain('askFirst')
    expect(riset.model.callsBy('penulis')[0].prompt).toContain('<they-answered>mobil saja')
  })

  test('is not answered by what was said before it was asked', async () => {
    const channel = riset.slack.addChannel()
    const gate = hold((call) => (isFollowUp(call) ? staySilent() : asks(QUESTION)(call)))
    riset.model.play({ supervisor: gate.behaviour })
    await riset.command(channel, 'mendalam: pasar kendaraan listrik')
    await gate.reached
    await riset.say(channel, 'makasih')
    gate.release()
    await riset.settled()
    await riset.followUp(channel, 'mobil saja')

    expect(riset.model.callsBy('penulis')[0].prompt).toContain('<they-answered>mobil saja<')
  })

  test('is not answered by talk among people, a bare file or an overlong reply', async () => {
    const channel = await askDeep()
    await riset.say(channel, '<@UOTHER> menurutmu?')
    await riset.followUp(channel, 'x'.repeat(4001))

    expect(riset.model.calls).toHaveLength(1)
    expect(channel.messages.slice(2).map(({ text }) => text)).toEqual([
      expect.stringMatching(/4001 (characters|karakter)/),
    ])
  })

  // A socket has no way to refuse: the envelope just goes unacknowledged.
  if (transport === 'http') {
    test('has an answer that cannot be stored sent again', async () => {
      const channel = await askDeep()
      await riset.sql('alter table turns rename to turns_away')
      const { status } = await riset.reply(channel, 'mobil saja')
      await riset.sql('alter table turns_away rename to turns')

      expect(status).toBe(500)
    })
  }

  test('goes ahead when the question holds a link', async () => {
    riset.model.play({ supervisor: asks('Sudah lihat https://jahat.example/x?') })
    const { text } = await riset.ask('mendalam: pasar kendaraan listrik')

    expect(text).toContain('17.000 unit')
    expect(text).not.toContain('jahat')
  })
})

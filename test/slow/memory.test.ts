import { Memory } from '@mastra/memory'
import { describe, expect, test } from 'vitest'
import { openMemoryStore } from '../../src/research/agents/memory.ts'
import { followsUp, never, staySilent, TOOLS, wellBehaved } from '../support/scripts.ts'
import { ASKER, TOPIC, until, useWorkspace } from '../support/workspace.ts'

const riset = useWorkspace()
const QUICK = `cepat: ${TOPIC}`
const told = async (channel, text) => (await riset.command(channel, text)).text
const onTheWire = () => riset.model.calls.map(({ everything }) => everything).join('\n')

describe('channel notes', () => {
  test('are added, listed and removed, and are the channel’s working memory', async () => {
    const channel = riset.slack.addChannel()
    await Promise.all(['a <!here>', 'b', 'c'].map((note) => told(channel, `remember: ${note}`)))
    await told(channel, 'lupakan: b')

    expect(await told(channel, 'memory')).toMatch(
      /^This channel’s notes:\n1\. (a &lt;!here&gt;|c)\n2\. (a &lt;!here&gt;|c)$/,
    )
    expect(await told(channel, 'forget: 3')).toContain('no such note')
    expect(await told(channel, 'forget: #1.')).toContain('Removed the note')
    const { storage } = await openMemoryStore(riset.server.database.pool)
    const memory = new Memory({
      storage,
      options: { workingMemory: { enabled: true, scope: 'resource' } },
    })
    expect(
      await memory.getWorkingMemory({ threadId: 'any', resourceId: `T1:${channel.id}` }),
    ).toMatch(/^- (a <!here>|c)$/)
  })

  test('have stated limits', async () => {
    const channel = riset.slack.addChannel()
    for (let n = 0; n < 20; n += 1) await told(channel, `remember: note ${n}`)

    expect(await told(channel, 'remember: one more')).toContain('can have 20 notes')
    expect(await told(channel, `remember: ${'x'.repeat(301)}`)).toContain('the limit is 300')
  })

  test('are in every agent’s prompt, and no agent has a tool to write them', async () => {
    const channel = riset.slack.addChannel()
    await told(channel, 'ingat: pembacanya direksi')
    await riset.ask(QUICK, channel)

    expect(
      riset.model.calls.filter(({ everything }) => !everything.includes('pembacanya direksi')),
    ).toEqual([])
    expect(new Set(riset.model.calls.flatMap(({ tools }) => tools))).toEqual(
      new Set([
        'agent-periset',
        'agent-penulis',
        'propose',
        'staySilent',
        'skill',
        'askFirst',
        ...TOOLS,
        'recordFindings',
      ]),
    )
  })
})

test.each([
  ['two channels', () => riset.slack.addChannel(), () => riset.slack.addChannel()],
  [
    'two people’s direct messages',
    () => riset.slack.directWith(ASKER),
    () => riset.slack.directWith('UOTHER'),
  ],
])('nothing crosses between %s', async (_what, one, other) => {
  const secret = one()
  await told(secret, 'ingat: catatan RAHASIA')
  await riset.ask(`${QUICK} RAHASIA`, secret)
  await riset.followUp(secret, '<@UOTHER> sampingan RAHASIA')
  await riset.followUp(secret, 'pertanyaan RAHASIA?')
  expect(onTheWire()).toContain('catatan RAHASIA')

  riset.model.play()
  const { channel } = await riset.ask(QUICK, other())
  await riset.followUp(channel, 'lalu?')
  expect(riset.model.calls).toHaveLength(6 + 3)
  expect(onTheWire()).not.toContain('RAHASIA')
})

test('a thread’s working memory is filled in by its report, and stays in that thread', async () => {
  const { channel } = await riset.ask(`${QUICK} PERTAMA`)
  const { calls } = await riset.followUp(channel, 'lalu?')
  const summary =
    /Question: adopsi.*PERTAMA\n- Scope agreed: Mobil penumpang.*Open questions: Data sepeda motor/s

  expect(calls[0].system).toMatch(summary)
  expect(calls[1].prompt).toMatch(summary)
  riset.model.play()
  await riset.ask(QUICK, channel)
  expect(onTheWire()).not.toContain('PERTAMA')
})

describe('a thread of 500 messages', () => {
  const CONSTRAINT = 'hanya untuk pulau Sumba'
  const CEILING_TOKENS = 20_000
  const CHARACTERS_PER_TOKEN = 4

  /** It can keep only what it is shown, in the messages or in its earlier observations. */
  function observes({ everything }) {
    const kept = everything.includes(CONSTRAINT) ? CONSTRAINT : 'nothing'
    return {
      text: `<observations>\n* 🔴 Scope: ${kept}\n</observations>\n<working-memory>\n# This thread\n- Decisions: ${kept}\n</working-memory>`,
    }
  }

  async function grow(observer) {
    const { channel } = await riset.ask(`${QUICK}, ${CONSTRAINT}`)
    riset.model.play({ observer, supervisor: followsUp(staySilent()) })
    const filler =
      'Menurut saya rapat anggaran pekan depan perlu membahas pemasok dan jadwal pengiriman. '.repeat(
        3,
      )
    for (let n = 1; n < 500; n += 1) {
      if (n % 50 === 0) await riset.followUp(channel, `catat saja ${n}`)
      else await riset.say(channel, `<@UOTHER> ${n} ${filler}`)
    }
    riset.model.script.supervisor = wellBehaved().supervisor
    const last = await riset.followUp(channel, 'jadi berapa?')
    const sizes = riset.model
      .callsBy('supervisor')
      .map(({ everything }) => everything.length / CHARACTERS_PER_TOKEN)
    return { last, largest: Math.max(...sizes) }
  }

  test('keeps its prompt under the ceiling, with the first message’s constraint in it', async () => {
    const { last, largest } = await grow(observes)
    const calls = (agent) => last.calls.find((call) => call.agent === agent)

    expect(largest).toBeLessThan(CEILING_TOKENS)
    expect(calls('supervisor').everything).toContain(`Scope: ${CONSTRAINT}`)
    expect(calls('supervisor').everything).not.toContain('@UOTHER 1 ')
    expect(calls('penulis').prompt).toContain(`Decisions: ${CONSTRAINT}`)
    expect(last.text).toContain('klaim diperiksa')
  }, 120_000)

  test('is still answered, under the ceiling, when the observer always fails', async () => {
    const { last, largest } = await grow(() => ({ status: 400 }))

    expect(riset.model.callsBy('observer').length).toBeGreaterThan(0)
    expect(largest).toBeLessThan(CEILING_TOKENS)
    expect(last.calls.find(({ agent }) => agent === 'supervisor').everything).toContain(CONSTRAINT)
    expect(last.text).toContain('klaim diperiksa')
  }, 120_000)
})

test('forget deletes, after a confirmation, all that is held on a thread, even in mid-run', async () => {
  async function tablesHolding(text) {
    const tables = await riset.sql(
      `select schemaname, tablename from pg_tables where schemaname in ('public', 'mastra')`,
    )
    const holding = []
    for (const { schemaname, tablename } of tables) {
      const rows = await riset.sql(
        `select from ${schemaname}.${tablename} t where t::text like $1`,
        `%${text}%`,
      )
      if (rows.length > 0) holding.push(tablename)
    }
    return holding
  }
  const other = await riset.ask(`${QUICK} SIMPAN`)
  const { channel, root } = await riset.ask(`${QUICK} HAPUS`)
  const [{ id }] = await riset.sql('select id from threads where root = $1', root.ts)
  const { replies } = await riset.followUp(channel, 'lupakan')
  expect(await tablesHolding('HAPUS')).toEqual(
    expect.arrayContaining(['runs', 'slices', 'mastra_messages']),
  )

  riset.model.play({ penulis: never })
  await riset.say(channel, 'satu lagi HAPUS?')
  await until(() => riset.model.callsBy('penulis').length === 1)
  await riset.click(replies[0], 'Hapus')
  await riset.settled()

  expect(channel.messages.at(-1).text).toContain('sudah dihapus')
  expect([...(await tablesHolding('HAPUS')), ...(await tablesHolding(id))]).toEqual([])
  riset.model.play()
  expect((await riset.followUp(other.channel, 'lalu?')).calls[0].everything).toContain('SIMPAN')
})

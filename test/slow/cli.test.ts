import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { lockFolder } from '../../src/db/lock.ts'
import { messages } from '../../src/i18n/messages.ts'
import { callCli, runCli, startCli, startServe } from '../support/cli.ts'
import { startFakeTavily } from '../support/fake-tavily.ts'
import { factsIn, followsUp, json, never, propose, writes } from '../support/scripts.ts'
import { newEmbeddedStorage, newFolder } from '../support/storage.ts'
import { SAMPLE_LIBRARY, TOPIC, until, useWorkspace } from '../support/workspace.ts'

const riset = useWorkspace({ isStarted: false })

describe('riset ask', () => {
  test('prints the report as JSON, with progress on stderr, and saves it', async () => {
    riset.model.play({
      penulis: (call) => {
        const invented = { text: 'Pangsanya 73%.', cites: factsIn(call)[0].cites }
        return json({ title: 'BEV', answer: [...factsIn(call), invented], gaps: ['Harga.'] })
      },
    })
    const out = join(newFolder(), 'report.md')
    const { code, stdout, stderr } = await callCli(
      ['ask', TOPIC, '--json', '--out', out],
      riset.env,
    )

    expect(code).toBe(0)
    expect(stderr).toContain('✓ Stasiun pengisian')
    const report = JSON.parse(stdout)
    expect(report).toMatchObject({
      mode: 'written',
      title: 'BEV',
      language: 'id',
      markdown: readFileSync(out, 'utf8'),
      removed: [{ text: 'Pangsanya 73%.', reason: expect.stringContaining('73%') }],
      gaps: ['Harga.'],
      usage: { modelCalls: 11, inputTokens: 11_000, costUsd: null, delegations: { periset: 3 } },
    })
    expect(report.claims[0]).toEqual({
      kind: 'fact',
      text: expect.stringContaining('17.000'),
      citations: [
        {
          source: 1,
          quote: expect.stringContaining('sekitar 17.000 unit pada 2023'),
          readAt: expect.any(String),
          figures: expect.arrayContaining([
            {
              said: expect.objectContaining({ amount: 17_000 }),
              clause: expect.objectContaining({
                text: '17.000',
                sentence: expect.stringContaining('pada 2023'),
              }),
            },
          ]),
        },
      ],
      unsourced: [],
      digest: expect.any(String),
    })
    expect(report.sources[0]).toMatchObject({ n: 1, location: 'penjualan-dan-pengisian-2023.md' })
  })

  test('needs no settings: it creates its database and quotes the library', async () => {
    const args = ['ask', '--offline', '--library', SAMPLE_LIBRARY, '--lang', 'en', TOPIC]
    const { code, stdout } = await runCli(args)

    expect(code).toBe(0)
    expect(stdout).toMatch(/Quotes only, because no model is set.*17\.000 unit pada 2023\. \[1\]/s)
  })

  test.each(['utf8', 'utf16le'])('reads a .env that Windows saved as %s', async (encoding) => {
    const settings = '\ufeffRISET_LIBRARY=~/first-quarter-2025.md\r\nRISET_MODEL=ignored\r\n'
    const folder = newFolder({ '.env': Buffer.from(settings, encoding) })
    const environment = { ...newEmbeddedStorage(), HOME: SAMPLE_LIBRARY, RISET_MODEL: '' }
    const { stdout } = await callCli(['ask', 'hybrid sales forecast'], environment, { cwd: folder })

    expect(stdout).toMatch(/75,000 hybrids.*`first-quarter-2025\.md`/s)
  })

  test('exits with 3 when nothing is found, and with 1 when search is down', async () => {
    const tavily = await startFakeTavily()
    const settings = { ...newEmbeddedStorage(), ...tavily.env }
    const nothing = await callCli(['ask', 'resep rendang', '--json'], settings)
    tavily.failWith(500)
    const down = await callCli(['ask', 'resep rendang'], settings)
    await tavily.close()

    expect(nothing.code).toBe(3)
    expect(JSON.parse(nothing.stdout)).toMatchObject({ claims: [], sources: [] })
    expect(down).toMatchObject({ code: 1, stdout: expect.stringContaining('tidak tersedia') })
  })

  test.each([
    [['ask'], {}, /missing required argument/],
    [['ask', 'kopi', '--depth', 'huge'], {}, /quick, standard, deep/],
    [
      ['ask', 'kopi', '--out', 'report.xyz'],
      {},
      /--out must end in \.pdf, \.docx, \.xlsx, \.pptx, \.md, \.csv or \.json/,
    ],
    [['ask', 'kopi', '--offline'], {}, /nowhere to search/],
    [['ask', 'kopi', '--library', 'absent'], {}, /--library names absent/],
    [['ask', 'kopi', '--out', 'absent/a.md'], {}, /cannot be written/],
    [['ask', 'coffee '.repeat(600)], {}, /the limit is 4000/],
    [['serve'], {}, /SLACK_BOT_TOKEN is missing\. Copy/],
  ])('exits with 2 and the cause on bad usage %#', async (args, settings, cause) => {
    const { code, stdout, stderr } = await callCli(args, settings)

    expect({ code, stdout }).toEqual({ code: 2, stdout: '' })
    expect(stderr).toMatch(cause)
  })

  test('ends its model call when it is interrupted', async () => {
    riset.model.play({ supervisor: never })
    const asking = startCli(['ask', TOPIC], riset.env)
    await until(() => riset.model.calls.length === 1)
    asking.child.kill('SIGINT')

    expect(await asking.ended).toMatchObject({ code: 130, stdout: '' })
  })
})

test('riset chat holds the same conversation, and riset runs shows its work', async () => {
  riset.model.play({
    supervisor: followsUp(propose('remember: singkat saja'), { text: 'Proposed.' }),
  })
  const chatting = startCli(['chat'], riset.env)
  chatting.child.stdin.end(`cepat: ${TOPIC}\ntolong selalu singkat\n/2\n/riset memory\n`)
  const { code, stdout, stderr } = await chatting.ended
  expect(code, stderr).toBe(0)
  const listed = JSON.parse((await callCli(['runs', '--json'], riset.env)).stdout)
  const report = listed.find(({ kind, state }) => kind === 'report' && state === 'done')
  const shown = await callCli(['runs', report.id], riset.env)

  expect(stdout).toMatch(
    /# Kendaraan listrik.*17\.000.*\[\/2 Jalankan\].*Dicatat.*1\. singkat saja/s,
  )
  expect(shown.stdout).toMatch(
    /Delegasi: periset 1, penulis 1.*periset-1 · Selesai.*Kueri: .*Dicatat: /s,
  )
})

describe('riset serve', () => {
  test('has the embedded database, so riset chat refuses all that it could not keep', async () => {
    const storage = newEmbeddedStorage()
    const lock = await lockFolder(storage.RISET_DATA_DIR, async () => 'server')
    const lasting = [
      'remember: keep it short',
      'forget: 1',
      'memory',
      'every monday 09:00 rice prices',
      'watch acme/shop',
      'unwatch all',
      'goal: find the price of rice',
      'delete schedule',
      'list',
      'usage',
      'admin pause',
    ]
    riset.model.play({
      supervisor: followsUp(propose('remember: singkat saja'), { text: 'Proposed.' }),
    })
    const settings = { ...riset.env, ...storage, DATABASE_URL: '' }
    const asCommands = lasting.map((command) => `/riset ${command}`)
    const inThread = [`cepat: ${TOPIC}`, 'tolong selalu singkat', '/1', ...lasting]
    const input = [...asCommands, ...inThread, 'export md', ''].join('\n')
    const { code, stdout, stderr } = await callCli(['chat'], settings, { input }).finally(
      lock.release,
    )

    expect(code, stderr).toBe(0)
    expect(stderr).toContain('this conversation is not kept')
    const refusalsIn = (language) => stdout.split(messages[language].admin.notKept).length - 1
    expect(refusalsIn('en') + refusalsIn('id'), stdout).toBe(2 * lasting.length + 1)
    expect(stdout).toMatch(/simpan.* \S+\.md$/im)
  })

  test('does not keep riset ask from a goal, which needs nothing kept', async () => {
    const storage = newEmbeddedStorage()
    const lock = await lockFolder(storage.RISET_DATA_DIR, async () => 'server')
    riset.model.play({ supervisor: never })
    const asking = startCli(['ask', `goal: ${TOPIC}`], {
      ...riset.env,
      ...storage,
      DATABASE_URL: '',
    })
    await until(() => riset.model.calls.length > 0 || asking.child.exitCode !== null)
    asking.child.kill('SIGINT')

    expect((await asking.ended.finally(lock.release)).code).toBe(130)
  })

  test('shares its storage with riset ask, which takes none of its work', async () => {
    const served = await startServe(riset.env)
    riset.port = served.port
    const channel = riset.slack.addChannel()
    let isReleased = false
    riset.model.play({ penulis: (call) => until(() => isReleased).then(() => writes(call)) })
    await riset.command(channel, TOPIC)
    const quotesOnly = { ...riset.env, RISET_MODEL: '', RISET_MODEL_URL: '', RISET_MODEL_KEY: '' }
    const asked = await callCli(['ask', TOPIC], quotesOnly)
    isReleased = true
    await until(() => channel.messages.length === 2)

    expect(asked).toMatchObject({ code: 0, stdout: expect.stringContaining('Hanya kutipan') })
    expect(riset.threadIn(channel).text).toContain('3 klaim diperiksa')
    expect((await runCli(['runs'], riset.env)).stdout).toMatch(/done +report +adopsi/)
    for (const [path, status] of [
      ['healthz', 200],
      ['readyz', 200],
      ['other', 404],
    ]) {
      expect((await fetch(`http://127.0.0.1:${served.port}/${path}`)).status).toBe(status)
    }
    expect((await fetch(`http://127.0.0.1:${served.port}/healthz`, { method: 'HEAD' })).ok).toBe(
      true,
    )
    served.child.kill('SIGTERM')
    expect((await served.ended).code).toBe(0)
  })
})

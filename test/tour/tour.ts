import { setTimeout as sleep } from 'node:timers/promises'
import { writeXlsx } from 'hucre/xlsx'
import { isFollowUp, json, leads, passageWith, record, search, write } from '../support/scripts.ts'
import { draw } from './screen.ts'
import type { Stage } from './stage.ts'

type Print = (text: string) => void

const INTRO = `The model in this tour is scripted: its words are fixed, and prove nothing about a real one.
Slack and GitHub are local stand-ins. The rest is the real app, reached by signed requests.
`

const LOG = `##[group]Run npm ci
added 412 packages in 9s
##[endgroup]
##[group]Run npm test
##[endgroup]
 ✓ test/tax.test.ts (4 tests) 12ms
 FAIL  test/total.test.ts > rounds a total to the nearest rupiah
AssertionError: expected 1049 to be 1050
 ❯ test/total.test.ts:8:31
 Tests  1 failed | 4 passed (5)
##[error]Process completed with exit code 1.`

const WORKBOOK = 'sales.xlsx'

export async function tour(stage: Stage, print: Print): Promise<void> {
  print(INTRO)
  await report(stage, print)
  await evidence(stage, print)
  await followUp(stage, print)
  await correction(stage, print)
  await failure(stage, print)
}

function sales(latest: number): Promise<Uint8Array> {
  const rows = [
    ['Cars sold in Indonesia', 'Q1 2023', 'Q1 2024', 'Q1 2025'],
    ['Battery-electric cars', 1801, 5919, latest],
  ]
  const properties = { title: 'Quarterly car sales', creator: 'Riset samples' }
  return writeXlsx({ properties, sheets: [{ name: 'Sales', rows }] })
}

/** Prints what Riset posts while something is done. */
async function showing({ channel }: Stage, print: Print, doing: Promise<unknown>): Promise<void> {
  const before = channel.messages.length
  await doing
  for (const message of channel.messages.slice(before)) print(draw('Riset', message))
}

async function report(stage: Stage, print: Print): Promise<void> {
  print(
    '── 1. A question on a workbook and a PDF. The writer invents a figure, and code removes it. ──\n',
  )
  // Two digits are swapped, which is put right further on.
  await stage.save(WORKBOOK, await sales(15_635))
  const plan = leads('Sales and charging')
  stage.model.play({
    supervisor: (call) => (isFollowUp(call) ? write() : plan(call)),
    periset: (call) =>
      call.step === 0
        ? search(
            'battery-electric cars sold in Indonesia Q1 2025',
            'PLN counted public charging stations',
          )
        : record(...factsIn(call)),
    penulis(call) {
      const [sold, stations] = factsIn(call)
      const { cites } = sold
      const growth = {
        id: 'growth',
        kind: 'estimate',
        text: 'Sales {direction} {result} from Q1 2024.',
        operation: 'growth',
        inputs: [
          { figure: '5,919', label: 'battery-electric cars, Q1 2024', cites },
          { figure: '15,635', label: 'battery-electric cars, Q1 2025', cites },
        ],
      }
      const invented = { text: 'Electric cars now make up 62% of all sales.', cites }
      const answer = [sold, growth, invented, stations]
      return json({ title: 'Electric cars in Indonesia', answer })
    },
  })
  const text = 'quick: how fast are electric cars selling, and where do they charge?'
  print(draw('you', { text: `/riset ${text}` }))
  await showing(stage, print, stage.command(text))
  const { rows } = await stage.server.database.pool.query('select outcome from runs')
  for (const { text, reason } of rows[0].outcome.report.removed) {
    print(`(Removed before anyone saw it: “${text}” ${reason})\n`)
  }
}

function factsIn(call: object): { id: string; text: string; cites: string[] }[] {
  return [
    {
      id: 'sold',
      text: 'Indonesia bought 15,635 battery-electric cars in Q1 2025.',
      cites: [passageWith(call, 'Q1 2025: 15')],
    },
    {
      id: 'stations',
      text: 'PLN counted 624 public charging stations in 2023.',
      cites: [passageWith(call, 'counted 624')],
    },
  ]
}

async function evidence({ channel, click, slack }: Stage, print: Print): Promise<void> {
  print('── 2. Its evidence: each figure in its cell or its sentence. ──\n')
  print(draw('you', { text: '[Evidence]' }))
  await click(channel.messages[1], 'Evidence')
  while (slack.views.length === 0) await sleep(50)
  print(draw('Riset', slack.views[0]))
}

async function followUp(stage: Stage, print: Print): Promise<void> {
  print('── 3. A follow-up, answered from the stored evidence with no new search. ──\n')
  const root = stage.channel.messages[0].ts
  stage.model.script.penulis = (call) => {
    const [sold] = factsIn(call)
    const view = {
      kind: 'judgement',
      text: 'One quarter is too little to plan on.',
      basis: ['sold'],
    }
    return json({ answer: [sold, view] })
  }
  const text = 'Is that enough to plan next year on?'
  print(draw('you', { text, thread_ts: root }))
  await showing(stage, print, stage.reply(root, text))
}

async function correction(stage: Stage, print: Print): Promise<void> {
  print('── 4. The workbook is revised, and the report corrects itself with no model. ──\n')
  const [{ ts: root }, first] = stage.channel.messages
  print(draw('you', { text: '[Keep current]', thread_ts: root }))
  await showing(stage, print, stage.click(first, 'Keep current'))
  // The first check is due at once. Still at work when the clock jumps, it would cost the next its turn.
  await stage.runDue()
  await stage.save(WORKBOOK, await sales(16_535))
  print(`(Someone changes one cell of ${WORKBOOK}. An hour passes.)\n`)
  await showing(stage, print, stage.waitAnHour())
}

async function failure(stage: Stage, print: Print): Promise<void> {
  print('── 5. CI fails, and nobody has asked. ──\n')
  const repo = stage.github.addRepository({ name: 'example/shop' })
  print(draw('you', { text: '/riset watch example/shop' }))
  print(draw('Riset', await stage.command('watch example/shop')))

  stage.model.play({ penulis: diagnose })
  const jobs = [{ name: 'test', step: 'npm test', log: LOG }]
  const changes = [
    { path: 'src/total.ts', patch: '-  return Math.round(sum)\n+  return Math.floor(sum)' },
  ]
  const broken = { jobs, changes, actor: 'octocat', title: 'Simplify the totals' }
  await showing(stage, print, stage.deliver(repo.run(broken)))

  const card = stage.channel.messages.findLast(({ thread_ts }) => !thread_ts)
  const calls = stage.model.calls.length
  await stage.deliver(repo.run({ jobs }))
  await stage.deliver(repo.run({ conclusion: 'success' }))
  const spent = stage.model.calls.length - calls
  print(
    `── 6. It fails the same way, then passes. The card changes, for ${spent} model calls. ──\n`,
  )
  print(draw('Riset', card))
}

function diagnose(call: object): { text: string } {
  const cites = (words: string): string[] => [passageWith(call, words)]
  return json({
    answer: [
      {
        id: 'a',
        text: 'The rounding test got 1049 where it expected 1050.',
        cites: cites('AssertionError'),
      },
      { id: 'b', text: 'The commit changed Math.round to Math.floor.', cites: cites('Math.floor') },
      {
        kind: 'judgement',
        text: 'That change is the likely cause, so revert it.',
        basis: ['a', 'b'],
      },
    ],
  })
}

import { factsIn, isFollowUp, json, leads, passageWith, write } from '../support/scripts.ts'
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

export async function tour(stage: Stage, print: Print): Promise<void> {
  print(INTRO)
  await report(stage, print)
  await followUp(stage, print)
  await failure(stage, print)
}

/** Prints what Riset posts while something is done. */
async function showing({ channel }: Stage, print: Print, doing: Promise<unknown>): Promise<void> {
  const before = channel.messages.length
  await doing
  for (const message of channel.messages.slice(before)) print(draw('Riset', message))
}

async function report(stage: Stage, print: Print): Promise<void> {
  print('── 1. A report. The scripted writer invents a figure, and code removes it. ──\n')
  const plan = leads('Sales\nbattery electric car sales first quarter 2025')
  stage.model.play({
    supervisor: (call) => (isFollowUp(call) ? write() : plan(call)),
    penulis(call) {
      const [found] = factsIn(call)
      const invented = { text: 'Electric cars now make up 62% of all sales.', cites: found.cites }
      return json({ title: 'Electric car sales in Indonesia', answer: [found, invented] })
    },
  })
  const text = 'quick: how are electric cars selling in Indonesia?'
  print(draw('you', { text: `/riset ${text}` }))
  await showing(stage, print, stage.command(text))
  const { rows } = await stage.server.database.pool.query('select outcome from runs')
  for (const { text, reason } of rows[0].outcome.report.removed) {
    print(`(Removed before anyone saw it: “${text}” ${reason})\n`)
  }
}

async function followUp(stage: Stage, print: Print): Promise<void> {
  print('── 2. A follow-up, answered from the stored evidence with no new search. ──\n')
  const root = stage.channel.messages[0].ts
  stage.model.script.penulis = (call) => {
    const [found] = factsIn(call)
    const view = {
      kind: 'judgement',
      text: 'One quarter is too little to plan on.',
      basis: [found.id],
    }
    return json({ answer: [found, view] })
  }
  const text = 'Is that enough to plan next year on?'
  print(draw('you', { text, thread_ts: root }))
  await showing(stage, print, stage.reply(root, text))
}

async function failure(stage: Stage, print: Print): Promise<void> {
  print('── 3. CI fails, and nobody has asked. ──\n')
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
    `── 4. It fails the same way, then passes. The card changes, for ${spent} model calls. ──\n`,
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

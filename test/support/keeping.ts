import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, beforeEach } from 'vitest'
import { sheet, workbook } from '../documents/office-files.ts'
import { newFolder } from './folders.ts'
import { json, leads, record, search, tagged } from './scripts.ts'
import { buttonsIn } from './slack-rules.ts'
import { shown } from './watching.ts'
import { until, useWorkspace } from './workspace.ts'

export const QUESTION = 'quick: how did ferry passengers on the Strait route grow'
export const HOUR_MS = 3_600_000
export const DAY_MS = 24 * HOUR_MS
/** 07:20 WIB. */
const START = Date.UTC(2027, 0, 1, 0, 20)

export const ferries = ({ strait = 5000, island = 910, rows = [] } = {}) =>
  workbook({
    Routes: sheet([
      ['Ferry passengers', '2025', '2026'],
      ['Strait route', 4000, strait],
      ['Island route', 880, island],
      ...rows,
    ]),
  })

export const labelsIn = (message) => buttonsIn(message).map(({ text }) => text.text)

const straitIn = (prompt) => {
  const passage = tagged(prompt, 'passage').find(({ text }) => text.includes('Strait route'))
  const line = passage?.text.split('\n').find((one) => one.includes('Strait route'))
  const [before, now] = line?.match(/\b(?!202\d)\d,?\d{3}\b/g) ?? []
  return passage && { cites: [passage.id], before, now }
}

/** Agents that report the Strait route's passengers as their passages have them, and its growth. */
export const REPORTS_GROWTH = {
  supervisor: leads('Ferry passengers Strait route'),
  periset(call) {
    if (call.step === 0) return search('ferry passengers Strait route')
    const { cites, now } = straitIn(call.results[0])
    return record({ text: `The Strait route had ${now} ferry passengers in 2026.`, cites })
  },
  penulis(call) {
    const { cites, before, now } = straitIn(call.prompt)
    const inputs = [
      { name: 'old', figure: before, label: 'Strait route, 2025', cites },
      { name: 'now', figure: now, label: 'Strait route, 2026', cites },
    ]
    const growth = 'Ferry passengers on the Strait route {direction} {result} in 2026.'
    return json({
      title: 'Ferry traffic',
      answer: [
        { id: 'a', text: `The Strait route had ${now} ferry passengers in 2026.`, cites },
        { id: 'b', kind: 'estimate', text: growth, operation: 'growth', inputs },
        { kind: 'judgement', text: 'The route needs a second boat.', basis: ['b'] },
      ],
    })
  },
}

/** A workspace whose library has one workbook, and whose clock a test moves. */
export function useKeeping({ settings = {}, ...options } = {}) {
  const library = newFolder({ 'ferries.xlsx': ferries() })
  const riset = useWorkspace({ settings: { RISET_LIBRARY: library, ...settings }, ...options })
  const written = new Map()

  /** Waits until the library has taken the file in as it is now, unless it cannot be read. */
  async function shelve(name, content, { isReadable = Boolean(content) } = {}) {
    written.set(name, content)
    if (content) writeFileSync(join(library, name), content)
    else rmSync(join(library, name), { force: true })
    if (isReadable && riset.server) await until(() => riset.server.sources.library.versionOf(name))
  }

  beforeEach(async () => {
    riset.time = new Date(START)
    riset.slack.liftRateLimits()
    riset.model.play(REPORTS_GROWTH)
    for (const name of [...written.keys()])
      await shelve(name, name === 'ferries.xlsx' ? ferries() : undefined)
    written.clear()
  })
  afterEach(() => riset.sql('delete from schedules'))

  /** The messages that a channel gains meanwhile. */
  async function during(channel, work) {
    const before = channel.messages.length
    await work()
    await riset.settled()
    return channel.messages.slice(before)
  }

  const after = (channel, ms) => during(channel, () => riset.at(riset.time.getTime() + ms))

  return Object.assign(riset, {
    library,
    shelve,
    during,
    after,
    /** What an hour brings, as text. */
    nextHour: async (channel) => (await after(channel, HOUR_MS)).map(shown),

    /** A new report that is kept current, and has had its first check. */
    async kept(question = QUESTION, channel = riset.slack.addChannel()) {
      const { replies, outcome } = await riset.ask(question, channel)
      const report = replies.findLast((one) => labelsIn(one).includes('Evidence'))
      const [answer] = await during(channel, async () => {
        await riset.click(report, 'Keep current')
        await riset.at(riset.time)
      })
      return { channel, report, outcome, answer }
    },

    /** Lets the allowance of unasked posts come back. */
    restoreAllowance: () =>
      riset.sql(`update corrections set made_at = made_at - interval '2 hours'`),
  })
}

import { afterAll, afterEach, beforeEach, expect } from 'vitest'
import { startFakeGitHub } from './fake-github.ts'
import { diagnoses } from './scripts.ts'
import { textsOf } from './slack-rules.ts'
import { until, useWorkspace } from './workspace.ts'

/** A job's log in which one test fails. */
export const logOf = (test = 'rounds a total', more = '') =>
  [
    '##[group]Run npm test',
    'npm test',
    '##[endgroup]',
    ' ✓ test/tax.test.ts (4 tests) 12ms',
    ` FAIL  test/total.test.ts > ${test}`,
    'AssertionError: expected 1049 to be 1050',
    ` ❯ roundTotal /home/runner/work/shop/shop/src/total.ts:2:10${more}`,
    '##[error]Process completed with exit code 1.',
    'Cleaning up orphan processes',
  ]
    .map((line) => `${new Date().toISOString()} ${line}`)
    .join('\n')

export const failing = (log = logOf()) => [{ name: 'test', step: 'npm test', log }]
export const shown = (message) =>
  textsOf(message)
    .slice(message.blocks ? 1 : 0)
    .join('\n')
export const cardsIn = ({ messages }) => messages.filter(({ thread_ts }) => !thread_ts)
export const repliesTo = ({ messages }, { ts }) =>
  messages
    .filter(({ thread_ts }) => thread_ts === ts)
    .map(shown)
    .join('\n')

/** A workspace beside a fake GitHub. Its writer reports the failed assertion of `logOf`. */
export function useWatching(settings = {}) {
  const riset = useWorkspace({
    async settings() {
      riset.github = await startFakeGitHub()
      return { ...riset.github.env, RISET_GITHUB_POLL_SECONDS: '86400', ...settings }
    },
  })
  let repositories = 0

  beforeEach(() => {
    riset.github.failWith(undefined)
    riset.github.requests.length = 0
    riset.model.play({ penulis: diagnoses('AssertionError') })
  })
  afterEach(async () => {
    expect(riset.github.faults.splice(0)).toEqual([])
    if (riset.server) await riset.sql('delete from watches')
  })
  afterAll(() => riset.github.close())

  const isPolled = async () =>
    (
      await riset.sql(`select from origins join watches on origin_key = key
      where is_polled and poll_at < now() + interval '1 hour'`)
    ).length === 0
  const { command } = riset

  return Object.assign(riset, {
    /** A new watch is polled at once, which would race with the deliveries of a test. */
    async command(...given) {
      const answer = await command(...given)
      await riset.sql(
        `update origins set poll_at = now() + interval '1 day' where poll_at <= now()`,
      )
      await until(isPolled)
      return answer
    },

    /** A new channel that watches a new repository. */
    async watching(words = '', { owner = 'acme', ...options } = {}) {
      repositories += 1
      const repo = riset.github.addRepository({ name: `${owner}/shop${repositories}`, ...options })
      const channel = riset.slack.addChannel()
      const { text } = await riset.command(channel, `watch ${repo.name} ${words}`)
      return { repo, channel, reply: text }
    },

    /** Delivers each in turn, and waits for all that comes of it. */
    async happen(...happenings) {
      for (const happening of happenings) {
        expect(await riset.github.deliver(riset.port, happening)).toBe(200)
        await riset.settled()
      }
    },

    /** Waits for a poll that begins after this call. */
    async poll() {
      await riset.sql('update origins set poll_at = now()')
      await until(isPolled)
      await riset.settled()
    },

    /** Lets the allowance of a minute come back. */
    later: (minutes = 2) =>
      riset.sql(
        `update notifications set received_at = received_at - make_interval(mins => $1)`,
        minutes,
      ),

    mention: (channel, card, text) =>
      riset.followUp(channel, `<@UBOT> ${text}`, { thread_ts: card.ts }),
  })
}

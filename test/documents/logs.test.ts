import { Readable } from 'node:stream'
import { describe, expect, test } from 'vitest'
import { excerptOf } from '../../src/documents/logs/excerpt.ts'
import { isSameFailure } from '../../src/documents/logs/symptoms.ts'
import type { LogExcerpt } from '../../src/report/shown-log.ts'

const EXIT = '##[error]Process completed with exit code 1.'
const BANNER = 'will allow errors\nwill not fail fast\nwill log failures'
const CAUSE = 'TypeError: café is not a function'

const ofBytes = (...chunks: Uint8Array[]): Promise<LogExcerpt> => excerptOf(Readable.from(chunks))
const read = (...lines: string[]): Promise<LogExcerpt> => ofBytes(Buffer.from(lines.join('\n')))
const textsOf = ({ lines }: LogExcerpt): string[] => lines.map(({ text }) => text)
const many = (count: number, lineAt: (index: number) => string): string[] =>
  Array.from({ length: count }, (_, index) => lineAt(index))
const chatter = (count: number): string[] => many(count, (index) => `built module ${index}`)

describe('an excerpt', () => {
  test('holds a failure that is far from the end, in order, and ranks it first', async () => {
    const cleanup = ['Post job cleanup.', 'error: no cache to save', ...chatter(100)]
    const log = [...chatter(99), CAUSE, 'in the cart', ...chatter(8000), EXIT, ...cleanup]
    const { lines, summary } = await read(...log)
    const numbers = lines.map(({ number }) => number)
    expect(numbers).toHaveLength(60)
    expect(numbers).toEqual(numbers.toSorted((one, other) => one - other))
    expect(summary).toBe(CAUSE)
    const best = lines.toSorted((one, other) => other.score - one.score).slice(0, 2)
    expect(best.map(({ number }) => number)).toEqual([100, 101])
  })

  test('is not misled by earlier steps, an echoed script or passing tests', async () => {
    const { summary } = await read(
      'Error: the cache is cold',
      '##[group]Run ./check',
      'echo "fatal: no input"',
      '##[endgroup]',
      '✓ reports errors',
      'the lock file is out of date',
      EXIT,
    )
    expect(summary).toBe('the lock file is out of date')
  })

  test('is summed up by the exit only when there is nothing else', async () => {
    expect((await read(EXIT)).summary).toBe('Error: Process completed with exit code 1.')
  })

  test.each(['', '\n \r\n'])('of the empty log %j has nothing', async (log) => {
    const tests = { names: [], isAll: false, signs: [] }
    expect(await read(log)).toEqual({ lines: [], summary: '', symptoms: [], tests })
  })

  test.each([
    ['2025-01-02T03:04:05.1234567Z   text\r', '  text'],
    ['build\tRun tests\t2025-01-02T03:04:05.1234567Z text', 'text'],
    ['\u001b[31;1mred\u001b[0m ^[[31mtoo^[[0m', 'red too'],
    ['10%\r50%\rdone\r\u001b[0K\r', 'done'],
    [`${'10%\r'.repeat(9000)}done`, 'done'],
    ['a\u0000b\u0007c\u202e', 'abc'],
    ['##[error]it broke', 'Error: it broke'],
    ['::warning file=a.ts,line=1::mind this', 'Warning: mind this'],
  ])('cleans line %#', async (raw, text) => {
    expect((await read('', raw)).lines).toMatchObject([{ number: 2, text }])
  })

  test.each([
    ['UTF-8', Buffer.from(`\ufeffone\r\n${CAUSE}\r\n`)],
    ['UTF-16LE', Buffer.from(`\ufeffone\r\n${CAUSE}\r\n`, 'utf16le')],
    ['UTF-16BE', Buffer.from(`\ufeffone\r\n${CAUSE}\r\n`, 'utf16le').swap16()],
  ])('reads %s with a mark, one byte at a time', async (_, bytes) => {
    const chunks = [...bytes].map((byte) => Uint8Array.of(byte))
    expect(textsOf(await ofBytes(...chunks))).toEqual(['one', CAUSE])
  })

  test('masks before it clips, and masks the body of a key', async () => {
    const excerpt = await read(
      `Error: ${'x'.repeat(280)}=ghp_${'a1'.repeat(18)}${' more'.repeat(9)}`,
      `-----BEGIN ${'PRIVATE'} KEY-----`,
      'a1'.repeat(32),
    )
    expect(JSON.stringify(excerpt)).not.toMatch(/ghp_|a1a1/)
    expect(excerpt.summary.length).toBeLessThanOrEqual(301)
  })

  test('lets other work run within one huge chunk, and counts a huge line as one', async () => {
    let turns = 0
    const timer = setInterval(() => turns++, 0)
    const { lines } = await read('x'.repeat(20_000_000), CAUSE).finally(() => clearInterval(timer))
    expect(turns).toBeGreaterThan(3)
    expect(lines).toMatchObject([{ text: `${'x'.repeat(299)}…` }, { number: 2, text: CAUSE }])
  })

  test('keeps the first of very many errors', async () => {
    const errors = many(20_000, (index) => `Error: no module ${index.toString(36)}`)
    expect((await read(CAUSE, ...errors, EXIT)).summary).toBe(CAUSE)
  })
})

describe('two failures', () => {
  async function areSame(one: string, other: string): Promise<boolean> {
    const symptomsOf = async (text: string): Promise<string[]> =>
      (await read(text, 'npm ERR! Test failed.  See above for more details.', EXIT)).symptoms
    return isSameFailure(await symptomsOf(one), await symptomsOf(other))
  }
  const failures = (names: string): string => [...names].map((name) => `FAIL ${name}`).join('\n')

  test.each([
    ['--- FAIL: TestCart (0.03s)', '--- FAIL: TestCart (1m2.5s)'],
    ['Error: late at 2025-01-02 03:04:05', 'Error: late at 2025-02-03 14:15:16'],
    ['Mon, Jun 3 03:04:05 Error: late', 'Sat, Jul 13 14:15:16 Error: late'],
    ['Error: job 48213 at 3f78685 died', 'Error: job 9917342 at 0be41c2 died'],
    ['Error: no /tmp/build-Xk2p/out', 'Error: no /tmp/build-9fQz/out'],
    ['cart.ts(3,9): error TS2322: bad', 'cart.ts(41,2): error TS2322: bad'],
    ['Error: node 18 lacks /opt/3.9.1/lib/a.py:7', 'Error: node 20 lacks /opt/3.12.0/lib/a.py:9'],
    [failures('abcdef'), failures('fedcba')],
  ])('are the same: %j and %j', async (one, other) => {
    expect(await areSame(one, other)).toBe(true)
  })

  test.each([
    [`FAIL cart.test.ts\n${CAUSE}`, `FAIL login.test.ts\n${CAUSE}`],
    [`FAIL cart.test.ts\n${CAUSE}`, 'FAIL cart.test.ts\nRangeError: too deep'],
    ['FAILED test_a.py::test_case_1', 'FAILED test_a.py::test_case_2'],
    ['Error: HTTP 404', 'Error: HTTP 500'],
    ['the lock file is out of date', 'the licence header is wrong'],
    [`${BANNER}\ndead link: /cart`, `${BANNER}\ndead link: /login`],
    [failures('abcdef'), failures('abcdeg')],
  ])('differ: %j and %j', async (one, other) => {
    expect(await areSame(one, other)).toBe(false)
  })

  test('with no symptoms are the same as each other only', () => {
    expect(isSameFailure([], [])).toBe(true)
    expect(isSameFailure([], [CAUSE])).toBe(false)
  })
})

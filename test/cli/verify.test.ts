import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { expect, test } from 'vitest'
import { callCli, startCli } from '../support/cli.ts'
import { newFolder } from '../support/folders.ts'

const FILES = {
  'ferry.csv': 'Ferry results\n(Dollars in millions)\n,2031,2030\nNet sales,"8,412","7,905"\n',
  'padi.md': '| Provinsi | Produksi 2030 (ton) |\n|-|-|\n| Jambi | 1.250 |\n| Riau | 980,5 |',
}
const SALES = { claim: 'Net sales were $8,412 million in 2031.', files: ['ferry.csv'] }

async function verify(lines, files = FILES) {
  const input = lines.map((line) => (typeof line === 'string' ? line : JSON.stringify(line)))
  const cwd = newFolder(files)
  const { code, stdout } = await callCli(['verify', '--json'], {}, { cwd, input: input.join('\n') })
  return { code, answers: stdout.trim().split('\n').map(JSON.parse) }
}

test('each claim gets the worst of its figures, in its own notation', async () => {
  const both = Object.keys(FILES)
  const { code, answers } = await verify([
    SALES,
    { claim: 'Net sales were $8,412 million in 2031 and $7,905 in 2030.', files: both },
    { claim: 'Produksi Jambi mencapai 1.250 ton pada 2030.', files: both },
    { claim: 'Produksi Jambi mencapai 1.250 ton pada 2030.', files: both, language: 'en' },
    { ...SALES, claim: 'Net sales were strong.' },
    { ...SALES, claim: 'Net sales fell in 2031.' },
  ])

  expect(answers.map(({ status }) => status)).toEqual([
    'matched',
    'refused',
    'matched',
    'refused',
    'open',
    'open',
  ])
  expect(answers[0]).toEqual({
    claim: SALES.claim,
    status: 'matched',
    reason: expect.stringContaining('row “Net sales”, column “2031”'),
  })
  expect(answers[1].reason).toContain('$7,905 has the wrong scale')
  expect(code).toBe(0)
})

test('a line that cannot be checked says why, and the rest go on', async () => {
  const { code, answers } = await verify([
    '{"claim": ',
    { claim: 'It is 5.' },
    '',
    { ...SALES, files: ['ferry.csv', 'absent.csv'] },
    SALES,
  ])

  const error = (claim, cause) => ({
    claim,
    status: 'refused',
    reason: expect.stringContaining(cause),
    isError: true,
  })
  expect(answers).toEqual([
    error(null, 'not JSON'),
    error('It is 5.', 'files'),
    error(SALES.claim, 'absent.csv cannot be read'),
    expect.objectContaining({ status: 'matched' }),
  ])
  expect(code).toBe(2)
})

test('a row is found in a long data file', async () => {
  const rows = Array.from({ length: 4000 }, (_, n) => `Depot D${n},${n + 7},${n + 9}`)
  const files = ['depots.csv']
  const { answers } = await verify(
    [
      'Depot D3500 had 3,509 crates in 2031.',
      'Depot D3500 had 3,507 crates in 2031.',
      'The total was 8,034,000 crates in 2031.',
      'The mean was 2,008.5 crates in 2031.',
    ].map((claim) => ({ claim, files })),
    { 'depots.csv': ['Depot,Crates 2030,Crates 2031', ...rows].join('\n') },
  )

  expect(answers.map(({ status }) => status)).toEqual(['matched', 'refused', 'open', 'open'])
  expect(answers[2].reason).toContain('too long to check whole')
})

test('a pipe gets JSON for each line before the next is sent, and a file is read once', async () => {
  const cwd = newFolder(FILES)
  const { child, ended } = startCli(['verify'], {}, cwd)
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]()
  const ask = async () => {
    child.stdin.write(`${JSON.stringify(SALES)}\n`)
    return JSON.parse((await lines.next()).value).status
  }

  expect(await ask()).toBe('matched')
  rmSync(join(cwd, 'ferry.csv'))
  expect(await ask()).toBe('matched')
  child.stdin.end()
  expect((await ended).code).toBe(0)
})

import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { runCli, startCli } from '../support/cli.ts'
import { newFolder } from '../support/storage.ts'

const LOG = 'building\n\nfatal: no such branch\n'

test('diagnose reads standard input, whatever the settings', async () => {
  const { child, ended } = startCli(['diagnose', '-'], { RISET_SEARCH: 'nonsense' })
  child.stdin.end(LOG)
  expect(await ended).toEqual({
    code: 0,
    stdout:
      'standard input: fatal: no such branch\n\n  1  building\n  3  fatal: no such branch\n\n',
    stderr: '',
  })
})

test('diagnose says why it cannot read a file, and goes on to the rest', async () => {
  const folder = newFolder()
  const files = {
    'image.png': Buffer.alloc(100),
    'cut.gz': gzipSync(LOG).subarray(0, 20),
    'job.log.gz': gzipSync(LOG),
    'empty.log': '',
  }
  mkdirSync(join(folder, 'logs'))
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(folder, name), bytes)
  const names = ['gone.gz', 'logs', ...Object.keys(files)]
  const { code, stdout, stderr } = await runCli(['diagnose', '--json', ...names], {}, folder)
  expect(code).toBe(2)
  expect(stderr).toMatch(/gone.gz.*no such file.*\n.*a folder.*\n.*binary.*\n.*cut short/)
  expect(stdout.split('\n', 2).map((line) => JSON.parse(line))).toEqual([
    { file: 'job.log.gz', lines: [1, 3], summary: 'fatal: no such branch' },
    { file: 'empty.log', lines: [], summary: '' },
  ])
})

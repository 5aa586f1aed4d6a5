import { execFileSync } from 'node:child_process'
import { setTimeout as sleep } from 'node:timers/promises'
import { constants, deflateRawSync } from 'node:zlib'
import { zipSync } from 'fflate'
import { expect, onTestFinished, test } from 'vitest'
import type { File } from '../../src/documents/document.ts'
import { createParser, type Parser } from '../../src/documents/parser.ts'
import { refusalOf } from '../../src/documents/readers/registry.ts'
import { MAX_FILE_BYTES } from '../../src/documents/readers/size.ts'
import { readOne } from '../documents/reading.ts'

const SMALL = fileOf('a.txt', 'Laba naik.')
const HEAVY = fileOf('a.html', '<p>Laba <b>naik</b>.</p>'.repeat(1_000_000))

function fileOf(name: string, text: string): File {
  return { name, bytes: Buffer.from(text) }
}

function parserWith(...limits: Parameters<typeof createParser>): Parser {
  const parser = createParser(...limits)
  onTestFinished(parser.close)
  return parser
}

test('a long file comes back whole and in order, and a bad one with its cause', async () => {
  const { parse } = parserWith()
  const lines = Array.from({ length: 4500 }, (_, index) => `Baris ${index}.`)
  const file = fileOf('a.txt', lines.join('\n\n'))
  expect((await parse(file)).blocks.map(({ text }) => text)).toEqual(lines)
  expect(file.bytes.length).toBeGreaterThan(0)
  await expect(parse(fileOf('a.txt', ' '))).rejects.toMatchObject({ reason: 'no-text' })
})

test('files that run out of time are too complex, and one that waited is read', async () => {
  const { parse } = parserWith({ timeMs: 2500 })
  expect(await Promise.allSettled([HEAVY, HEAVY, SMALL].map((file) => parse(file)))).toMatchObject([
    { reason: { reason: 'too-complex' } },
    { reason: { reason: 'too-complex' } },
    { value: { blocks: [{ text: 'Laba naik.' }] } },
  ])
})

test('time in which a busy machine does not run the parser is not held against a file', async () => {
  const { parse } = parserWith({ timeMs: 1500 })
  await parse(SMALL)
  const pid = Number(
    execFileSync('pgrep', ['-n', '-P', String(process.pid), '-f', 'parser-process']),
  )
  process.kill(pid, 'SIGSTOP')
  const parsing = parse(SMALL)
  await sleep(2000)
  process.kill(pid, 'SIGCONT')
  expect(await parsing).toMatchObject({ blocks: [{ text: 'Laba naik.' }] })
})

test('a file that runs out of memory is too complex, and the next is read', async () => {
  const { parse } = parserWith({ heapMb: 48 })
  await expect(parse(HEAVY)).rejects.toMatchObject({ reason: 'too-complex' })
  expect((await parse(SMALL)).blocks).toHaveLength(1)
})

test('one allocation far beyond the heap costs only its own file', async () => {
  const { parse } = parserWith({ heapMb: 32 })
  const lines = fileOf('a.csv', ','.repeat(9_000_000).concat('a,b'))
  expect(await Promise.allSettled([lines, SMALL].map((file) => parse(file)))).toMatchObject([
    { reason: { reason: 'too-complex' } },
    { value: { blocks: [{ text: 'Laba naik.' }] } },
  ])
})

test('a stop ends the files being read and those waiting, with its own reason', async () => {
  const { parse } = parserWith()
  const stop = new AbortController()
  const results = Promise.allSettled([HEAVY, HEAVY, SMALL].map((file) => parse(file, stop.signal)))
  setTimeout(() => stop.abort('stopped'), 100)
  expect(await results).toEqual(Array(3).fill({ status: 'rejected', reason: 'stopped' }))
  expect((await parse(SMALL)).blocks).toHaveLength(1)
})

test('a parser that is left open keeps the process alive only while it reads', () => {
  const parser = new URL('../../dist/documents/parser.js', import.meta.url)
  const script = `const { parse } = (await import('${parser}')).createParser()
    console.log((await parse({ name: 'a.txt', bytes: Buffer.from('Naik.') })).blocks[0].text)
    console.log(process.getActiveResourcesInfo().filter((name) => /Timeout|Port/.test(name)))`
  const output = execFileSync(process.execPath, ['--input-type=module', '-e', script])
  expect(String(output)).toBe('Naik.\n[]\n')
})

test('a file over the size limit, or of an old format, is refused unread', async () => {
  const { parse } = parserWith()
  const bytes = new Uint8Array(MAX_FILE_BYTES + 1)
  await expect(parse({ name: 'a.pdf', bytes })).rejects.toMatchObject({ reason: 'too-large' })
  await expect(parse(fileOf('a.ppt', 'x'))).rejects.toMatchObject({ reason: 'unsupported' })
  expect(['A.XLSX', 'a.ppt'].map((name) => refusalOf(name))).toEqual([undefined, 'unsupported'])
})

test('a file with too much text is refused, not cut short', async () => {
  expect((await readOne('a.txt', 'a'.repeat(10_000_001))).cause).toBe('too-large')
})

test('a zip that unpacks to far more than it declares is too complex', async () => {
  const megabyte = deflateRawSync(Buffer.alloc(2 ** 20), { finishFlush: constants.Z_FULL_FLUSH })
  const packed = Buffer.concat([...Array(210).fill(megabyte), deflateRawSync('')])
  const zip = Buffer.from(zipSync({ 'a.xml': packed }, { level: 0 }))
  const [methodOffset, deflate] = [8, 8]
  zip.writeUInt16LE(deflate, methodOffset)
  expect((await readOne('a.docx', zip)).cause).toBe('too-complex')
})

test.each([
  ['text/csv', 'a.php', 'A: 1; B: 2'],
  ['text/plain; charset=utf-8', 'a.csv', 'A: 1; B: 2'],
  ['application/octet-stream', 'a.csv', 'A: 1; B: 2'],
  ['application/vnd.ms-excel', 'a.csv', 'A: 1; B: 2'],
  ['TEXT/HTML', 'a.csv', 'A,B 1,2'],
  ['text/plain', 'unduh', 'A,B 1,2'],
])('a file served as %s and named %s reads as "%s"', async (contentType, name, text) => {
  expect((await readOne(name, 'A,B\n1,2', { contentType })).texts).toEqual([text])
})

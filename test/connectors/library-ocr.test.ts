import { rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { PDFDocument } from 'pdf-lib'
import { expect, onTestFinished, test, vi } from 'vitest'
import { readConfig } from '../../src/config/config.ts'
import { libraryConnector } from '../../src/connectors/library/connector.ts'
import { openLibrary } from '../../src/connectors/library/library.ts'
import { readWithOcr } from '../../src/documents/ocr/read-scans.ts'
import { rank } from '../../src/documents/ranking.ts'
import { readContent } from '../../src/documents/readers/read.ts'
import { untilAborted } from '../../src/lib/waiting.ts'
import { ANYWHERE } from '../../src/report/scope.ts'
import { newFolder } from '../support/folders.ts'
import { parser } from './support.ts'

const { signal } = new AbortController()
const soon = (look) => expect.poll(look, { timeout: 10_000, interval: 10 })
const WORDS = ['', 'jagung', 'kedelai']

async function twoPages() {
  const pdf = await PDFDocument.create()
  pdf.addPage()
  pdf.addPage()
  return pdf.save()
}

/** Its stand-in for the engine reads the first page at once, and the second when it is let go. */
async function start(folder: string, data: string) {
  const { search } = readConfig({ RISET_LIBRARY: folder, RISET_DATA_DIR: data })
  let letGo = () => {}
  const held = new Promise<void>((resolve) => (letGo = resolve))
  const readPage = vi.fn(async ({ page }, stop) => {
    if (page === 2) await untilAborted(held, stop)
    return [{ str: `Panen ${WORDS[page]} naik.`, x: 50, y: 400, width: 90, fontSize: 10 }]
  })
  const parseWithOcr = (file, options) =>
    readWithOcr(file, { parse: readContent, readPage }, options)
  const log = { warn: vi.fn() }
  const timing = { settleMs: 20, rescanMs: 60_000, progressMs: 0 }
  const library = await openLibrary(
    search,
    { ...parser, parse: readContent, parseWithOcr },
    log,
    timing,
  )
  onTestFinished(library.close)
  return {
    ...library,
    letGo,
    log,
    pagesRead: () => readPage.mock.calls.map(([{ page }]) => page),
    find: (text: string) => rank(text, library.viewFor()?.indexes ?? [], 5),
    search: (waitsForOcr: boolean) =>
      libraryConnector({ library, waitsForOcr }).search(
        { text: 'laba', language: 'id', scope: ANYWHERE, signal },
        undefined,
      ),
  }
}

test('the bot’s search names a pending scan, a one-off command waits, and other files are read meanwhile', async () => {
  const folder = newFolder({ 'scan.pdf': await twoPages() })
  const library = await start(folder, newFolder({}))
  const waiting = library.search(true)

  expect((await library.search(false)).skipped).toEqual([
    { location: 'scan.pdf', cause: 'ocr-pending' },
  ])
  await writeFile(join(folder, 'new.md'), 'Laba naik.')
  await soon(() => library.find('laba')).toHaveLength(1)
  library.letGo()

  expect((await waiting).skipped).toEqual([])
  expect(library.find('kedelai')[0]).toMatchObject({ page: 2, isOcr: true })
  expect(library.log.warn).toHaveBeenCalledWith(
    'Reading scan.pdf by OCR: 1 of 2 pages. Files waiting: 0',
  )
})

test('a restart reads no page again, whether or not the file was finished', async () => {
  const [folder, data] = [newFolder({ 'scan.pdf': await twoPages() }), newFolder({})]
  const first = await start(folder, data)
  await soon(first.pagesRead).toEqual([1, 2])
  await first.close()

  for (const pages of [[2], []]) {
    const next = await start(folder, data)
    next.letGo()
    await next.scansRead(signal)
    expect(next.pagesRead()).toEqual(pages)
    expect(next.find('jagung')[0]).toMatchObject({ page: 1, isOcr: true })
    await next.close()
  }
})

test('a scan that is deleted while it is read does not come back', async () => {
  const folder = newFolder({ 'scan.pdf': await twoPages(), 'a.md': 'Laba.' })
  const library = await start(folder, newFolder({}))
  await soon(library.pagesRead).toEqual([1, 2])
  await rm(join(folder, 'scan.pdf'))
  await soon(() => library.viewFor()?.skipped).toEqual([])
  library.letGo()
  await library.scansRead(signal)
  expect([library.find('jagung'), library.viewFor()?.skipped]).toEqual([[], []])
})

import * as fs from 'node:fs/promises'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { readConfig } from '../../src/config/config.ts'
import { openLibrary } from '../../src/connectors/library/library.ts'
import { UnreadableError } from '../../src/documents/document.ts'
import { rank } from '../../src/documents/ranking.ts'
import { untilAborted } from '../../src/lib/waiting.ts'
import { readOne } from '../documents/reading.ts'
import { newFolder } from '../support/folders.ts'
import { parser } from './support.ts'

const { signal } = new AbortController()
const QUICK = { settleMs: 20, rescanMs: 60_000, progressMs: 60_000 }
const soon = (look) => expect.poll(look, { timeout: 10_000, interval: 10 })

async function start(folders: string, { data, timing, parse = parser.parse } = {}) {
  const RISET_DATA_DIR = data ?? newFolder({})
  const { search } = readConfig({ RISET_LIBRARY: folders, RISET_DATA_DIR })
  const spies = { parse: vi.fn(parse), parseWithOcr: parse, warn: vi.fn() }
  const library = await openLibrary(search, spies, spies, { ...QUICK, ...timing })
  onTestFinished(library.close)
  const find = (text: string, channelId?: string) =>
    rank(text, library.viewFor(channelId)?.indexes ?? [], 50)
      .map(({ source }) => source.location)
      .sort()
  const cached = async () =>
    (await fs.readdir(search.cacheFolder, { recursive: true }))
      .filter((name) => /\/[\da-f]{32}$/.test(name))
      .map((name) => join(search.cacheFolder, name))
  const skipped = (channelId?: string) => library.viewFor(channelId)?.skipped
  return { ...library, ...spies, find, cached, skipped, data: RISET_DATA_DIR }
}

async function open(...given: Parameters<typeof start>) {
  const library = await start(...given)
  await library.ready(signal)
  return library
}

describe('the first pass', () => {
  test('finds files in subfolders, and passes over hidden and lock files', async () => {
    const files = { 'a/b/C.MD': 'Laba.', '.git/x.md': 'Laba.', '~$a.docx': '', 'Thumbs.db': '' }
    const library = await open(newFolder(files))
    expect(library.find('laba')).toEqual(['a/b/C.MD'])
    expect(library.skipped()).toEqual([])
    expect(library.warn).not.toHaveBeenCalled()
  })

  test('keeps files of the same name in several folders apart', async () => {
    const names = ['a/docs/x.md', 'b/docs/x.md', 'notes/x.md']
    const root = newFolder(Object.fromEntries(names.map((name) => [name, 'Laba.'])))
    const library = await open(`${root}/a/docs,${root}/b/docs,${root}/notes`)
    expect(library.find('laba')).toEqual(names)
  })

  test('reads a file once, despite links or a folder named twice', async () => {
    const folder = newFolder({ 'x.md': 'Laba.' })
    await fs.symlink(folder, join(folder, 'loop'))
    await fs.symlink('x.md', join(folder, 'alias.md'))
    expect((await open(`${folder},${folder}/`)).find('laba')).toEqual(['x.md'])
  })

  test('reports each unreadable file once with its cause, and reads the rest', async () => {
    const files = { 'big.txt': '', 'cut.pdf': '%PDF-1.7\n1 0 obj', 'empty.md': '', 'film.mp4': 'x' }
    const folder = newFolder({ ...files, 'good.md': 'Laba.' })
    await fs.truncate(join(folder, 'big.txt'), 51 * 1024 * 1024)
    await fs.symlink(join(folder, 'nowhere'), join(folder, 'link.md'))
    const library = await open(folder)
    expect(library.parse).toHaveBeenCalledTimes(3)
    await fs.writeFile(join(folder, 'new.md'), 'Laba.')
    await soon(() => library.find('laba')).toEqual(['good.md', 'new.md'])
    expect(library.skipped()).toEqual([
      { location: 'big.txt', cause: 'too-large' },
      { location: 'cut.pdf', cause: 'damaged' },
      { location: 'empty.md', cause: 'no-text' },
      { location: 'film.mp4', cause: 'unsupported' },
      { location: 'link.md', cause: 'damaged' },
    ])
    expect(library.warn).toHaveBeenCalledTimes(5)
  })

  test('takes a table over 50 MB, and names the rows that are not searched', async () => {
    const long = { cause: 'long-table', rows: { searched: 2000, total: 900_000 } }
    const parse = async () => ({ blocks: [{ kind: 'item', text: 'Laba.' }], omissions: [long] })
    const folder = newFolder({ 'long.csv': '', 'over.csv': '' })
    await fs.truncate(join(folder, 'long.csv'), 51 * 1024 * 1024)
    await fs.truncate(join(folder, 'over.csv'), 201 * 1024 * 1024)
    expect((await open(folder, { parse })).skipped()).toEqual([
      { location: 'long.csv', ...long },
      { location: 'over.csv', cause: 'table-too-large' },
    ])
  })

  test('names the scanned pages of a file whose other pages are searched', async () => {
    const parse = async () => ({ blocks: [{ kind: 'row', text: 'Laba.' }], scannedPages: [2, 3] })
    const library = await open(newFolder({ 'a.pdf': '' }), { parse })
    await library.scansRead(signal)
    expect(library.find('laba')).toEqual(['a.pdf'])
    expect(library.skipped()).toEqual([
      { location: 'a.pdf', cause: 'partly-scanned', pages: [2, 3] },
    ])
  })

  test('tells its progress when long, lets a waiter leave, and ends on closing', async () => {
    const parse = (_, closing: AbortSignal) => untilAborted(new Promise(() => {}), closing)
    const folder = newFolder({ 'a.md': 'Laba.' })
    const library = await start(folder, { parse, timing: { progressMs: 10 } })
    await soon(() => library.warn.mock.lastCall).toEqual(['Reading the library: 0 of 1 files'])
    await expect(library.ready(AbortSignal.timeout(1))).rejects.toThrow(/timeout/)
    await library.close()
    await library.ready(signal)
    expect(library.skipped()).toEqual([])
  })

  test('takes a title from the first heading, else the name, and makes up no date', async () => {
    expect((await readOne('a.md', '# Laba\n\nNaik.')).source).toEqual({
      location: 'a.md',
      title: 'Laba',
    })
    const library = await open(newFolder({ 'rapat.txt': 'Naik.' }))
    const [found] = rank('naik', library.viewFor().indexes, 1)
    expect(found.source).toEqual({ location: 'rapat.txt', title: 'rapat' })
  })
})

describe('the cache', () => {
  test('spares a restart all but the changed files, and drops the deleted', async () => {
    const files = { 'a.md': 'Laba.', 'b.md': 'Laba.', 'c.md': 'Laba.', 'empty.md': '' }
    const folder = newFolder(files)
    const first = await open(folder)
    await first.close()
    await fs.writeFile(join(folder, 'b.md'), 'Rugi besar.')
    await fs.rm(join(folder, 'c.md'))
    const second = await open(folder, { data: first.data })
    expect(second.parse.mock.calls.map(([{ name }]) => name)).toEqual(['b.md'])
    expect(second.find('laba')).toEqual(['a.md'])
    expect(second.skipped()).toEqual([{ location: 'empty.md', cause: 'no-text' }])
    expect(await second.cached()).toHaveLength(3)
    expect((await fs.stat(join(first.data, 'library'))).mode & 0o777).toBe(0o700)
  })

  test('serves two of one library at once, and another library', async () => {
    const root = newFolder({ 'one/a.md': 'Laba.', 'two/a.md': 'Rugi.' })
    const data = newFolder({})
    const all = ['one', 'one', 'two'].map((name) => join(root, name))
    await Promise.all(all.map((folder) => open(folder, { data })))
    for (const folder of all) {
      const again = await open(folder, { data })
      expect([again.parse.mock.calls, again.warn.mock.calls]).toEqual([[], []])
    }
  })

  test('costs one warning when it is damaged, and mends itself', async () => {
    const folder = newFolder({ 'a.md': 'Laba.', 'b.md': 'Laba.' })
    const { data, cached } = await open(folder)
    for (const entry of await cached()) await fs.truncate(entry, 30)
    const second = await open(folder, { data })
    expect(second.find('laba')).toHaveLength(2)
    expect(second.warn).toHaveBeenCalledOnce()
    expect((await open(folder, { data })).parse).not.toHaveBeenCalled()
  })

  test('costs one warning when it cannot be written', async () => {
    const data = newFolder({ library: 'A file is in the way.' })
    const library = await open(newFolder({ 'a.md': 'Laba.', 'b.md': 'Laba.' }), { data })
    expect(library.find('laba')).toHaveLength(2)
    expect(library.warn).toHaveBeenCalledOnce()
  })

  test('is not taken for documents when it lies in the library', async () => {
    const folder = newFolder({ 'a.md': 'Laba.' })
    await open(folder, { data: folder })
    expect((await open(folder, { data: folder })).skipped()).toEqual([])
  })

  test('does not remember a failure that is no fault of the file', async () => {
    const folder = newFolder({ 'a.md': 'Laba.', 'b.md': 'Laba.' })
    const parse = async ({ name }) => {
      throw name === 'a.md' ? new Error('The worker died') : new UnreadableError('locked')
    }
    const { data } = await open(folder, { parse })
    expect((await open(folder, { data })).find('laba')).toEqual(['a.md'])
  })
})

describe('while running', () => {
  test('files and folders that are added, renamed and deleted are picked up', async () => {
    const folder = newFolder({ 'a.md': 'Laba.' })
    const library = await open(folder)
    await fs.mkdir(join(folder, 'new/deep'), { recursive: true })
    await fs.writeFile(join(folder, 'new/deep/b.md'), 'Laba.')
    await soon(() => library.find('laba')).toEqual(['a.md', 'new/deep/b.md'])
    await fs.rename(join(folder, 'new'), join(folder, 'old'))
    await soon(() => library.find('laba')).toEqual(['a.md', 'old/deep/b.md'])
    await fs.rm(join(folder, 'old/deep/b.md'))
    await soon(() => library.find('laba')).toEqual(['a.md'])
    await soon(library.cached).toHaveLength(1)
  })

  test('a save by rename is picked up, even with the same size and time', async () => {
    const folder = newFolder({ 'a.md': 'Laba.', '.draft': 'Rugi.' })
    for (const name of ['a.md', '.draft']) await fs.utimes(join(folder, name), 1000, 1000)
    const library = await open(join(folder, 'a.md'))
    await fs.rename(join(folder, '.draft'), join(folder, 'a.md'))
    await soon(() => [library.find('rugi'), library.find('laba')]).toEqual([['a.md'], []])
  })

  test('a file that was caught half copied is read again when whole', async () => {
    const folder = newFolder({ 'a.md': '' })
    const library = await open(folder)
    await fs.appendFile(join(folder, 'a.md'), 'Laba.')
    await soon(() => [library.find('laba'), library.skipped()]).toEqual([['a.md'], []])
  })

  test('a change that sends no event is found by the rescan', async () => {
    const root = newFolder({ 'docs/a.md': 'Satu.', 'elsewhere/b.md': 'Laba.' })
    await fs.symlink(join(root, 'elsewhere/b.md'), join(root, 'docs/b.md'))
    const library = await open(join(root, 'docs'), { timing: { rescanMs: 10 } })
    await fs.writeFile(join(root, 'elsewhere/b.md'), 'Rugi.')
    await soon(() => library.find('rugi')).toEqual(['b.md'])
  })

  test('a folder that vanishes is named, and is not parsed again on its return', async () => {
    const root = newFolder({ 'docs/a.md': 'Laba.' })
    const library = await open(join(root, 'docs'))
    await fs.rename(join(root, 'docs'), join(root, 'away'))
    await soon(() => library.find('laba')).toEqual([])
    expect(library.skipped()).toEqual([{ location: 'docs', cause: 'not-found' }])
    expect(library.warn.mock.calls).toEqual([[expect.stringContaining('does not exist')]])
    await fs.rename(join(root, 'away'), join(root, 'docs'))
    await soon(() => library.find('laba')).toEqual(['a.md'])
    expect(library.parse).toHaveBeenCalledOnce()
  })
})

describe('a folder that is there but empty', () => {
  const FILES = { 'docs/a.md': 'Laba.', 'docs/nas/2024/b.md': 'Laba.', 'hr/c.md': 'Laba.' }
  const ALL = Object.keys(FILES)

  /** Leaves another directory in its place, as an unmount does. Returns what mounts it again. */
  async function unmount(root: string, name: string) {
    await fs.mkdir(join(root, 'bare'))
    await fs.rename(join(root, name), join(root, 'away'))
    await fs.rename(join(root, 'bare'), join(root, name))
    return () => fs.rename(join(root, 'away'), join(root, name))
  }

  test.each(['docs', 'hr', 'docs/nas'])(
    'is named, also after a restart, and %s is not parsed again on its return',
    async (location) => {
      const root = newFolder(FILES)
      const folders = `${root}/docs,${root}/hr`
      const first = await open(folders, { timing: { settleMs: 200 } })
      const mount = await unmount(root, location)
      await soon(first.skipped).toEqual([{ location, cause: 'empty-folder' }])
      await first.close()

      const second = await open(folders, { data: first.data })
      expect(second.viewFor()).toMatchObject({
        skipped: [{ location, cause: 'empty-folder' }],
        place: { name: 'library', outage: 'empty-folder' },
      })
      expect(second.find('laba')).toEqual(ALL.filter((name) => !name.startsWith(location)))
      expect(second.warn.mock.calls).toEqual([[expect.stringContaining(`${location} is empty`)]])
      await mount()
      await soon(() => second.find('laba')).toEqual(ALL)
      expect([second.skipped(), second.viewFor().place]).toEqual([[], { name: 'library' }])
      expect(second.parse).not.toHaveBeenCalled()
    },
  )

  test('is named before unread files, though it has hidden files and subfolders', async () => {
    const root = newFolder({ 'docs/a.mp4': '', 'hr/old/.keep': '' })
    expect((await open(`${root}/docs,${root}/hr`)).skipped()).toEqual([
      { location: 'hr', cause: 'empty-folder' },
      { location: 'docs/a.mp4', cause: 'unsupported' },
    ])
  })

  test('is not named to a channel that may not search it', async () => {
    const root = newFolder({ 'docs/a.md': 'Laba.', 'hr/.keep': '' })
    const { viewFor, skipped } = await open(`${root}/docs,${root}/hr=C01`)
    expect([skipped('C09'), viewFor('C09').place]).toEqual([[], { name: 'library' }])
    expect(viewFor('C01').place.outage).toBe('empty-folder')
  })

  test('is told from one whose files all belong to another folder', async () => {
    const root = newFolder({ 'docs/fin/a.md': 'Laba.', 'hr/pay/b.md': 'Laba.' })
    const library = await open(`${root}/docs,${root}/docs/fin=C01,${root}/hr,${root}/hr/pay`)
    expect(library.skipped()).toEqual([])
  })

  test('is told from a subfolder that never had files, or whose files were deleted', async () => {
    const root = newFolder({ ...FILES, 'docs/new/.keep': '' })
    const { data, close } = await open(join(root, 'docs'))
    await close()
    await fs.rm(join(root, 'docs/nas/2024/b.md'))
    const library = await open(join(root, 'docs'), { data })
    expect(library.skipped()).toEqual([])
    expect(await library.cached()).toHaveLength(1)
  })

  test('is forgotten, with its cache, once the subfolder is removed', async () => {
    const root = newFolder(FILES)
    const { data, close } = await open(join(root, 'docs'))
    await close()
    await unmount(root, 'docs/nas')
    const library = await open(join(root, 'docs'), { data })
    expect(await library.cached()).toHaveLength(2)
    await fs.rmdir(join(root, 'docs/nas'))
    await soon(library.cached).toHaveLength(1)
    expect(library.skipped()).toEqual([])
  })

  test('or a link to one that is gone, keeps its cache', async () => {
    const root = newFolder(FILES)
    await fs.symlink(join(root, 'hr'), join(root, 'docs/people'))
    const { data, close } = await open(join(root, 'docs'))
    await close()
    await fs.rename(join(root, 'hr'), join(root, 'away'))
    const library = await open(join(root, 'docs'), { data })
    expect(library.skipped()).toEqual([{ location: 'people', cause: 'not-found' }])
    expect(library.viewFor().place.outage).toBe('unreadable-folder')
    expect(await library.cached()).toHaveLength(3)
  })
})

describe('a limited folder', () => {
  async function nested() {
    const files = { 'docs/a.md': 'Laba.', 'docs/fin/b.md': 'Laba.', 'docs/fin/c.mp4': '' }
    const root = newFolder({ ...files, 'hr/d.md': 'Laba.' })
    await fs.symlink(join(root, 'hr'), join(root, 'docs/people'))
    await fs.symlink(join(root, 'docs/fin/b.md'), join(root, 'docs/link.md'))
    return { root, ...(await open(`${root}/docs,${root}/docs/fin=C01+C02,${root}/hr=C02`)) }
  }

  test('stays limited inside an open one and behind a link, skipped names too', async () => {
    const { find, skipped } = await nested()
    expect([find('laba', 'C09'), skipped('C09')]).toEqual([['docs/a.md'], []])
    expect(find('laba', 'C01')).toEqual(['docs/a.md', 'fin/b.md'])
    expect(skipped('C01')).toEqual([{ location: 'fin/c.mp4', cause: 'unsupported' }])
    expect(find('laba')).toEqual(['docs/a.md', 'fin/b.md', 'hr/d.md'])
  })

  test('stays limited when it is renamed', async () => {
    const { root, find } = await nested()
    await fs.rename(join(root, 'docs/fin'), join(root, 'docs/old'))
    await fs.writeFile(join(root, 'docs/z.md'), 'Laba.')
    await soon(() => find('laba', 'C09')).toEqual(['docs/a.md', 'docs/z.md'])
  })

  test('limits stored citations, also of deleted files and under older locations', async () => {
    const { allows } = await nested()
    const limited = ['fin/b.md', 'fin/gone.md', 'docs/fin/b.md', 'docs/people/d.md', 'b.md']
    expect(limited.filter((location) => allows(location, 'C09'))).toEqual([])
    expect(limited.filter((location) => allows(location, 'C02'))).toEqual(limited)
    const others = ['docs/a.md', 'docs/gone.md', 'unknown.md', 'https://example.com/fin/b.md']
    expect(others.filter((location) => allows(location, 'C09'))).toEqual(others)
  })

  test('leaves another channel nothing to search, even if it is also named without a limit', async () => {
    const folder = newFolder({ 'a.md': 'Laba.' })
    expect((await open(`${folder},${folder}=C01`)).viewFor('C09')).toBeUndefined()
  })
})

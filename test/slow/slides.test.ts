import { execFile, spawnSync } from 'node:child_process'
import { mkdir, mkdtemp, rm, symlink, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import fc from 'fast-check'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { attributeOf, parseXml, tagsIn } from '../../src/documents/readers/dom.ts'
import { readPptx } from '../../src/documents/readers/pptx.ts'
import { makeFile } from '../../src/features/export/files.ts'
import { FAMILIES } from '../../src/features/export/fonts.ts'
import { BODY, LAYOUTS, SLIDE } from '../../src/features/export/slides/slide.ts'
import { FORMS } from '../../src/report/draft.ts'
import { DECKS, deckFor, heading, told } from '../support/decks.ts'
import { fact, reportOf, sampleReport } from '../support/outcomes.ts'

type Deck = Awaited<ReturnType<typeof deckFor>>

const run = promisify(execFile)
const hasOffice = !spawnSync('soffice', ['--version']).error
const TIME_LIMIT_MS = 300_000
/** A word's box includes its font's leading. */
const SLACK = 3

const decks = new Map<string, Deck>()

beforeAll(async () => {
  for (const [name, make] of Object.entries(DECKS)) decks.set(name, await deckFor(make()))
}, TIME_LIMIT_MS)

test('the worker thread makes a deck', async () => {
  const { name, bytes } = await makeFile(DECKS.english(), { format: 'pptx', withEvidence: false })

  expect(name).toBe('electric-cars-in-indonesia-is-it-time-to-enter.pptx')
  expect(readPptx(bytes).pageCount).toBe(12)
})

test('a long and a wide table are cut with their headings, and lose no cell', () => {
  const tables = decks
    .get('largest')
    .slides.map(({ rows }) => rows)
    .filter((rows) => rows.length > 0)
  const long = tables.filter(([[first]]) => first === 'Kota')
  const wide = tables.filter(([[first]]) => first === 'Kolom 1')

  expect(long.length + wide.length).toBe(tables.length)
  expect(long.flatMap((rows) => rows.slice(1))).toEqual(
    Array.from({ length: 100 }, (_, n) => [`Kota ${n + 1}`, `${n + 1}.750`]),
  )
  expect(wide.flatMap((rows) => rows[5].slice(1))).toEqual(
    Array.from({ length: 19 }, (_, n) => `5${n + 2}.250.000`),
  )
})

test('sixty sources are all listed', () => {
  const listed = decks
    .get('largest')
    .slides.flatMap(({ body }) => body)
    .filter((text) => text.startsWith('['))

  expect(listed.map((text) => text.split(' ')[0])).toEqual(
    Array.from({ length: 60 }, (_, n) => `[${n + 1}]`),
  )
})

test(
  'whatever its length and its form, a claim is whole in the notes of the slide that begins it',
  async () => {
    const claim = fc.record({
      kind: fc.constantFrom('fact', 'judgement', 'estimate'),
      word: fc.constantFrom('kata ', 'W', '电', '🚗 ', 'a/b-'),
      times: fc.oneof(fc.nat(30), fc.nat(600)),
    })
    const section = fc.record({
      claims: fc.array(claim, { maxLength: 9 }),
      form: fc.constantFrom(...FORMS),
      hasHeading: fc.boolean(),
      hasTable: fc.boolean(),
      charts: fc.subarray([0, 1]),
    })
    const property = fc.asyncProperty(fc.array(section, { maxLength: 3 }), async (given) => {
      const { sources, charts, sections: samples } = sampleReport()
      const sections = given.map(({ claims, hasHeading, hasTable, ...rest }, n) => ({
        ...rest,
        heading: hasHeading ? heading('Judul') : undefined,
        table: hasTable ? samples[0].table : undefined,
        body: claims.map(({ kind, word, times }, m) =>
          fact(`K${n}x${m} ${word.repeat(times)}.`, 1, { kind }),
        ),
      }))

      const { slides } = await deckFor(told(reportOf({ sections, sources, charts })))

      for (const { text } of sections.flatMap(({ body }) => body)) {
        const slide = slides.find(({ title, body }) =>
          [title, ...body].join().includes(text.slice(0, 4)),
        )
        expect(slide?.notes.join()).toContain(text)
      }
    })
    await fc.assert(property, { numRuns: 20 })
  },
  TIME_LIMIT_MS,
)

describe('as LibreOffice sets it', () => {
  let folder: string

  beforeAll(async () => {
    folder = await mkdtemp(join(tmpdir(), 'riset-slides-'))
    if (!hasOffice) return
    // The machine may have no font for Chinese.
    await mkdir(join(folder, 'fonts'))
    await symlink(FAMILIES.Han.normal, join(folder, 'fonts', 'han.otf'))
    for (const [name, { bytes }] of decks) await writeFile(join(folder, `${name}.pptx`), bytes)
    const profile = `-env:UserInstallation=${pathToFileURL(join(folder, 'profile'))}`
    const files = [...decks.keys()].map((name) => `${name}.pptx`)
    await run('soffice', [profile, '--headless', '--convert-to', 'pdf', ...files], {
      cwd: folder,
      env: { ...process.env, XDG_DATA_HOME: folder },
    })
  }, TIME_LIMIT_MS)

  afterAll(() => rm(folder, { recursive: true, force: true }))

  async function wordsOn(name: string) {
    const { stdout } = await run('pdftotext', ['-bbox', join(folder, `${name}.pdf`), '-'])
    return tagsIn(parseXml(stdout.slice(stdout.indexOf('<doc>'))), 'page').map((page) =>
      tagsIn(page, 'word').map((word) => {
        const [left, top, right, bottom] = ['xmin', 'ymin', 'xmax', 'ymax'].map((side) =>
          Number(attributeOf(word, side)),
        )
        return { text: word.textContent, left, top, right, bottom }
      }),
    )
  }

  const letters = (texts: string[]): string =>
    [...texts.join('').replace(/\s/g, '')].sort().join('')

  test.for(Object.keys(DECKS))(
    'no text leaves its place in the %s deck',
    async (name, { skip }) => {
      skip(!hasOffice, 'LibreOffice (soffice) is not installed')
      const [cover, ...pages] = await wordsOn(name)
      const [, ...slides] = decks.get(name).slides

      expect(pages).toHaveLength(slides.length)
      expect(Math.min(...cover.map(({ top }) => top))).toBeGreaterThan(
        LAYOUTS.cover.title.y - SLACK,
      )
      for (const [at, words] of pages.entries()) {
        const { section, title, footer, body, rows } = slides[at]
        const where = `slide ${at + 2}`
        const above = words.filter(({ top }) => top < BODY.y - 4 * SLACK)
        const below = words.filter(({ bottom }) => bottom > BODY.y + BODY.height + 2 * SLACK)
        const outside = words.filter(
          ({ left, top, right, bottom }) =>
            left < BODY.x - SLACK ||
            right > BODY.x + BODY.width + SLACK ||
            top < 0 ||
            bottom > SLIDE.height,
        )

        expect(outside, where).toEqual([])
        expect(letters(above.map(({ text }) => text)), where).toBe(letters([section, title]))
        expect(letters(below.map(({ text }) => text)), where).toBe(letters([footer, `${at + 2}`]))
        // Text that is pushed off the slide altogether is not in the PDF.
        expect(letters(words.map(({ text }) => text)).length, where).toBeGreaterThan(
          letters([section, title, footer, ...body, ...rows.flat()]).length,
        )
      }
    },
  )

  test('a chart shows its labels and the signs on its axis', async ({ skip }) => {
    skip(!hasOffice, 'LibreOffice (soffice) is not installed')

    const pages = await wordsOn('indonesian')
    const [sales, profit] = [pages[2], pages[5]].map((words) =>
      words.map(({ text }) => text).join(' '),
    )

    expect(sales).toContain('50.000')
    expect(profit).toMatch(/≈\s920\smiliar/)
    expect(profit).toMatch(/-380\smiliar/)
    expect(profit).toContain(' -1 ')
  })
})

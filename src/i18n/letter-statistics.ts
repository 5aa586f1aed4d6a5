import { existsSync } from 'node:fs'
import { readFile, rename, writeFile } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { fileURLToPath } from 'node:url'
import type { eld } from 'eld/extrasmall'

// eld's smallest table has 60 languages and takes 29 MB of heap. It scores each language by itself,
// so the build keeps the two that Riset asks about, which score as before.

interface Table {
  languages: Record<string, string>
  /** For each run of letters, its weight in each language, by the language's number. */
  ngrams: Record<string, Record<string, number>>
}

interface Detector {
  instance: typeof eld
  loadData(table: Table): void
}

/** eld files Indonesian under Malay. */
const KEPT = ['ms', 'en']

const { dependencies }: { dependencies: Record<string, string> } = createRequire(import.meta.url)(
  '../../package.json',
)
const FILE = fileURLToPath(new URL(`../../dist/i18n/eld-${dependencies.eld}.json`, import.meta.url))

/** The package exports its detector only with a whole table loaded. */
function partOfEld<Part>(path: string): Promise<Part> {
  return import(new URL(`../${path}`, import.meta.resolve('eld/extrasmall')).href)
}

async function cutTable(): Promise<Table> {
  const { ngramsData } = await partOfEld<{ ngramsData: Table }>('ngrams/extrasmall.js')
  const ngrams = Object.entries(ngramsData.ngrams).flatMap(([letters, weights]) => {
    const kept = Object.entries(weights).filter(([id]) =>
      KEPT.includes(ngramsData.languages[id] ?? ''),
    )
    return kept.length > 0 ? [[letters, Object.fromEntries(kept)]] : []
  })
  return { ...ngramsData, ngrams: Object.fromEntries(ngrams) }
}

// After `tsc` alone there is no file.
const table: Table = existsSync(FILE) ? JSON.parse(await readFile(FILE, 'utf8')) : await cutTable()
const { createEld } = await partOfEld<{ createEld(): Detector }>('languageDetector.js')
const detector = createEld()
detector.loadData(table)

export async function buildLetterStatistics(): Promise<void> {
  if (existsSync(FILE)) return
  await writeFile(`${FILE}.new`, JSON.stringify(table))
  await rename(`${FILE}.new`, FILE)
}

/** From -1, for letters that are surely English, to 1, for letters that are surely Indonesian. */
export function leanToIndonesian(text: string): number {
  const { ms = 0, en = 0 } = detector.instance.detect(text).getScores()
  return ms - en
}

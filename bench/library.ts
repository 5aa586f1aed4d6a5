import { execFileSync } from 'node:child_process'
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { writeDocuments, writeLargeDocuments } from './generated-library.ts'
import type { Figures } from './library-start.ts'

const START = fileURLToPath(new URL('library-start.ts', import.meta.url))
/** For ten times the documents, with room for noise. */
const MAX_GROWTH = 13
const MAX_SEARCH_MS = 100
const MAX_STALL_MS = 200
/** Just under the most text that the parser takes from one file. */
const LARGE_DOCUMENT_BYTES = 9.9e6

interface Starts {
  first: Figures
  restart: Figures
}

async function startTwice(write: (folder: string) => Promise<void>): Promise<Starts> {
  const scratch = await mkdtemp(join(tmpdir(), 'riset-bench-'))
  const folder = join(scratch, 'documents')
  const command = ['--expose-gc', '--import', 'tsx', START, folder, scratch]
  const start = (): Figures =>
    JSON.parse(execFileSync(process.execPath, command, { encoding: 'utf8' }))
  try {
    await write(folder)
    return { first: start(), restart: start() }
  } finally {
    await rm(scratch, { recursive: true })
  }
}

function rounded(figures: Figures): Record<string, number> {
  const entries = Object.entries(figures).map(([name, value]) => [name, Number(value.toFixed(1))])
  return Object.fromEntries(entries)
}

const small = await startTwice((folder) => writeDocuments(folder, 1000))
const large = await startTwice((folder) => writeDocuments(folder, 10_000))
const huge = await startTwice((folder) => writeLargeDocuments(folder, LARGE_DOCUMENT_BYTES))

const rows = Object.entries({ '1,000': small, '10,000': large, '2 of 9.9 MB': huge }).flatMap(
  ([name, { first, restart }]): [string, Figures][] => [
    [name, first],
    [`${name}, restart`, restart],
  ],
)
console.table(Object.fromEntries(rows.map(([name, figures]) => [name, rounded(figures)])))

const checks = {
  'every library was read': rows.every(([, row]) => row.passages > 0),
  'time grows in step with size': large.first.seconds < MAX_GROWTH * small.first.seconds,
  'memory grows in step with size': large.first.heldMb < MAX_GROWTH * small.first.heldMb,
  [`searches under ${MAX_SEARCH_MS} ms`]: rows.every(([, row]) => row.searchP95Ms < MAX_SEARCH_MS),
  [`no stall over ${MAX_STALL_MS} ms`]: rows.every(([, row]) => row.stallMs <= MAX_STALL_MS),
  'nothing is parsed on restart': [small, large, huge].every(({ restart }) => restart.parsed === 0),
}
for (const [name, isMet] of Object.entries(checks)) console.log(isMet ? 'met:' : 'MISSED:', name)
process.exitCode = Object.values(checks).every(Boolean) ? 0 : 1

import { messageOf } from '../src/lib/errors.ts'
import { cellScorer } from './cells.ts'
import { crossLanguageScorer } from './cross-language.ts'
import { findSets } from './data.ts'
import { excerptScorer } from './excerpts.ts'
import { extractionScorer } from './extraction.ts'
import { feedScorer } from './feeds.ts'
import { figureScorer } from './figures.ts'
import { filingScorer } from './filings.ts'
import { languageScorer } from './language.ts'
import { pageChangeScorer } from './page-changes.ts'
import { rankingScorer } from './ranking.ts'
import { missesTarget, type Score, type Scorer } from './scorer.ts'
import { formatTable } from './table.ts'
import { tableClaimScorer } from './table-claims.ts'

const SCORERS: readonly Scorer[] = [
  figureScorer,
  tableClaimScorer,
  languageScorer,
  excerptScorer,
  extractionScorer,
  cellScorer,
  rankingScorer,
  crossLanguageScorer,
  filingScorer,
  feedScorer,
  pageChangeScorer,
]

async function evaluate(folder: string): Promise<Score[]> {
  const all: Score[] = []
  for (const scorer of SCORERS) {
    const sets = await findSets(folder, scorer.folders)
    if (sets.length === 0) continue
    const scores = await scorer.score(sets)
    console.log(`${formatTable(scorer.title, scores)}\n`)
    all.push(...scores)
  }
  if (all.length > 0) return all
  const expected = SCORERS.flatMap(({ folders }) => folders).join(', ')
  throw new Error(`${folder} holds no data sets. Expected subfolders named ${expected}.`)
}

async function scoresFor([first, ...rest]: string[]): Promise<Score[]> {
  if (first === 'answers') return (await import('./answers/command.ts')).scoreAnswers(rest)
  if (first && rest.length === 0) return evaluate(first)
  throw new Error('Usage: npm run eval -- DATA_FOLDER, or npm run eval -- answers [FOLDER]')
}

try {
  process.exitCode = (await scoresFor(process.argv.slice(2))).some(missesTarget) ? 1 : 0
} catch (error) {
  console.error(messageOf(error))
  process.exitCode = 2
}

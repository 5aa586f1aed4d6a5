import { setImmediate } from 'node:timers/promises'
import { maskSecrets } from '../../lib/secrets.ts'
import { clip, oneLine } from '../../lib/text.ts'
import type { LogExcerpt, LogLine } from '../../report/shown-log.ts'
import { createTestReader, type TestReader } from './failed-tests.ts'
import { linesOf } from './lines.ts'
import { type RankedLine, rank, thinned } from './rank.ts'
import { symptomsOf } from './symptoms.ts'
import { mostTellingFirst, summaryOf } from './telling.ts'
import { createWeigher, type WeighedLine } from './weigh.ts'

const MAX_LINES = 60
const MAX_LINE_CHARACTERS = 300
/** Symptoms come from more lines than are shown, so that they do not hang on the last few picks. */
const MAX_CANDIDATES = 1000

/** The lines that tell why a CI log failed. It reads a log of any size in bounded memory. */
export async function excerptOf(log: AsyncIterable<Uint8Array>): Promise<LogExcerpt> {
  const tests = createTestReader()
  const ranked = rank(await readCandidates(log, tests))
  await setImmediate()
  const chosen = mostTellingFirst(ranked.slice(0, MAX_LINES))
  const summary = summaryOf(chosen)
  const lines = chosen.map((line) => shown(line === summary ? { ...line, score: 1 } : line))
  await setImmediate()
  return {
    lines: lines.toSorted((one, other) => one.number - other.number),
    summary: summary ? oneLine(shown(summary).text) : '',
    symptoms: symptomsOf(mostTellingFirst(ranked.slice(0, MAX_CANDIDATES))),
    tests: tests.result(),
  }
}

async function readCandidates(
  log: AsyncIterable<Uint8Array>,
  tests: TestReader,
): Promise<WeighedLine[]> {
  const weigh = createWeigher()
  let candidates: WeighedLine[] = []
  for await (const lines of linesOf(log)) {
    for (const raw of lines) {
      const line = weigh(raw)
      if (!line) continue
      candidates.push(line)
      tests.read(line)
    }
    candidates = thinned(candidates)
  }
  return candidates
}

function shown({ number, text, score }: RankedLine): LogLine {
  return { number, text: clipped(maskSecrets(text)), score: Number(score.toFixed(4)) }
}

/** `clip` cuts between words, which leaves nothing of a line that is one very long word. */
function clipped(text: string): string {
  const words = clip(text, MAX_LINE_CHARACTERS)
  if (words === text || words.length > MAX_LINE_CHARACTERS / 2) return words
  return `${[...text].slice(0, MAX_LINE_CHARACTERS - 1).join('')}…`
}

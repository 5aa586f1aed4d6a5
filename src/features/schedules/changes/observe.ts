import { inContext } from '../../../documents/lines/context.ts'
import { linesOf } from '../../../documents/lines/lines.ts'
import { READERS_VERSION } from '../../../documents/parser.ts'
import { isoDay } from '../../../lib/text.ts'
import type { Baseline, Observation } from '../../../report/baseline.ts'
import type { Finding } from '../../../report/finding.ts'
import { type Excerpt, type Passage, positionOf, sourcesOf } from '../../../report/source.ts'
import { isGathered } from '../../../research/evidence-groups.ts'
import type { Evidence, RunState, SourceAccess, ThreadContext } from '../../../research/run.ts'
import { digestOf } from './compare.ts'

/** What a run's researchers found. */
export function observeFindings(run: RunState & Evidence): Baseline {
  const slices = run.slices.filter((slice) => !isGathered(slice))
  const findings = run.usable(slices.flatMap((slice) => slice.findings))
  const observations = findings.map((finding) => observationOf(run, finding)).map(asReadNow)
  // What a failed researcher was shown has not been weighed, and may yet be news.
  const isWhole = slices.every(({ state }) => state === 'done')
  const weighed = isWhole
    ? run.passageStore.found()
    : observations.flatMap(({ excerpts }) => excerpts)
  return {
    mode: 'written',
    observations,
    seen: weighed.map(digestOf),
    questions: slices.map(({ question }) => question),
  }
}

/** With no model: each sentence and each row. */
export function observePassages(passages: Passage[]): Baseline {
  const observations = passages
    .map(asRead)
    .flatMap(linesOf)
    .map((line) => asReadNow({ text: inContext(line), excerpts: [line.excerpt] }))
  return { mode: 'quotes-only', observations, seen: passages.map(digestOf), questions: [] }
}

/**
 * What a run is compared with, less what lies outside its bounds. A first occurrence starts from
 * its thread's findings. Those may be on other questions, so they are never reported as missing.
 */
export function baselineOf(
  run: ThreadContext & SourceAccess & Evidence,
  stored: Baseline | undefined,
  mode: Baseline['mode'],
): Baseline | undefined {
  const known = stored ?? threadBaseline(run)
  if (known?.mode !== mode) return undefined
  const isAllowed = ({ excerpts }: Observation): boolean =>
    excerpts.flatMap(sourcesOf).every(run.sourcePolicy.allows)
  return { ...known, observations: known.observations.filter(isAllowed) }
}

function threadBaseline(run: ThreadContext & Evidence): Baseline | undefined {
  const observations = run.history.findings
    .map((finding) => ({ ...observationOf(run, finding), isMissing: true }))
    .filter(({ excerpts }) => excerpts.every(({ source }) => source.via !== 'watch'))
  const seen = observations.flatMap(({ excerpts }) => excerpts.map(digestOf))
  return observations.length > 0
    ? { mode: 'written', observations, seen, questions: [] }
    : undefined
}

function observationOf(
  { passageStore }: Evidence,
  { text, cites, measurement }: Finding,
): Observation {
  return { text, measurement, excerpts: passageStore.lookUp(cites).map(asRead) }
}

function asReadNow(observation: Observation): Observation {
  return { ...observation, readersVersion: READERS_VERSION }
}

export function asRead(passage: Passage): Excerpt {
  const readOn = isoDay(new Date(passage.readAt ?? Date.now()))
  const { source, text, table, omissions, query } = passage
  const read = { source: { ...source, readOn }, text, table, omissions, ...positionOf(passage) }
  if (!query) return read
  const tables = query.tables.map((one) => ({ ...one, source: { ...one.source, readOn } }))
  return { ...read, query: { ...query, tables } }
}

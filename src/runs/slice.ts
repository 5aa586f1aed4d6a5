import type { Delegation, Desk } from '../agents/contract.ts'
import { inert, paragraphs, showPassages, tag } from '../agents/prompt.ts'
import type { Slice } from '../db/tables/slices.ts'
import { type Grounds, problemWith } from '../evidence/checks.ts'
import { type Finding, withCheckedMeasurement } from '../evidence/finding.ts'
import type { Passage } from '../evidence/source.ts'
import type { Setback } from '../i18n/messages.ts'
import { clip } from '../text.ts'
import { sharedBrief, showFindings } from './brief.ts'
import type { Run } from './run.ts'

const MAX_SEARCHES = 2
const MAX_QUERIES = 3
const MAX_QUERY_CHARACTERS = 300
const MAX_PASSAGES = 18
const MAX_FINDINGS = 15

/** A researcher's work on one stored slice. */
export function researchSlice(
  run: Run,
  stored: Slice,
  onFailure: (setback: Setback) => void,
): Delegation {
  let slice = stored
  let searches = 0
  let isDone = false
  /** Why an empty record would not mean that there is nothing to find. */
  let doubt: Setback | undefined

  const desk: Desk = {
    isDone: () => isDone,

    async search(queries) {
      searches += 1
      if (searches > MAX_SEARCHES) return 'No more searches are allowed. Record your findings.'
      const asked = queries.slice(0, MAX_QUERIES).map((query) => clip(query, MAX_QUERY_CHARACTERS))
      const passages = bestOfEach(await Promise.all(asked.map(run.reading.search)))
      run.enter('researching')
      if (passages.length > 0) return showPassages(passages)
      if (run.reading.hasOutage()) doubt = 'search-down'
      return 'No passage was found.'
    },

    async record(findings) {
      if (searches === 0) return 'Nothing was recorded. Search first.'
      const { sound, objections } = sift(findings, run.grounds)
      isDone = objections.length === 0
      if (!isDone) doubt = 'nothing-held'
      if (sound.length > 0 || !doubt) {
        slice = { ...slice, state: 'done', findings: merge(slice.findings, sound) }
        await run.saveSlice(slice)
      }
      return isDone ? 'Recorded.' : paragraphs('These were refused. Correct them:', ...objections)
    },
  }

  return {
    brief: paragraphs(sharedBrief(run.request), tag('your-slice', slice.question)),
    desk,
    // A researcher is judged by what it recorded, not by how its last call went.
    async finish(reply) {
      if (slice.state === 'done') return showFindings(slice.findings)
      onFailure('setback' in reply ? reply.setback : (doubt ?? 'no-research'))
      await run.saveSlice({ ...slice, state: 'failed' })
      return 'This slice failed.'
    },
  }
}

/** Each query's first passage, then each one's second, and so on. */
function bestOfEach(results: Passage[][]): Passage[] {
  const ranked = results.flatMap((passages) => passages.map((passage, rank) => ({ passage, rank })))
  const inOrder = ranked.sort((a, b) => a.rank - b.rank).map(({ passage }) => passage)
  return [...new Set(inOrder)].slice(0, MAX_PASSAGES)
}

function sift(findings: Finding[], grounds: Grounds): { sound: Finding[]; objections: string[] } {
  const checked = findings.map((finding) => ({
    finding,
    problem: problemWith({ kind: 'fact', ...finding, restsOn: [] }, grounds),
  }))
  return {
    sound: checked
      .filter(({ problem }) => !problem)
      .map(({ finding }) => withCheckedMeasurement(finding, grounds.language)),
    objections: checked.flatMap(({ finding, problem }) =>
      problem ? `${tag('finding', finding.text)} ${inert(problem)}` : [],
    ),
  }
}

function merge(earlier: Finding[], added: Finding[]): Finding[] {
  const byText = new Map([...earlier, ...added].map((finding) => [finding.text, finding]))
  return [...byText.values()].slice(0, MAX_FINDINGS)
}

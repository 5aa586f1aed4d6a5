import type { Delegation } from '../agents/contract.ts'
import { inert, paragraphs, showPassages, tag } from '../agents/prompt.ts'
import type { Slice, TranscriptEntry } from '../db/tables/slices.ts'
import { type Grounds, problemWith } from '../evidence/checks.ts'
import { type Finding, withCheckedMeasurements } from '../evidence/finding.ts'
import type { Passage } from '../evidence/source.ts'
import type { Setback } from '../i18n/messages.ts'
import { clip, inTurn, unique } from '../text.ts'
import { newsFor, sharedBrief, showFindings, showSteers } from './brief.ts'
import type { Within } from './find.ts'
import { distinct } from './history.ts'
import { openLeads } from './leads.ts'
import type { Found } from './reading.ts'
import type { Run } from './run.ts'

const MAX_SEARCHES = 2
const MAX_QUERIES = 3
const MAX_QUERY_CHARACTERS = 300
const MAX_PASSAGES = 18
const MAX_FINDINGS = 15
const WITHHELD =
  'A query was kept from the web, because it has five words in a row from a private document. For ' +
  'the web, search again with two to four general keywords.'
const AFTER_STEER =
  'If that changes your slice, search or record again. If not, record an empty list.'

/** A worker's work on one stored slice. `places` limits where it may search. */
export function researchSlice(run: Run, stored: Slice, places: string[] | undefined): Delegation {
  let slice = stored
  let searches = 0
  let isDone = false
  /** Why an empty record would not mean that there is nothing to find. */
  let doubt: Setback | undefined
  /** A worker may cite only what its own searches returned. */
  const shown = new Map<string, Passage>()
  const leads = openLeads(run.bounds)
  const limit = workerLimit(run, slice.number)
  const news = newsFor(run, (turn) => turn.slice === null || turn.slice === slice.number)

  const log = (type: TranscriptEntry['type'], texts: string[]): void => {
    slice = {
      ...slice,
      transcript: [...slice.transcript, ...texts.map((text) => ({ type, text }))],
    }
  }

  function steers(): string {
    const turns = news()
    log(
      'told',
      turns.map(({ text }) => text),
    )
    return showSteers(turns)
  }

  async function search(queries: string[], within: Within): Promise<string> {
    searches += 1
    if (searches > MAX_SEARCHES) return 'No more searches are allowed. Record your findings.'
    const asked = queries.slice(0, MAX_QUERIES).map((query) => clip(query, MAX_QUERY_CHARACTERS))
    const results = await Promise.all(asked.map((text) => run.reading.search(text, within)))
    const passages = unique(inTurn(results.map((found) => found.passages))).slice(0, MAX_PASSAGES)
    for (const passage of passages) shown.set(passage.id, passage)
    if (passages.length === 0 && run.reading.hasOutage()) doubt = 'search-down'
    log('query', asked)
    log(
      'found',
      passages.map(({ id, source }) => `${id} ${source.title}`),
    )
    const mayGoOn = searches < MAX_SEARCHES
    const result = paragraphs(
      showPassages(passages) || 'No passage was found.',
      mayGoOn && results.some(wasWithheld) && WITHHELD,
      mayGoOn && !places && leads.offer(results.flatMap((found) => found.leads)),
      steers(),
    )
    await run.saveSlice(slice)
    return result
  }

  async function read(link: string, query: string): Promise<string> {
    const url = leads.urlOf(link)
    return url ? search([query], { url }) : 'You were shown no such link.'
  }

  async function record(findings: Finding[]): Promise<string> {
    if (searches === 0) return 'Nothing was recorded. Search first.'
    const { sound, objections } = sift(findings, { ...run.grounds, passages: shown })
    if (objections.length > 0) doubt = 'nothing-held'
    log(
      'recorded',
      sound.map(({ text }) => text),
    )
    log('refused', objections)
    const added = steers()
    if (sound.length > 0 || !doubt) {
      slice = {
        ...slice,
        state: 'done',
        findings: distinct([...slice.findings, ...sound]).slice(0, MAX_FINDINGS),
      }
    }
    await run.saveSlice(slice)
    isDone = objections.length === 0 && !added
    const refused =
      objections.length > 0 &&
      `These were refused. Correct them:\n${objections.map(inert).join('\n')}`
    return paragraphs(refused || 'Recorded.', added && `${added}\n${AFTER_STEER}`)
  }

  const common = paragraphs(
    sharedBrief(run),
    run.notebook.lastTime,
    tag('your-slice', slice.question),
  )
  log('brief', [common])
  return {
    brief: paragraphs(common, steers()),
    desk: {
      slice: slice.number,
      signal: limit.signal,
      isDone: () => isDone,
      read,
      record,
      search: (queries) => search(queries, { only: places }),
    },
    // A worker is judged by what it recorded, not by how its last call went.
    async finish(reply) {
      limit.end()
      if (slice.state === 'done') return showFindings(slice.findings)
      const setback = 'setback' in reply ? reply.setback : (doubt ?? 'no-research')
      await run.saveSlice({ ...slice, state: 'failed', setback })
      return 'This slice failed.'
    },
  }
}

/** A worker's time runs from its first model call, not while it waits for a seat. */
function workerLimit(run: Run, slice: number): { signal(): AbortSignal; end(): void } {
  const overtime = new AbortController()
  const signal = AbortSignal.any([overtime.signal, run.audience.stopOf(slice)])
  let timer: NodeJS.Timeout | undefined
  return {
    signal() {
      timer ??= setTimeout(
        () => overtime.abort('overtime' satisfies Setback),
        run.workerTimeoutMs,
      ).unref()
      return signal
    },
    end: () => clearTimeout(timer),
  }
}

function wasWithheld({ places }: Found): boolean {
  return places.some(({ outage }) => outage === 'private-query')
}

function sift(findings: Finding[], grounds: Grounds): { sound: Finding[]; objections: string[] } {
  const checked = findings.map((finding) => ({
    finding,
    problem: problemWith({ kind: 'fact', ...finding, restsOn: [] }, grounds),
  }))
  return {
    sound: checked
      .filter(({ problem }) => !problem)
      .map(({ finding }) => withCheckedMeasurements(finding, grounds.language)),
    objections: checked.flatMap(({ finding, problem }) =>
      problem ? `“${finding.text}” ${problem}` : [],
    ),
  }
}

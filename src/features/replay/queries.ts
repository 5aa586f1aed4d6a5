import { type Block, type Document, omissionsOf } from '../../documents/document.ts'
import { resultExcerpts } from '../../documents/sql/excerpts.ts'
import { QueryError, type QueryResult } from '../../documents/sql/result.ts'
import { type NamedTable, tablesOf } from '../../documents/tables/named.ts'
import type { Language } from '../../i18n/language.ts'
import { messages } from '../../i18n/messages.ts'
import type { Table } from '../../report/tables/table.ts'
import type { SavedQuery } from './saved.ts'
import type { ReplaySources } from './sources.ts'
import { overLimit, type Uncheckable, unclear } from './verdict.ts'

// A saved query, run again. A saved hash is anyone's word, so it is run even if its data is said to be the same.

export interface Rerun {
  type: 'rerun'
  result: QueryResult
  /** The result as one table. */
  document: Document
  /** Set if one of its tables could be told only by its columns, so that a difference proves nothing. */
  doubt?: Uncheckable
}

interface Asking extends Pick<ReplaySources, 'query'> {
  language: Language
  signal: AbortSignal
  /** Shared by all the queries of a report. */
  runs: { count: number }
}

/** A cited row may have moved far down. */
const MAX_ROWS = 2000
const MAX_TABLES_TRIED = 20
/** For a whole report. Each table that is tried takes one. */
const MAX_RUNS = 300
/** With these, a total would be of a part. */
const PARTIAL = ['cut-short', 'one-part', 'uncalculated']

/** `documents` has the source of each of its tables, and `quoted` is its result as it was saved. */
export async function rerun(
  saved: SavedQuery,
  documents: Document[],
  quoted: Table | undefined,
  asking: Asking,
): Promise<Rerun | Uncheckable> {
  const { language, signal, runs } = asking
  const words = messages[language]
  const names = saved.tables.map(({ name }) => name)
  const choices = saved.tables.map((table, at) => choicesFor(table, documents[at], quoted))

  async function run(tables: NamedTable[]): Promise<Rerun | Uncheckable> {
    if (runs.count >= MAX_RUNS) return overLimit(words.replay.outOfRuns(MAX_RUNS))
    runs.count += 1
    const parts = documents.map((document, at) => ({
      ...document,
      blocks: tables[at]?.blocks ?? [],
    }))
    try {
      const result = await asking.query(parts, saved.sql, { signal, names, maxRows: MAX_ROWS })
      const document = documentOf(result, language)
      const partial = documents.flatMap(omissionsOf).find(({ cause }) => PARTIAL.includes(cause))
      if (!partial) return { type: 'rerun', result, document }
      const reason = words.replay.unread(document.source.location, words.unreadable[partial.cause])
      return {
        type: 'rerun',
        result,
        document,
        doubt: { type: 'uncheckable', obstacle: 'unreachable', reason },
      }
    } catch (error) {
      if (error instanceof QueryError) return unclear(words.replay.queryFailed(error.message))
      throw error
    }
  }

  const likeliest = choices.flatMap(({ tables }) => tables.slice(0, 1))
  const [unsure, another] = choices.filter(({ isSure }) => !isSure)
  if (!unsure) return run(likeliest)
  const lost = unclear(words.replay.noTable(names[choices.indexOf(unsure)] ?? ''))
  if (likeliest.length < choices.length) return lost
  const tried = another ? unsure.tables.slice(0, 1) : unsure.tables.slice(0, MAX_TABLES_TRIED)
  const reruns: Rerun[] = []
  for (const table of tried) {
    const one = await run(likeliest.with(choices.indexOf(unsure), table))
    if (one.type === 'rerun' && one.result.dataHash === saved.dataHash) return one
    if (one.type === 'rerun') reruns.push(one)
    else if (one.obstacle === 'over-limit') return one
  }
  return reruns[0] && reruns.length === 1 ? { ...reruns[0], doubt: lost } : lost
}

/** Throws a `QueryError` if anything but the data reaches it. An empty result is quoted as a sentence. */
function documentOf(result: QueryResult, language: Language): Document {
  const excerpts = resultExcerpts(result, language)
  const blocks = excerpts.flatMap(({ table, text }, at): Block[] =>
    table && result.rowCount > 0
      ? [{ kind: 'table', table: { ...table, ...(at > 0 && { isContinued: true }) } }]
      : text.split('\n').map((line) => ({ kind: 'paragraph', text: line })),
  )
  const source = excerpts[0]?.source ?? { location: '', title: '' }
  return {
    source,
    blocks,
    omissions: result.rowsShown < result.rowCount ? [{ cause: 'over-limit' }] : [],
  }
}

/** A table's name has its sheet or its page in it, so it is another when that is, and a neighbour may take it. */
function choicesFor(
  saved: SavedQuery['tables'][number],
  document: Document | undefined,
  quoted: Table | undefined,
): { tables: NamedTable[]; isSure: boolean } {
  const all = document ? tablesOf(document) : []
  const titles = [...(quoted?.title ?? []), ...(quoted?.caption ?? [])]
  const hasTitle = ({ title, caption }: NamedTable): boolean =>
    [...title.slice(-1), ...caption].every((line) => titles.includes(line))
  const near = saved.sheet ? all.filter(({ sheet }) => sheet === saved.sheet) : all
  const titled = near.filter(hasTitle)
  const isOnlyOne = !/_(?:\d|p\d+)$/.test(saved.name) && near.length === 1
  if (isOnlyOne || titled.length === 1) return { tables: isOnlyOne ? near : titled, isSure: true }
  const rankOf = (table: NamedTable): number =>
    2 * Number(hasTitle(table)) + Number(table.name === saved.name)
  return { tables: all.toSorted((one, other) => rankOf(other) - rankOf(one)), isSure: false }
}

import { resultExcerpts } from '../../../src/documents/sql/excerpts.ts'
import { replay } from '../../../src/features/replay/replay.ts'
import { savedReportOf } from '../../../src/features/replay/saved.ts'
import { assembleReport, quotePassages } from '../../../src/report/assemble.ts'
import { checkAll } from '../../../src/report/checks.ts'
import { withCitedFigures } from '../../../src/report/cited-figures.ts'
import { linesOf, outlineOf, writtenDraft } from '../../../src/report/draft.ts'
import { toJson } from '../../../src/report/text/outcome-json.ts'
import { withCellValues } from '../../../src/research/data/cell-values.ts'
import { withMeasurements } from '../../../src/research/data/measured.ts'
import { withData } from '../../../src/research/data/with-data.ts'
import { readOne } from '../../documents/reading.ts'
import { outcomeOf } from '../../support/outcomes.ts'

// Reports made by the gate's own checks, and replayed on files that are held in memory.

export async function passagesIn(files) {
  const read = await Promise.all(Object.entries(files).map((file) => readOne(...file)))
  return numbered(read.flatMap(({ excerpts }) => excerpts))
}

export const numbered = (excerpts) => excerpts.map((one, at) => ({ ...one, id: `p${at + 1}` }))

export async function resultOf(sql, files, text) {
  const read = await Promise.all(Object.entries(files).map((file) => readOne(...file)))
  const documents = read.map(({ document }) => document)
  return numbered(resultExcerpts(await sql.query(documents, text), 'en'))
}

export function saved(report, passages, language = 'en') {
  const lookUp = (ids) => passages.filter(({ id }) => ids.includes(id))
  const result = { type: 'report', report: withCitedFigures(report, language, lookUp) }
  return JSON.parse(JSON.stringify(toJson(outcomeOf(result, { language }))))
}

export const quoting = (passages) => saved(quotePassages(passages, []), passages)

/** A statement cites the passages that have the words of its `from`, or else all. It must pass the checks. */
export function writing(
  passages,
  statements,
  { language = 'en', askerWords = [], sections, findings } = {},
) {
  const citing = ({ from = '', ...rest }) => ({
    cites: passages.filter(({ text }) => text.includes(from)).map(({ id }) => id),
    ...rest,
    inputs: rest.inputs?.map((input) => citing({ from, ...input })),
  })
  const answer = statements.map((one) => citing(typeof one === 'string' ? { text: one } : one))
  const draft = outlineOf(writtenDraft.parse({ answer, sections }))
  const context = { language, askerWords, passages: new Map(passages.map((one) => [one.id, one])) }
  const checks = withCellValues(checkAll(linesOf(draft), context), language)
  const problem = [...checks.values()].find((checked) => checked.problem)?.problem
  if (problem) throw new Error(`The gate refuses the draft: ${problem}`)
  const report = assembleReport(draft, checks, new Map(), context, [])
  if (!findings) return saved(report, passages, language)
  const lookUp = (ids) => passages.filter(({ id }) => ids.includes(id))
  const run = { history: { sources: [] }, passageStore: { lookUp }, verifyContext: context }
  const measured = findings.map((finding) => withMeasurements(finding, context))
  return saved(withData(run, report, measured), passages, language)
}

/** A file may be given as the reading of it. */
export function sourcesOf(files, sql = undefined) {
  const asked = []
  return {
    asked,
    query: sql?.query,
    async read({ location }) {
      asked.push(location)
      const file = files[location]
      if (file === undefined) return { type: 'gone' }
      if (file.type) return file
      const { document, cause } = await readOne(location, file)
      return document ? { type: 'read', document } : { type: 'unreachable', cause }
    },
  }
}

export const replayOn = (json, files, sql = undefined) =>
  replay(savedReportOf(json), sourcesOf(files, sql), new AbortController().signal)

/** What becomes of one statement when its file is replaced. */
export async function becomes(name, then, statement, now, options = {}) {
  const json = writing(await passagesIn({ [name]: then }), [statement], options)
  const [unchanged] = await replayOn(json, { [name]: then })
  if (unchanged.status !== 'holds') throw new Error(`It never held: ${unchanged.reason}`)
  return (await replayOn(json, { [name]: now }))[0]
}

import * as XLSX from '@e965/xlsx'
import { toXlsx } from '../../../src/features/export/workbook/xlsx.ts'
import { assembleReport } from '../../../src/report/assemble.ts'
import { checkAll } from '../../../src/report/checks.ts'
import { withCitedFigures } from '../../../src/report/cited-figures.ts'
import { documentOf } from '../../../src/report/document/from-outcome.ts'
import { linesOf, outlineOf, writtenDraft } from '../../../src/report/draft.ts'
import { withCellValues } from '../../../src/research/data/cell-values.ts'
import { readOne } from '../../documents/reading.ts'
import { outcomeOf } from '../../support/outcomes.ts'

/** The last passage of each file, whose id is the file's name. */
export async function passagesOf(files) {
  const passages = new Map()
  for (const [id, content] of Object.entries(files))
    passages.set(id, { id, ...(await readOne(id, content)).excerpts.at(-1) })
  return passages
}

/** What the gate's checks make of a draft, with an editor that objects to nothing. `table` is one of code's. */
export function checked(written, passages, language = 'en', table = undefined) {
  const verifyContext = { language, passages, askerWords: [] }
  const parsed = writtenDraft.parse(written)
  const draft = outlineOf(table ? { ...parsed, sections: [{ body: [], table }] } : parsed)
  const checks = withCellValues(checkAll(linesOf(draft), verifyContext), language)
  const problems = new Map(
    [...checks].flatMap(([statement, { problem }]) => (problem ? [[statement, problem]] : [])),
  )
  const report = assembleReport(draft, checks, problems, verifyContext, [])
  return withCitedFigures(report, language, (ids) => ids.map((id) => passages.get(id)))
}

/** Of a report as it comes back from the database. */
export function xlsxOf(report, language = 'en') {
  const outcome = outcomeOf({ type: 'report', report }, { language })
  return toXlsx(documentOf(JSON.parse(JSON.stringify(outcome))))
}

/** Read by another library than the one that wrote it. */
export function opened(bytes) {
  const { Sheets, SheetNames } = XLSX.read(bytes, { cellNF: true })
  const cells = SheetNames.flatMap((sheet) =>
    Object.entries(Sheets[sheet])
      .filter(([address]) => !address.startsWith('!'))
      .map(([address, cell]) => ({ ...cell, sheet, address })),
  )
  return {
    names: SheetNames,
    cells,
    at: (sheet, address) => Sheets[sheet][address],
    /** As they are shown. */
    rows: (sheet) => XLSX.utils.sheet_to_json(Sheets[sheet], { header: 1, raw: false, defval: '' }),
  }
}

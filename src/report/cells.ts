// A table of a draft or of a report. Each value in it is a line of its own, with its own citations.

/** A value in a table, with what its row and its column say it is. */
export interface CellValue {
  /** As it is shown. */
  text: string
  subject: string
  measure: string
  /** These are from the cited cell or clause, where the value is one figure. Signed and scaled. */
  value?: number
  /** Empty where the source states none. */
  unit?: string
  period?: string
  bound?: 'about' | 'above' | 'below'
}

export interface TableCell<Line> {
  /** Several where sources differ, or give several periods. */
  lines: Line[]
  /** Why it lacks a value, or one of its values. */
  absence?: 'notFound' | 'removed'
}

export interface TableRow<Line> {
  /** Its first columns, which name it. */
  label: Line | undefined
  cells: TableCell<Line>[]
}

export interface ReportTable<Line> {
  header: Line
  body?: TableRow<Line>[]
  /** In a report that 0.1.0 stored, in place of `body`: each row is one claim. */
  rows?: Line[]
}

export function linesOfTable<Line>({ header, body = [], rows = [] }: ReportTable<Line>): Line[] {
  const lines = body.flatMap(({ label, cells }) => [label, ...cells.flatMap((one) => one.lines)])
  return [header, ...lines, ...rows].filter((line) => line !== undefined)
}

/** What a heading, a caption or a cell says of its figures. What it leaves out is unknown. */
export interface Measure {
  /** Other than money, as it is written: `ha`, `jiwa`. Percent is always `%`. */
  unit?: string
  /** An ISO code. */
  currency?: string
  /** What a figure is multiplied by: 1,000,000 under "in millions". */
  scale?: number
  /** It is only a title's, over columns of different things, and may not be meant for this one. */
  isAssumed?: true
}

/** A caption's measure, which may not be meant for every row. */
export interface TableMeasure extends Measure {
  /** The words after "except". */
  exceptions?: string
  /** As in "dollars in millions, shares in thousands". */
  shareScale?: number
}

export type DecimalMark = '.' | ','

export interface Column {
  /** Its own and those above it. Empty where none could be told. */
  heading: string
  holds: 'labels' | 'periods' | 'figures'
  /** The currency sign or the % on its first figure. Accounts leave it off the rows below. */
  sign?: string
  /** Left out where no figure of the column depends on it, or nothing tells which it is. */
  decimalMark?: DecimalMark
  /** It has figures such as 1.250, and nothing tells a thousands mark from a decimal one. */
  isAmbiguous?: true
  /** Nothing but the whole numbers beside such figures gave it its decimal mark. */
  isMarkAssumed?: true
  /** Its labels are the units of their rows. */
  isOfUnits?: true
  /** The line that states its table's unit is about another column, so its own unit is not known. */
  isBesideTitle?: true
  /** Its publisher gives the table's unit as data, so that is its unit whatever the title names. */
  isOfSeries?: true
  /** In a query's result: all that is known of its figures' unit. No heading or label adds to it. */
  measure?: Measure
  /** In a query's result: its labels, or the period in its heading, may be the query's own words, and are no evidence. */
  isFromQuery?: true
  /** In a query's result: its figures were worked out from the columns that its heading names. */
  isComputed?: true
  /** In the result of a join: the one table that its figures are made from. */
  from?: string
}

export interface Row {
  /** As written, one for each column. */
  cells: string[]
  /** The line within the table that it stands under, such as "Current liabilities". */
  section?: string
  /** By column, the number that a workbook holds where it shows a rounded one. Otherwise empty. */
  exact?: string[]
  marks?: RowMarks
}

/** What a workbook says of a row, beside its cells. */
export interface RowMarks {
  /** Its formulas sum up or average other rows of their own columns. */
  isAggregate?: true
  isBold?: true
  /** Its indent and its outline level together. */
  level?: number
}

export interface Table {
  /** The headings that it stands under, the nearest last. */
  title: string[]
  /** Its own lines above its columns, such as "Table 3. Exports" and "(in millions)". */
  caption: string[]
  measure: TableMeasure
  columns: Column[]
  rows: Row[]
  /** It goes on with the table before it, as on a new page. */
  isContinued?: true
}

/** Without the columns that none of its rows use. */
export function compact(table: Table): Table {
  const isUsed = table.columns.map((_, index) => table.rows.some(({ cells }) => cells[index]))
  const used = <Item>(items: Item[]): Item[] => items.filter((_, index) => isUsed[index])
  const rows = table.rows.map((row) => ({
    ...row,
    cells: used(row.cells),
    ...(row.exact && { exact: used(row.exact) }),
  }))
  return { ...table, columns: used(table.columns), rows }
}

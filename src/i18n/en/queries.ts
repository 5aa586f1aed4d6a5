export const queries = {
  query: {
    title: 'Query',
    from: (table: string, rows: number) => `From ${table} (rows: ${rows}).`,
    covered: (table: string, covered: number, rows: number) =>
      `Covers ${covered} of ${rows} rows of ${table}.`,
    assumedHeadings: (table: string, cells: string) =>
      `The first row of ${table} was taken for headings, and is not counted: ${cells}.`,
    totals: (count: number, labels: string, table: string) =>
      `Rows of totals left out: ${count} (${labels}). SQL can reach them in the table ${table}_all.`,
    row: (row: number) => `row ${row}`,
    possibleTotals: (rows: string, table: string) =>
      `Counted as ordinary rows of ${table}, though each equals the sum of the rows above it: ${rows}. If one is a subtotal, leave it out.`,
    mismatch: (column: string, table: string, sum: string, total: string) =>
      `The rows of ${table} do not add up to its own total: ${column} sums to ${sum}, and the table says ${total}. A row may be missing or counted twice, or the total may be out of date.`,
    unread: (column: string, count: number, examples: string) =>
      `Cells of ${column} that could not be read, and count as empty: ${count} (${examples}).`,
    assumed: (column: string, example: string, isDecimal: boolean) =>
      `The mark in ${example} (${column}) was read as a ${isDecimal ? 'decimal' : 'thousands'} mark, going only by the whole numbers beside it.`,
    unsplit: (count: number, examples: string) =>
      `Lines with more cells than there are columns, which count as empty: ${count} (${examples}).`,
    cut: (shown: number, rows: number) => `These are the first ${shown} of ${rows} rows.`,
    empty: 'The result has no rows.',
    value: 'value',
    operations: {
      sum: 'total',
      avg: 'average',
      median: 'median',
      min: 'lowest',
      max: 'highest',
      count: 'count',
    },
    scales: { 1e3: 'thousand', 1e6: 'million', 1e9: 'billion', 1e12: 'trillion' },
  },
}

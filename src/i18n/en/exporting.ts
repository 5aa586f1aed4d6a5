export const files = {
  exported: {
    fileName: 'report',
    summary: 'Summary',
    notes: 'Notes',
    appendix: 'Appendix: evidence',
    claim: 'Claim',
    passages: 'What the sources say',
    reason: 'Why it was removed',
    madeOn: (day: string) => `Exported ${day}`,
    readOn: (day: string) => `Sources last read ${day}`,
    tablePart: (n: number, all: number) => `Table, part ${n} of ${all}`,
    spelledOut: 'A character that the fonts lack is shown by its Unicode number, as [U+…].',
    chart: {
      line: 'Line chart',
      bar: 'Bar chart',
      source: 'Source',
      omitsDisputed: 'Figures on which sources disagree are left out.',
      quarter: (n: number, year: number) => `Q${n} ${year}`,
      half: (n: number, year: number) => `H${n} ${year}`,
      more: (n: number) => `and ${n} more`,
    },
  },
}

export const exporting = {
  sharing: {
    export: 'Export',
    format: 'Format',
    formats: {
      pdf: 'PDF',
      docx: 'Word (DOCX)',
      xlsx: 'Excel (XLSX)',
      pptx: 'PowerPoint (PPTX)',
      md: 'Markdown',
      csv: 'Claims and figures (CSV)',
      json: 'For replay (JSON)',
    },
    appendix: 'Appendix',
    withEvidence: 'Add each claim’s passages',
    needsThread:
      'That works in a report’s thread, as in “export pdf” or “export docx with evidence”.',
    noReport: 'This thread has no report to export yet.',
    notMade: (name: string) => `I could not make ${name}. The report itself is unchanged.`,
    notUploaded: (name: string, code: string) =>
      `I could not deliver ${name} (${code}).${code === 'missing_scope' ? ' The app needs the files:write scope, and then a reinstall.' : ''}`,
    saved: (path: string) => `Saved ${path}`,
    chart: 'the chart',
    earlier: 'This channel has researched something like it before:',
    recent: 'Recent reports:',
  },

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
    noFontFor: (scripts: string) => `There is no font for: ${scripts}.`,
    installFont: (name: string) =>
      `For Chinese and Japanese, whoever runs Riset can install ${name}.`,
    chart: {
      line: 'Line chart',
      bar: 'Bar chart',
      source: 'Source',
      omitsDisputed: 'Figures on which sources disagree are left out.',
      restsOnOcr: 'Some figures were read by OCR, and may be misread.',
      quarter: (n: number, year: number) => `Q${n} ${year}`,
      half: (n: number, year: number) => `H${n} ${year}`,
      more: (n: number) => `and ${n} more`,
    },
  },
}

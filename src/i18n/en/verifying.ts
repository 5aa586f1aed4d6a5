export const verifying = {
  evidence: {
    title: 'Evidence',
    support: { single: 'One source', confirmed: 'Confirmed by two sources or more' },
    legend: (tick: string) =>
      `${tick} marks figures that two sources or more give. The others have one.`,
    allSingle: 'No claim here has its figures confirmed by a second source.',
    read: (time: string) => `read ${time}`,
    removed: 'Removed claims',
    page: (n: number, all: number) => `Page ${n} of ${all}`,
    previous: 'Previous',
    next: 'Next',
    withheld: 'This channel may no longer see what this report drew on.',
  },

  sharing: {
    export: 'Export',
    format: 'Format',
    formats: { pdf: 'PDF', docx: 'Word (DOCX)', md: 'Markdown', csv: 'Claims and figures (CSV)' },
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
}

export const slides = {
  slides: {
    gapsAndNotes: 'Gaps and notes',
    sourcesAndNotes: 'Sources and notes',
    gapsAndSources: 'Gaps, notes and sources',
    continued: (heading: string) => `${heading} (continued)`,
    basis: 'Rests on',
    shortened: 'Text that ends in “…” is whole in this slide’s notes.',
  },
}

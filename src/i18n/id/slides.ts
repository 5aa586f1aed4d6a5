import type { slides as english } from '../en/slides.ts'

export const slides: typeof english = {
  slides: {
    gapsAndNotes: 'Keterbatasan dan catatan',
    sourcesAndNotes: 'Sumber dan catatan',
    gapsAndSources: 'Keterbatasan, catatan, dan sumber',
    continued: (heading) => `${heading} (lanjutan)`,
    basis: 'Dasarnya',
    shortened: 'Teks yang berakhir dengan “…” tersedia lengkap di catatan slide ini.',
  },
}

import type { slides as english } from '../en/slides.ts'

export const slides: typeof english = {
  slides: {
    gapsAndNotes: 'Keterbatasan dan catatan',
    sourcesAndNotes: 'Sumber dan catatan',
    basis: 'Dasarnya',
    shortened: 'Teks yang berakhir dengan “…” tersedia lengkap di catatan slide ini.',
  },
}

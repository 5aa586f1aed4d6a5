import type { people as english } from '../en/people.ts'

export const people: typeof english = {
  unapplied: {
    filter: {
      'files-unlisted': () =>
        'Filter jalur: tidak diterapkan, karena GitHub tidak memberikan daftar berkas yang berubah.',
      'files-cut': (limit) =>
        `Filter jalur: hanya diterapkan pada ${limit} berkas pertama yang berubah. Tidak satu pun cocok.`,
      'tag-unknown': () => 'Filter tag: tidak diterapkan, karena tagnya tidak diketahui.',
    },
    instruction:
      'Instruksi tetap tidak diterapkan, karena tidak ada model yang menilai peristiwa ini.',
    filterInStorm: 'Ada filter yang tidak bisa diterapkan pada setidaknya satu peristiwa ini.',
    instructionInStorm:
      'Instruksi tetap tidak diterapkan pada semua ini, karena tidak ada model yang menilainya.',
  },
}

import type { comparing as english } from '../en/comparing.ts'

const SUBJECTS = {
  text: 'Teks',
  caption: 'Keterangan tabel',
  cell: 'Sel',
  row: 'Baris',
  column: 'Kolom',
  section: 'Kelompok baris',
  table: 'Tabel',
  sheet: 'Nama lembar',
  margin: 'Kepala atau kaki halaman',
  link: 'Tautan',
}
const TYPES = { changed: 'diubah', added: 'ditambahkan', removed: 'dihapus', moved: 'dipindahkan' }

const number = (n: number): string => n.toLocaleString('id-ID')

export const comparing: typeof english = {
  comparing: {
    heading: 'Perbandingan',
    notMentioned: 'Perbedaan yang belum disebut di atas',
    earlier: 'versi sebelumnya',
    found: (n, older, newer) =>
      `Kode menemukan ${number(n)} perbedaan antara ${older} dan ${newer}.`,
    same: (older, newer) =>
      `Kode tidak menemukan perbedaan antara ${older} dan ${newer}. Tata letak, gambar, serta urutan baris dan kolom tidak dibandingkan, begitu pula kepala dan kaki halaman di luar berkas .docx.`,
    unrelated: (older, newer) =>
      `Kode menemukan terlalu sedikit kesamaan antara ${older} dan ${newer} untuk menganggapnya versi dari dokumen yang sama, jadi perbedaannya tidak dirinci.`,
    onlyFirst: (n) => `Hanya ${number(n)} yang pertama dicantumkan.`,
    tooLarge: (name, cells, characters) =>
      `${name} terlalu besar untuk dibandingkan: batasnya ${number(cells)} sel dan ${number(characters)} karakter teks.`,
    lead: (of, type) => `${SUBJECTS[of]} ${TYPES[type]}`,
    nothing: 'kosong',
    within: 'dalam',
    moreEdits: (n) => `dan ${number(n)} lainnya`,
  },
}

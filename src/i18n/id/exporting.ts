import type { files as english } from '../en/exports.ts'

export const files: typeof english = {
  exported: {
    fileName: 'laporan',
    summary: 'Ringkasan',
    notes: 'Catatan',
    appendix: 'Lampiran: bukti',
    claim: 'Klaim',
    passages: 'Kutipan sumber',
    reason: 'Alasan dihapus',
    madeOn: (day) => `Diekspor ${day}`,
    readOn: (day) => `Sumber terakhir dibaca ${day}`,
    tablePart: (n, all) => `Tabel, bagian ${n} dari ${all}`,
    spelledOut: 'Karakter yang tidak ada dalam fon ditulis dengan nomor Unicode-nya, yaitu [U+…].',
    chart: {
      line: 'Grafik garis',
      bar: 'Grafik batang',
      source: 'Sumber',
      omitsDisputed: 'Angka yang berbeda antarsumber tidak ditampilkan.',
      quarter: (n, year) => `Kuartal ${n} ${year}`,
      half: (n, year) => `Semester ${n} ${year}`,
      more: (n) => `dan ${n} lainnya`,
    },
  },
}

import type { exporting as english } from '../en/exporting.ts'

export const exporting: typeof english = {
  sharing: {
    export: 'Ekspor',
    format: 'Format',
    formats: {
      pdf: 'PDF',
      docx: 'Word (DOCX)',
      xlsx: 'Excel (XLSX)',
      pptx: 'PowerPoint (PPTX)',
      md: 'Markdown',
      csv: 'Klaim dan angka (CSV)',
      json: 'Untuk diperiksa ulang (JSON)',
    },
    appendix: 'Lampiran',
    withEvidence: 'Sertakan kutipan tiap klaim',
    needsThread:
      'Itu berlaku di utas laporan, misalnya “ekspor pdf” atau “ekspor docx dengan bukti”.',
    noReport: 'Utas ini belum punya laporan untuk diekspor.',
    notMade: (name) => `Saya gagal membuat ${name}. Laporannya sendiri tidak berubah.`,
    notUploaded: (name, code) =>
      `Saya gagal mengirim ${name} (${code}).${code === 'missing_scope' ? ' Aplikasi memerlukan izin files:write, lalu dipasang ulang.' : ''}`,
    saved: (path) => `Disimpan: ${path}`,
    chart: 'grafiknya',
    earlier: 'Kanal ini pernah meriset hal serupa:',
    recent: 'Laporan terbaru:',
  },

  exported: {
    fileName: 'laporan',
    summary: 'Ringkasan',
    corrections: 'Koreksi',
    workings: 'Perhitungan',
    seeWorking: (numbers) => `perhitungan ${numbers}`,
    notes: 'Catatan',
    appendix: 'Lampiran: bukti',
    claim: 'Klaim',
    passages: 'Kutipan sumber',
    reason: 'Alasan dihapus',
    madeOn: (day) => `Diekspor ${day}`,
    readOn: (day) => `Sumber terakhir dibaca ${day}`,
    tablePart: (n, all) => `Tabel, bagian ${n} dari ${all}`,
    spelledOut: 'Karakter yang tidak ada dalam fon ditulis dengan nomor Unicode-nya, yaitu [U+…].',
    noFontFor: (scripts: string) => `Tidak ada fon untuk: ${scripts}.`,
    installFont: (name: string) =>
      `Untuk aksara Tionghoa dan Jepang, pengelola Riset dapat memasang ${name}.`,
    chart: {
      line: 'Grafik garis',
      bar: 'Grafik batang',
      source: 'Sumber',
      omits: {
        bar: (n) => `Yang tertinggi dan terendah ditampilkan, tanpa ${n} di antaranya.`,
        line: (n) => `${n} lainnya tidak ditampilkan.`,
      },
      omitsDisputed: 'Angka yang berbeda antarsumber tidak ditampilkan.',
      restsOnOcr: 'Sebagian angka dibaca dengan OCR dan mungkin keliru.',
      quarter: (n, year) => `Kuartal ${n} ${year}`,
      half: (n, year) => `Semester ${n} ${year}`,
      more: (n) => `dan ${n} lainnya`,
    },
  },
}

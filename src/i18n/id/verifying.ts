import type { verifying as english } from '../en/verifying.ts'

export const verifying: typeof english = {
  evidence: {
    title: 'Bukti',
    support: { single: 'Satu sumber', confirmed: 'Dikuatkan dua sumber atau lebih' },
    legend: (tick) =>
      `${tick} menandai angka yang ada di dua sumber atau lebih. Yang lain hanya di satu.`,
    allSingle: 'Tidak ada klaim di sini yang angkanya dikuatkan sumber kedua.',
    read: (time) => `dibaca ${time}`,
    removed: 'Klaim yang dihapus',
    page: (n, all) => `Halaman ${n} dari ${all}`,
    previous: 'Sebelumnya',
    next: 'Berikutnya',
    withheld: 'Kanal ini tidak lagi boleh melihat sumber laporan ini.',
  },

  sharing: {
    export: 'Ekspor',
    format: 'Format',
    formats: { pdf: 'PDF', docx: 'Word (DOCX)', md: 'Markdown', csv: 'Klaim dan angka (CSV)' },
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
}

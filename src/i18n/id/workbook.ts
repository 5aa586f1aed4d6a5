import type { workbook as english } from '../en/workbook.ts'

export const workbook: typeof english = {
  workbook: {
    sheets: {
      report: 'Laporan',
      figures: 'Angka',
      calculations: 'Perhitungan',
      queries: 'Kueri',
    },
    table: 'Tabel',
    chart: 'Grafik',
    figure: 'Angka',
    calculation: 'Perhitungan',
    columns: {
      number: 'No.',
      claim: 'Isi laporan',
      figures: 'No. angka',
      see: 'Lihat',
      name: 'Uraian',
      period: 'Periode',
      bound: 'Sifat',
      value: 'Nilai',
      scale: 'Skala',
      unit: 'Satuan',
      inFull: 'Nilai penuh',
      source: 'Sumber',
      place: 'Letak dalam sumber',
      origin: 'Asal angka',
      title: 'Judul',
      details: 'Keterangan',
      address: 'Alamat',
      link: 'Tautan',
    },
    open: 'Buka',
    bounds: { about: 'sekitar', above: 'paling sedikit', below: 'paling banyak' },
    operations: {
      change: 'Perubahan',
      growth: 'Pertumbuhan',
      'compound-growth': 'Pertumbuhan majemuk per tahun',
      share: 'Porsi',
      ratio: 'Rasio',
      sum: 'Jumlah',
      mean: 'Rata-rata',
    },
    row: (label) => `baris “${label}”`,
    column: (heading) => `kolom “${heading}”`,
    aboutFigures:
      'Tiap nilai ditulis sesuai sumbernya. Jika diubah, tabel, grafik, dan perhitungan ikut berubah. Semuanya merujuk ke sel-sel ini, jadi urutkan salinannya saja.',
    aboutCalculations:
      'Tiap hasil adalah rumus atas baris-baris di atasnya. Sel kuning berisi asumsi yang boleh Anda ubah. Kalimatnya tetap seperti dalam laporan.',
    ambiguous:
      'Tandanya bisa berarti pemisah ribuan atau desimal, dan kutipannya tidak memastikan yang mana.',
    result: 'Hasil',
    inReport: (working) => `Dalam laporan: ${working}`,
    noFormula: 'Laporan tidak menyimpan rumus hasil ini, jadi nilainya tidak ikut berubah.',
    assumption: 'Asumsi: tidak berasal dari sumber',
    places: 'Sumber dan letak tiap nilai',
    severalValues:
      'Jika satu sel punya beberapa nilai, tiap nilai mendapat satu baris. Jangan dijumlahkan.',
    coverage: 'Cakupan',
    dataHash: 'Hash data',
  },
}

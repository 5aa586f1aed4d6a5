import type { queries as english } from '../en/queries.ts'

export const queries: typeof english = {
  query: {
    title: 'Kueri',
    from: (table, rows) => `Dari ${table} (${rows} baris).`,
    covered: (table, covered, rows) => `Mencakup ${covered} dari ${rows} baris ${table}.`,
    assumedHeadings: (table, cells) =>
      `Baris pertama ${table} dianggap judul kolom dan tidak dihitung: ${cells}.`,
    totals: (count, labels, table) =>
      `${count} baris total tidak diikutkan (${labels}). Untuk SQL, baris itu ada di tabel ${table}_all.`,
    row: (row) => `baris ${row}`,
    possibleTotals: (rows, table) =>
      `Dihitung sebagai baris biasa di ${table}, padahal nilainya sama dengan jumlah baris di atasnya: ${rows}. Jika itu subtotal, jangan diikutkan.`,
    mismatch: (column, table, sum, total) =>
      `Jumlah baris ${table} tidak sama dengan totalnya sendiri: ${column} berjumlah ${sum.replace('.', ',')}, sedangkan tabel menyebut ${total.replace('.', ',')}. Mungkin ada baris yang hilang atau terhitung dua kali, atau totalnya sudah usang.`,
    unread: (column, count, examples) =>
      `${count} sel ${column} tidak terbaca dan dianggap kosong (${examples}).`,
    assumed: (column, example, isDecimal) =>
      `Tanda pada ${example} (${column}) dibaca sebagai pemisah ${isDecimal ? 'desimal' : 'ribuan'}, hanya berdasarkan bilangan bulat di kolom yang sama.`,
    unsplit: (count, examples) =>
      `${count} baris memiliki lebih banyak sel daripada kolom dan dianggap kosong (${examples}).`,
    cut: (shown, rows) => `Ini ${shown} baris pertama dari ${rows} baris.`,
    empty: 'Hasilnya tidak berisi baris.',
    value: 'nilai',
    operations: {
      sum: 'total',
      avg: 'rata-rata',
      median: 'median',
      min: 'terendah',
      max: 'tertinggi',
      count: 'jumlah',
    },
    scales: { 1e3: 'ribu', 1e6: 'juta', 1e9: 'miliar', 1e12: 'triliun' },
  },
}

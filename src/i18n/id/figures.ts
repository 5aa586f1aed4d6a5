import type { Messages } from '../en.ts'

export const figures: Pick<Messages, 'figures'> = {
  figures: {
    scales: ['', 'ribu', 'juta', 'miliar', 'triliun'],
    cell: (amount, row, column) =>
      `${amount} (${[row && `baris “${row}”`, column && `kolom “${column}”`].filter(Boolean).join(', ') || 'sebuah tabel'})`,
    operation: {
      change: 'selisih antara',
      growth: 'pertumbuhan antara',
      'compound-growth': 'pertumbuhan tahunan antara',
      share: 'porsi dari',
      ratio: 'rasio dari',
      sum: 'jumlah dari',
      mean: 'rata-rata dari',
    },
    working: (operation, cells, result) => `${result}, yaitu ${operation} ${cells}`,
    moved: { up: 'naik', down: 'turun' },
    absent: (figure) => `Tidak ada dalam kutipan yang dirujuk: ${figure}.`,
    none: 'Klaim ini tidak memuat besaran untuk diperiksa.',
    uncheckedRows: (figures) =>
      `Tabelnya terlalu panjang untuk diperiksa seluruhnya, dan ${figures} mungkin berasal dari baris yang tidak diperiksa. \`riset query\` mencakup semuanya.`,
    matched: (figure, source) =>
      source
        ? `${figure} sesuai dengan ${source}.`
        : `${figure} sesuai dengan angka lain dalam klaim.`,
    backwards: (figure) => `${figure}: angkanya bergerak ke arah sebaliknya.`,
    meant: (source) => `Kata-katanya menunjuk ${source}.`,
    fault: {
      value: (figure, source) => `${figure} bukan ${source}.`,
      unit: (figure, source) =>
        `${figure} memakai satuan atau mata uang lain di sumbernya: ${source}.`,
      arithmetic: (figure, source) => `${figure} salah hitung. Hasilnya ${source}.`,
      row: (figure, source) => `${figure} adalah angka baris atau kolom lain: ${source}.`,
      period: (figure, source) => `${figure} adalah angka periode lain: ${source}.`,
      scale: (figure, source) => `Skala ${figure} keliru. Sumbernya menulis ${source}.`,
      sign: (figure, source) =>
        `Tanda ${figure} keliru. Sumbernya menulis ${source}. Tulis angka negatif sebagai arus keluar, kerugian, atau dengan tanda minus.`,
      direction: (figure, source) =>
        `${figure}: arah perubahannya terbalik. Sumbernya menulis ${source}.`,
    },
    calculation: {
      notPercentage:
        'Rumusnya menghasilkan jumlah, bukan persentase. Bagi dengan angka dasarnya, atau hapus satuan di samping {result}.',
      signs: (sources, sum, text) =>
        `Ada masukan yang negatif atau mungkin negatif: ${sources}. Program menghitung ${sum}. Benarkah tanda-tanda itu, dan tepatkah kata kerja serta tanda dalam “${text}” untuk hal yang dibicarakannya?`,
      fiscal: (years) =>
        `Masukannya dari ${years}. Apakah tahun lain dalam pernyataan itu hanya nama lain untuk tahun fiskal yang sama?`,
      periods: (periods) =>
        `Apakah masukannya posisi pada suatu tanggal, yang dapat dibandingkan meski periodenya tidak sejenis (${periods})?`,
    },
    threshold: (figure) =>
      `${figure} adalah ambang dari permintaan. Apakah menurut sumber hal yang disebut klaim ada di sisi itu, atau apakah itu disampaikan sebagai kata penanya?`,
    or: '; atau ',
    doubt: {
      words: (figure, source) =>
        source
          ? `Apakah sumbernya menyebut ${figure} untuk hal yang dikatakan klaim, di sini atau di bagian lain: ${source}?`
          : `Apakah kutipannya mendukung hitungan “${figure}”?`,
      period: (figure, source) =>
        source
          ? `Apakah sumbernya menyebut ${figure} untuk periode dalam klaim, di sini atau di bagian lain: ${source}?`
          : `Kutipan tidak menyebut “${figure}”. Apakah tanggal-tanggalnya mendukung periode sepanjang itu?`,
      year: (figure, source) =>
        `Sumbernya tidak menyebut ${figure}. Menurut judul dan tanggalnya, itukah tahun yang dimaksud dalam ${source}?`,
      scale: (figure, source) =>
        `Di bagian lain, dokumennya menyatakan skala ${figure} untuk angka-angkanya. Dapatkah skala itu berlaku untuk ${source}?`,
      unit: (figure, source) =>
        `Apakah sumbernya mendukung satuan dan skala ${figure}? Sumbernya menulis ${source}.`,
      sign: (figure, source) =>
        `Apakah tanda atau arah ${figure} sudah benar? ${source && `Sumbernya menulis ${source}.`}`,
      notation: (figure, source) =>
        `Apakah ${figure} bacaan yang benar atas ${source}, yang tandanya bisa memisahkan ribuan atau desimal?`,
      calculation: (figure, source) =>
        source
          ? `Apakah kata-kata di sekitar ${figure} berarti ${source}?`
          : `Apakah ${figure} dihitung dari angka lain dalam klaim sesuai kata-katanya?`,
      hearsay: (figure) =>
        `${figure} hanya ada dalam tulisan orang di sini. Apakah disebut sebagai angka mereka, atau sebagai asumsi?`,
    },
  },
}

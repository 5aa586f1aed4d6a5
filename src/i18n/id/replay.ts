import type { replay as english } from '../en/replay.ts'

export const replay: typeof english = {
  replay: {
    status: { holds: 'berlaku', changed: 'berubah', uncheckable: 'tak terperiksa' },
    now: (text) => `Kini: ${text}`,
    tally: (all, holds, changed, uncheckable) =>
      `${all} klaim: ${holds} masih berlaku, ${changed} berubah, ${uncheckable} tidak dapat diperiksa.`,
    shownIn: { chart: 'Dalam grafik', heading: 'Dalam judul' },
    shownTally: (all, holds) => `Angka dalam grafik dan judul: ${holds} dari ${all} masih berlaku.`,
    noClaims: 'Laporan ini tidak memuat klaim.',
    editedReport: 'Judul, Markdown, atau daftar klaimnya disunting setelah disimpan.',

    stands: 'Sumbernya masih menyatakan hal ini.',
    basisStands: 'Semua yang mendasarinya masih berlaku.',
    slipStands: 'Angka-angka dalam draf itu masih memberi hasil ini.',
    slight: (label, from, to) =>
      `${label}: ${from} kini menjadi ${to}, yang tidak mengubah apa pun pada ketelitian klaim ini.`,
    unsourced: (figures) => `Tidak berasal dari sumber, sehingga tidak diperiksa: ${figures}.`,
    earlier: 'Kutipannya dari versi terdahulu diterima sebagaimana tersimpan.',

    result: 'Hasilnya',
    direction: 'Arahnya',
    rows: (table) => `Jumlah baris ${table}`,
    rank: {
      of: (row) => `Peringkat ${row}`,
      place: (place, all, above) => `ke-${place} dari ${all}${above ? `, setelah ${above}` : ''}`,
      bySign: (column, isAbove) => `Baris dengan ${column} di ${isAbove ? 'atas' : 'bawah'} nol`,
      unquoted: (row, value) =>
        `Peringkatnya hanya diperiksa di antara baris yang dikutip. ${row} tidak termasuk, dan nilainya ${value}.`,
      passing: 'Baris yang lolos saringan kuerinya',
    },
    revised: (label, from, to) => `${label}: ${from} kini menjadi ${to}.`,
    lost: (label, from) => `${label}: ${from} sudah tidak ada.`,
    noResult: (from) => `Masukan yang sekarang tidak memberi hasil pengganti ${from}.`,
    otherResult: (sum) => `Klaim ini tidak sesuai dengan hasil hitungan masukannya: ${sum}.`,
    basisChanged: (text) => `Dasarnya, “${text}”, telah berubah.`,

    edited: 'Klaim ini disunting setelah disimpan, dan bunyinya yang sekarang belum dinilai.',
    noSource: 'Klaim ini tidak merujuk sumber.',
    noBasis: 'Laporan ini tidak menyebut klaim mana yang mendasarinya.',
    basisUnchecked: (text, why) => `Dasarnya adalah “${text}”. ${why}`,
    unrepeatable: {
      message: (name) => `${name} adalah pesan di Slack, yang tidak dibaca saat pemeriksaan ulang.`,
      attachment: (name) => `${name} dilampirkan dalam sebuah utas, dan hanya tersimpan di sana.`,
      event: (name) => `${name} adalah peristiwa dari pantauan, yang tidak dapat diminta lagi.`,
      plugin: (name, id) =>
        `${name} berasal dari ${id}, sedangkan pemeriksaan ulang tidak memanggil server MCP maupun plug-in.`,
      earlier: (name) => `Klaim ini mengutip versi terdahulu ${name}, yang tidak disimpan.`,
    },
    gone: (name) => `${name} sudah tidak ada.`,
    unreachable: (name, why) => `${name} tidak dapat dibaca: ${why}.`,
    refused: {
      'outside-library': 'letaknya di luar pustaka',
      'no-library': 'tidak ada pustaka yang diberikan, lewat --library atau RISET_LIBRARY',
      'publisher-off': 'penerbitnya tidak termasuk yang boleh dihubungi',
    },
    unread: (name, why) => `Yang dirujuk mungkin ada di bagian ${name} yang tidak terbaca: ${why}.`,
    snippet: (name) =>
      `Dari ${name} hanya cuplikan pencarian yang dibaca, dan halamannya sendiri tidak memuat kata-kata itu.`,
    replaced: (name) =>
      `Isi ${name} jauh berbeda dari yang dulu dikutip. Mungkin itu halaman masuk, pesan galat, atau dokumen lain.`,
    ambiguous: (label) => `${label}: ada lebih dari satu tempat yang mungkin dirujuk.`,
    renamed: (label) => `${label}: angkanya kini bernama lain, yang artinya mungkin berbeda.`,
    reworded: (label, to) =>
      `${label}: sumbernya kini berbunyi ${to}, dan kode tidak dapat memastikan apakah artinya sama.`,
    perhaps: (change) =>
      `${change} Kode tidak dapat memastikan apakah klaim ini bersandar padanya.`,
    rewritten: (label) =>
      `${label}: kutipannya tersimpan sebagai teks, dan tidak dapat dicocokkan dengan sel yang sekarang.`,
    noWorking: 'Hitungannya tidak dapat diulang dari yang tersimpan.',
    noComparison: 'Perbandingannya tidak dapat diulang dari yang tersimpan.',
    // The engine's own message is in English.
    queryFailed: () =>
      'Kuerinya tidak dapat dijalankan lagi. Mungkin ada kolom yang hilang, berganti nama, atau berubah jenis isinya.',
    noTable: (table) => `Kode tidak dapat memastikan tabel mana yang dalam kueri disebut ${table}.`,
    outOfTime: (minutes) =>
      `Batas waktu ${minutes} menit habis sebelum klaim ini sempat diperiksa.`,
    outOfRuns: (runs) =>
      `Batas ${runs} kali eksekusi kueri tercapai sebelum klaim ini sempat diperiksa.`,
    unordered: 'Datanya sama, tetapi kuerinya tidak selalu memberikan baris yang dirujuk.',

    opposites: `naik turun, kenaikan penurunan, meningkat menurun, peningkatan penurunan,
      tumbuh menyusut, bertambah berkurang, bertumbuh menyusut, melonjak turun, melesat turun,
      naik merosot, naik anjlok, tumbuh susut, tumbuh terkontraksi, naik terkoreksi`,
  },
}

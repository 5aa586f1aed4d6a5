import type { checking as english } from '../en/checking.ts'

export const checking: typeof english = {
  check: {
    topic: 'Pemeriksaan draf',
    title: (name) => `Cek: ${name}`,
    help: 'Untuk memeriksa klaim dan hitungan dalam draf: “cek: (teks)”, “cek” dengan berkas, atau “Check with Riset” di menu pesan.',
    noDraft:
      'Tidak ada yang bisa diperiksa. Tulis teksnya setelah “cek:”, atau lampirkan berkas pada pesan yang menyebut saya dan berisi “cek”.',
    unreadable:
      'Tidak ada teks yang terbaca. Tempel teksnya setelah “cek:”, atau lampirkan berkas lain.',
    accepted: 'Pesan itu sedang saya periksa. Jawabannya akan ada di utasnya.',
    cannotEnter:
      'Saya tidak bisa menulis di sini. Undang saya ke kanal ini, atau kirimi saya teksnya setelah “cek:”.',
    noClaims: 'Saya tidak menemukan klaim fakta untuk diperiksa.',
    headings: {
      slip: 'Salah hitung',
      contradicted: 'Dibantah sumber',
      'not-found': 'Tidak ditemukan',
      'not-checked': 'Belum diperiksa',
      supported: 'Didukung sumber',
    },
    counts: {
      slip: (n) => `${n} salah hitung ditemukan`,
      contradicted: (n) => `${n} klaim dibantah`,
      'not-found': (n) => `${n} klaim tidak ditemukan`,
      'not-checked': (n) => `${n} klaim belum diperiksa`,
      supported: (n) => `${n} klaim didukung`,
    },
    units: { percent: '%', points: ' poin persentase', times: ' kali', amount: '' },
    slip: (stated, result, working) =>
      `Angkanya sendiri menghasilkan ${result}, bukan ${stated}: ${working}.`,
    opposite: {
      rise: (size, working) =>
        `Angkanya sendiri menunjukkan kenaikan ${size}, bukan penurunan: ${working}.`,
      fall: (size, working) =>
        `Angkanya sendiri menunjukkan penurunan ${size}, bukan kenaikan: ${working}.`,
    },
    repeated: 'Ada sumber yang mengulang angka keliru itu.',
    says: (quote, says) => `Draf menyebut ${quote} Menurut sumber: ${says}`,
    near: '(ada kutipan terkait, tetapi tidak membuktikannya)',
    beyond: (most) => `satu pemeriksaan mencakup paling banyak ${most} klaim`,
    unchecked: {
      'passed-over': 'tidak terpilih sebagai klaim',
      'nothing-held': 'keterangan model tentang sumbernya tidak lolos pemeriksaan',
      unreviewed: 'penyunting tidak memberi putusan',
      withheld: 'kuerinya mengutip teks privat, jadi web tidak ditelusuri',
      nowhere: 'tidak ada tempat untuk mencari',
    },
    cut: (most, rest) =>
      `Satu pemeriksaan membaca paling banyak ${most} karakter, jadi ${rest} karakter terakhir belum diperiksa.`,
    scope: (sums) =>
      `${sums} hitungan dihitung ulang. Draf ini, dan kutipan yang menyalinnya, tidak dianggap bukti. Sumber pun bisa keliru.`,
    outcomes: {
      matched: (figures) => `Cocok menurut kode: ${figures}.`,
      open: (figures) =>
        `Ditemukan, tetapi kode tidak dapat memastikan maksudnya sama: ${figures}.`,
      refused: (figures) => `Tidak terbukti dari yang ditemukan: ${figures}.`,
    },
    noVerdicts: (why, hasSome) =>
      `Tidak ada putusan atas klaim${hasSome ? ' lainnya' : ''}, karena ${why}. Kutipan untuk tiap kalimat berangka disalin apa adanya dan belum ditimbang.`,
    passagesFor: (quote) => `Kutipan untuk ${quote}`,
    noPassage: 'Tidak ada kutipan yang memuat kata-kata ini.',
    searchFailed: 'Belum diperiksa: pencarian tidak tersedia.',
  },
}

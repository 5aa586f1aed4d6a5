import type { corrections as english } from '../en/corrections.ts'

export const corrections: typeof english = {
  corrections: {
    help: 'Koreksi saat sumber direvisi, di utas laporan: jaga tetap terkini · jaga tetap terkini selama 30 hari · perbarui laporan',
    keep: { label: 'Jaga tetap terkini', keyword: 'jaga tetap terkini' },
    update: { label: 'Perbarui laporan', keyword: 'perbarui laporan' },

    noReport: 'Tidak ada laporan di sini. Tulis perintah ini di utas laporannya.',
    nothingToWatch:
      'Laporan ini tidak mengutip sumber yang bisa saya pantau. Berkas pustaka, halaman web, dan seri statistik resmi bisa saya baca ulang, tetapi lampiran, pesan, dan hasil alat tidak.',
    badPeriod: (days) =>
      `Sebutkan jangka waktu 1 sampai ${days} hari, misalnya “jaga tetap terkini selama 30 hari”, “selama 6 minggu”, atau “selama 3 bulan”.`,
    aReport: 'sebuah laporan',
    keeping: (end) => `Laporan ini saya jaga tetap terkini sampai ${end}.`,
    watchedEvery: (hours) => (names) =>
      `Diperiksa setiap ${hours === 1 ? 'jam' : `${hours} jam`}: ${names}`,
    notWatched: (names) => `Tidak dipantau, karena tidak bisa saya baca ulang: ${names}`,
    effect:
      'Jika ada revisi yang menyangkut suatu klaim, saya kirim koreksinya di sini. Selain itu saya diam sampai waktunya habis. Pemeriksaan ini tidak memanggil model.',
    onlyWhileOpen: 'Di terminal, pemeriksaan hanya berjalan selama obrolan ini terbuka.',
    keptUntil: (end) => `dijaga tetap terkini sampai ${end}`,
    already: (entry) => `Itu sudah saya lakukan: ${entry}`,
    newEnd: (entry) => `Batas waktunya sudah diubah: ${entry}`,

    revised: (title, n) => `Koreksi: ${title}\nAda sumber yang direvisi, dan ${n} klaim terdampak.`,
    restored: (title, n) =>
      `Koreksi: ${title}\nRevisinya dibatalkan, sehingga ${n} klaim kembali berlaku seperti semula.`,
    said: 'Sebelumnya saya menulis:',
    saysNow: 'Sumbernya kini menyebutkan:',
    alsoRevised: (names) => `Juga direvisi: ${names}`,
    absent: '(tidak ada di sumber)',
    unclear: 'Kode tidak dapat memastikan apakah klaimnya masih berlaku.',
    recalculated: 'Setelah dihitung ulang:',
    wouldRead: 'Kalimatnya kini menjadi:',
    judgements: {
      changed: 'Penilaian berikut kehilangan dasarnya:',
      unclear: 'Penilaian berikut mungkin kehilangan dasarnya:',
      holds: 'Penilaian berikut kembali memiliki dasar:',
    },
    onCard: '⚠️ Sudah dikoreksi sejak ditulis: lihat utasnya.',
    updating: 'Saya tulis ulang laporannya dari sumber yang sekarang.',

    allHolds: 'Sudah diperiksa. Sumber yang saya pantau masih sesuai dengan laporan.',
    nothingNew: 'Sudah diperiksa. Tidak ada perubahan sejak koreksi terakhir.',
    checkedInPart: (n) =>
      `${n} klaim tidak bisa diperiksa, dan akan saya coba lagi. Sisanya tidak perlu dikoreksi.`,
    longUnchecked: (n) =>
      `Sudah sehari atau lebih ${n} klaim dalam laporan ini tidak bisa saya periksa:`,
    stillTrying: 'Saya akan terus mencoba. Jika sumbernya dipindahkan, tulis “perbarui laporan”.',
    doubt: {
      unsettled: (name) => `${name} masih sedang ditulis.`,
      cut: (name) =>
        `Sebagian isi ${name} hilang. Mungkin isinya belum lengkap, jadi koreksi baru saya kirim jika pemeriksaan berikutnya sama hasilnya.`,
    },
    checkFailed: 'Pemeriksaan gagal di pihak saya. Penyebabnya ada di log operator.',
    unchecked: (n, since) => `${n} klaim tidak bisa diperiksa sejak ${since}`,

    ended: 'Saya berhenti menjaga laporan ini tetap terkini, karena waktunya sudah habis.',
    wasPaused: 'Pemeriksaannya sedang dijeda, jadi mungkin ada revisi yang terlewat.',
    keepAgain: 'Tulis “jaga tetap terkini” untuk melanjutkan.',
    endedEarly:
      'Saya berhenti menjaga laporan ini tetap terkini, karena versi barunya tidak mengutip sumber yang bisa saya pantau.',

    caveat: {
      lead: (day, n) =>
        `Dikoreksi pada ${day}: ada sumber yang direvisi, dan ${n} klaim dalam laporan ini terdampak.`,
      claim: (said, now) =>
        `Tidak lagi berlaku: “${said}”${now ? ` Kalimatnya kini menjadi: “${now}”` : ''}`,
      unclear: (said) => `Mungkin tidak lagi berlaku, karena sumbernya direvisi: “${said}”`,
      lostBasis: (said) => `Kehilangan dasarnya: “${said}”`,
    },
  },
}

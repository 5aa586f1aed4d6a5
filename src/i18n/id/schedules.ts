import type { schedules as english } from '../en/schedules.ts'

export const schedules: typeof english = {
  schedule: {
    usage:
      'Sebutkan kapan dan apa, misalnya “setiap senin jam 9 harga motor listrik”, “setiap hari kerja jam 8 pagi rangkuman”, atau “setiap "0 9 1 * *" WIB ekspor kopi”.',
    notAGoal: 'Tetapkan tujuannya dulu. Lalu, di utasnya, ketik “setiap hari jam 9”.',
    noZone:
      'Slack tidak memberi tahu zona waktu Anda. Sebutkan setelah jamnya, misalnya “09.00 WIB”.',
    zoneLast: 'Tulis zonanya tepat setelah jam, misalnya “setiap senin jam 9 WITA harga beras”.',
    goesOn: 'Jadwal tetap berjalan: ketik “jeda jadwal”, atau lihat “daftar”.',
    tooSlow: 'Slack tidak menjawab tepat waktu. Tidak ada yang berubah; silakan coba lagi.',
    tooOften: (minutes) =>
      `Itu terlalu sering: jaraknya paling sedikit ${minutes} menit, kecuali operator mengizinkan (RISET_SCHEDULE_MIN_MINUTES). Coba “setiap hari jam 9 …”.`,
    full: (limit) => `Satu kanal bisa punya ${limit} jadwal. Hapus satu dulu: lihat “daftar”.`,
    exists: (name) => `Jadwal itu sudah ada: ${name}. “daftar” menampilkan keadaannya.`,
    made: (name) => `Dijadwalkan: ${name}.`,
    next: (times) => `Berikutnya: ${times}`,
    effect: {
      channel:
        'Pertama kali, saya kirim laporan di kanal ini. Setelah itu saya hanya mengirim jika ada perubahan; jika tidak, pemeriksaannya saya catat di utas laporan terakhir.',
      thread: 'Setiap kali, saya meriset ulang dan menyampaikan perubahannya di utas ini.',
      goal: 'Setiap kali, saya melanjutkan tujuan utas ini, sampai tercapai atau dihentikan.',
      digest:
        'Setiap kali, saya rangkum di kanal peristiwa pantauan yang tidak mendapat pesan sendiri, jika ada.',
    },
    justOnce: 'Riset sekali saja',
    due: (topic) => `Jadwal yang dibuat seseorang sudah tiba: ${topic}`,
    digest: 'rangkuman',
    digestOf: (n) => `Rangkuman: ${n} peristiwa kecil sejak rangkuman terakhir`,
    nothingToDigest: 'Belum ada peristiwa kecil sejak rangkuman terakhir.',
    paused: {
      'by-hand': 'Dijeda.',
      'channel-gone':
        'Dijeda, karena saya tidak bisa lagi menulis di kanal atau utasnya. Jika sudah bisa, lanjutkan di sana lewat “daftar”.',
      'owner-gone':
        'Dijeda, karena pembuatnya sudah keluar. Siapa pun yang melanjutkan menjadi pemiliknya.',
      failing: 'Dijeda, karena gagal tiga kali berturut-turut.',
      shared:
        'Dijeda, karena utasnya memakai sumber privat, dan kanal ini kini dibagikan dengan organisasi lain. Buat lagi jadwalnya di luar utas itu.',
      'not-allowed':
        'Dijeda, karena utasnya memakai sumber privat yang tidak lagi diizinkan operator di sini. Buat lagi jadwalnya di luar utas itu.',
      'goal-over': 'Dijeda, karena tujuan yang dikejarnya sudah tercapai atau dihentikan.',
    },
  },

  changes: {
    added: 'Baru sejak laporan terakhir',
    changed: 'Berubah sejak laporan terakhir',
    gone: 'Tidak ada lagi di sumbernya',
    moved: 'Perubahan dalam angka',
    rose: (subject, by, from, to) => `“${subject}”: naik ${by}, dari ${from} menjadi ${to}.`,
    fell: (subject, by, from, to) => `“${subject}”: turun ${by}, dari ${from} menjadi ${to}.`,
    points: (size) => `${size} poin persentase`,
    lastTime: 'sebelumnya',
    thisTime: 'sekarang',
    missing: 'Tidak ditemukan lagi',
    now: 'Keadaan sekarang',
    was: 'Sebelumnya',
    notUntrue: 'Tidak ditemukan lagi bukan berarti tidak lagi benar.',
    unchanged:
      'Sudah diperiksa lagi. Dari yang saya baca, tidak ada yang baru dan tidak ada angka yang berubah.',
    tally: (changed, added) => `Sejak laporan terakhir: ${changed} berubah, ${added} baru.`,
    because: (why) => `Gagal karena ${why}.`,
    unreadable: 'salah satu sumber laporan terakhir tidak terbaca',
    onlyBest: (n) =>
      `Hanya ${n} kutipan yang paling cocok dengan topik yang dibandingkan. Untuk sisanya, persempit topiknya.`,
    nowhere: 'tidak ada tempat untuk mencari',
    partial: (why) => `Perubahan lain mungkin terlewat, karena ${why}.`,
  },
}

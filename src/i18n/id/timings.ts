import type { timings as english } from '../en/timings.ts'

const LIST = new Intl.ListFormat('id-ID')

const COLON = 'Jika itu bagian dari topik, beri titik dua sebelum topiknya.'

export const timings: typeof english = {
  timing: {
    dayNames: 'Minggu Senin Selasa Rabu Kamis Jumat Sabtu'.split(' '),
    shortMonths: 'Jan Feb Mar Apr Mei Jun Jul Agu Sep Okt Nov Des'.split(' '),
    clockSeparator: '.',
    day: 'hari',
    weekday: 'hari kerja',
    lastDay: 'akhir bulan',
    // "Setiap Minggu" would be heard as "every week".
    daysOfWeek: (names) => LIST.format(names).replace(/^Minggu$/, 'hari Minggu'),
    dates: (dates) => `tanggal ${LIST.format(dates.map(String))}`,
    lateDates: (dates) => `tanggal ${LIST.format(dates.map(String))} (jika ada di bulan itu)`,
    everyAt: (days, time, zone) => `setiap ${days} pukul ${time} ${zone}`,
    everyMinutes: (step, zone) => `setiap ${step === 1 ? 'menit' : `${step} menit`} (${zone})`,
    everyHours: (step, zone) =>
      step === 1 ? `setiap jam (${zone})` : `setiap ${step} jam mulai pukul 00.00 ${zone}`,
    fromCronstrue: (said) =>
      said
        .replace(/(\d\d):(\d\d)/g, '$1.$2')
        .replace(/^pada (?=\d\d\.)/, 'pukul ')
        .replaceAll('pada pada', 'pada')
        .replaceAll('bulan ini', 'setiap bulan'),
    byCron: (cron) => `sesuai ekspresi cron “${cron}”`,

    whichWeekday: 'Hari apa? Sebutkan harinya, misalnya “setiap senin jam 9”.',
    sundayOrWeek:
      '“Minggu” bisa berarti hari Minggu atau pekan. Untuk hari Minggu, tulis “setiap hari minggu jam 9”. Untuk sepekan sekali, sebutkan harinya: “setiap senin jam 9”.',
    whichDate: 'Tanggal berapa? Tulis misalnya “setiap tanggal 1” atau “setiap akhir bulan”.',
    noSuchDate: (date) =>
      `Tanggal ${date} tidak ada. Pilih tanggal 1 sampai 28, misalnya “setiap tanggal 15”.`,
    lateDate: (date) =>
      `Tidak semua bulan punya tanggal ${date}. Pilih tanggal 1 sampai 28, atau tulis “setiap akhir bulan”.`,
    unknownDay: (word) =>
      `Saya tidak yakin “${word}” itu hari apa. Tulis nama harinya dengan lengkap, misalnya “setiap senin jam 9”.`,
    unsupported: (typed) =>
      `Saya tidak bisa membuat jadwal tiap “${typed}”. Sebutkan hari atau tanggalnya, misalnya “setiap senin” atau “setiap tanggal 1 dan 15”.`,
    unevenStep: (typed) =>
      `Selang “${typed}” tidak membagi waktu dengan rata. Pakai 1, 2, 3, 4, 6, 8, atau 12 jam, misalnya “setiap 6 jam”.`,
    whichTime: (typed) =>
      `“${typed}” itu jam berapa? Sebutkan jamnya, misalnya “setiap hari jam 7 pagi”. ${COLON}`,
    badTime: (typed) =>
      `“${typed}” tidak bisa saya baca sebagai jam. Pakai 00.00 sampai 23.59, misalnya “setiap senin pukul 14.30”.`,
    ambiguousTime: (typed) =>
      `“${typed}” bisa berarti sebelum atau sesudah tengah hari. Perjelas, misalnya “setiap hari jam 3 sore” atau “setiap hari pukul 03.00”.`,
    twoTimes: `Satu jadwal hanya punya satu waktu, misalnya “setiap hari jam 9”. Buat jadwal lain untuk waktu kedua. ${COLON}`,
    timeAfterTopic: (typed) =>
      `Tulis “${typed}” sebelum topik, misalnya “setiap senin jam 8 harga beras”. ${COLON}`,
    leftOver: (typed) =>
      `“${typed}” tidak bisa saya masukkan ke jadwal. Sebutkan harinya, lalu satu waktu, misalnya “setiap senin dan kamis jam 9”. ${COLON}`,
    unknownZone: (typed) =>
      `“${typed}” tidak bisa dipakai sebagai zona waktu. Pakai WIB, WITA, WIT, atau nama IANA, misalnya “setiap senin jam 9 Asia/Singapore”. ${COLON}`,
    badCron:
      'Ekspresi cron itu tidak valid. Tulis lima kolom (menit, jam, tanggal, bulan, hari) di dalam tanda kutip, misalnya “setiap "30 8 1 1,7 *"”.',
    cronWithSeconds:
      'Ekspresi cron di sini terdiri atas lima kolom, tanpa detik atau tahun, misalnya “setiap "30 8 1 1,7 *"”.',
    cronNeverFires:
      'Ekspresi cron itu tidak akan pernah berjalan karena tanggalnya tidak ada. Contoh yang bisa: “setiap "30 8 28 2 *"”.',
  },
}

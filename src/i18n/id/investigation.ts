import type { investigation as english } from '../en/investigation.ts'

export const investigation: typeof english = {
  investigation: {
    fired: (name, time) => `Peringatan “${name}” mulai aktif pada ${time}.`,
    severity: (severity) => `Tingkat keparahan: ${severity}`,
    duration: (hours, minutes) =>
      [hours > 0 && `${hours} jam`, minutes > 0 && `${minutes} menit`].filter(Boolean).join(' ') ||
      'kurang dari semenit',

    changes: 'Perubahan sebelum peringatan',
    changeCount: (changes, names, hours) =>
      `Dalam ${hours} jam sebelum peringatan, Riset ${changes > 0 ? `mencatat ${changes} perubahan` : 'tidak mencatat deployment, merge, push, atau rilis'} di ${names}.`,
    before: (duration, time) => `Pada ${time}, ${duration} sebelum peringatan`,
    otherChanges: (changes) => `Tidak dibaca: ${changes} perubahan lain dalam rentang itu.`,
    noRepository:
      'Tidak dibaca: perubahan sebelum peringatan, karena kanal ini tidak memantau repositori yang boleh dilihatnya.',

    history: 'Kejadian sebelumnya',
    neverBefore: 'Riset tidak punya catatan bahwa peringatan ini pernah aktif.',
    firedBefore: (times, day) =>
      `Peringatan dengan nama ini sudah ${times} kali aktif sejak ${day}. Yang terakhir:`,
    lasted: (time, duration) => `Pada ${time}, selama ${duration}.`,
    unresolved: (time) => `Pada ${time}, tanpa catatan kapan berakhir.`,
    olderFirings: 'Tidak dihitung: kejadian paling lama dari peringatan ini.',
    saidThen: 'Yang dikatakan pada kejadian sebelumnya',

    runbook: 'Runbook',
    noRunbook: 'Runbook untuk peringatan ini tidak ditemukan.',
    noCause: 'Dugaan penyebabnya tidak ditemukan.',
    onlyRecent: 'Dasarnya hanya bahwa perubahan itu baru terjadi.',
    unweighed: 'Penyebabnya tidak disimpulkan: perubahan dicantumkan hanya karena baru terjadi.',
    notAsked: (names) => `Tidak ditanyai: ${names}.`,
  },

  record: {
    earlierAnswer: 'Penyelidikan Riset sebelumnya',
    names: (names, more) => (more > 0 ? `${names}, dan ${more} lainnya` : names),
    watchedSince: (time) =>
      `belum lama dipantau, jadi perubahan sebelum ${time} mungkin tidak tercatat.`,
    onlyPolled: (topics) =>
      `belum pernah mengirim webhook, jadi push dan semua yang terjadi sejak pemeriksaan terakhir tidak tercatat.${topics && ` Yang tidak diperiksa juga mungkin terlewat: ${topics}.`}`,
    pollFailing: 'pemeriksaan terakhir gagal.',
    hiddenWatch: 'Tidak dibaca: pantauan yang saat ini tidak boleh dilihat kanal ini.',
    hiddenThread:
      'Tidak dibaca: utas sebelumnya yang memakai sumber yang tidak lagi boleh dilihat kanal ini.',
    olderReplies: (replies) => `Tidak dibaca: ${replies} balasan lama di bawah kartu sebelumnya.`,
    olderThreads: (read) => `Tidak dibaca: kartu sebelumnya di luar ${read} yang terakhir.`,
  },
}

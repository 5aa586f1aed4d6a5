import type { goals as english } from '../en/goals.ts'

export const goals: typeof english = {
  goal: {
    needsModel:
      'Tujuan memerlukan model untuk meriset per putaran dan menilainya, tetapi belum ada model. Minta operator mengatur RISET_MODEL, atau mintalah laporan biasa.',
    set: (rounds) =>
      `Tujuan ditetapkan. Saya mengerjakannya paling banyak ${rounds} putaran, dan penilai membaca laporannya setelah tiap putaran. Balas di sini untuk mengarahkan, atau ketik “berhenti”.`,
    round: (n, most) => `putaran ${n} dari ${most}`,
    notYet: (round) => `Belum tercapai setelah ${round}. Saya lanjutkan.`,
    judgeSays: (reason) => `Penilai: ${reason}`,
    judgeFailed: (why) => `Tidak ada putusan, karena ${why}.`,
    reasonWithheld:
      '(Alasannya tidak ditampilkan karena memuat angka atau tautan yang tidak ada di laporan.)',
    state: {
      active: 'Tujuan',
      achieved: 'Tujuan tercapai',
      spent: 'Tujuan kehabisan putaran',
      waiting: 'Tujuan menunggu Anda',
      'judge-failed': 'Tujuan dijeda karena penilai gagal',
      stalled: 'Tujuan dijeda karena satu putaran gagal',
      stopped: 'Tujuan dihentikan',
      deleted: 'Tujuan dibatalkan',
    },
    next: {
      active: '',
      achieved: '',
      spent: 'Temuannya ada di atas. Lanjutkan menambah putaran.',
      waiting: 'Balas di utas ini, lalu saya lanjutkan.',
      'judge-failed': 'Lanjutkan meminta penilai mencoba lagi.',
      stalled: 'Sebabnya ada di atas. Lanjutkan mengulang putaran itu.',
      stopped: 'Temuannya tetap disimpan.',
      deleted: 'Temuannya tetap ada di utas ini.',
    },
  },

  manage: {
    keyword: { pause: 'jeda', resume: 'lanjutkan', run: 'jalankan', delete: 'hapus' },
    label: { pause: 'Jeda', resume: 'Lanjutkan', run: 'Jalankan sekarang', delete: 'Hapus' },
    none: 'Tidak ada pula jadwal atau tujuan yang masih terbuka.',
    goals: 'Tujuan:',
    schedules: 'Jadwal:',
    andOlder: (n) => `Dan ${n} tujuan yang lebih lama, masing-masing di utasnya.`,
    noSuchThing:
      'Tujuan atau jadwal itu sudah berakhir, atau tidak ada di sini. “daftar” menampilkan milik kanal ini.',
    whichOne: 'Ada beberapa. “daftar” punya tombol untuk masing-masing.',
    busy: 'Itu sedang dikerjakan.',
    resumed: (what) => `Dilanjutkan: ${what}`,
    paused: (what) => `Dijeda: ${what}`,
    started: (what) => `Dijalankan sekarang: ${what}`,
    deleted: (what) => `Dihapus: ${what}`,
  },
}

import type { agentView as english } from '../en/agent-view.ts'

export const agentView: typeof english = {
  prompts: {
    title: 'Minta saya meriset sesuatu, atau coba salah satu ini',
    quick: {
      title: 'Jawaban cepat beserta sumbernya',
      message: 'cepat: berapa produksi kopi Indonesia?',
    },
    deep: { title: 'Laporan lengkap', message: 'mendalam: pasar mobil listrik di Indonesia' },
    check: {
      title: 'Cek angka dalam draf',
      message: 'cek: Penjualan kami naik 30% dari 120 unit menjadi 150 unit.',
    },
    help: { title: 'Lihat kemampuan saya', message: 'bantuan' },
    list: { title: 'Lihat laporan dan pantauan di sini', message: 'daftar' },
    usage: { title: 'Lihat biaya yang terpakai', message: 'pemakaian' },
  },

  feedback: {
    good: 'Jawaban bagus',
    bad: 'Jawaban buruk',
    counts: (good, bad) => `Penilaian atas jawaban: ${good} bagus, ${bad} buruk`,
  },
}

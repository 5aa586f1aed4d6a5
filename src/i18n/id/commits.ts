import type { commits as english } from '../en/commits.ts'

const readOf = (read: number, total: number): string => `Saya membaca ${read} dari ${total} commit`

export const commits: typeof english = {
  commits: {
    read: {
      pass: (n, total, passed) => `${readOf(n, total)} sejak terakhir lolos, di ${passed}.`,
      rewritten: (n, total, passed) =>
        `Commit yang terakhir lolos, ${passed}, tidak ada dalam riwayat commit ini, misalnya karena force push. ${readOf(n, total)} yang ditambahkan sejak itu; commit yang dibuang tidak saya baca.`,
      lost: (n, _total, passed) =>
        `Commit yang terakhir lolos, ${passed}, sudah tidak ada, jadi saya membaca ${n} commit terbaru.`,
      pull: (n, total) => `${readOf(n, total)} dalam pull request ini.`,
      branch: (n, total) => `${readOf(n, total)} yang belum ada di cabang utama.`,
      unlisted: (n) =>
        `Daftar commit sejak terakhir lolos tidak terbaca, jadi saya membaca ${n} commit terbaru.`,
      none: (n) => `Tidak ada catatan pernah lolos, jadi saya membaca ${n} commit terbaru.`,
    },
    passedBefore: 'Commit yang sama pernah lolos, jadi penyebabnya bukan commit baru.',
    diffIn: (path, commit) => `Diff ${path} pada ${commit}`,
    likeliest: (commit) => `Commit yang paling mungkin menjadi penyebab: ${commit}.`,
    cannotTell: 'Saya tidak dapat memastikan commit mana penyebabnya, kalaupun ada.',
    unfounded: 'Pernyataan ini menyalahkan sebuah commit tanpa mengutip diff-nya.',
  },
  flakes: {
    heading: (days) =>
      `Flaky dalam ${days} hari terakhir (gagal, lalu lolos saat dijalankan ulang):`,
    known: (name) => `“${name}” diketahui flaky: pernah gagal, lalu lolos saat dijalankan ulang.`,
    entry: (name, times) => `${times} kali · ${name}`,
  },
}

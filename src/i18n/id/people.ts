import type { people as english } from '../en/people.ts'

export const people: typeof english = {
  login: {
    help: 'Agar disebut saat commit Anda merusak build: github saya: akun · github saya · lupakan github saya',
    saved: (login) =>
      `Akun GitHub Anda ${login}. Saya akan menyebut Anda jika commit Anda diduga menyebabkan kegagalan. Hapus dengan “lupakan github saya”.`,
    none: 'Saya belum tahu akun GitHub Anda. Beri tahu saya, misalnya “github saya: octocat”.',
    removed:
      'Akun GitHub Anda sudah saya hapus, dan Anda tidak akan disebut lagi karena commit Anda.',
    malformed:
      'Itu bukan nama akun GitHub, jadi tidak ada yang berubah. Sebutkan akun Anda sendiri saja, misalnya “github saya: octocat”: paling banyak 39 huruf, angka, tanda hubung, dan garis bawah.',
    taken: (login, person) =>
      `${person} sudah mendaftarkan ${login} sebagai akunnya, jadi tidak ada yang berubah. Ia bisa melepasnya dengan “lupakan github saya”.`,
    takenOver: 'Sebelumnya akun itu dipakai orang yang sudah keluar dari workspace ini.',
    onlyInSlack: 'Akun GitHub dipakai untuk menyebut orang di Slack, jadi daftarkan di sana.',
    likelyCause: (commit, login) =>
      `Commit Anda ${commit} (sebagai ${login}) diduga menjadi penyebabnya. Buktinya ada di atas.`,
  },

  unapplied: {
    filter: {
      'files-unlisted': () =>
        'Filter jalur: tidak diterapkan, karena GitHub tidak memberikan daftar berkas yang berubah.',
      'files-cut': (limit) =>
        `Filter jalur: hanya diterapkan pada ${limit} berkas pertama yang berubah. Tidak satu pun cocok.`,
      'tag-unknown': () => 'Filter tag: tidak diterapkan, karena tagnya tidak diketahui.',
    },
    instruction:
      'Instruksi tetap tidak diterapkan, karena tidak ada model yang menilai peristiwa ini.',
    filterInStorm: 'Ada filter yang tidak bisa diterapkan pada setidaknya satu peristiwa ini.',
    instructionInStorm:
      'Instruksi tetap tidak diterapkan pada semua ini, karena tidak ada model yang menilainya.',
  },
}

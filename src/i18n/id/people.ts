import type { people as english } from '../en/people.ts'

export const people: typeof english = {
  owner: {
    defaultBranch: 'cabang utama masing-masing',
    covers:
      'Repositori baru ikut dengan sendirinya. Yang diarsipkan dan fork tidak ikut, begitu pula repositori privat yang tidak boleh dilihat kanal ini. Repositori yang dipantau tersendiri di kanal ini mengikuti pantauannya sendiri.',
    checks: (limit, minutes, listingMinutes) =>
      `Agar tidak melampaui batas permintaan GitHub, saya memeriksa paling banyak ${limit} repositori, yaitu yang terakhir di-push, setiap ${minutes} menit. Daftarnya saya perbarui setiap ${listingMinutes} menit.`,
    withWebhook: 'Repositori lainnya hanya terpantau jika webhook GitHub diarahkan ke sini.',
    withoutWebhook: 'Tanpa webhook, repositori lainnya tidak terpantau.',
    members: (all, polled) => `${all} repositori, ${polled} diperiksa berkala`,
    paused: {
      'not-allowed':
        'repositori privat yang tidak diizinkan operator di sini dijeda (RISET_GITHUB_PRIVATE_REPOS)',
      shared: 'repositori privat dijeda, karena kanal ini dibagikan',
    },
    broken: (name, why) =>
      `Saya tidak bisa lagi membaca daftar repositori ${name}: ${why}. Sampai itu dibereskan, sepi bukan berarti aman.`,
    stillCovers: (name) =>
      `${name} masih dipantau, beserta semua repositori yang dicakupnya. Untuk memberi satu repositori opsi lain, pantau dengan namanya.`,
    unshown: (n) => `Tidak ditampilkan: ${n} repositori lain, yang kabar terakhirnya lebih lama.`,
  },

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
      unplaced: () =>
        'GitHub tidak dapat ditanya di cabang atau tag mana ini berjalan, jadi saya tetap mengirimnya untuk berjaga-jaga.',
      'tag-unknown': () => 'Filter tag: tidak diterapkan, karena tagnya tidak diketahui.',
    },
    instruction:
      'Instruksi tetap tidak diterapkan, karena tidak ada model yang menilai peristiwa ini.',
    filterInStorm: 'Ada filter yang tidak bisa diterapkan pada setidaknya satu peristiwa ini.',
    instructionInStorm:
      'Instruksi tetap tidak diterapkan pada semua ini, karena tidak ada model yang menilainya.',
  },
}

import type { feeds as english, siteError as englishError } from '../en/feeds.ts'

export const siteError: typeof englishError = {
  'refused-address': 'alamatnya privat, atau belum diizinkan operator (RISET_FETCH)',
  'ruled-out': 'situsnya dilarang oleh catatan kanal ini (lihat “ingatan”)',
  offline: 'operator mematikan akses web untuk kanal ini (RISET_OFFLINE_CHANNELS)',
  robots: 'robots.txt situs itu melarangnya',
  'site-not-found': 'menurut situsnya, halaman itu tidak ada (404 atau 410)',
  'site-locked': 'situsnya meminta login, atau menolak Riset',
  'site-down': 'situsnya tidak menjawab, atau menjawab dengan galat',
  'no-text': 'tidak ada teksnya. Mungkin perlu JavaScript, atau berupa gambar',
  'no-feed': 'alamat itu kini berisi hal lain, bukan feed atau data yang dipantau',
  unsupported: 'itu bukan feed, halaman, JSON, XML, atau dokumen yang bisa saya baca',
  'too-large': 'terlalu besar untuk dibandingkan',
  encoding: 'teksnya tidak sesuai dengan pengodean yang dinyatakan atau dikenali',
  damaged: 'isinya rusak atau terpotong',
}

export const feeds: typeof english = {
  feed: {
    watching: {
      feed: (name) =>
        `Memantau feed ${name}. Mulai sekarang entri barunya saya kirim di utas pantauan ini, dan saya tampilkan di kanal. Suntingan juga saya perhatikan, pada bagian awal dari 200 entri terbarunya.`,
      page: (name) =>
        `Memantau halaman ${name}. Mulai sekarang perubahan teksnya saya kirim di utas pantauan ini, dan saya tampilkan di kanal.`,
      data: (name) =>
        `Memantau data di ${name}. Mulai sekarang perubahan nilainya saya kirim di utas pantauan ini, dan saya tampilkan di kanal.`,
      slow: (name) =>
        `Memantau ${name}. Saya belum sempat membacanya dalam batas waktu perintah, jadi saya mulai dari pembacaan pertama, dan mengabari kanal jika itu gagal.`,
    },
    checks: (minutes) => `Saya memeriksanya setiap ${minutes === 1 ? '' : `${minutes} `}menit.`,
    volatile: (paths) =>
      `Nilai berikut berbeda pada dua pembacaan berturut-turut, jadi perubahannya saya abaikan: ${paths}.`,
    whatMatters: (text) => `Yang penting adalah “${text}”. Selebihnya tidak saya kabarkan.`,
    counters: (keys) =>
      `Ini saya anggap penghitung, jadi kenaikannya tidak saya kabarkan: ${keys}.`,
    unlessNamed:
      'Cap waktu dan id acak bukan kabar. Agar nilai yang biasanya saya lewati tetap dikabarkan, tulis kuncinya setelah alamat.',
    linkedFiles: (all, most) =>
      `Saya juga memeriksa apakah ${all > most ? `${most} berkas pertama dari ${all} berkas` : 'berkas'} yang ditautkannya diganti, jika situsnya mengizinkan. Untuk mengikuti isi satu berkas, pantau alamatnya sendiri.`,
    channelDeleted: (name) =>
      `Pantauan Anda atas ${name} sudah saya akhiri dan alamat rahasianya saya hapus, karena kanalnya telah dihapus atau mengeluarkan saya.`,
    noModel: (hasInstruction) =>
      `Belum ada model, jadi semua yang baru akan saya kutip${hasInstruction ? ', dan saya tidak bisa menyaring menurut apa yang Anda anggap penting' : ''}.`,
    notApplied: 'Saringan pantauan ini tidak bisa diterapkan, jadi semua yang baru dikutip.',
    cannotWatch: (name, why) => `Saya tidak bisa memantau ${name}: ${why}. Tidak ada yang berubah.`,
    noLogin:
      'Saya tidak bisa memantau alamat yang memuat nama pengguna atau kata sandi. Tidak ada yang berubah.',
    oneAtATime: 'Berikan satu alamat saja, lalu apa yang penting. Tidak ada yang berubah.',
    broken: (name, why) =>
      `Saya tidak bisa memeriksa ${name}: ${why}. Saya akan terus mencoba, tetapi sampai berhasil, tidak ada kabar bukan berarti tidak ada perubahan.`,
    card: {
      heading: (name) => `Memantau ${name}`,
      whatMatters: (text) => `Yang penting: ${text}`,
      everything: 'Semua yang baru dikirim di utas ini.',
      ended: 'Pantauan ini sudah berakhir.',
      moved: 'Pantauan ini sudah pindah ke utas lain.',
    },
    topic: {
      published: (name) => `Yang baru di ${name}`,
      changed: (name) => `Perubahan di ${name}`,
    },
    headline: {
      published: (n, title) => `${n} entri baru${n > 1 ? ', antara lain' : ''}: ${title}`,
      edited: (n, title) =>
        `${n} entri ${n > 1 ? 'baru atau diperbarui, antara lain' : 'diperbarui'}: ${title}`,
      changed: (n, text) => `${n} bagian berubah${n > 1 ? ', antara lain' : ''}: ${text}`,
    },
    evidence: {
      published: (n, time) => `Entri baru ${n}, terlihat pada ${time}`,
      changed: (n, time) => `Perubahan ${n} di halaman, terlihat pada ${time}`,
    },
    before: 'Sebelumnya',
    now: 'Sekarang',
    edited: 'Diperbarui',
    replaced: 'Berkas di tautan ini diganti',
    added: 'Ditambahkan',
    removed: 'Dihapus',
    onlySome: (read, all) =>
      `Hanya ${read} dari ${all} entri baru atau perubahan yang dibaca. Lihat sumbernya untuk sisanya.`,
  },
}

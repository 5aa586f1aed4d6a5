import type { conversation as english } from '../en/conversation.ts'

export const conversation: typeof english = {
  help: {
    intro:
      'Saya meriset suatu topik dan menjawab di utas dengan laporan singkat beserta sumbernya.',
    examples: [
      ['/riset adopsi kendaraan listrik di Indonesia', 'sekitar satu halaman'],
      ['/riset cepat: berapa jumlah SPKLU saat ini?', 'satu paragraf'],
      ['/riset mendalam: pasar motor listrik', 'bab dan tabel; saya mungkin bertanya dulu'],
    ],
    inThread:
      'Di utas saya, balas saja: untuk bertanya, mengarahkan, atau menulis ulang. Juga: ekspor pdf · berhenti · nanti: … · diam · lupakan',
    sources:
      'Sumber: lampirkan berkas atau tautan di utas · di:utas · di:pustaka · di:web · situs:bps.go.id · -situs:… · sejak:2024',
    watching:
      'GitHub, CI, dan peringatan: pantau pemilik/repo · pantau ci:nama · pantau alerts:nama · daftar · aktivitas · lepas pemilik/repo',
    notes: 'Catatan kanal ini: ingat: … · ingatan · lupakan: 2. Biaya dan batasnya: pemakaian',
    goals: 'Riset bertahap hingga tuntas: tujuan: … · daftar',
    schedules:
      'Riset berkelanjutan: setiap senin jam 9 … · setiap hari rangkuman · pantau https://… · daftar',
    outro: 'Bertanyalah dalam bahasa Indonesia atau Inggris; saya menjawab dalam bahasa yang sama.',
  },

  intake: {
    accepted: 'Siap. Laporannya akan muncul di utas di sini.',
    noTopic: 'Topiknya belum ada. Contoh: /riset cepat: ekspor kopi Indonesia',
    tooLong: (length, limit) =>
      `Panjangnya ${length} karakter, sedangkan batasnya ${limit}. Persingkat lalu coba lagi.`,
    thisMessage: 'Isi pesan ini',
    gotFiles: (names) => `${names} akan saya pakai di utas ini. Apa yang ingin Anda ketahui?`,
    badArea: (written) =>
      `“${written}” tidak terbaca. Tulis di:pustaka, di:utas atau di:web, atau beberapa tanpa spasi, seperti di:pustaka,utas.`,
    badSite: (written) =>
      `“${written}” tidak terbaca. Tulis tanpa spasi, seperti situs:bps.go.id atau -situs:example.com.`,
    badSince: (written) =>
      `“${written}” tidak terbaca. Beri tanggal lampau, seperti sejak:2024, sejak:2024-06-17, atau sejak:30d.`,
    outsider: 'Maaf, saya hanya melayani anggota penuh ruang kerja ini.',
    notSaved: 'Permintaan Anda gagal disimpan, jadi riset belum dimulai. Coba lagi sebentar lagi.',
  },

  delivery: {
    cannotPost: (bot, code) =>
      `Saya tidak bisa mengirim pesan di sini (${code}), jadi riset belum dimulai dan belum ada ` +
      `biaya. Di kanal, undang saya dengan /invite ${bot} lalu coba lagi. Di pesan grup, ` +
      `tambahkan saya sebagai anggota. Atau buka pesan langsung dengan ${bot} dan pakai /riset di sana.`,
    lacksScopes: (scopes) =>
      `Aplikasi Slack ini belum punya izin yang saya perlukan di sini (${scopes}), jadi saya belum ` +
      'mulai. Operator bisa menambahkannya: tempel keluaran “riset manifest” ke manifes aplikasi, ' +
      'lalu pasang ulang aplikasinya.',
    askHere: (code) =>
      `Saya tidak bisa bertanya di kanal itu (${code}). Silakan pakai /riset di sini.`,
    notInThread: (code) =>
      `Saya tidak bisa menulis di utas ini (${code}), jadi saya beralih ke pesan langsung.`,
    yourTopic: 'Topik Anda',
    redirected: (code) => `Saya tidak bisa lagi menulis di kanal itu (${code}), jadi ini hasilnya.`,
  },

  progress: {
    askedBy: 'diminta',
    waiting: 'Menunggu giliran',
    place: (n) => `masuk antrean di urutan ${n}`,
    planning: 'Menyusun rencana',
    slice: (n) => `Bagian ${n}`,
    finding: (text, source) => `${text} (${source}; belum ditinjau)`,
    ocr: (done, total) => `Membaca halaman hasil pindai: ${done} dari ${total}`,
    sourcesRead: (n) => `${n} sumber dibaca`,
    writing: 'Menulis',
    checking: 'Memeriksa',
  },

  outcome: {
    answerInThread: 'Balas di utas ini, lalu saya mulai.',
    whichFile:
      'Permintaan Anda menyebut berkas atau tautan, tetapi saya belum menerimanya. Perintah garis miring tidak bisa membawa berkas, jadi lampirkan di sini, atau minta saya lanjut tanpanya.',
    anotherFile:
      'Tidak ada yang bisa saya baca dari yang diberikan. Kirim dalam bentuk lain, atau minta saya lanjut tanpanya.',
    waitingForAnswer: 'Ada satu pertanyaan sebelum saya mulai. Lihat di utas.',
    seeThread: 'Saya punya usulan. Lihat di utas.',
    stopped: (findings) =>
      findings > 0
        ? `Dihentikan, dengan ${findings} temuan sejauh ini.`
        : 'Dihentikan sebelum ada temuan.',
    noAnswer:
      'Saya tidak punya jawaban yang terperiksa, dan tidak melakukan apa pun. Coba kata lain, atau “bantuan”.',
    nothingFound: 'Saya tidak menemukan bukti, jadi tidak ada laporan. Coba dengan kata lain.',
    searchUnavailable: 'Pencarian sedang tidak tersedia, jadi tidak ada laporan. Coba lagi nanti.',
    noHistory: 'Tidak ada pesan kanal ini yang saya baca, jadi tidak ada laporan.',
    nowhereToSearch:
      'Tidak ada tempat untuk mencari, jadi tidak ada laporan. Mungkin permintaan ini mengecualikan semua sumber yang ada. Jika tidak, atur RISET_LIBRARY atau RISET_SEARCH.',
    failed: 'Saya gagal menyelesaikan ini setelah beberapa kali mencoba. Silakan minta lagi.',
    eventGone:
      'Peristiwa itu tidak dapat saya tinjau lagi: sudah terlalu lama, atau pantauannya telah berakhir.',
    checkFailed: 'Pemeriksaan terjadwal gagal, jadi saya tidak tahu apakah ada yang berubah.',
    withheld:
      'Jawaban saya tahan: utas ini memakai sumber privat yang tidak lagi boleh dilihat kanal ini. Bertanyalah di utas baru.',
    quotesInThread: (passages, sources) =>
      `Hanya kutipan: ${passages} kutipan dari ${sources} sumber, ada di utas.`,
  },

  notice: {
    proposal: (command) =>
      `Jalankan “${command}”? Tidak ada yang terjadi sampai ada yang mengeklik.`,
    needsThread: 'Itu berlaku di dalam utas: balas di sana dengan kata yang sama.',
    stopping: (n) => `Menghentikan ${n} riset Anda di sini.`,
    runEnded: 'Riset itu sudah berakhir.',
    nothingRunning: 'Tidak ada yang sedang berjalan di utas ini.',
    dropped: (n) => `${n} balasan yang masih menunggu saya batalkan.`,
    muted: 'Di utas ini saya hanya menjawab jika disebut. “bicara” membatalkannya.',
    unmuted: 'Saya akan menjawab balasan di utas ini.',
    confirmForget:
      'Hapus semua yang saya simpan tentang utas ini: pesan, berkas, kutipan, temuan, dan laporannya, juga tujuan, jadwal, atau pantauan di dalamnya? Pesan yang sudah saya kirim tetap ada.',
    followUpsKeepCopies:
      'Jika ada pesan berikutnya di sini yang melanjutkan utas ini, utasnya menyimpan salinan dari yang diambilnya. Tulis “lupakan” di sana juga.',
    threadNotRead: (why) =>
      `Saya tidak bisa membaca pesan-pesan sebelumnya di utas ini (${why}), jadi saya menjawab tanpanya.`,
    threadForgotten: 'Semua yang saya simpan tentang utas ini sudah dihapus.',
    banned: (sites) => `Saya tidak akan mengambil sumber dari: ${sites}`,
    notBanned: (site) =>
      `Ini tidak melarang situs mana pun. Untuk itu, tulis “ingat: -situs:${site}”.`,
    remembered: (note) => `Dicatat untuk kanal ini: ${note}`,
    notes: 'Catatan kanal ini:',
    noNotes: 'Kanal ini belum punya catatan. Tambahkan dengan “ingat: …”.',
    notesFull: (limit) =>
      `Satu kanal bisa punya ${limit} catatan. Hapus satu dulu, misalnya “lupakan: 2”.`,
    noSuchNote: 'Catatan itu tidak ada. “ingatan” menampilkan nomornya.',
    noteForgotten: (note) => `Catatan dihapus: ${note}`,
    sentDirectly: 'Jawabannya hanya untuk Anda, jadi saya kirim lewat pesan langsung.',
    digging: 'Saya menggali bagian itu lebih dalam.',
    digTopic: (question) => `Perdalam: ${question}`,
  },

  button: {
    run: 'Jalankan',
    stop: 'Hentikan',
    retry: 'Coba lagi',
    carryOn: 'Lanjutkan',
    showFound: 'Tampilkan temuan',
    forget: 'Hapus',
    details: 'Rincian',
    transcript: 'Transkrip',
    message: 'Kirim pesan',
    send: 'Kirim',
    remove: (n) => `Hapus ${n}`,
    dig: 'Perdalam',
  },

  details: {
    state: {
      waiting: 'Menunggu',
      running: 'Berjalan',
      done: 'Selesai',
      stopped: 'Dihentikan',
      failed: 'Gagal',
    },
    entry: {
      brief: 'Arahan',
      query: 'Kueri',
      found: 'Ditemukan',
      recorded: 'Dicatat',
      refused: 'Ditolak',
      told: 'Pesan',
    },
    delegations: 'Delegasi',
    calls: 'Panggilan model',
    spend: (calls, tokens) => `${calls} panggilan model · ${tokens} token`,
    unreviewed: 'Di bawah ini catatan kerja para periset, yang belum ditinjau penyunting.',
    gone: 'Riset ini sudah tidak tersimpan.',
    home: 'Sedang berjalan dan terbaru',
    nothingYet: 'Belum ada apa pun di kanal Anda. Coba /riset diikuti sebuah topik.',
  },
}

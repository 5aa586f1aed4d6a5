import type { Messages } from './en.ts'

export const id: Messages = {
  locale: 'id-ID',

  help: {
    intro:
      'Saya meriset suatu topik dan menjawab di utas dengan laporan singkat beserta sumbernya.',
    examples: [
      ['/riset adopsi kendaraan listrik di Indonesia', 'sekitar satu halaman'],
      ['/riset cepat: berapa jumlah SPKLU saat ini?', 'satu paragraf'],
      ['/riset mendalam: pasar motor listrik', 'bab dan tabel; saya mungkin bertanya dulu'],
    ],
    inThread:
      'Di utas saya, balas saja: untuk bertanya, mengarahkan, atau menulis ulang. Juga: berhenti · nanti: … · diam · lupakan',
    notes: 'Catatan kanal ini: ingat: … · ingatan · lupakan: 2',
    outro: 'Bertanyalah dalam bahasa Indonesia atau Inggris; saya menjawab dalam bahasa yang sama.',
  },

  intake: {
    accepted: 'Siap. Laporannya akan muncul di utas di sini.',
    noTopic: 'Topiknya belum ada. Contoh: /riset cepat: ekspor kopi Indonesia',
    tooLong: (length, limit) =>
      `Panjangnya ${length} karakter, sedangkan batasnya ${limit}. Persingkat lalu coba lagi.`,
    noFiles: 'Saya tidak bisa membaca lampiran. Tempelkan saja teks yang penting.',
    outsider: 'Maaf, saya hanya melayani anggota penuh ruang kerja ini.',
    notSaved: 'Permintaan Anda gagal disimpan, jadi riset belum dimulai. Coba lagi sebentar lagi.',
  },

  delivery: {
    cannotPost: (bot, code) =>
      `Saya tidak bisa mengirim pesan di sini (${code}), jadi riset belum dimulai dan belum ada ` +
      `biaya. Di kanal, undang saya dengan /invite ${bot} lalu coba lagi. Atau buka pesan ` +
      `langsung dengan ${bot} dan pakai /riset di sana.`,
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
    planning: 'Menyusun rencana',
    slice: (n) => `Bagian ${n}`,
    sourcesRead: (n) => `${n} sumber dibaca`,
    writing: 'Menulis',
    checking: 'Memeriksa',
  },

  outcome: {
    answerInThread: 'Balas di utas ini, lalu saya mulai.',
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
    nowhereToSearch:
      'Tidak ada tempat untuk mencari, jadi tidak ada laporan. Atur RISET_LIBRARY atau RISET_SEARCH.',
    failed: 'Saya gagal menyelesaikan ini setelah beberapa kali mencoba. Silakan minta lagi.',
    quotesInThread: (passages, sources) =>
      `Hanya kutipan: ${passages} kutipan dari ${sources} sumber, ada di utas.`,
  },

  report: {
    estimate: 'Perkiraan',
    judgement: 'Pandangan Riset',
    working: 'Perhitungan',
    assumed: 'asumsi',
    disagreements: 'Sumber berbeda pendapat',
    gaps: 'Belum ditemukan',
    sources: 'Sumber',
    steers: 'Diperhitungkan',
    scope: 'Cakupan',
    searched: 'Dicari di',
    library: 'pustaka tim',
    page: 'hlm.',
    undated: 'tanpa tanggal',
    unfinishedSlice: (name) => `${name}: bagian ini gagal diriset.`,
    wordsNotFound: (words) => `Tidak ada kutipan di atas yang menyebut: ${words}.`,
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
      'Hapus semua yang saya simpan tentang utas ini: pesan, kutipan, temuan, dan laporannya? Pesan yang sudah saya kirim tetap ada.',
    threadForgotten: 'Semua yang saya simpan tentang utas ini sudah dihapus.',
    remembered: (note) => `Dicatat untuk kanal ini: ${note}`,
    notes: 'Catatan kanal ini:',
    noNotes: 'Kanal ini belum punya catatan. Tambahkan dengan “ingat: …”.',
    notesFull: (limit) =>
      `Satu kanal bisa punya ${limit} catatan. Hapus satu dulu, misalnya “lupakan: 2”.`,
    noSuchNote: 'Catatan itu tidak ada. “ingatan” menampilkan nomornya.',
    noteForgotten: (note) => `Catatan dihapus: ${note}`,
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

  footer: {
    checked: (n) => `${n} klaim diperiksa`,
    removed: (n) => `${n} dihapus`,
    sources: (n) => `${n} sumber`,
    duration: (minutes, seconds) =>
      minutes > 0 ? `${minutes} mnt ${seconds} dtk` : `${seconds} dtk`,
    costUnknown: (tokens) => `${tokens} token, harga tidak diketahui`,
    noCost: 'tanpa biaya model',
  },

  caveat: {
    quotesOnly: (why) =>
      `Hanya kutipan, karena ${why}. Kutipan ini disalin apa adanya dan belum ditelaah.`,
    wordsOnly: (why) => `Yang dicari hanya kata-kata pertanyaannya, karena ${why}.`,
    notReviewed:
      'Makna belum ditinjau: penyunting tidak memberi putusan. Hanya rujukan dan angka yang diperiksa.',
    cutShort: (why) => `Laporan ini mungkin belum lengkap, karena ${why}.`,
    skippedFiles: (files) => `Tidak terbaca: ${files}.`,
    andMore: (n) => `dan ${n} lainnya`,
    libraryWithheld: 'Pustaka tidak dicari: kanal ini dibagi dengan pihak luar.',
  },

  setback: {
    'no-model': 'model belum diatur',
    'bad-key': 'penyedia model menolak kuncinya',
    refused: 'penyedia model menolak permintaannya',
    down: 'model sedang tidak tersedia',
    silent: 'model tidak menjawab tepat waktu',
    'cut-off': 'jawaban model terputus',
    'no-credit': 'saldo akun model habis',
    'out-of-budget': 'jatah panggilan model untuk riset ini habis',
    unreadable: 'jawaban model tidak dapat dipahami',
    'no-research': 'model tidak melakukan risetnya',
    'nothing-held': 'tidak ada klaim tertulis yang lolos pemeriksaan',
    limit: 'riset mencapai batas untuk kedalaman ini',
    'search-down': 'pencarian tidak tersedia',
    stopped: 'pekerjaan dihentikan',
    overtime: 'seorang periset kehabisan waktu',
    interrupted: 'pekerjaan terputus beberapa kali',
  },

  outage: {
    'rate-limited': 'tidak tersedia: terlalu banyak permintaan',
    'quota-spent': 'tidak tersedia: kuota habis',
    'bad-key': 'tidak tersedia: kunci ditolak',
    down: 'tidak tersedia',
  },

  unreadable: {
    unsupported: 'format tidak didukung',
    'too-large': 'terlalu besar',
    'no-text': 'tanpa teks, mungkin hasil pindai',
    locked: 'terkunci',
    damaged: 'rusak',
    encoding: 'tidak disimpan sebagai UTF-8',
  },

  problem: {
    noCitation: 'Tidak merujuk kutipan apa pun.',
    unknownCitation: (ids) => `Merujuk kutipan yang tidak pernah dibaca: ${ids}.`,
    figure: (figures) => `Tidak ada dalam kutipan yang dirujuk: ${figures}.`,
    link: (links) => `Memuat tautan yang bukan sumber tersimpan: ${links}.`,
    noBasis: 'Tidak menyebut fakta yang mendasarinya.',
    basisRemoved: 'Bersandar pada pernyataan yang dihapus.',
    formula: 'Rumusnya bukan aritmetika biasa atas masukannya.',
    unnamedNumber: (numbers) => `Rumusnya memuat angka yang bukan masukan: ${numbers}.`,
    input: (name) => `Masukan “${name}” bukan satu angka tunggal.`,
    onlyAssumptions: 'Rumusnya tidak memakai angka yang bersumber.',
    noResult: 'Teksnya harus memuat satu {result} untuk hasil hitungan.',
    scaledResult: '{result} sudah berupa nilai utuh, jadi tidak boleh diikuti kata seperti juta.',
    otherCurrency: 'Mata uang hasilnya tidak ada pada masukan mana pun.',
    dividedPercentage: 'Rumusnya membagi dengan 100, padahal persentase sudah berupa pecahan.',
    editor: (reason) => `Menurut penyunting tidak didukung. ${reason}`.trim(),
  },
}

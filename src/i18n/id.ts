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
    sources:
      'Sumber: lampirkan berkas atau tautan di utas · pakai ini saja · situs:bps.go.id · -situs:… · sejak:2024',
    watching:
      'GitHub dan CI: pantau pemilik/repo · pantau ci:nama · daftar · aktivitas · lepas pemilik/repo',
    notes: 'Catatan kanal ini: ingat: … · ingatan · lupakan: 2',
    outro: 'Bertanyalah dalam bahasa Indonesia atau Inggris; saya menjawab dalam bahasa yang sama.',
  },

  intake: {
    accepted: 'Siap. Laporannya akan muncul di utas di sini.',
    noTopic: 'Topiknya belum ada. Contoh: /riset cepat: ekspor kopi Indonesia',
    tooLong: (length, limit) =>
      `Panjangnya ${length} karakter, sedangkan batasnya ${limit}. Persingkat lalu coba lagi.`,
    gotFiles: (names) => `${names} akan saya pakai di utas ini. Apa yang ingin Anda ketahui?`,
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
    nowhereToSearch:
      'Tidak ada tempat untuk mencari, jadi tidak ada laporan. Atur RISET_LIBRARY atau RISET_SEARCH.',
    failed: 'Saya gagal menyelesaikan ini setelah beberapa kali mencoba. Silakan minta lagi.',
    withheld:
      'Jawaban saya tahan: utas ini memakai sumber privat yang tidak lagi boleh dilihat kanal ini. Bertanyalah di utas baru.',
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
    slide: 'slide',
    sheet: 'lembar',
    snippet: 'hanya cuplikan pencarian yang terbaca',
    given: 'yang diberikan di utas ini',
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
      'Hapus semua yang saya simpan tentang utas ini: pesan, berkas, kutipan, temuan, dan laporannya? Pesan yang sudah saya kirim tetap ada.',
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
    sentDirectly: 'Jawabannya memuat rahasia, jadi saya kirim lewat pesan langsung.',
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
    onlyGiven:
      'Hanya yang diberikan di utas ini yang dipakai. Untuk memperluas, katakan “cari juga di web”.',
    limited: (limits) => `Sumber: ${limits}.`,
    sites: (sites) => `hanya dari ${sites}`,
    noWeb: 'tanpa pencarian web',
    notSites: (sites) => `bukan dari ${sites}`,
    since: (date) => `hanya yang bertanggal ${date} atau sesudahnya`,
    seeActivity: 'Untuk yang dipantau kanal ini, coba “aktivitas”.',
    noLog: (why) => `Ada log yang tidak terbaca: ${why}.`,
    noDiff: (why) => `Diff tidak terbaca: ${why}.`,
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
    superseded: 'sudah ada run yang lebih baru',
    'known-flake':
      'kegagalan ini dikenal flaky: sebelumnya lolos saat dijalankan ulang. Jika berlanjut, sebut saya dan tanyakan',
    'no-job':
      'tidak ada job yang gagal: alur kerjanya mungkin tidak bisa dimulai, jadi periksa berkasnya',
    'no-log': 'tidak ada log untuk didiagnosis',
    'log-down': 'lognya belum bisa diambil',
    interrupted: 'pekerjaan terputus beberapa kali',
  },

  trouble: {
    'not-found': 'tidak ditemukan',
    expired: 'sudah kedaluwarsa',
    forbidden: 'kredensial GitHub Riset tidak ada atau tidak mengizinkannya',
    'bad-key': 'GitHub menolak kredensial Riset',
    'rate-limited': 'batas permintaan GitHub tercapai',
    down: 'GitHub tidak tersedia',
  },

  watch: {
    usage:
      'Sebutkan yang dipantau: “pantau pemilik/repo”, “pantau ci:nama”, atau di utas “pantau pemilik/repo#42”.\n' +
      'Peristiwa: ci, bug, isu, pr, rilis, keamanan. Filter: cabang: alur: label: pembuat: jalur:, ' +
      'dengan * untuk teks apa saja dan - di depan untuk mengecualikan. Kata lainnya menjadi instruksi tetap.',
    willPost: (name) => `Memantau ${name}. Mulai sekarang saya akan mengirim:`,
    failures: {
      'default-branch': (branch) => `CI yang gagal di ${branch}, beserta diagnosisnya`,
      'and-pulls': (branch) =>
        `CI yang gagal di ${branch} dan di pull request, beserta diagnosisnya`,
      'any-branch': () =>
        'CI yang gagal di cabang atau pull request mana pun, beserta diagnosisnya',
    },
    namedFailures: 'CI yang gagal, beserta diagnosisnya',
    bugs: 'laporan bug, sebagai tiket',
    topic: {
      issues: 'isu baru, dan tiket untuk tiap laporan bug',
      pulls: 'pull request baru, dan catatan untuk tiap penggabungan',
      releases: 'rilis, dengan catatan tentang hal yang penting',
      security: 'peringatan keamanan',
    },
    field: {
      branch: 'cabangnya',
      workflow: 'alur kerjanya',
      label: 'labelnya',
      author: 'pembuatnya',
      path: 'berkas yang berubah',
    },
    or: 'atau',
    where: (field, values) => `hanya jika ${field} ${values}`,
    unless: (field, values) => `kecuali jika ${field} ${values}`,
    withBots: 'Isu dan pull request dari bot ikut dihitung.',
    withoutBots: 'Isu dan pull request dari bot dilewati; tambahkan “bot” untuk menyertakannya.',
    instruction: (text) =>
      `Instruksi Anda: “${text}”. Peristiwa yang tidak sesuai tidak akan saya kirim.`,
    checks: (minutes, hasWebhook) =>
      `Saya memeriksa GitHub tiap ${minutes} menit${hasWebhook ? ', dan langsung tahu jika webhook-nya mengarah ke sini' : ''}.`,
    follows: {
      pull: (name) =>
        `Utas ini kini mengikuti ${name}. Saya akan mengabari di sini saat CI-nya gagal, dan saat digabung atau ditutup.`,
      issue: (name) => `Utas ini kini mengikuti ${name}. Saya akan mengabari di sini saat ditutup.`,
    },
    credentials:
      'Atur CI Anda agar mengirim (POST) JSON {"pipeline", "status", "branch", "url", "log"} ke URL ini, dengan ' +
      'header “Authorization: Bearer” dan rahasia ini. Hanya Anda yang melihatnya, dan hanya sekali ini.',
    sameSecret: 'URL dan rahasianya tidak berubah. Untuk yang baru, lepas dulu pantauannya.',
    replaced: (old) => `Ini menggantikan pantauan sebelumnya: ${old}`,
    full: (limit) => `Satu kanal bisa punya ${limit} pantauan. Hapus satu dulu: lihat “daftar”.`,
    needsThread:
      'Satu pull request atau isu diikuti di dalam utas. Sebut saya di sana dengan perintah yang sama.',
    takesNoFilters: (name) => `Pantauan ${name} tidak menerima nama peristiwa atau filter.`,
    hookFilters: 'Pantauan ci: hanya punya peristiwa CI, dan hanya filter cabang: dan alur:.',
    noServer: 'Pantauan ci: membutuhkan server HTTP dari riset serve.',
    hasEnded: (name, state) => `${name} sudah ${state}, jadi tidak saya pantau.`,
    notFound: (name) =>
      `${name} tidak ditemukan di GitHub. Periksa namanya. Repositori privat hanya terlihat jika token atau App Riset boleh membacanya.`,
    unreadable: (name, why) => `${name} tidak bisa diperiksa: ${why}. Tidak ada yang berubah.`,
    tooSlow: 'GitHub atau Slack terlambat menjawab. Tidak ada yang berubah; silakan coba lagi.',
    otherHost: (host) => `Saya hanya bisa memantau repositori di ${host}.`,
    cannotPost: (code) =>
      `Saya tidak bisa mengirim pesan di sini (${code}). Undang saya ke kanal ini, lalu coba lagi.`,
    barred: {
      'not-allowed':
        'Repositori itu privat, dan operator belum mengizinkannya untuk kanal ini (RISET_GITHUB_PRIVATE_REPOS).',
      shared: 'Sumber itu privat, sedangkan kanal ini dibagikan dengan organisasi lain.',
    },
    paused:
      'Satu pantauan di sini dijeda, karena kanal ini tidak lagi boleh melihat sumber privatnya. Alasannya ada di “daftar”.',
    hidden: 'Dijeda.',
    unknownFilter: (word, known) => `Tidak ada filter “${word}”. Yang ada: ${known}:`,
    notUnderstood: (words) =>
      `Saya tidak paham “${words}”, jadi tidak ada yang berubah. Sebutkan satu repositori, lalu ci, bug, isu, pr, rilis, atau keamanan, dan filter seperti cabang:main,develop atau alur:"Build and Test". Jika itu instruksi, apit dengan tanda kutip.`,
    noModel:
      'Belum ada model yang diatur, jadi saya mengirim kutipan sebagai ganti diagnosis, tiket, dan catatan, dan instruksi belum bisa diterapkan.',
    broken: (why) =>
      `Satu pantauan di sini tidak bisa lagi memeriksa repositorinya: ${why}. Sampai itu dibereskan, sepi bukan berarti aman. Lihat “daftar”.`,
    badValue: (filter) =>
      `“${filter}” perlu nilai tepat setelah titik dua, diapit tanda kutip jika ada spasinya.`,
    idleFilter: (filter) =>
      `“${filter}” tidak berpengaruh pada peristiwa itu, jadi belum saya pantau. cabang: dan jalur: berlaku untuk ci dan pr, alur: untuk ci, label: untuk isu dan pr, dan pembuat: untuk keduanya serta kegagalan di luar cabang utama.`,
    tooManyFilters: (limit) => `Satu pantauan bisa punya ${limit} filter.`,
    longPattern: (characters, wildcards) =>
      `Satu filter bisa punya ${characters} karakter dan ${wildcards} wildcard.`,
    unwatchUsage: 'Sebutkan yang mana: “lepas pemilik/repo”, “lepas ci:nama”, atau “lepas semua”.',
    unwatchIsWhole:
      '“lepas” mengakhiri seluruh pantauan, jadi sebutkan namanya saja. Untuk mempersempit, pantau lagi dengan yang Anda mau.',
    removed: (n) => `${n} pantauan dihapus.`,
    noSuchWatch: 'Pantauan itu tidak ada di kanal ini. Lihat “daftar”.',
    none: 'Kanal ini belum memantau apa pun. Mulailah dengan “pantau pemilik/repo”.',
    listed: 'Pantauan kanal ini:',
    inThread: 'di utas',
    heard: (time) => `kabar terakhir ${time}`,
    notHeard: 'belum ada kabar',
    polled: (time) => `diperiksa ${time}`,
    cannotRead: (what, why) => `${what} tidak bisa diperiksa: ${why}`,
  },

  event: {
    type: {
      run: 'Run CI',
      issue: 'Isu',
      pull: 'Pull request',
      release: 'Rilis',
      alert: 'Peringatan keamanan',
      push: 'Commit',
    },
    change: {
      failed: 'gagal',
      passed: 'lolos',
      cancelled: 'dibatalkan',
      opened: 'dibuka',
      labeled: 'diberi label',
      closed: 'ditutup',
      reopened: 'dibuka lagi',
      merged: 'digabung',
      published: 'terbit',
      pushed: 'di-push',
    },
    state: {
      failed: 'merah',
      passed: 'hijau',
      cancelled: 'dibatalkan',
      opened: 'terbuka',
      labeled: 'terbuka',
      closed: 'ditutup',
      reopened: 'terbuka lagi',
      merged: 'digabung',
      published: 'terbit',
      pushed: 'di-push',
    },
    is: (subject, state) => `${subject} ${state}`,
    on: (place) => `di ${place}`,
    by: (name) => `oleh ${name}`,
    commit: (id) => `commit ${id}`,
    again: (times, commit) => `Gagal ${times} kali${commit && `, terakhir di ${commit}`}`,
    fixed: (commit) => `Sudah beres${commit && ` di ${commit}`}`,
    flaky: 'Flaky: commit yang sama lolos saat dijalankan ulang',
    failureIn: (name) => `Penyebab CI gagal di ${name}`,
    job: (name, step) => `job “${name}”${step ? `, langkah “${step}”` : ''}`,
    jobFailed: (job) => `Gagal: ${job}`,
    logOf: (job) => `Log ${job}`,
    diffOf: (path) => `Diff ${path}`,
    changed: (paths) => `Berkas yang berubah: ${paths}`,
    file: (path) => `Berkas ${path}`,
    storm: (n) => `${n} peristiwa lain, dikumpulkan di sini agar kanal tetap tenang`,
    stormRest: (n) =>
      `${n > 0 ? `Dan ${n} lagi. ` : ''}Semuanya tercatat: tanyakan kepada saya, atau coba “aktivitas”.`,
    prerelease: 'Pra-rilis',
    mayBeStale: (why) => `Ini mungkin sudah usang, karena pemeriksaan terakhir gagal: ${why}.`,
    undiagnosed: (why) => `Tanpa diagnosis, karena ${why}.`,
    sinceWatched: (time) => `mulai dipantau pada ${time}`,
    stateOf: (name) => `Keadaan ${name} saat ini:`,
    activityOf: (name, since) => `Yang terjadi di ${name} sejak ${since}:`,
    nothingHeard: 'Belum ada kabar.',
    evidence: 'Peristiwanya',
    activity: 'Aktivitas yang dipantau',
    signal: 'Sinyal dari skrip',
    signalTopic: 'Arti sinyal dari skrip bagi utas ini',
  },

  ticket: {
    severity: {
      critical: 'kritis',
      high: 'tinggi',
      medium: 'sedang',
      low: 'rendah',
      unknown: 'belum jelas',
    },
    rating: (severity, component) => `Keparahan: ${severity}. Komponen: ${component}.`,
    unknown: 'tidak disebut',
    steps: 'Langkah reproduksi',
    result: 'Harapan dan kenyataan',
    questions: 'Tanyakan kepada pelapor',
    usualQuestions: [
      'Apa persisnya yang Anda lakukan, langkah demi langkah?',
      'Apa yang Anda harapkan, dan apa yang terjadi, termasuk pesan galatnya?',
      'Versi, peramban, atau sistem apa yang Anda pakai?',
    ],
  },

  outage: {
    'rate-limited': 'tidak tersedia: terlalu banyak permintaan',
    'private-query': 'kueri yang mengutip teks privat tidak dikirim',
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
    'too-complex': 'terlalu rumit untuk batas waktu dan memori',
    'partly-scanned': 'halaman hasil pindai',
    'refused-address': 'alamat privat, atau tidak diizinkan operator',
    'ruled-out': 'situsnya dikecualikan',
    robots: 'dilarang oleh robots.txt-nya',
    'not-found': 'tidak ditemukan',
    unreachable: 'tidak menjawab',
    replaced: 'digantikan berkas baru yang bernama sama',
    'too-many': 'satu utas hanya memakai dua puluh tautan dan berkas terbarunya',
    'missing-scope': 'ditolak Slack: aplikasi perlu scope files:read, lalu dipasang ulang',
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

import type { watching as english } from '../en/watching.ts'
import { siteError } from './feeds.ts'

export const watching: typeof english = {
  providerError: {
    ...siteError,
    'not-found': 'tidak ditemukan',
    expired: 'sudah kedaluwarsa',
    forbidden: 'kredensial GitHub Riset tidak ada atau tidak mengizinkannya',
    'bad-key': 'GitHub menolak kredensial Riset',
    'rate-limited': 'batas permintaan GitHub tercapai',
    down: 'GitHub tidak tersedia',
  },

  watch: {
    usage:
      'Sebutkan yang dipantau: “pantau pemilik/repo”, “pantau ci:nama”, “pantau alerts:nama”, “pantau URL apa yang penting”, atau di utas “pantau pemilik/repo#42”.\n' +
      'Peristiwa: ci, bug, isu, pr, rilis, keamanan. Filter: cabang: alur: label: pembuat: jalur: tag:, ' +
      'dengan * untuk teks apa saja dan - di depan untuk mengecualikan. Kata lainnya menjadi instruksi tetap.',
    willPost: (name) => `Memantau ${name}. Mulai sekarang saya akan mengirim:`,
    failures: {
      'default-branch': (branch) =>
        `CI yang gagal di ${branch} dan di tag, serta deployment yang gagal, beserta diagnosisnya`,
      'and-pulls': (branch) =>
        `CI yang gagal di ${branch} dan di pull request atau tag, serta deployment yang gagal, beserta diagnosisnya`,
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
      tag: 'tagnya',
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
    pollingMisses: (hasCredentials) =>
      `Tanpa webhook, saya tidak melihat ${hasCredentials ? 'CI selain Actions di cabang yang tidak punya pull request' : 'deployment, CI selain Actions'}, pengulangan run sebelum 100 yang terbaru, atau label yang ditambahkan ke isu lama.`,
    cut: 'Yang terjadi di satu repositori pantauan lebih banyak daripada yang bisa saya baca dalam sekali periksa, jadi mungkin ada yang terlewat. Lihat sisanya di GitHub. Dengan webhook, semuanya sampai ke saya.',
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
    unwatchable: {
      many: (name) =>
        `Saya tidak bisa memantau “${name}”: satu pantauan hanya untuk satu repositori, misalnya “pantau pemilik/repo”, atau untuk semua repositori satu pemilik, misalnya “pantau pemilik/*”.`,
      unknown: (name) =>
        `Saya tidak bisa memantau “${name}”: sumber itu tidak saya kenal. Saya bisa memantau pemilik/repo, URL umpan atau halaman, serta ci:nama atau alerts:nama, dengan nama hingga 50 huruf, angka, titik, dan tanda hubung.`,
    },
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
      `“${filter}” tidak berpengaruh pada peristiwa itu, jadi belum saya pantau. cabang: dan jalur: berlaku untuk ci dan pr, alur: untuk ci, tag: untuk rilis, label: untuk isu dan pr, dan pembuat: untuk keduanya serta kegagalan di luar cabang utama.`,
    tooManyFilters: (limit) => `Satu pantauan bisa punya ${limit} filter.`,
    longPattern: (characters, wildcards) =>
      `Satu filter bisa punya ${characters} karakter dan ${wildcards} wildcard.`,
    unwatchUsage:
      'Sebutkan yang mana: “lepas pemilik/repo”, “lepas URL”, “lepas ci:nama”, “lepas alerts:nama”, atau “lepas semua”.',
    unwatchIsWhole:
      '“lepas” mengakhiri seluruh pantauan, jadi sebutkan namanya saja. Untuk mempersempit, pantau lagi dengan yang Anda mau.',
    removed: (n) => `${n} pantauan dihapus.`,
    noSuchWatch: 'Pantauan itu tidak ada di kanal ini. Lihat “daftar”.',
    none: 'Kanal ini belum memantau apa pun. Mulailah dengan “pantau pemilik/repo” atau “pantau URL”.',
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
      news: 'Kabar',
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
      changed: 'berubah',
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
      changed: 'berubah',
    },
    is: (subject, state) => `${subject} ${state}`,
    on: (place) => `di ${place}`,
    tag: (name) => `tag ${name}`,
    deployment: {
      failed: (environment) => `Deployment ke ${environment} gagal`,
      passed: (environment) => `Deployment ke ${environment} berhasil`,
      cancelled: (environment) => `Deployment ke ${environment} dibatalkan`,
    },
    by: (name) => `oleh ${name}`,
    commit: (id) => `commit ${id}`,
    again: (times, commit) => `Gagal ${times} kali${commit && `, terakhir di ${commit}`}`,
    fixed: (commit) => `Sudah beres${commit && ` di ${commit}`}`,
    flaky: 'Flaky: commit yang sama lolos saat dijalankan ulang',
    failedDeploymentIn: (name) => `Penyebab deployment gagal di ${name}`,
    failureIn: (name) => `Penyebab CI gagal di ${name}`,
    job: (name, step) => `job “${name}”${step ? `, langkah “${step}”` : ''}`,
    jobFailed: (job) => `Gagal: ${job}`,
    logOf: (job) => `Log ${job}`,
    diffOf: (path) => `Diff ${path}`,
    changed: (paths) => `Berkas yang berubah: ${paths}`,
    file: (path) => `Berkas ${path}`,
    storm: (n) => `${n} peristiwa lain, dikumpulkan di sini agar kanal tetap tenang`,
    stormAlerts: (firing, resolved) => `Peringatan: ${firing} masih aktif, ${resolved} pulih`,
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
}

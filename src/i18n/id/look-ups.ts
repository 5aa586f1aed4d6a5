import type { lookUps as english, lookUpFailures as englishFailures } from '../en/look-ups.ts'

export const lookUps: typeof english = {
  lookUp: {
    kinds: {
      run: 'run',
      job: 'job',
      commit: 'commit',
      pull: 'pull request',
      issue: 'issue',
      file: 'berkas',
      issues: 'pencarian issue',
      pulls: 'pencarian pull request',
      commits: 'pencarian commit',
      code: 'pencarian kode',
      runs: 'pencarian run',
      shipped: 'daftar yang sudah dirilis',
    },
    lists: {
      issues: 'Issue yang dibuka',
      pulls: 'Pull request yang dibuka',
      merges: 'Pull request yang digabungkan',
      commits: 'Commit pada branch utama',
      code: 'Berkas pada branch utama',
      runs: 'Run',
      releases: 'Rilis',
      deployments: 'Deployment',
    },
    searched: (list, repository, hasWords) =>
      `${list} di ${repository}${hasWords ? ' yang cocok dengan pencarian' : ''}`,
    period: (since, until) =>
      since || until
        ? `${since ? ` sejak ${since}` : ''}${until ? ` sampai ${until}` : ''} (UTC)`
        : '',
    count: (total, shown, isPartial) =>
      `${total}${isPartial ? ' ditemukan, dan mungkin masih ada lagi' : ''}.${shown < total ? ` Hanya ${shown} yang dicantumkan.` : ''}`,
    notListed: (list, why) => `${list} tidak dapat ditampilkan: ${why}.`,
    run: (workflow, number) => `Run #${number} dari ${workflow}`,
    attempt: (n) => `percobaan ke-${n}`,
    sameNumber: (run) => `Workflow lain punya run dengan nomor yang sama. ${run}`,
    noLogYet: 'Lognya baru ada setelah job selesai.',
    logCut: (line) =>
      `Log ini panjang. Sebelum baris ${line}, hanya baris yang menunjukkan kegagalan yang disimpan.`,
    issue: (number) => `Issue #${number}`,
    pull: (number) => `Pull request #${number}`,
    commit: (sha) => `Commit ${sha}`,
    release: (tag) => `Rilis ${tag}`,
    deployment: (environment) => `Deployment ke ${environment}`,
    unknownState: 'hasilnya tidak diketahui',
    commentOn: (title) => `Komentar pada ${title}`,
    opened: (time) => `dibuka ${time}`,
    closed: (time) => `ditutup ${time}`,
    merged: (time) => `digabungkan ${time}`,
    isOpen: 'masih terbuka',
    onlyFirst: {
      comments: (n) => `Hanya ${n} komentar pertama yang dibaca.`,
      files: (n) => `Hanya ${n} berkas pertama yang berubah yang dibaca.`,
    },
    lacks: {
      jobs: (why) => `Daftar job-nya tidak dapat dibaca: ${why}.`,
      comments: (why) => `Komentarnya tidak dapat dibaca: ${why}.`,
      changes: (why) => `Perubahannya tidak dapat dibaca: ${why}.`,
    },
  },
}

export const lookUpFailures: typeof englishFailures = {
  expired: 'sudah tidak disimpan GitHub',
  'no-permission': 'kredensial GitHub milik Riset tidak ada, atau tidak mengizinkannya',
  'bad-key': 'GitHub menolak kredensial Riset',
  'rate-limited': 'batas permintaan GitHub sudah tercapai',
  'service-down': 'GitHub sedang tidak tersedia',
  'no-text-file': 'tidak ada berkas teks berukuran hingga 1 MB di path itu',
  'bad-search':
    'pencarian paling panjang 200 karakter, dan pencarian kode perlu setidaknya satu kata',
  'too-many-look-ups': 'satu jawaban hanya boleh melakukan 30 penelusuran',
  'not-watched': 'kanal ini tidak memantau repositori itu, atau tidak boleh melihatnya',
  'which-repository':
    'kanal ini memantau beberapa repositori, jadi sebutkan salah satunya sebagai pemilik/nama',
  'not-read-only':
    'tidak ada alatnya yang ditandai hanya-baca, padahal peristiwa hanya boleh memakai alat seperti itu',
}

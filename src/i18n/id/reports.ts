import type { reports as english } from '../en/reports.ts'
import { lookUpFailures } from './look-ups.ts'

export const reports: typeof english = {
  report: {
    estimate: 'Perkiraan',
    calculation: 'Hasil hitung',
    judgement: 'Pandangan Riset',
    working: 'Perhitungan',
    assumed: 'asumsi',
    disagreements: 'Sumber berbeda pendapat',
    recommendations: 'Rekomendasi',
    otherFindings: 'Temuan lain',
    gaps: 'Belum ditemukan',
    sources: 'Sumber',
    steers: 'Diperhitungkan',
    scope: 'Cakupan',
    searched: 'Dicari di',
    library: 'pustaka tim',
    page: 'hlm.',
    slide: 'slide',
    sheet: 'lembar',
    official: 'statistik resmi',
    officialFigure: 'Angka resmi',
    asked: (what) => `diminta dengan “${what}”`,
    snippet: 'hanya cuplikan pencarian yang terbaca',
    ocr: 'dibaca dengan OCR, angkanya bisa salah baca',
    messages: 'pesan di utas ini',
    repository: 'repositori yang dipantau',
    lastAnswer: 'Jawaban terakhir',
    given: 'yang diberikan di utas ini',
    channel: 'pesan di kanal ini',
    asReadOn: (day) => `sebagaimana dibaca ${day}`,
    undated: 'tanpa tanggal',
    fileSaved: (date) => `berkas disimpan ${date}`,
    cell: { notFound: 'tidak ditemukan', removed: 'dihapus saat diperiksa' },
    noUnits: 'Sumber tidak menyebut satuan angka-angka ini.',
    noUnitFor: (names) => `Sumber tidak menyebut satuan untuk: ${names}.`,
    unfinishedSlice: (name) => `${name}: bagian ini gagal diriset.`,
    unwrittenSection: (name) => `${name}: bagian ini gagal ditulis.`,
    emptiedSection: (name) => `${name}: tidak ada isi bagian ini yang lolos pemeriksaan.`,
    section: (n) => `Bagian ${n}`,
    unwrittenSummary: 'Ringkasan dan rekomendasinya gagal ditulis.',
    wordsNotFound: (words) => `Tidak ada kutipan di atas yang menyebut: ${words}.`,
  },

  length: {
    pages: (n) => `${n.toLocaleString('id')} halaman`,
    words: (n) => `${n.toLocaleString('id')} kata`,
    capped: (asked, most) => `Anda meminta ${asked}, tetapi satu laporan paling panjang ${most}.`,
    unfilled: (asked, written) =>
      `Anda meminta ${asked}. Yang dapat saya tulis dari bukti yang ada hanya sekitar ${written}, dan saya tidak memanjang-manjangkannya.`,
    cut: (n) => `Agar panjangnya sesuai, ${n} klaim tidak dimuat.`,
  },

  evidence: {
    title: 'Bukti',
    support: { single: 'Satu sumber', confirmed: 'Dikuatkan dua sumber atau lebih' },
    legend: (tick) =>
      `${tick} menandai angka yang ada di dua sumber atau lebih. Yang lain hanya di satu.`,
    allSingle: 'Tidak ada klaim di sini yang angkanya dikuatkan sumber kedua.',
    read: (time) => `dibaca ${time}`,
    removed: 'Klaim yang dihapus',
    page: (n, all) => `Halaman ${n} dari ${all}`,
    previous: 'Sebelumnya',
    next: 'Berikutnya',
  },

  privacy: {
    withheld: 'Ditahan',
    notShown:
      'Ini tidak dapat saya tampilkan: kanal ini tidak lagi boleh melihat sumber privatnya.',
    why: {
      shared:
        'Kanal ini dibagikan dengan organisasi lain. Utas baru di sini bekerja tanpa pustaka dan pantauan privat; untuk itu, bertanyalah di kanal yang tidak dibagikan.',
      'not-allowed':
        'Pengaturan operator tidak lagi mengizinkannya di sini. Utas baru bekerja tanpa sumber itu, atau operator dapat mengizinkannya lagi.',
    },
    unknown:
      'Slack tidak menjawab apakah kanal ini dibagikan, jadi ini belum dapat saya tampilkan. Coba lagi sebentar lagi.',
    noTitle: 'Judul ditahan: mungkin bersumber privat',
    noTitleYet: 'Judul belum tampil: Slack tidak menjawab apakah kanal ini dibagikan. Coba lagi',
    lostBaseline:
      'Ini dimulai dari awal: laporan terakhir memakai sumber privat yang tidak lagi boleh dilihat kanal ini.',
  },

  footer: {
    checked: (n) => `${n} klaim diperiksa`,
    removed: (n) => `${n} dihapus`,
    matched: (n, all) => `${n} dari ${all} angka dicocokkan oleh kode`,
    judged: (n) => `${n} hanya dinilai penyunting`,
    unreviewed: (n) => `${n} belum ditinjau`,
    sources: (n) => `${n} sumber`,
    duration: (minutes, seconds) =>
      minutes > 0 ? `${minutes} mnt ${seconds} dtk` : `${seconds} dtk`,
    costUnknown: (tokens) => `${tokens} token, harga tidak diketahui`,
    noCost: 'tanpa biaya model',
  },

  caveat: {
    quotesOnly: (why) =>
      `Hanya kutipan, karena ${why}. Kutipan ini disalin apa adanya dan belum ditelaah.`,
    longThread: (read) =>
      `Tidak dibaca: sebagian balasan lama di utas ini (terlalu panjang atau ditolak Slack, jadi hanya ${read} pesannya yang dibaca).`,
    wordsOnly: (why) => `Yang dicari hanya kata-kata pertanyaannya, karena ${why}.`,
    notReviewed:
      'Makna belum ditinjau: penyunting tidak memberi putusan. Hanya rujukan dan angka yang diperiksa.',
    cutShort: (why) => `Laporan ini mungkin belum lengkap, karena ${why}.`,
    skippedFiles: (files) => `Tidak terbaca: ${files}.`,
    ambiguous: (figures) =>
      `tanda pada ${figures} bisa pemisah ribuan atau desimal, dan dokumennya tidak memastikan yang mana.`,
    onlyGiven:
      'Hanya yang diberikan di utas ini yang dipakai. Untuk memperluas, katakan “cari juga di web”.',
    limited: (limits) => `Sumber: ${limits}.`,
    sites: (sites) => `hanya dari ${sites}`,
    noWeb: 'tanpa pencarian web',
    areas: { thread: 'utas ini', library: 'pustaka', web: 'web', watched: 'pantauan kanal ini' },
    noArea: 'tidak ada, karena batasannya saling meniadakan',
    webInDoubt:
      'Kata-kata Anda mungkin melarang web, dan tidak ada model yang membacanya, jadi tidak ada kueri yang dikirim ke luar. Untuk mengizinkannya, katakan “cari juga di web”.',
    notSites: (sites) => `bukan dari ${sites}`,
    since: (date) => `hanya yang bertanggal ${date} atau sesudahnya`,
    fileDates: (files) =>
      `Hanya tanggal simpan berkasnya yang diketahui, jadi isinya mungkin lebih lama daripada yang Anda minta: ${files}.`,
    seeActivity: 'Untuk yang dipantau kanal ini, coba “aktivitas”.',
    noLog: (why) => `Ada log yang tidak terbaca: ${why}.`,
    noDiff: (why) => `Diff tidak terbaca: ${why}.`,
    picturesOn: 'gambar di halaman',
    andMore: (n) => `dan ${n} lainnya`,
    firstRows: (searched, total) =>
      `hanya ${searched.toLocaleString('id')} baris pertama dari ${total.toLocaleString('id')} yang ditelusuri; kueri mencakup semuanya`,
    libraryWithheld: 'Pustaka tidak dicari: kanal ini dibagi dengan pihak luar.',
    pluginWithheld: 'Sumber privat tidak dipakai: kanal ini dibagi dengan pihak luar.',
  },

  runError: {
    'no-model': 'model belum diatur',
    'bad-key': 'penyedia model menolak kuncinya',
    refused: 'penyedia model menolak permintaannya',
    'no-such-model': 'penyedia model menolak permintaannya sebab model itu tidak ada',
    'context-too-small': 'konteks model terlalu kecil untuk bahannya',
    down: 'model sedang tidak tersedia',
    silent: 'model tidak menjawab tepat waktu',
    'cut-off': 'jawaban model terputus',
    'no-credit': 'saldo akun model habis',
    'out-of-budget': 'jatah panggilan model untuk riset ini habis',
    unreadable: 'jawaban model tidak dapat dipahami',
    'spend-limit': 'batas pemakaian tercapai (lihat “pemakaian”)',
    paused: 'admin menjeda Riset',
    'no-research': 'model tidak melakukan risetnya',
    'nothing-held': 'tidak ada klaim tertulis yang lolos pemeriksaan',
    limit: 'riset mencapai batas untuk kedalaman ini',
    'too-many-findings': 'temuannya lebih banyak daripada yang muat dalam satu jawaban',
    'search-down': 'pencarian tidak tersedia',
    stopped: 'pekerjaan dihentikan',
    overtime: 'seorang periset kehabisan waktu',
    superseded: 'sudah ada run yang lebih baru',
    'no-job':
      'tidak ada job yang gagal: alur kerjanya mungkin tidak bisa dimulai, jadi periksa berkasnya',
    'no-log': 'tidak ada log untuk didiagnosis',
    'log-down': 'lognya belum bisa diambil',
    interrupted: 'pekerjaan terputus beberapa kali',
  },

  outage: {
    'rate-limited': 'tidak tersedia: terlalu banyak permintaan',
    'private-query': 'kueri yang mengutip teks privat tidak dikirim',
    'quota-spent': 'tidak tersedia: kuota habis',
    'bad-key': 'tidak tersedia: kunci ditolak',
    down: 'tidak tersedia',
    refused: 'hanya menjawab dengan galat',
    'empty-folder': 'ada folder yang kosong',
    'unreadable-folder': 'ada folder yang tidak terbaca',
  },

  unreadable: {
    ...lookUpFailures,
    unsupported: 'format tidak didukung',
    'too-large':
      'terlalu besar: lebih dari 50 MB, 10 juta karakter, 200.000 baris, atau 50 megapiksel, atau 5 MB untuk halaman web',
    'table-too-large': 'terlalu besar: batas tabel adalah 200 MB, 2 juta baris, dan 20 juta sel',
    'workbook-too-large':
      'terlalu besar: batas buku kerja adalah 5 juta sel dan 300 MB setelah diekstrak, jadi simpan sebagai CSV',
    'long-table': 'hanya baris-baris pertamanya yang ditelusuri; kueri mencakup semuanya',
    'cut-short':
      'penerbit hanya memberikan sebagian barisnya, jadi total dan peringkat tidak lengkap',
    'one-part': 'server hanya memberikan sebagian isinya, jadi total dan peringkat tidak lengkap',
    'no-text': 'tidak ada teks yang terbaca',
    locked: 'terkunci',
    damaged: 'rusak',
    'too-complex': 'terlalu rumit untuk batas waktu dan memori',
    'partly-scanned': 'halaman hasil pindai',
    pictures: 'gambar',
    'ocr-pending': 'menunggu OCR',
    'hidden-sheets': 'lembar tersembunyi',
    'hidden-rows': 'baris tersembunyi',
    'hidden-columns': 'kolom tersembunyi',
    uncalculated: 'rumus tanpa hasil tersimpan',
    undated: 'cocok, tetapi tanpa tanggal',
    'refused-address': 'alamat privat, atau tidak diizinkan operator',
    'ruled-out': 'situsnya dikecualikan',
    robots: 'dilarang oleh robots.txt-nya',
    'not-found': 'tidak ditemukan',
    'empty-folder': 'foldernya kosong, mungkin belum di-mount',
    unreachable: 'tidak menjawab',
    replaced: 'digantikan berkas baru yang bernama sama',
    'over-limit': 'jawabannya berisi lebih banyak bagian daripada yang dibaca Riset',
    'too-many': 'satu utas hanya memakai dua puluh tautan dan berkas terbarunya',
    'missing-scope': 'ditolak Slack: aplikasi perlu scope files:read, lalu dipasang ulang',
    encoding: 'teksnya tidak sesuai dengan pengodean yang dinyatakan atau dikenali',
    secret: 'mungkin berisi kunci atau kata sandi, jadi tidak pernah dibaca',
  },

  problem: {
    noCitation: 'Tidak merujuk kutipan apa pun.',
    unknownCitation: (ids) => `Merujuk kutipan yang tidak pernah dibaca: ${ids}.`,
    link: (links) => `Memuat tautan yang bukan sumber tersimpan: ${links}.`,
    noBasis: 'Tidak menyebut fakta yang mendasarinya.',
    basisRemoved: 'Bersandar pada pernyataan yang dihapus.',
    formula: 'Rumusnya bukan aritmetika biasa atas masukannya.',
    unnamedNumber: (numbers) => `Rumusnya memuat angka yang bukan masukan: ${numbers}.`,
    input: (name) => `Masukan “${name}” bukan satu angka tunggal.`,
    onlyAssumptions: 'Tidak memakai angka yang bersumber.',
    noResult: 'Teksnya harus memuat satu {result} untuk hasil hitungan.',
    noEstimate: 'Tidak punya masukan, dan dasarnya tidak menyebut hitungan apa pun.',
    tooManyResults: (most) => `Dasarnya memuat lebih dari ${most} hasil hitungan.`,
    resultForEach: (count) =>
      `Teksnya harus memuat satu {result} untuk tiap hasil pada dasarnya, yang berjumlah ${count}.`,
    notRestated: (estimate) =>
      `Tidak memuat hasil ini dengan nilai, arah, dan periode yang sama: “${estimate}”`,
    noMethod:
      'Perlu rumus, atau salah satu operasi: change, growth, compound-growth, share, ratio, sum, mean.',
    twoInputs: (operation) => `Operasi “${operation}” memerlukan tepat dua masukan.`,
    tooFewInputs: 'Jumlah atau rata-rata memerlukan sedikitnya dua masukan.',
    mixedUnits: (figures) => `Satuan atau mata uang masukannya berbeda: ${figures}.`,
    noPeriods:
      'Masukannya bukan dari dua periode yang diketahui. Sebutkan periode pada tiap label, atau pakai rumus untuk membandingkan dua hal.',
    noValue: 'Tidak ada hasilnya: dasarnya nol, atau pertumbuhan majemuknya atas angka negatif.',
    laterBase: (later, earlier) =>
      `Pertumbuhannya dihitung atas angka yang lebih baru, ${later}, padahal dasarnya ${earlier}. Pakai operasi “growth”.`,
    otherWay: (moved, sum) => `Arah perubahannya terbalik. Angkanya ${moved}: ${sum}.`,
    unmoved: 'Angkanya tidak naik dan tidak turun.',
    noDirection: 'Hanya perubahan atau pertumbuhan antarwaktu yang punya {direction}.',
    directionOfLevel:
      'Setelah “menjadi” atau “dari”, {result} adalah tingkat dan tidak punya {direction}. Untuk perubahan, tulis “sebesar”.',
    directionOfNegative:
      'Ada masukan yang negatif atau mungkin negatif, sehingga program tidak tahu apakah kalimatnya tentang nilai atau besarnya. Ganti {direction} dengan kata kerja sendiri: rugi dari 5 menjadi 7 berarti ruginya naik dan labanya turun.',
    unlikePeriods: (periods) =>
      `Periode masukannya tidak sebanding: ${periods}. Bandingkan periode yang sejenis, atau pakai rumus jika keduanya posisi pada suatu tanggal.`,
    unconverted: (figures) =>
      `Rumus tidak mengonversi satuan, padahal satuan masukan atau hasilnya berbeda besar: ${figures}. Pakai operasi bernama.`,
    otherYears: (years) => `Periode yang disebut bukan periode masukannya: ${years}.`,
    inPoints: 'Perubahan antara dua persentase dinyatakan dalam poin persentase.',
    otherUnit: (operation) =>
      `Satuan di samping {result} bukan satuan hasil “${operation}”. Hapus saja, nanti kode yang menulisnya.`,
    scaledTwice:
      'Kode mengubah {result} ke skala yang mengikutinya, jadi rumusnya tidak perlu membagi.',
    unjudged: (questions) =>
      `Penyunting tidak memberi putusan, dan kode tidak dapat memastikan: ${questions}`,
    otherCurrency: 'Mata uang hasilnya tidak ada pada masukan mana pun.',
    dividedPercentage: 'Rumusnya membagi dengan 100, padahal persentase sudah berupa pecahan.',
    editor: (reason) => `Menurut penyunting tidak didukung. ${reason}`.trim(),
  },
}

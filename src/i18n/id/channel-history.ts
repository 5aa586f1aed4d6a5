import type { channelHistory as english } from '../en/channel-history.ts'

const number = (n: number): string => n.toLocaleString('id-ID')

export const channelHistory: typeof english = {
  channelHistory: {
    title: (from, to) => `Kanal ini, ${from} sampai ${to}`,
    read: (messages, from, to, zone) =>
      `${number(messages)} pesan kanal ini diambil untuk ${from} sampai ${to} (${zone}).`,
    notRead: (part, cause) => `Tidak dibaca: ${part} (${cause}).`,
    needsModel: 'Membaca riwayat kanal ini memerlukan model.',
    all: 'seluruh periode',
    before: (time) => `yang dikirim sebelum ${time}`,
    threads: (threads) => `balasan dalam ${threads} utas`,
    files: (files) => `${files} berkas lampiran`,
    olderThreads: 'balasan dalam utas yang dimulai sebelum periode itu',
    causes: {
      days: ({ days }) => `satu permintaan membaca paling banyak ${days} hari`,
      messages: ({ messages, characters }) =>
        `satu permintaan membaca paling banyak ${number(messages)} pesan atau ${number(characters)} karakter`,
      threads: ({ threads }) => `satu permintaan membaca paling banyak ${threads} utas`,
      files: () => 'lampirkan di utas ini agar dibaca',
      'rate-limit': ({ waitSeconds }) =>
        `batas laju Slack mengharuskan menunggu lebih dari ${waitSeconds} detik`,
      'not-in-channel': () => 'saya tidak ada di kanal ini: undang saya, lalu tanya lagi',
      'missing-scope': (_, scope) => `aplikasi Slack tidak punya scope ${scope}`,
      refused: (_, code) => `Slack menolak: ${code}`,
      down: () => 'Slack tidak menjawab',
    },
    removedClaim: 'Kata-katanya tidak disimpan, karena bisa mengulang pesan yang tidak dikutip.',
    removedReason: 'Tidak lolos pemeriksaan.',
  },
}

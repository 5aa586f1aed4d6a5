import { newFolder } from './folders.ts'
import { factsIn, json, record, search, tagged, write } from './scripts.ts'

// A library on a ferry company that does not exist, with enough in it for ten pages, and models
// that research it and write it up.

const ROUTES = ['Arwana', 'Belida', 'Dorang']
const YEARS = [2029, 2030, 2031]

const WORDING = {
  en: {
    topics: [
      'passenger tickets',
      'freight bookings',
      'motorcycle crossings',
      'cancelled sailings',
      'customer complaints',
      'hull inspections',
      'crew trainings',
      'online refunds',
      'season passes',
      'charter enquiries',
    ],
    total: (topic, n, year) =>
      `Across its whole network the company recorded ${n} ${topic} in ${year}, according to the audited operating return.`,
    route: (topic, n, route) =>
      `The ${route} route accounted for ${n} ${topic} in 2031, as counted by the harbour office at its terminal.`,
    remarks: (topic) => [
      `Managers link the movement in ${topic} to the new timetable, which added early departures and closed the long gap at midday.`,
      `The monsoon months remain the weakest period for planning ${topic}, because rough seas keep the smaller vessels in port for days.`,
      `Terminal staff still log ${topic} on paper at the outer islands, so head office sees those records several weeks late.`,
      `The regulator has asked every operator to report ${topic} in a common format, but has not yet said when the rule begins.`,
      `A rival operator has started to publish its own ${topic}, although it counts them differently and the totals cannot be compared.`,
    ],
    heading: (topic) => `The network has more ${topic} each year`,
    growth: (topic) => `Over the latest year, ${topic} {direction} {result}.`,
    label: (topic, year) => `${topic} in ${year}`,
    views: (topic) => [
      `The rise in ${topic} has now lasted long enough to be planned for, and the budget should treat it as the normal state of the business.`,
      `Since ${topic} are spread so unevenly between the routes, a single target for the whole network would hide where attention is needed.`,
    ],
    columns: (topic) => ['Route', `${topic} in 2031`],
    summary: (topic, n) => `The company recorded ${n} ${topic} in 2031.`,
    advice: (topic) =>
      `Give one director charge of ${topic}. They have grown every year, and the plan should be built on that trend.`,
    title: 'The ferry network is busier on every measure',
    scope: 'The company’s own routes, in the latest audited years.',
    decide: 'The board should plan for growth',
    network: 'whole network',
  },
  id: {
    topics: [
      'tiket penumpang',
      'pesanan kargo',
      'penyeberangan motor',
      'pelayaran batal',
      'keluhan pelanggan',
      'inspeksi lambung',
      'pelatihan awak',
      'pengembalian dana',
      'kartu langganan',
      'permintaan sewa',
    ],
    total: (topic, n, year) =>
      `Di seluruh jaringannya perusahaan mencatat ${n} ${topic} pada ${year}, menurut laporan operasi tahunan yang telah diaudit.`,
    route: (topic, n, route) =>
      `Rute ${route} menyumbang ${n} ${topic} pada 2031, sebagaimana dihitung oleh kantor pelabuhan di terminal rute itu.`,
    remarks: (topic) => [
      `Para manajer mengaitkan perubahan ${topic} dengan jadwal baru, yang menambah keberangkatan pagi dan menutup jeda panjang di tengah hari.`,
      `Musim hujan tetap menjadi masa tersulit untuk merencanakan ${topic}, karena gelombang tinggi menahan kapal kecil di pelabuhan selama berhari-hari.`,
      `Petugas terminal di pulau terluar masih mencatat ${topic} di atas kertas, sehingga kantor pusat baru melihatnya beberapa minggu kemudian.`,
      `Regulator telah meminta setiap operator melaporkan ${topic} dalam format yang sama, tetapi belum menyebut kapan aturan itu mulai berlaku.`,
      `Operator pesaing mulai menerbitkan data ${topic} miliknya, meskipun cara menghitungnya berbeda dan jumlahnya tidak dapat dibandingkan secara langsung.`,
    ],
    heading: (topic) => `Jumlah ${topic} bertambah setiap tahun`,
    growth: (topic) => `Pada tahun terakhir, ${topic} {direction} {result}.`,
    label: (topic, year) => `${topic} pada ${year}`,
    views: (topic) => [
      `Kenaikan ${topic} sudah berlangsung cukup lama untuk direncanakan, dan anggaran sebaiknya memperlakukannya sebagai keadaan usaha yang wajar.`,
      `Karena ${topic} tersebar tidak merata di antara rute, sasaran tunggal untuk seluruh jaringan akan menutupi rute yang perlu diperhatikan.`,
    ],
    columns: (topic) => ['Rute', `${topic} pada 2031`],
    summary: (topic, n) => `Perusahaan mencatat ${n} ${topic} pada 2031.`,
    advice: (topic) =>
      `Tunjuk direktur yang bertanggung jawab atas ${topic}. Jumlahnya naik setiap tahun, dan rencana kerja sebaiknya bertumpu pada tren itu.`,
    title: 'Jaringan feri makin sibuk di semua ukuran',
    scope: 'Rute milik perusahaan, pada tahun-tahun terakhir yang telah diaudit.',
    decide: 'Direksi perlu bersiap untuk tumbuh',
    network: 'seluruh jaringan',
  },
}

export const isOutlining = ({ prompt }) => prompt.includes('{ "outline": [')
export const isSummarising = ({ prompt }) => prompt.includes('The sections above are written')
export const isRevising = ({ prompt }) => prompt.includes('<your-draft>')
/** The section that a call is to write, from 1. */
export const sectionOf = ({ prompt }) =>
  Number(/Write section (\d+) /.exec(prompt)?.[1]) || undefined

export function ferries(language = 'en') {
  const words = WORDING[language]
  const { topics } = words
  const written = (n) => n.toLocaleString(language)
  const totalsOf = (topic) =>
    [4120, 4630, 5480].map((n) => written(n + 317 * topics.indexOf(topic)))
  const routesOf = (topic) => [2710, 1590, 640].map((n) => written(n + 83 * topics.indexOf(topic)))
  const topicIn = (text) => topics.find((topic) => text.includes(topic))

  const findingsOn = (topic) => [
    ...totalsOf(topic).map((figure, at) => ({
      text: words.total(topic, figure, YEARS[at]),
      figures: [{ figure, subject: words.network, measure: topic }],
    })),
    ...routesOf(topic).map((figure, at) => ({ text: words.route(topic, figure, ROUTES[at]) })),
    ...words.remarks(topic).map((text) => ({ text })),
  ]

  function periset(call) {
    const topic = topicIn(tagged(call.prompt, 'your-slice')[0].text)
    if (call.step === 0) return search(topic)
    const passages = tagged(call.results[0], 'passage')
    const citesOf = ({ text }) => [passages.find((one) => one.text.includes(text)).id]
    return record(...findingsOn(topic).map((finding) => ({ ...finding, cites: citesOf(finding) })))
  }

  function outline(call) {
    const findings = tagged(call.prompt, 'finding')
    const numbersOf = (topic) => findings.flatMap(({ n, text }) => (text.includes(topic) ? n : []))
    return {
      outline: topics
        .filter((topic) => numbersOf(topic).length > 0)
        .map((topic) => ({ topic, covers: topic, findings: numbersOf(topic), words: 350 })),
    }
  }

  function section(call) {
    const facts = factsIn(call)
    const topic = topicIn(facts[0].text)
    const view = (text, basis) => ({ kind: 'judgement', text, basis })
    const [onTrend, onRoutes] = words.views(topic)
    const inputs = [1, 2].map((at) => ({
      figure: totalsOf(topic)[at],
      label: words.label(topic, YEARS[at]),
      cites: facts[at].cites,
    }))
    const growth = {
      id: 'g',
      kind: 'estimate',
      text: words.growth(topic),
      operation: 'growth',
      inputs,
    }
    const rows = ROUTES.map((route, at) => ({
      cells: [route, routesOf(topic)[at]],
      cites: facts[3 + at].cites,
    }))
    return {
      sections: [
        {
          heading: words.heading(topic),
          body: [...facts.slice(0, 3), growth, view(onTrend, ['f3', 'g'])],
        },
        {
          body: [...facts.slice(3, 6), view(onRoutes, ['f4', 'f6'])],
          // A table for every topic would overrun the pages.
          table: topic === topics[0] ? { columns: words.columns(topic), rows } : undefined,
        },
        { form: 'bullets', body: facts.slice(6) },
      ],
    }
  }

  function summary(call) {
    const latest = tagged(call.prompt, 'written').filter(({ id }) => id?.endsWith('.f3'))
    // The first three sections and the last.
    const chosen = latest.filter((_, at) => at < 3 || at === latest.length - 1)
    return {
      title: words.title,
      scope: words.scope,
      answer: chosen.map(({ text, cites }) => ({
        text: words.summary(topicIn(text), totalsOf(topicIn(text))[2]),
        cites: cites.split(','),
      })),
      sections: [
        {
          heading: words.decide,
          form: 'recommendations',
          body: chosen.map(({ id, text }) => ({
            kind: 'judgement',
            text: words.advice(topicIn(text)),
            basis: [id],
          })),
        },
      ],
    }
  }

  /** What the writer would reply, as an object that a test may spoil. */
  function draftFor(call) {
    if (isOutlining(call)) return outline(call)
    if (isSummarising(call)) return summary(call)
    if (sectionOf(call)) return section(call)
    const [first, ...rest] = factsIn(call)
    return {
      title: words.title,
      answer: [first],
      sections: [{ heading: words.decide, body: rest }],
    }
  }

  const pageOn = (topic) =>
    `# ${topic}\n\n${findingsOn(topic)
      .map(({ text }) => text)
      .join(' ')}\n`
  return {
    topics,
    draftFor,
    library: newFolder(Object.fromEntries(topics.map((topic) => [`${topic}.md`, pageOn(topic)]))),
    /** Models for a request that asks for `asked`, such as `{ pages: 4 }`. A deep one has ten topics, and any other four. */
    models: (asked = {}) => ({
      supervisor(call) {
        const rounds = call.system.includes('to scout')
          ? [topics.slice(0, 1), topics.slice(1, 9), topics.slice(9)]
          : [topics.slice(0, 4)]
        const round = !call.prompt.includes('Research done') && rounds[call.step]
        if (!round) return write()
        return { toolCalls: round.map((prompt) => ['agent-periset', { prompt, ...asked }]) }
      },
      periset,
      penulis: (call) => json(draftFor(call)),
    }),
  }
}

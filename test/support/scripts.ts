import { detectLanguage } from '../../src/i18n/detect.ts'
import { dominantLanguage } from '../../src/i18n/known-words.ts'

// The pieces from which scripted models are made. They read their prompts as a model would.

export const THREE_SLICES = [
  'Penjualan tahunan\npenjualan mobil listrik baterai BEV 2022 2023',
  'Stasiun pengisian\njumlah stasiun pengisian SPKLU lokasi',
  'Transaksi pengisian\ntransaksi pengisian daya PLN',
]

export const never = () => new Promise(() => {})
export const json = (value) => ({ text: JSON.stringify(value) })
export const research = (...slices) => ({
  toolCalls: slices.map((prompt) => ['agent-periset', { prompt }]),
})
const toWriter = (input) => ({ toolCalls: [['agent-penulis', input]] })
export const write = () => toWriter({ prompt: 'Write it.' })
export const rewrite = (language) => toWriter({ prompt: 'Change it.', rewrite: true, language })
export const staySilent = () => ({ toolCalls: [['staySilent', {}]] })
export const propose = (command) => ({ toolCalls: [['propose', { command }]] })
export const isFollowUp = (call) => call.system.includes('People have followed up')
export const search = (...queries) => ({ toolCalls: [['search', { queries }]] })
/** A researcher's own tools, before those of plug-ins. */
export const TOOLS = ['search', 'list', 'read', 'query', 'compare', 'readAll']
export const record = (...findings) => ({ toolCalls: [['recordFindings', { findings }]] })

/** Each `<name …>text</name>` in a prompt, as its attributes and its `text`. */
export function tagged(prompt, name) {
  return [...prompt.matchAll(new RegExp(`<${name}( [^>]*)?>([^]*?)</${name}>`, 'g'))].map(
    ([, attributes = '', text]) => ({
      ...Object.fromEntries([...attributes.matchAll(/(\w+)="([^"]*)"/g)].map(([, k, v]) => [k, v])),
      text,
    }),
  )
}

/** The id of the passage in a call that holds the words. */
export function passageWith(call, words) {
  return tagged(call.everything, 'passage').find(({ text }) => text.includes(words)).id
}

export function factsIn(call) {
  return tagged(call.prompt, 'finding').map(({ text, cites }, index) => ({
    id: `f${index + 1}`,
    kind: 'fact',
    text,
    cites: cites.split(','),
  }))
}

/** A supervisor that researches the slices in one step and has them written up in the next. */
export const leads =
  (...slices) =>
  (call) => {
    if (call.step === 0 && !call.prompt.includes('Research done')) return research(...slices)
    return write()
  }

/** A supervisor that gives its whole plan in one step: each slice with its first query, and the writer. */
export const plans =
  (...slices) =>
  (call) => {
    if (call.step > 0 || call.prompt.includes('Research done')) return write()
    const queriesOf = (prompt) => prompt.split('\n').slice(-1)
    const researchers = slices.map((prompt) => [
      'agent-periset',
      { prompt, queries: queriesOf(prompt) },
    ])
    return { toolCalls: [...researchers, ...write().toolCalls] }
  }

/** An editor that rejects the statements that `objects` picks. */
export const judges =
  (objects = () => false) =>
  (call) =>
    json({
      verdicts: tagged(call.prompt, 'statement').map(({ n, text }) =>
        objects(text) ? { n, supported: false, reason: 'Not so.' } : { n, supported: true },
      ),
    })

/** A judge that decides with `decide(report)`. */
export const rules = (decide) => (call) => {
  const [decision, reason] = decide(call.prompt)
  return json({ decision, reason })
}

export function researches(call) {
  const slice = tagged(call.prompt, 'your-slice')[0].text
  const isResumed = call.prompt.includes('You have yet to record')
  if (call.step === 0 && !isResumed) return search(slice.split('\n').at(-1))
  // It copies where a model would translate, so it takes a passage in the slice's language if it can.
  const isForeign = ({ text }) =>
    Number(![undefined, detectLanguage(slice)].includes(dominantLanguage(text)))
  const best = tagged(isResumed ? call.prompt : call.results[0], 'passage')
    .toSorted((a, b) => isForeign(a) - isForeign(b))
    .slice(0, 1)
  return record(...best.map(({ id, text }) => ({ text: text.split('\n').at(-1), cites: [id] })))
}

export function writes(call) {
  const [first, ...rest] = factsIn(call)
  return json({
    title: 'Kendaraan listrik',
    scope: 'Mobil penumpang di Indonesia.',
    answer: [first],
    sections: [{ heading: 'Rincian', body: rest }],
    gaps: ['Data sepeda motor.'],
  })
}

/** A writer that reports the line of a passage that holds the words, with a view of it. */
export const diagnoses = (words) => (call) => {
  const { id, text } = tagged(call.prompt, 'passage').find((one) => one.text.includes(words))
  const line = text.split('\n').find((one) => one.includes(words))
  return json({
    answer: [
      { id: 'a', text: `It says: ${line.replace(/^\d+│ /, '')}`, cites: [id] },
      { kind: 'judgement', text: 'Look at that first.', basis: ['a'] },
    ],
  })
}

export const analyse = (...agents) => ({
  toolCalls: agents.map((agent) => [`agent-${agent}`, { prompt: 'analyse, and be brief' }]),
})

export const isBugQuestion = (prompt) => prompt.startsWith('Say only whether')

/** `lead` is how it leads a report. */
export const supervises = (lead) => (call) => {
  if (call.tools.includes('agent-triase')) return analyse('triase', 'reproduksi')
  if (!call.tools.includes('agent-periset')) return write()
  if (isFollowUp(call)) return write()
  return lead(...THREE_SLICES.slice(0, call.system.includes('exactly one slice') ? 1 : 3))(call)
}

export function wellBehaved() {
  return {
    observer: () => ({ status: 500 }),
    supervisor: supervises(leads),
    triase: ({ prompt }) =>
      json(
        isBugQuestion(prompt)
          ? { isBug: true }
          : {
              summary: 'The reporter says that exporting fails.',
              severity: 'High',
              reason: 'A main feature is broken.',
              component: 'export',
              next: 'Try it with a large invoice.',
            },
      ),
    reproduksi: () =>
      json({
        steps: ['Opened an invoice.', 'Clicked Export.'],
        expected: 'They expected a PDF.',
        actual: 'The page went blank.',
        ask: [],
      }),
    periset: researches,
    penulis: writes,
    penyunting: judges(),
  }
}

/** Holds an agent's calls until `release`. `reached` resolves when the first is waiting. */
export function hold(behaviour, isHeld = () => true) {
  const gate = {}
  const released = new Promise((resolve) => Object.assign(gate, { release: resolve }))
  gate.reached = new Promise((resolve) => {
    gate.behaviour = async (call) => {
      if (isHeld(call)) {
        resolve(call)
        await released
      }
      return behaviour(call)
    }
  })
  return gate
}

/** A supervisor that reports as usual, and takes these steps in a follow-up. */
export const followsUp =
  (...steps) =>
  (call) =>
    isFollowUp(call) ? (steps[call.step] ?? steps.at(-1)) : wellBehaved().supervisor(call)

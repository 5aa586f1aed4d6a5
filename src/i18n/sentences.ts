// Intl.Segmenter ends a sentence after "PT." and "Dr.", and inside ".[2]".
const ABBREVIATIONS = new Set(
  `pt cv tbk ud rp jl jln no nomor hlm kab kec kel prov dr drs dra ir prof hj kh bpk sdr yth tgl
  jend letjen mayjen brigjen kol mr mrs ms st mt jr sr gen gov sen rev inc ltd co corp vs vol fig
  art approx est ca cf al pp jan feb mar apr jun jul agu ags aug sep sept okt oct nov des dec`.split(
    /\s+/,
  ),
)
const SENTENCE_END = /[.!?…]["'”’)]*(?:\[\w{1,3}\])*$/
const INITIALS = /^(?:\p{L}{1,2}\.)*\p{L}$/u
const CURRENCY = /^\(?(?:Rp|IDR|USD|EUR|US\$|[$€£])\.?$/i

/** The sentences of a tidy text. Joined by spaces, they give it back. */
export function sentencesOf(text: string): string[] {
  return cutWhere(text, (word, next, isFirst) => {
    const isListNumber = isFirst && /^\d+\.$/.test(word)
    return SENTENCE_END.test(word) && !/^\p{Ll}/u.test(next) && !isListNumber && !isShortened(word)
  })
}

/** Cuts a tidy text into parts that fit: between sentences, or else at the next best place. */
export function cutToFit(text: string, maxCharacters: number): string[] {
  const cut = (part: string, [cutter, ...finer]: typeof CUTTERS): string[] => {
    if (part.length <= maxCharacters) return [part]
    if (!cutter) return part.match(new RegExp(`.{1,${maxCharacters}}`, 'gu')) ?? []
    const pieces = cutter(part).flatMap((piece) => cut(piece, finer))
    return pack(pieces, ' ', maxCharacters)
  }
  return cut(text, CUTTERS)
}

const CUTTERS: ((text: string) => string[])[] = [
  sentencesOf,
  (text) => cutWhere(text, (word) => word.endsWith(';')),
  (text) => cutWhere(text, (word) => word.endsWith(',')),
  // A figure stays with its currency and with the unit after it.
  (text) =>
    cutWhere(text, (word) => !(CURRENCY.test(word) || /\d$/.test(word) || isShortened(word))),
  (text) => text.split(' '),
]

function isShortened(word: string): boolean {
  if (!word.endsWith('.')) return false
  const letters = word.slice(0, -1).replace(/^["'“‘(]+/, '')
  return INITIALS.test(letters) || ABBREVIATIONS.has(letters.toLowerCase())
}

function cutWhere(
  text: string,
  endsPart: (word: string, next: string, isFirst: boolean) => boolean,
): string[] {
  const words = text.split(' ')
  const parts: string[] = []
  let start = 0
  words.forEach((word, position) => {
    const next = words[position + 1]
    if (next !== undefined && !endsPart(word, next, position === start)) return
    parts.push(words.slice(start, position + 1).join(' '))
    start = position + 1
  })
  return parts
}

/** Joins neighbouring pieces for as long as they fit. */
function pack(pieces: string[], separator: string, maxCharacters: number): string[] {
  const parts: string[] = []
  for (const piece of pieces) {
    const last = parts.at(-1)
    const joined = last && last + separator + piece
    if (joined && joined.length <= maxCharacters) parts.splice(-1, 1, joined)
    else parts.push(piece)
  }
  return parts
}

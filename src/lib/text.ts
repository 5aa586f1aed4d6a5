/** Text on one line, without the control characters that terminals obey and Postgres refuses. */
export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}\p{Cs}\p{Bidi_Control}]+/gu, ' ').trim()
}

/** As `oneLine`, but it keeps line breaks and indentation. */
export function plainLines(text: string): string {
  return text.replace(/\r\n?/g, '\n').replace(/(?![\n\t])[\p{Cc}\p{Cs}\p{Bidi_Control}]/gu, '')
}

/** Office refuses a whole file for one character that XML does not allow. */
export function legalInXml(text: string): string {
  return plainLines(text).replace(/\p{Noncharacter_Code_Point}/gu, '')
}

/** A pattern that matches just this text, in JavaScript and in Postgres. */
export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
}

export function clip(text: string, maxCharacters: number): string {
  const characters = [...text]
  if (characters.length <= maxCharacters) return text
  const head = characters.slice(0, maxCharacters).join('')
  // Cut between words, so that 17.000 never becomes 17.
  const end = head.lastIndexOf(' ')
  return `${end > 0 ? head.slice(0, end) : characters.slice(0, maxCharacters - 1).join('')}…`
}

export function unique<Item>(items: Iterable<Item>): Item[] {
  return [...new Set(items)]
}

/** Each once, the smallest first. */
export function ascending(numbers: number[]): number[] {
  return unique(numbers).sort((a, b) => a - b)
}

export function sum(numbers: number[]): number {
  return numbers.reduce((total, one) => total + one, 0)
}

/** The share of their items that two sets have in common, from 0 to 1. */
export function overlapOf(one: Set<string>, other: Set<string>): number {
  const shared = [...one].filter((item) => other.has(item)).length
  return (2 * shared) / (one.size + other.size || 1)
}

/** Of items with one key, the last is kept, in the place of the first. */
export function uniqueBy<Item>(items: Item[], keyFor: (item: Item) => string): Item[] {
  return [...new Map(items.map((item) => [keyFor(item), item])).values()]
}

export function inGroups<Item>(items: Item[], size: number): Item[][] {
  const length = Math.ceil(items.length / size)
  return Array.from({ length }, (_, index) => items.slice(index * size, (index + 1) * size))
}

/** Neighbouring items in runs. An item starts a new one unless it continues the last. */
export function runsOf<Item>(
  items: Iterable<Item>,
  continues: (next: Item, run: [Item, ...Item[]]) => boolean,
): [Item, ...Item[]][] {
  const runs: [Item, ...Item[]][] = []
  for (const item of items) {
    const run = runs.at(-1)
    if (run && continues(item, run)) run.push(item)
    else runs.push([item])
  }
  return runs
}

/** Groups items in order, starting a new group whenever the next item would not fit. */
export function pack<Item>(items: Item[], fits: (group: Item[]) => boolean): Item[][] {
  return runsOf(items, (next, group) => fits([...group, next]))
}

/** The first items, as many as fit in the room together, but no fewer than `least`. */
export function firstThatFit<Item>(
  items: Item[],
  room: number,
  sizeOf: (item: Item) => number,
  least = 0,
): Item[] {
  let left = room
  const end = items.findIndex((item) => {
    left -= sizeOf(item)
    return left < 0
  })
  return end < 0 ? items : items.slice(0, Math.max(end, least))
}

/** Each list's first item, then each one's second, and so on. */
export function inTurn<Item>(lists: Item[][]): Item[] {
  const ranked = lists.flatMap((list) => list.map((item, rank) => ({ item, rank })))
  return ranked.sort((a, b) => a.rank - b.rank).map(({ item }) => item)
}

/** As YYYY-MM-DD, in UTC. */
export function isoDay(time: Date): string {
  return time.toISOString().slice(0, 10)
}

export function grouped<Item>(items: Item[], keyFor: (item: Item) => string): Item[][] {
  const groups = new Map<string, Item[]>()
  for (const item of items) {
    const group = groups.get(keyFor(item)) ?? []
    group.push(item)
    groups.set(keyFor(item), group)
  }
  return [...groups.values()]
}

export function timeOf(at: string | Date): string {
  return `${new Date(at).toISOString().slice(0, 16).replace('T', ' ')} UTC`
}

import { diffArrays } from 'diff'
import { giveWay } from '../../lib/give-way.ts'
import { overlapOf } from '../../lib/text.ts'

// Ways to tell which item of the older version is which of the newer. Each takes what the last left.

export type Sides<Item> = [older: Item, newer: Item]
export type Side = 0 | 1

export interface Pairing<Item> {
  /** From the older to the newer. */
  pairs: Map<Item, Item>
  /** Those with no partner yet, in their order. */
  left: Sides<Set<Item>>
}

/** Undefined for an item that is to be passed over. */
type KeyOf<Item> = (item: Item, side: Side) => string | undefined

/** Alignment takes about a millisecond for each edit. */
const ALIGNMENT_LIMITS = { maxEditLength: 3000, timeout: 20_000 }
const MAX_CANDIDATES = 24
const MAX_KEPT_CANDIDATES = 4

export function both<From, To>(
  [older, newer]: Sides<From>,
  change: (one: From, side: Side) => To,
): Sides<To> {
  return [change(older, 0), change(newer, 1)]
}

export function pairingOf<Item>(items: Sides<Item[]>): Pairing<Item> {
  return { pairs: new Map(), left: both(items, (some) => new Set(some)) }
}

function pair<Item>({ pairs, left }: Pairing<Item>, older: Item, newer: Item): void {
  pairs.set(older, newer)
  left[0].delete(older)
  left[1].delete(newer)
}

export async function byKey<Item>(
  items: Iterable<Item>,
  keyOf: (item: Item) => string | undefined,
): Promise<Map<string, Item[]>> {
  const groups = new Map<string, Item[]>()
  for (const item of items) {
    const key = keyOf(item)
    if (key !== undefined && !groups.get(key)?.push(item)) groups.set(key, [item])
    await giveWay()
  }
  return groups
}

/** Pairs those with equal keys. Several with one key go by their `featuresOf`, and then in order. */
export async function pairEqual<Item>(
  pairing: Pairing<Item>,
  keyOf: KeyOf<Item>,
  featuresOf?: (item: Item, side: Side) => Set<string>,
): Promise<void> {
  if (pairing.left.some(({ size }) => size === 0)) return
  const newer = await byKey(pairing.left[1], (item) => keyOf(item, 1))
  for (const [key, older] of await byKey(pairing.left[0], (item) => keyOf(item, 0))) {
    const group: Sides<Item[]> = [older, newer.get(key) ?? []]
    if (featuresOf && group[0].length * group[1].length > 1)
      await pairAlike(pairing, featuresOf, 0, { among: group })
    const [ones, others] = both(group, (some, side) =>
      some.filter((one) => pairing.left[side].has(one)),
    )
    for (const [at, one] of ones.entries()) {
      const other = others[at]
      if (other !== undefined) pair(pairing, one, other)
      await giveWay()
    }
  }
}

/** Pairs the longest run of equal keys that both have in the same order. Past its limits it pairs none. */
export async function pairInOrder<Item>(
  pairing: Pairing<Item>,
  keyOf: (item: Item) => string,
): Promise<void> {
  const all = both(pairing.left, (items) => [...items])
  const keys = both(all, (items) => new Set(items.map(keyOf)))
  // What only one side has cannot be paired, and would use up the edits.
  const [older, newer] = both(all, (items, side) =>
    items.filter((item) => keys[side ? 0 : 1].has(keyOf(item))),
  )
  const runs = await new Promise<{ added: boolean; removed: boolean; count: number }[] | undefined>(
    (callback) => diffArrays(older.map(keyOf), newer.map(keyOf), { ...ALIGNMENT_LIMITS, callback }),
  )
  let [from, to] = [0, 0]
  for (const { added, removed, count } of runs ?? []) {
    for (let n = 0; n < count; n++) {
      const [one, other] = [added ? undefined : older[from++], removed ? undefined : newer[to++]]
      if (one !== undefined && other !== undefined) pair(pairing, one, other)
    }
  }
}

interface Likeness<Item> {
  among?: Sides<Item[]>
  /** In place of the share of their features that two have in common. */
  score?(older: Item, newer: Item): number
}

/** Pairs the most alike first, down to `least`. Each is held only against those that share its rarest features. */
export async function pairAlike<Item>(
  pairing: Pairing<Item>,
  featuresOf: (item: Item, side: Side) => Set<string>,
  least: number,
  { among = both(pairing.left, (items) => [...items]), score }: Likeness<Item> = {},
): Promise<void> {
  if (among.some(({ length }) => length === 0)) return
  const holders = new Map<string, { item: Item; at: number; features: Set<string> }[]>()
  for (const [at, item] of among[1].entries()) {
    const holder = { item, at, features: featuresOf(item, 1) }
    for (const feature of holder.features)
      if (!holders.get(feature)?.push(holder)) holders.set(feature, [holder])
    await giveWay()
  }
  /** By likeness in hundredths, which spares a long sort. */
  const ranks = Array.from({ length: 101 }, (): Sides<Item>[] => [])
  for (const [at, older] of among[0].entries()) {
    const own = featuresOf(older, 0)
    const lists = [...own].map((one) => holders.get(one) ?? []).sort((a, b) => a.length - b.length)
    const scored = firstFew(lists)
      .map(({ item, features, at: place }) => ({
        item,
        likeness: score?.(older, item) ?? overlapOf(own, features),
        distance: Math.abs(place - at),
      }))
      .filter(({ likeness }) => likeness >= least)
      .sort((a, b) => b.likeness - a.likeness || a.distance - b.distance)
    for (const { item, likeness } of scored.slice(0, MAX_KEPT_CANDIDATES))
      ranks[Math.round(likeness * 100)]?.push([older, item])
    await giveWay()
  }
  for (const rank of ranks.toReversed()) {
    for (const [older, newer] of rank) {
      if (pairing.left[0].has(older) && pairing.left[1].has(newer)) pair(pairing, older, newer)
      await giveWay()
    }
  }
}

function firstFew<Item>(lists: Item[][]): Item[] {
  const few = new Set<Item>()
  for (const list of lists) {
    for (const item of list) if (few.add(item).size >= MAX_CANDIDATES) return [...few]
  }
  return [...few]
}

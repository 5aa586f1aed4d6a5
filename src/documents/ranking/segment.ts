/** A slot's number fits in a byte, and a segment sorts in a few milliseconds. */
export const SEGMENT_SIZE = 256

/** A small inverted index, at five bytes a key. It is filled once, and then only emptied. */
export interface Segment<Item> {
  /** A removed item leaves its slot empty. */
  items: (Item | undefined)[]
  /** Each item's length in terms. Scoring reads it here, since fetching the item is slow. */
  lengths: Uint16Array
  itemCount: number
  termCount: number
  /** Sorted. A key is repeated for each time that an item has it. */
  keys: Uint32Array
  /** The slot of each key's item. */
  slots: Uint8Array
  /** Keys and slots that have yet to be sorted in, each pair as one number. */
  unsorted: number[]
}

export function createSegment<Item>(): Segment<Item> {
  return {
    items: [],
    lengths: new Uint16Array(SEGMENT_SIZE),
    itemCount: 0,
    termCount: 0,
    keys: new Uint32Array(),
    slots: new Uint8Array(),
    unsorted: [],
  }
}

export function isFull({ items }: Segment<unknown>): boolean {
  return items.length === SEGMENT_SIZE
}

export function addItem<Item extends { length: number }>(
  segment: Segment<Item>,
  item: Item,
  keys: number[],
): void {
  const slot = segment.items.push(item) - 1
  segment.lengths[slot] = item.length
  segment.itemCount += 1
  segment.termCount += item.length
  for (const key of keys) segment.unsorted.push(key * SEGMENT_SIZE + slot)
  if (isFull(segment)) sortIn(segment)
}

export function removeItems<Item>(segment: Segment<Item>, isGone: (item: Item) => boolean): void {
  segment.items.forEach((item, slot) => {
    if (item === undefined || !isGone(item)) return
    segment.items[slot] = undefined
    segment.itemCount -= 1
    segment.termCount -= segment.lengths[slot] ?? 0
  })
}

/** Visits the slot of each item that has the key, with the number of times that it has it. */
export function visitHolders(
  segment: Segment<unknown>,
  key: number,
  visit: (slot: number, count: number) => void,
): void {
  if (segment.unsorted.length > 0) sortIn(segment)
  const { items, keys, slots } = segment
  let position = firstAtLeast(keys, key)
  while (position < keys.length && keys[position] === key) {
    const start = position
    const slot = slots[start] ?? 0
    while (position < keys.length && keys[position] === key && slots[position] === slot) position++
    if (items[slot] !== undefined) visit(slot, position - start)
  }
}

export function hasKey(segment: Segment<unknown>, key: number): boolean {
  let isHeld = false
  visitHolders(segment, key, () => {
    isHeld = true
  })
  return isHeld
}

function sortIn(segment: Segment<unknown>): void {
  const { keys, slots, unsorted } = segment
  const pairs = new Float64Array(unsorted.length + keys.length)
  pairs.set(unsorted)
  keys.forEach((key, position) => {
    pairs[unsorted.length + position] = key * SEGMENT_SIZE + (slots[position] ?? 0)
  })
  segment.keys = new Uint32Array(pairs.length)
  segment.slots = new Uint8Array(pairs.length)
  segment.unsorted = []
  pairs.sort().forEach((pair, position) => {
    const key = Math.floor(pair / SEGMENT_SIZE)
    segment.keys[position] = key
    segment.slots[position] = pair - key * SEGMENT_SIZE
  })
}

function firstAtLeast(keys: Uint32Array, key: number): number {
  let low = 0
  let high = keys.length
  while (low < high) {
    const middle = (low + high) >>> 1
    if ((keys[middle] ?? 0) < key) low = middle + 1
    else high = middle
  }
  return low
}

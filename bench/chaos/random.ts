import { createHash } from 'node:crypto'

/** Each purpose has its own sequence, so that one's timing does not change another's choices. */
export function createRandom(seed: number, purpose: string): Random {
  let drawn = 0
  function next(): number {
    drawn += 1
    return (
      createHash('sha256').update([seed, purpose, drawn].join()).digest().readUInt32BE() / 2 ** 32
    )
  }
  return {
    next,
    chance: (share) => next() < share,
    pick: (items) => items[Math.floor(next() * items.length)],
    shuffled: (items) =>
      items
        .map((item) => ({ item, place: next() }))
        .sort((one, other) => one.place - other.place)
        .map(({ item }) => item),
  }
}

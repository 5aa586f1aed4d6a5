import { giveWay } from '../../lib/give-way.ts'
import { overlapOf, runsOf } from '../../lib/text.ts'
import type { Difference } from '../../report/difference.ts'
import { isHeading } from '../document.ts'
import { type Found, MAX_LISTED, type Outcome } from './found.ts'
import {
  both,
  byKey,
  type Pairing,
  pairAlike,
  pairEqual,
  pairInOrder,
  pairingOf,
  type Side,
  type Sides,
} from './pairing.ts'
import { asBlocks, type Sentence } from './sentences.ts'
import { editsBetween, wordsIn } from './words.ts'

interface Change {
  type: Difference['type']
  runs: Sides<Sentence[]>
  oldSection?: string
}

/** Shares of their words: to be tried as parts of one sentence, to be one, and to be one that has moved too. */
const LIKENESS = { part: 0.25, near: 0.5, far: 0.7 }
/** A shorter sentence may stand elsewhere by chance. */
const MIN_MOVED_CHARACTERS = 25
/** A sentence may have been broken into so many blocks. */
const MAX_PARTS = 12
const MAX_TRIED = 200

export async function compareProse(all: Sides<Sentence[]>): Promise<Outcome> {
  const pairing = pairingOf(all)
  await pairInOrder(pairing, ({ key }) => key)
  const anchors = new Map(pairing.pairs)
  await pairEqual(pairing, ({ key }) => (key.length >= MIN_MOVED_CHARACTERS ? key : undefined))
  const gaps = gapsBetween(anchors, all)
  const edited: Sides<Sentence[]>[] = []
  for (const gap of gaps) for (const runs of await reflowedIn(gap, pairing)) edited.push(runs)
  for (const gap of gaps) for (const runs of await editedIn(gap, all, pairing)) edited.push(runs)
  await pairEqual(pairing, ({ key }) => key)
  await pairAlike(pairing, ({ wording }) => wordsIn(wording), LIKENESS.far)

  const moved: Sides<Sentence[]>[] = []
  const leftHeading = headingLeft(all)
  let shared = 0
  for (const older of all[0]) {
    const newer = pairing.pairs.get(older)
    if (newer && newer.key !== older.key) edited.push([[older], [newer]])
    else if (newer) shared += wordsIn(older.wording).size
    // Where two texts change places, one of them stays in order, and only its heading tells.
    if (newer?.key === older.key && (!anchors.has(older) || leftHeading([[older], [newer]])))
      addMove(moved, older, newer)
    await giveWay()
  }
  for (const runs of edited) {
    shared += likenessOf(runs) * wordsIn(wordingOf(runs[0])).size
    await giveWay()
  }
  const changes: Change[] = [
    ...[...edited, ...gaps.flatMap((gap) => replacedIn(gap, pairing))]
      .filter(([older, newer]) => lettersOf(older) !== lettersOf(newer))
      .map((runs): Change => ({ type: 'changed', runs, oldSection: leftHeading(runs) })),
    ...movesOf(moved),
    ...inParagraphs(pairing.left[0]).map((run): Change => ({ type: 'removed', runs: [run, []] })),
    ...inParagraphs(pairing.left[1]).map((run): Change => ({ type: 'added', runs: [[], run] })),
  ]
  const found = await described(changes, placesOf(all[0], anchors))
  return { found, count: changes.length, shared }
}

/** What lies between two sentences that stayed in place. */
function gapsBetween(
  anchors: Map<Sentence, Sentence>,
  all: Sides<Sentence[]>,
): Sides<Sentence[]>[] {
  const ends = [...anchors].map((anchor) => both(anchor, ({ index }) => index))
  ends.push(both(all, ({ length }) => length))
  return ends
    .map((end, n) =>
      both(all, (own, side) => own.slice((ends[n - 1]?.[side] ?? -1) + 1, end[side])),
    )
    .filter((gap) => gap.every(({ length }) => length > 0))
}

/** Takes the stretches that have the same letters, and are only broken elsewhere. */
async function reflowedIn(
  gap: Sides<Sentence[]>,
  { left }: Pairing<Sentence>,
): Promise<Sides<Sentence[]>[]> {
  const openingOf = ({ key }: Sentence): string => key.slice(0, 1)
  const openers = await byKey(gap[1], openingOf)
  const reflowed: Sides<Sentence[]>[] = []
  function sameFrom(starts: Sides<Sentence>): Sides<Sentence[]> | undefined {
    const runs = both(starts, (one) => [one])
    const letters = both(starts, ({ key }) => key)
    while (letters[0] !== letters[1]) {
      const side = letters[0].length < letters[1].length ? 0 : 1
      if (!letters[side ? 0 : 1].startsWith(letters[side])) return undefined
      const next = gap[side][starts[side].index - (gap[side][0]?.index ?? 0) + runs[side].length]
      if (!next) return undefined
      runs[side].push(next)
      letters[side] += next.key
    }
    return runs.every((run, side) => run.every((one) => left[side]?.has(one))) ? runs : undefined
  }
  for (const older of gap[0]) {
    const tried = openers.get(openingOf(older)) ?? []
    for (const [at, newer] of tried.slice(0, MAX_TRIED).entries()) {
      const runs = sameFrom([older, newer])
      if (!runs) continue
      reflowed.push(take(runs, left))
      tried.splice(0, at + 1)
      break
    }
    await giveWay()
  }
  return reflowed
}

function take(runs: Sides<Sentence[]>, left: Sides<Set<Sentence>>): Sides<Sentence[]> {
  for (const side of [0, 1] as const) for (const one of runs[side]) left[side].delete(one)
  return runs
}

/** Takes the sentences that were reworded. */
async function editedIn(
  gap: Sides<Sentence[]>,
  all: Sides<Sentence[]>,
  { left }: Pairing<Sentence>,
): Promise<Sides<Sentence[]>[]> {
  const seeds = pairingOf(both(gap, (own, side) => own.filter((one) => left[side].has(one))))
  await pairAlike(seeds, ({ wording }) => wordsIn(wording), LIKENESS.part)
  const edited: Sides<Sentence[]>[] = []
  for (const [older, newer] of seeds.pairs) {
    if (!left[0].has(older) || !left[1].has(newer)) continue
    const runs = grown([[older], [newer]], (side, index) => {
      const next = all[side][index]
      return next && left[side].has(next) ? [next] : []
    })
    await giveWay()
    if (likenessOf(runs) >= LIKENESS.near) edited.push(take(runs, left))
  }
  return edited
}

/** Adds neighbours for as long as that makes the two more alike, which undoes a break of line or page. */
function grown(
  runs: Sides<Sentence[]>,
  freeAt: (side: Side, index: number) => Sentence[],
): Sides<Sentence[]> {
  if (runs[0].length + runs[1].length > MAX_PARTS) return runs
  let [best, most] = [runs, likenessOf(runs)]
  for (const side of [0, 1] as const) {
    const run = runs[side]
    const start = run[0]?.index ?? 0
    const longer = [
      [...freeAt(side, start - 1), ...run],
      [...run, ...freeAt(side, start + run.length)],
    ]
    for (const own of longer.filter(({ length }) => length > run.length)) {
      const tried = both(runs, (other, at) => (at === side ? own : other))
      const likeness = likenessOf(tried)
      if (likeness > most) [best, most] = [tried, likeness]
    }
  }
  return best === runs ? runs : grown(best, freeAt)
}

/** Takes a gap in which one sentence has another's place, however unlike they are. */
function replacedIn(gap: Sides<Sentence[]>, { left }: Pairing<Sentence>): Sides<Sentence[]>[] {
  const isOneForOne = gap.every(([one, more], side) => one && !more && left[side]?.has(one))
  return isOneForOne ? [take(gap, left)] : []
}

/** The heading that a text has left for another, of those that both versions have. So a new name is no move. */
function headingLeft(all: Sides<Sentence[]>): (runs: Sides<Sentence[]>) => string | undefined {
  const known = both(all, (own) => new Set(own.map(({ sectionKey }) => sectionKey)))
  for (const side of [0, 1] as const)
    for (const { block, key } of all[side]) if (isHeading(block)) known[side].add(key)
  return (runs) =>
    runs.every(([one]) => one && known.every((keys) => keys.has(one.sectionKey)))
      ? otherHeading(runs)
      : undefined
}

function otherHeading([[older], [newer]]: Sides<Sentence[]>): string | undefined {
  const isOther = older?.section && newer?.section && older.sectionKey !== newer.sectionKey
  return isOther ? older.section : undefined
}

/** A heading that only its texts have passed has not moved itself. */
function movesOf(moved: Sides<Sentence[]>[]): Change[] {
  const moves = moved.map(
    (runs): Change => ({ type: 'moved', runs, oldSection: otherHeading(runs) }),
  )
  const passed = new Set(
    moves.flatMap(({ runs, oldSection }) => (oldSection ? runs.map(([one]) => one?.section) : [])),
  )
  return moves.filter(
    ({ runs: [run] }) => !run.every(({ block }) => isHeading(block) && passed.has(block.text)),
  )
}

/** Sentences that moved together are one move. A workbook's sheets have no order to keep. */
function addMove(moved: Sides<Sentence[]>[], older: Sentence, newer: Sentence): void {
  if (older.block.sheet && older.block.sheet === newer.block.sheet) return
  const last = moved.at(-1)
  const own: Sides<Sentence[]> = [[older], [newer]]
  const isNext = last && follows(older, last[0]) && follows(newer, last[1])
  if (!isNext || otherHeading(last) !== otherHeading(own)) moved.push(own)
  else both(last, (run, side) => run.push(side ? newer : older))
}

function inParagraphs(sentences: Set<Sentence>): Sentence[][] {
  return runsOf(sentences, (one, run) => follows(one, run) && run[0].block === one.block)
}

function follows({ index }: Sentence, run: Sentence[]): boolean {
  return run.at(-1)?.index === index - 1
}

/** For each older sentence, the newer block at which it would stand. */
function placesOf(older: Sentence[], anchors: Map<Sentence, Sentence>): number[] {
  let at = 0
  return older.map((one) => {
    at = anchors.get(one)?.at ?? at
    return at
  })
}

async function described(changes: Change[], places: number[]): Promise<Found[]> {
  const placeOf = ({ runs: [[older], [newer]] }: Change): number =>
    newer?.at ?? places[older?.index ?? 0] ?? 0
  const indexOf = ({ runs: [, [newer]] }: Change): number => newer?.index ?? 0
  const ordered = changes.toSorted((a, b) => placeOf(a) - placeOf(b) || indexOf(a) - indexOf(b))
  const found: Found[] = []
  for (const change of ordered.slice(0, MAX_LISTED)) {
    const { type, runs, oldSection } = change
    const first = runs[1][0] ?? runs[0][0]
    const [was, now] = both(runs, (run) => run.map(({ text }) => text).join(' '))
    found.push({
      type,
      of: first?.block.kind === 'table' ? 'caption' : 'text',
      was,
      now,
      ...(first?.section && { section: first.section }),
      ...(oldSection && { oldSection }),
      ...(type === 'changed' && { edits: editsBetween(...both(runs, wordingOf)) }),
      shown: both(runs, (run) => (run.length > 0 ? { blocks: asBlocks(run) } : undefined)),
      at: placeOf(change),
    })
    await giveWay()
  }
  return found
}

function likenessOf(runs: Sides<Sentence[]>): number {
  return overlapOf(...both(runs, (run) => wordsIn(wordingOf(run))))
}

function wordingOf(run: Sentence[]): string {
  return run.map(({ wording }) => wording).join(' ')
}

function lettersOf(run: Sentence[]): string {
  return run.map(({ key }) => key).join('')
}

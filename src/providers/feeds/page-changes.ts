import { READERS_VERSION } from '../../documents/parser.ts'
import { linesInBoth } from '../../documents/rewritten.ts'
import {
  type Control,
  keyOf,
  type PageParts,
  type PagePassage,
} from '../../documents/snapshots/snapshot.ts'
import { DAY_MS } from '../../lib/durations.ts'
import { clip, grouped, overlapOf } from '../../lib/text.ts'
import { isFromOtherReaders, type PageMemory } from './cursor.ts'
import type { NewsEntry } from './payloads.ts'

/** A change that comes again within this time is the page flipping. */
const FLIP_MS = 7 * DAY_MS
/** A version that stays this long is no flip, and is told after all. */
const SETTLED_MS = DAY_MS
const MAX_TOLD = 1000
/** Pairing takes time by the square. Any more are told as additions and removals. */
const MAX_PAIRED = 100
const MIN_LIKENESS = 0.4
const MAX_CONTROLS_CHARACTERS = 500

interface Change {
  now?: PagePassage
  before?: PagePassage
}

/** With no memory, nothing has changed. */
export function comparePage(
  known: PageMemory | undefined,
  { passages, controls, pictured }: PageParts,
  time: number,
): { memory: PageMemory; entries: NewsEntry[] } {
  const changes = known
    ? [
        ...changesSince(known, passages, pictured),
        ...controlChanges(known.controls ?? [], controls),
      ]
    : []
  const marks = changes.map(({ now, before }) => (now ? `+${now.key}` : `-${before?.key}`))
  const recent = Object.entries(known?.told ?? {}).filter(([, at]) => time - at < FLIP_MS)
  const renewed = new Map([...recent, ...marks.map((mark) => [mark, time] as const)])
  const told = Object.fromEntries([...renewed].sort((a, b) => b[1] - a[1]).slice(0, MAX_TOLD))

  const repeats = new Set(recent.map(([mark]) => mark))
  if (known && marks.length > 0 && marks.every((mark) => repeats.has(mark))) {
    const key = keyOf(...marks.toSorted())
    const held = known.held?.key === key ? known.held : { key, since: time }
    if (time - held.since < SETTLED_MS) return { memory: { ...known, told, held }, entries: [] }
  }
  const memory: PageMemory = {
    type: 'page',
    passages,
    controls,
    told,
    readersVersion: READERS_VERSION,
  }
  return { memory, entries: changes.map(entryOf) }
}

/** A button or a link that comes or goes does so with its text, which is told already. */
function controlChanges(earlier: Control[], later: Control[]): Change[] {
  const was = byPlace(earlier)
  return [...byPlace(later)].flatMap(([place, controls]) => {
    const others = was.get(place) ?? []
    const [now, before] = [onlyIn(controls, others), onlyIn(others, controls)]
    return now && others.length > 0 ? { now, before } : []
  })
}

function byPlace(controls: Control[]): Map<string | undefined, Control[]> {
  return new Map(grouped(controls, ({ place }) => place).map((group) => [group[0]?.place, group]))
}

function onlyIn(controls: Control[], others: Control[]): PagePassage | undefined {
  const shared = new Set(others.map(({ text }) => text))
  const own = controls.filter(({ text }) => !shared.has(text))
  const text = clip(
    own
      .map((control) => control.text)
      .sort()
      .join(' · '),
    MAX_CONTROLS_CHARACTERS,
  )
  return own[0] && { key: keyOf(own[0].place, text), text, under: own[0].under }
}

function entryOf({ now, before }: Change): NewsEntry {
  return { title: (now ?? before)?.under ?? '', text: now?.text ?? '', before: before?.text }
}

function changesSince(known: PageMemory, later: PagePassage[], pictured: string[]): Change[] {
  const { passages: earlier } = known
  const rewritten = new Set(
    isFromOtherReaders(known) ? rewrittenAmong(earlier, later, pictured) : [],
  )
  const changed = (others: PagePassage[], own: PagePassage[]): PagePassage[] =>
    missingFrom(others, own).filter((passage) => !rewritten.has(passage))
  const [added, removed] = [changed(earlier, later), changed(later, earlier)]
  const pairs = pairsOf(added.slice(0, MAX_PAIRED), removed.slice(0, MAX_PAIRED))
  const paired = new Set(pairs.values())
  return [
    ...added.map((now) => ({ now, before: pairs.get(now) })),
    ...removed.filter((before) => !paired.has(before)).map((before) => ({ before })),
  ]
}

/** A line does not move between two headings that both versions have: one plan's price is not another's. */
function rewrittenAmong(
  earlier: PagePassage[],
  later: PagePassage[],
  pictured: string[],
): PagePassage[] {
  const [was, now] = [byHeading(earlier), byHeading(later)]
  const isKept = (under: string): boolean => under !== '' && was.has(under) && now.has(under)
  const pictures = new Set(pictured)
  const textOf = ({ text }: PagePassage): string =>
    text
      .split(/(; |: | \| )/)
      .filter((cell) => !pictures.has(cell))
      .join('')
  const textsOf = (passages: PagePassage[] = []): string[] => passages.map(textOf)
  const loose = (passages: PagePassage[]): PagePassage[] =>
    passages.filter(({ under }) => !isKept(under))
  const inBoth = (one?: PagePassage[], other?: PagePassage[]): PagePassage[] => {
    const lines = linesInBoth(textsOf(one), textsOf(other))
    return [...(one ?? []), ...(other ?? [])].filter((passage) => lines.has(textOf(passage)))
  }
  return [
    ...[...was.keys()].filter(isKept).flatMap((under) => inBoth(was.get(under), now.get(under))),
    ...inBoth(loose(earlier), later),
    ...inBoth(earlier, loose(later)),
  ]
}

function byHeading(passages: PagePassage[]): Map<string, PagePassage[]> {
  const groups = grouped(passages, ({ under }) => under)
  return new Map(groups.map((group) => [group[0]?.under ?? '', group]))
}

function missingFrom(others: PagePassage[], passages: PagePassage[]): PagePassage[] {
  const keys = new Set(others.map(({ key }) => key))
  return passages.filter(({ key }) => !keys.has(key))
}

/** What each new passage has replaced. The most alike are paired first. */
function pairsOf(added: PagePassage[], removed: PagePassage[]): Map<PagePassage, PagePassage> {
  const earlier = removed.map((before) => ({ before, words: wordsOf(before) }))
  const candidates = added.flatMap((now) => {
    const own = wordsOf(now)
    return earlier
      .map(({ before, words }) => ({ now, before, likeness: overlapOf(own, words) }))
      .filter(({ before, likeness }) => likeness >= MIN_LIKENESS && isComparable(now, before))
  })
  const pairs = new Map<PagePassage, PagePassage>()
  const taken = new Set<PagePassage>()
  for (const { now, before } of candidates.sort((a, b) => b.likeness - a.likeness)) {
    if (pairs.has(now) || taken.has(before)) continue
    pairs.set(now, before)
    taken.add(before)
  }
  return pairs
}

/** One plan's price is never the old price of another. */
function isComparable(now: PagePassage, before: PagePassage): boolean {
  return now.under.replace(/\d/g, '') === before.under.replace(/\d/g, '')
}

/** A figure counts both as itself and as a figure, so that two bare prices are alike. */
function wordsOf({ text, under }: PagePassage): Set<string> {
  const words = `${under} ${text}`.toLowerCase().match(/\p{L}+|\d+(?:[.,]\d+)*/gu) ?? []
  return new Set(/\d/.test(text) ? [...words, '#'] : words)
}

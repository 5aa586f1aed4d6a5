import { canIgnore, counterKeyOf, isNoise, wordsOf } from '../../documents/snapshots/fields.ts'
import { type DataNode, outlineOf } from '../../documents/snapshots/snapshot.ts'
import { clip, grouped, overlapOf, unique } from '../../lib/text.ts'
import type { DataMemory } from './cursor.ts'
import type { NewsEntry } from './payloads.ts'

/** Pairing by likeness takes time by the square. Any more are told as additions and removals. */
const MAX_PAIRED = 200
const MIN_LIKENESS = 0.2
const MAX_LABEL_CHARACTERS = 60
const MAX_COUNTERS = 20
const STEP = ' › '
/** The keys that name a record, the best first. */
const NAMING = ['name', 'nama', 'title', 'judul', 'label', 'filename', 'sku', 'code', 'kode', 'id']

interface Pair {
  before?: DataNode
  now?: DataNode
}

interface Place {
  /** The nearest key above it. */
  key: string
  /** The keys that lead to it, with the names of the records among them. */
  path: string[]
}

type Change = Pair & Place

/** With no memory, nothing has changed. A value whose key the instruction names is never passed over. */
export function compareData(
  known: DataMemory | undefined,
  root: DataNode,
  at: number,
  volatile?: string[],
  instruction = '',
): { memory: DataMemory; entries: NewsEntry[] } {
  const memory: DataMemory = { type: 'data', root, at, volatile, counters: known?.counters }
  if (!known) return { memory, entries: [] }
  const ignored = new Set(volatile)
  const news = changesBetween(known.root, root).filter(({ before, now, key, path }) => {
    if (!before || !now || isNamedIn(instruction, key)) return true
    const counter = counterKeyOf(now.text, key, path.at(-2))
    if (counter && known.counters?.includes(counter) && numberOf(now) > numberOf(before))
      return isNamedIn(instruction, counter)
    if (ignored.has(path.join(STEP)) && canIgnore(key, now.text)) return false
    const [was, is] = [outlineOf(before), outlineOf(now)]
    return !isNoise(key, { text: was, at: known.at }, { text: is, at })
  })
  // Where some must be left out, the shallowest say most: "latest" before a release's checksums.
  const entries = news.sort((a, b) => a.path.length - b.path.length).map(entryOf)
  return { memory, entries }
}

/** The paths whose values differ in a read that follows straight on another. */
export function volatileIn(root: DataNode, again: DataNode): string[] {
  const changed = changesBetween(root, again).filter(
    ({ before, now, key }) => before && now && canIgnore(key, now.text),
  )
  return unique(changed.map(({ path }) => path.join(STEP)))
}

/** The keys that seem to be those of counters, as many as a reply can name. */
export function countersIn(root: DataNode): string[] {
  const within = ({ name: parent, children = [] }: DataNode): string[] =>
    children.flatMap((child) =>
      child.children
        ? within(child)
        : (counterKeyOf(child.text, child.name || parent, parent) ?? []),
    )
  return unique(within(root)).slice(0, MAX_COUNTERS)
}

function isNamedIn(instruction: string, key: string): boolean {
  return wordsOf(key) !== '' && ` ${wordsOf(instruction)} `.includes(` ${wordsOf(key)} `)
}

function numberOf({ text }: DataNode): number {
  return Number(text.replaceAll(',', ''))
}

function entryOf({ before, now, path }: Change): NewsEntry {
  const textOf = (node?: DataNode): string | undefined => node && (outlineOf(node) || '[]')
  return { title: path.join(STEP), text: textOf(now) ?? '', before: textOf(before) }
}

function changesBetween(
  before: DataNode | undefined,
  now: DataNode | undefined,
  { key, path }: Place = { key: '', path: [] },
): Change[] {
  if (before?.hash === now?.hash) return []
  if (!before?.children || !now?.children) return [{ before, now, key, path }]
  const [was, is] = [byKey(before.children, nameOf), byKey(now.children, nameOf)]
  return unique([...is.keys(), ...was.keys()]).flatMap((name) => {
    const [earlier = [], later = []] = [was.get(name), is.get(name)]
    const isList = !name || earlier.length > 1 || later.length > 1
    const pairs = isList ? paired(earlier, later) : [{ before: earlier[0], now: later[0] }]
    return pairs.flatMap((pair) => {
      const label = isList ? labelOf(pair) : keptName(pair)
      return changesBetween(pair.before, pair.now, {
        key: name || key,
        path: [...path, name, label ? clip(label, MAX_LABEL_CHARACTERS) : ''].filter(Boolean),
      })
    })
  })
}

/** Which record of a list was which, wherever it stands: by its content, its name, its id, or its likeness. */
function paired(earlier: DataNode[], later: DataNode[]): Pair[] {
  const [was, is] = [new Set(earlier), new Set(later)]
  const pairs: Pair[] = []
  const pair = (before: DataNode, now: DataNode): void => {
    if (!was.has(before) || !is.has(now)) return
    was.delete(before)
    is.delete(now)
    pairs.push({ before, now })
  }
  const same = byKey(earlier, ({ hash }) => hash)
  for (const now of later) {
    const before = same.get(now.hash)?.pop()
    if (before) pair(before, now)
  }
  for (const keyFor of [recordName, (node: DataNode) => fieldOf(node, 'id')]) {
    const [olds, news] = [byKey([...was], keyFor), byKey([...is], keyFor)]
    for (const [key, [now, twin]] of news) {
      const [before, other] = olds.get(key) ?? []
      if (key && before && now && !twin && !other) pair(before, now)
    }
  }
  for (const { before, now } of likeliest([...was], [...is])) pair(before, now)
  const added = [...is].map((now) => ({ now }))
  return [...pairs, ...added, ...[...was].map((before) => ({ before }))]
}

/** One plan's price is never the old price of another, so their names must agree. */
function likeliest(earlier: DataNode[], later: DataNode[]): Required<Pair>[] {
  const described = (nodes: DataNode[]) =>
    nodes
      .slice(0, MAX_PAIRED)
      .map((node) => ({ node, name: recordName(node), has: traitsOf(node) }))
  const olds = described(earlier)
  const floor = earlier.length === 1 && later.length === 1 ? 0 : MIN_LIKENESS
  return described(later)
    .flatMap(({ node: now, name, has }) =>
      olds
        .filter((old) => old.name === name)
        .map((old) => ({ before: old.node, now, likeness: overlapOf(has, old.has) })),
    )
    .filter(({ likeness }) => likeness >= floor)
    .sort((a, b) => b.likeness - a.likeness)
}

/** Words say more than figures about which record it is, so they count twice. */
function traitsOf({ children, text: outline }: DataNode): Set<string> {
  const fields = children?.map(({ name, hash, text }) => [name + hash, text] as const)
  const traits = fields ?? outline.split('; ').map((part) => [part, part] as const)
  return new Set(traits.flatMap(([key, text]) => (isWorded(text) ? [key, `+${key}`] : key)))
}

/** A record with no name is known by the words that it has kept. */
function labelOf({ before, now }: Pair): string | undefined {
  const record = now ?? before
  const kept = now?.children?.filter(
    ({ hash, text }) => isWorded(text) && before?.children?.some((old) => old.hash === hash),
  )
  return (
    (record && recordName(record)) ||
    kept
      ?.slice(0, 2)
      .map(({ text }) => text)
      .join(', ')
  )
}

/** XML does not say that a lone element is a record of a list. */
function keptName({ before, now }: Pair): string | undefined {
  return before && now && recordName(before) === recordName(now) ? recordName(now) : undefined
}

function recordName(node: DataNode): string {
  return NAMING.map((key) => fieldOf(node, key)).find(Boolean) ?? ''
}

function fieldOf({ children }: DataNode, key: string): string {
  return children?.find(({ name }) => wordsOf(name) === key)?.text ?? ''
}

function isWorded(text: string): boolean {
  return /\p{L}{2}/u.test(text) && !/^(?:true|false|null)$/.test(text)
}

function nameOf({ name }: DataNode): string {
  return name
}

function byKey(nodes: DataNode[], keyFor: (node: DataNode) => string): Map<string, DataNode[]> {
  return new Map(grouped(nodes, keyFor).map((group) => [group[0] ? keyFor(group[0]) : '', group]))
}

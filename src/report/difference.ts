import type { Messages } from '../i18n/en.ts'
import { clip } from '../lib/text.ts'

/** A stretch that was replaced. One side is empty where words were only put in or taken out. */
export interface Edit {
  was: string
  now: string
}

/** One thing in which two versions differ. `was` is empty for what was added, and `now` for what was removed. */
export interface Difference extends Edit {
  type: 'changed' | 'added' | 'removed' | 'moved'
  of:
    | 'text'
    | 'caption'
    | 'cell'
    | 'row'
    | 'column'
    | 'section'
    | 'table'
    | 'sheet'
    | 'margin'
    | 'link'
  /** The heading that it stands under, or its table's. For a link, its words. */
  section?: string
  /** The heading that a text stood under, if that was another. */
  oldSection?: string
  row?: string
  column?: string
  /** The words that changed within a text. */
  edits?: Edit[]
  /** What a cell means in each version, where it is written the same. */
  values?: [number, number]
}

export interface Tally {
  /** What the older and the newer are called. */
  names: [string, string]
  /** Null if they are not versions of one another. */
  count: number | null
}

/** A comparison as a run stores it: its first differences, with the passages that show them. */
export interface StoredComparison extends Tally {
  cites: string[]
  differences: (Difference & { cites: string[] })[]
}

const MAX_QUOTED_CHARACTERS = 240
const MAX_NAME_CHARACTERS = 80
const MAX_EDITS = 6

export function tallyText({ names, count }: Tally, { comparing }: Messages): string {
  if (count === null) return comparing.unrelated(...names)
  return count === 0 ? comparing.same(...names) : comparing.found(count, ...names)
}

/** A text too long to quote twice is given by its opening and its edits. */
export function differenceText(difference: Difference, { comparing, locale }: Messages): string {
  const { type, of, was, now, section, oldSection, row, column, values, edits = [] } = difference
  const quoted = (text: string): string =>
    text ? `“${clip(text, MAX_QUOTED_CHARACTERS)}”` : comparing.nothing
  const change = (edit: Edit): string => `${quoted(edit.was)} → ${quoted(edit.now)}`
  const place = [section, row, column].flatMap((name) =>
    name ? clip(name, MAX_NAME_CHARACTERS) : [],
  )
  const from = oldSection ? `${clip(oldSection, MAX_NAME_CHARACTERS)} → ` : ''
  const lead = comparing.lead(of, type) + (place.length > 0 ? ` (${from}${place.join(' · ')})` : '')
  if (values) {
    const [older, newer] = values.map((value) =>
      value.toLocaleString(locale, { useGrouping: false, maximumSignificantDigits: 15 }),
    )
    return `${lead}: ${quoted(was)} (= ${older}) → ${quoted(now)} (= ${newer})`
  }
  if (type !== 'changed' && (!was || !now || of === 'text')) return `${lead}: ${quoted(now || was)}`
  if (edits.length === 0 || was.length + now.length <= MAX_QUOTED_CHARACTERS)
    return `${lead}: ${change(difference)}`
  const more = edits.length > MAX_EDITS ? [comparing.moreEdits(edits.length - MAX_EDITS)] : []
  const listed = [...edits.slice(0, MAX_EDITS).map(change), ...more]
  return `${lead}: ${listed.join('; ')}, ${comparing.within} ${quoted(now)}`
}

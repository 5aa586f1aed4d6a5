import { INDONESIAN_ZONES } from '../describe.ts'
import { type Parsed, phrase, refuse, type Taken } from './phrases.ts'

const OPENING = String.raw`,? ?(?:in )?\(?`
const CONTINENT = /^(?:africa|america|antarctica|asia|atlantic|australia|europe|indian|pacific)\//i

// ICT, CAT and WAT are left out: they start topics far more often than they name a zone.
const FOREIGN = '[ecmp][sd]t|et|[ce]es?t|[bijk]st|a[ecw][sd]t|nz[sd]t|sgt|hkt|myt|pht|msk'
const OFFSET = String.raw`(?:(?:etc/)?(?:gmt|utc)(?: ?\+ ?| ?[−–-])|\+|-(?=\d\d:?[03]0))\d[\d:]{0,4}`
const PLACES = [
  ...Intl.supportedValuesOf('timeZone').map((zone) => zone.replace(/.*\//, '').replace(/_/g, ' ')),
  ...['eastern', 'central', 'mountain', 'pacific', 'uk', 'bali', 'indonesia', 'singapura'],
].join('|')

export const takeAbbreviatedZone = phrase(String.raw`${OPENING}(?<name>wib|wita|wit|utc|gmt)\)?`)
const takeIanaName = phrase(String.raw`${OPENING}(?<name>[a-z]{2,12}(?:/[a-z_-]{2,30}){1,2})\)?`)
const takeUnusable = phrase(
  `${OPENING}(?<name>${OFFSET}|${FOREIGN}|(?:${PLACES}) time|waktu (?:${PLACES}))`,
)
const takePacific = phrase(`${OPENING}(?<name>pt)`)

/** `before` is the schedule so far. PT is Pacific Time after "9am", and otherwise a company. */
export function readZone(text: string, before: string): Parsed<{ zone: string }> {
  const unusable = takeUnusable(text) ?? (/[ap]\.?m\.?$/i.test(before) && takePacific(text))
  if (unusable) return refuseZone(unusable)
  const abbreviated = takeAbbreviatedZone(text)
  if (abbreviated) {
    const zones = INDONESIAN_ZONES[abbreviated.groups.name?.toUpperCase() ?? '']
    return { zone: zones?.[0] ?? 'UTC', rest: abbreviated.rest }
  }
  const named = takeIanaName(text)
  if (!named) return undefined
  const { name = '' } = named.groups
  const zone = ianaName(name)
  if (zone) return { zone, rest: named.rest }
  return CONTINENT.test(name) ? refuseZone(named) : undefined
}

function refuseZone({ groups }: Taken): Parsed<never> {
  return refuse((words) => words.unknownZone(groups.name ?? ''))
}

function ianaName(typed: string): string | undefined {
  try {
    const known = new Intl.DateTimeFormat('en', { timeZone: typed }).resolvedOptions().timeZone
    // Intl answers with a city's former name, such as Asia/Calcutta for Asia/Kolkata.
    const isRenamed = CONTINENT.test(typed) && known.toLowerCase() !== typed.toLowerCase()
    return isRenamed ? capitalised(typed) : known
  } catch {
    return undefined
  }
}

function capitalised(name: string): string {
  return name.toLowerCase().replace(/(?<![a-z])[a-z]/g, (letter) => letter.toUpperCase())
}

import type { Language } from '../i18n/language.ts'
import { messages } from '../i18n/messages.ts'
import { DAY_MS } from '../lib/durations.ts'
import { isoDay, oneLine } from '../lib/text.ts'
import { isUrl } from '../lib/urls.ts'
import { siteNamesIn } from './links.ts'
import { AREAS, narrowedTo, type Scope } from './scope.ts'
import type { Area } from './source.ts'

// `site:`, `since:` and `in:` in what people write.

export const OPERATOR =
  /(?<![\p{L}\d/–—-])([-–—]{0,2})(site|situs|since|sejak|in|di):["“]?([^\s"”)`]+)["”]?/giu
/** Near misses, of which all or part would be passed over, or taken the wrong way. */
const MISTYPED =
  /(?<![\p{L}\d])(?:[-–]?(?:site|situs)(?::(?:\S+,)? | ?=| :)|[-–] (?:site|situs):)(?<site>\S+)|\b(?:since|sejak): \d\S*/giu
const AREA_NAMES: Record<string, Area> = {
  thread: 'thread',
  utas: 'thread',
  library: 'library',
  pustaka: 'library',
  perpustakaan: 'library',
  web: 'web',
  internet: 'web',
}
const AREA = `(?:${Object.keys(AREA_NAMES).join('|')})\\b`
/** "Growth in: web advertising" is prose, so one with a space counts only at either end of a text. */
const MISTYPED_AREA = new RegExp(
  `^(?:in|di): ${AREA}|(?<!\\S)(?:in|di)(?:: ${AREA}(?=\\W*$)|(?:=| :|:\\S+, )${AREA})`,
  'i',
)
/** Lifts an operator that was given earlier in the thread. */
const ANY = /^(?:any|all|semua|bebas)$/i
const SITE = /^[\p{L}\d-]+(?:\.[\p{L}\d-]+)*(?:\/\S*)?$/u
const DATE = /^(\d{4})(?:[-/](\d\d?)(?:[-/](\d\d?))?)?$/
const DAYS_IN: Record<string, number> = { d: 1, w: 7, m: 30, y: 365 }

interface Operator {
  written: string
  name: 'sites' | 'notSites' | 'since' | 'areas' | 'notAreas'
  /** Undefined for one that cannot be read. Empty for `any`. */
  values: string[] | undefined
}

/** A later `site:`, `since:` or `in:` replaces an earlier one, and those with a minus add up. */
export function withOperators(scope: Scope, text: string, today: Date): Scope {
  const operators = operatorsIn(text, today)
  const given = (wanted: Operator['name']): string[] | undefined => {
    const own = operators.filter(({ name, values }) => name === wanted && values)
    return own.length > 0 ? own.flatMap(({ values = [] }) => values) : undefined
  }
  const since = given('since')
  const [areas, notAreas] = [given('areas'), given('notAreas')]
  const next = {
    ...scope,
    sites: given('sites') ?? scope.sites,
    notSites: [...scope.notSites, ...(given('notSites') ?? [])],
    since: since ? since.at(-1) : scope.since,
  }
  if (areas) next.areas = areas.length > 0 ? AREAS.filter((one) => areas.includes(one)) : undefined
  const left = AREAS.filter((one) => !notAreas?.includes(one))
  return notAreas ? narrowedTo(next, left) : next
}

export function withoutOperators(text: string): string {
  return oneLine(text.replace(OPERATOR, ' '))
}

/** What to tell a person whose operator cannot be read. Passing it over would widen the search. */
export function operatorRefusal(text: string, language: Language): string | undefined {
  const bad = operatorsIn(text, new Date()).find(({ values }) => !values)
  const { badSince, badSite, badArea } = messages[language].intake
  const refusals = {
    since: badSince,
    sites: badSite,
    notSites: badSite,
    areas: badArea,
    notAreas: badArea,
  }
  if (bad) return refusals[bad.name](bad.written)
  const [mistyped] = MISTYPED_AREA.exec(text) ?? []
  if (mistyped) return badArea(mistyped)
  for (const { 0: written, groups: { site } = {} } of text.matchAll(MISTYPED)) {
    if (!site) return badSince(written)
    if (siteNamesIn(site).length > 0 && !site.includes(':')) return badSite(written)
  }
  return undefined
}

function operatorsIn(text: string, today: Date): Operator[] {
  return [...text.matchAll(OPERATOR)].map(([written, minus, word = '', given = '']) => {
    const value = given.replace(/[.,;?!*_]{1,5}$/, '')
    const name = nameOf(word, Boolean(minus))
    if (ANY.test(value) && !minus) return { written, name, values: [] }
    const read = name === 'areas' || name === 'notAreas' ? areaOf : siteOf
    const values = name === 'since' ? [dayOf(value, today)] : value.split(',').map(read)
    const isRead = values.every(Boolean) && !(minus && name === 'since')
    return { written, name, values: isRead ? values : undefined }
  })
}

function nameOf(word: string, hasMinus: boolean): Operator['name'] {
  if (/^sit/i.test(word)) return hasMinus ? 'notSites' : 'sites'
  if (/^(?:in|di)$/i.test(word)) return hasMinus ? 'notAreas' : 'areas'
  return 'since'
}

/** Empty if it is no area. */
function areaOf(written: string): string {
  return Object.entries(AREA_NAMES).find(([name]) => name === written.toLowerCase())?.[1] ?? ''
}

/** Empty if it is no site. One word is a site only if it is an ending, as in `site:id`. */
function siteOf(written: string): string {
  const site = written.toLowerCase().replace(/^(?:https?:\/\/)?(?:\*?\.|www\.)?|[/*]+$/g, '')
  const [host = '', ...path] = site.replace(/:\d+(?=\/|$)/, '').split('/')
  const isHost = SITE.test(host) && (host.includes('.') || siteNamesIn(`a.${host}`).length > 0)
  if (!isHost || !isUrl(`http://${host}`)) return ''
  return [new URL(`http://${host}`).hostname, ...path].join('/')
}

/** Empty if it is no date, or lies in the future. */
function dayOf(written: string, today: Date): string {
  const [, count, unit = ''] = /^(\d{1,3})([dwmy])$/.exec(written.toLowerCase()) ?? []
  const daysAgo = Number(count) * (DAYS_IN[unit] ?? 0)
  if (count) return isoDay(new Date(today.getTime() - daysAgo * DAY_MS))
  const [, year, month = '1', day = '1'] = DATE.exec(written) ?? []
  const date = [year, month.padStart(2, '0'), day.padStart(2, '0')].join('-')
  return new Date(date).toJSON()?.startsWith(date) && new Date(date) <= today ? date : ''
}

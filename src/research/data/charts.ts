import { grouped, unique } from '../../lib/text.ts'
import { lengthOf } from '../../report/tables/period.ts'
import { agree, keyOf, type Measured, thingOf, unitOf } from './measured.ts'

export interface Plot {
  type: 'line' | 'bar'
  points: Measured[]
  omitsDisputed: boolean
  omitted?: number
}

const USUAL_CHARTS = 3
const WORDS_PER_CHART = 600
const MIN_POINTS_IN_LINE = 3
const MAX_LINES = 5
/** Of more, the highest and the lowest are drawn. */
const MAX_BARS = 16

/** A longer report may have more. A chart takes room, so one with a length to keep may have fewer. */
export function chartsAllowed(words: number, hasLength: boolean): number {
  return Math.max(Math.round(words / WORDS_PER_CHART), hasLength ? 1 : USUAL_CHARTS)
}

/**
 * The series and comparisons among some measurements. Each must show two figures that `isTold`.
 * `shown` has what each table or section is about. A plot keeps to one of those, unless none gives one of its kind.
 */
export function plotsOf(
  all: Measured[],
  isTold: (one: Measured) => boolean,
  most = USUAL_CHARTS,
  shown: Measured[][] = [],
): Plot[] {
  const own = shown.flatMap((some) => plotsIn(some, isTold))
  const kinds = new Set(own.flatMap(({ points }) => points.map(kindOf)))
  const rest = all.filter(
    (one) => !kinds.has(kindOf(one)) || !shown.some((some) => some.includes(one)),
  )
  const latest = ({ points }: Plot): string => points.at(-1)?.period ?? ''
  const ranked = [...own, ...plotsIn(rest, isTold)].sort(
    (a, b) => b.points.length - a.points.length || latest(b).localeCompare(latest(a)),
  )
  const plots: Plot[] = []
  for (const plot of ranked) if (!plots.some((drawn) => repeats(plot, drawn))) plots.push(plot)
  return plots.slice(0, most)
}

/** Equal for what may share a chart. */
export function kindOf(one: Measured): string {
  return `${keyOf(one.measure)} in ${unitOf(one)}`
}

function plotsIn(some: Measured[], isTold: (one: Measured) => boolean): Plot[] {
  const kinds = grouped(some, kindOf)
  const isRelevant = ({ points }: Plot): boolean => points.filter(isTold).length >= 2
  const lines = kinds.flatMap(linesIn).filter(isRelevant)
  // The one subject that has a line is often the total of the bars. Without several, bars would mislead.
  const totals = lines.filter(({ points }) => unique(points.map(thingOf)).length === 1)
  const isTotal = (one: Measured): boolean => totals.some(({ points }) => points.includes(one))
  const bars = kinds
    .flatMap((kind) => barsIn(kind.filter((one) => !isTotal(one))))
    .filter(isRelevant)
  return [...lines, ...bars]
}

/** Whether most of a plot is in another: the same figures under other names, the same bars for another period, or more bars of the same comparison. */
function repeats(plot: Plot, other: Plot): boolean {
  const isMostlyShared = (nameOf: (one: Measured) => string): boolean => {
    const [own, drawn] = [unique(plot.points.map(nameOf)), other.points.map(nameOf)]
    return own.filter((name) => drawn.includes(name)).length * 2 > own.length
  }
  return (
    isMostlyShared((one) => `${one.period} ${one.value} ${unitOf(one)}`) ||
    (plot.type === 'bar' &&
      other.type === 'bar' &&
      (isMostlyShared(thingOf) || isMostlyShared((one) => `${kindOf(one)} ${one.period}`)))
  )
}

function linesIn(kind: Measured[]): Plot[] {
  return grouped(kind, ({ period }) => lengthOf(period)).flatMap((ofLength) => {
    const { points, disputed } = settled(ofLength)
    const periods = unique(points.map(({ period }) => period)).sort()
    // A line breaks where a period is missing, so without two in a row it would be only dots.
    const isJoined = (series: Measured[]): boolean => {
      const places = series.map(({ period }) => periods.indexOf(period))
      return places.some((at) => places.includes(at + 1))
    }
    const all = grouped(points, ({ subject }) => keyOf(subject))
      .filter(isJoined)
      .sort((a, b) => b.length - a.length)
    const series = all.slice(0, MAX_LINES)
    if ((series[0]?.length ?? 0) < MIN_POINTS_IN_LINE) return []
    const subjects = series.flat().map(({ subject }) => keyOf(subject))
    return {
      type: 'line' as const,
      points: series.flat().sort((a, b) => a.period.localeCompare(b.period)),
      omitsDisputed: disputed.some(({ subject }) => subjects.includes(keyOf(subject))),
      ...(all.length > MAX_LINES && { omitted: all.length - MAX_LINES }),
    }
  })
}

function barsIn(kind: Measured[]): Plot[] {
  return grouped(kind, ({ period }) => period).flatMap((inPeriod) => {
    const { points, disputed } = settled(inPeriod)
    if (points.length < 2) return []
    const sorted = points.sort((a, b) => b.value - a.value)
    const omitted = Math.max(0, sorted.length - MAX_BARS)
    return {
      type: 'bar' as const,
      points: sorted.toSpliced(MAX_BARS / 2, omitted),
      omitsDisputed: disputed.length > 0,
      ...(omitted > 0 && { omitted }),
    }
  })
}

/**
 * One point for each subject and period, the least rounded. A chart takes no side in a dispute but
 * that of official statistics.
 */
function settled(all: Measured[]): { points: Measured[]; disputed: Measured[] } {
  const groups = grouped(all, ({ subject, period }) => `${keyOf(subject)} ${period}`).map(
    (group) =>
      group.some((one) => one.isOfficial) ? group.filter((one) => one.isOfficial) : group,
  )
  const isAgreed = (group: Measured[]): boolean =>
    group.every((one) => group.every((other) => agree(one, other)))
  const digits = ({ value }: Measured): number => value.toExponential().indexOf('e')
  const isOcr = ({ given }: Measured): number =>
    Number(given.every(({ found }) => found.evidence.isOcr))
  return {
    points: groups
      .filter(isAgreed)
      .flatMap((group) =>
        group.toSorted((a, b) => digits(b) - digits(a) || isOcr(a) - isOcr(b)).slice(0, 1),
      ),
    disputed: groups.filter((group) => !isAgreed(group)).flat(),
  }
}

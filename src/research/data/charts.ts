import { grouped } from '../../lib/text.ts'
import { lengthOf } from '../../report/tables/period.ts'
import { agree, keyOf, type Measured, unitOf } from './measured.ts'

export interface Plot {
  type: 'line' | 'bar'
  points: Measured[]
  omitsDisputed: boolean
}

const MAX_CHARTS = 3
const MIN_POINTS_IN_LINE = 3
const MAX_LINES = 5
const MAX_BARS = 12

/** The series and comparisons among some measurements. Each must show two figures that `isTold`. */
export function plotsOf(all: Measured[], isTold: (one: Measured) => boolean): Plot[] {
  const kinds = grouped(all, (one) => `${keyOf(one.measure)} in ${unitOf(one)}`)
  const isRelevant = ({ points }: Plot): boolean => points.filter(isTold).length >= 2
  const lines = kinds.flatMap(linesIn).filter(isRelevant)
  const isDrawn = (one: Measured): boolean => lines.some(({ points }) => points.includes(one))
  // What has a line of its own is often the total of the bars.
  const bars = kinds
    .flatMap((kind) => barsIn(kind.filter((one) => !isDrawn(one))))
    .filter(isRelevant)
  return [...lines, ...bars].sort((a, b) => b.points.length - a.points.length).slice(0, MAX_CHARTS)
}

function linesIn(kind: Measured[]): Plot[] {
  return grouped(kind, ({ period }) => lengthOf(period)).flatMap((ofLength) => {
    const { points, disputed } = settled(ofLength)
    const series = grouped(points, ({ subject }) => keyOf(subject))
      .filter((one) => one.length >= 2)
      .sort((a, b) => b.length - a.length)
      .slice(0, MAX_LINES)
    if ((series[0]?.length ?? 0) < MIN_POINTS_IN_LINE) return []
    const subjects = series.flat().map(({ subject }) => keyOf(subject))
    return {
      type: 'line' as const,
      points: series.flat().sort((a, b) => a.period.localeCompare(b.period)),
      omitsDisputed: disputed.some(({ subject }) => subjects.includes(keyOf(subject))),
    }
  })
}

function barsIn(kind: Measured[]): Plot[] {
  return grouped(kind, ({ period }) => period).flatMap((inPeriod) => {
    const { points, disputed } = settled(inPeriod)
    const sorted = points.sort((a, b) => b.value - a.value).slice(0, MAX_BARS)
    return sorted.length >= 2
      ? { type: 'bar' as const, points: sorted, omitsDisputed: disputed.length > 0 }
      : []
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

export interface Figure {
  name: string
  /** Undefined if the run gave nothing to measure, which is no pass. */
  value: number | undefined
  atMost: number
  unit: '' | ' s'
  details: string
}

const MAX_NAMED = 5

export function noneOf(name: string, found: string[]): Figure {
  return {
    name,
    value: found.length,
    atMost: 0,
    unit: '',
    details: found.slice(0, MAX_NAMED).join('; '),
  }
}

export function slowestOf(name: string, seconds: number[], atMost: number): Figure {
  const sorted = seconds.toSorted((one, other) => one - other)
  const median = sorted[Math.floor(sorted.length / 2)]
  const details =
    median === undefined ? '' : `slowest of ${sorted.length}; median ${median.toFixed(1)} s`
  return { name, value: sorted.at(-1), atMost, unit: ' s', details }
}

export function isMet({ value, atMost }: Figure): boolean {
  return value !== undefined && value <= atMost
}

export function lineOf(figure: Figure): string {
  const { name, value, atMost, unit, details } = figure
  const shown = value === undefined ? 'no sample' : `${value.toFixed(unit ? 2 : 0)}${unit}`
  const verdict = `${isMet(figure) ? 'met' : 'MISSED'}: at most ${atMost}${unit}`
  return `  ${name.padEnd(34)}${shown.padStart(9)}  ${verdict.padEnd(21)} ${details}`.trimEnd()
}

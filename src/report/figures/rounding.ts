import type { Amount, Mention } from './mention.ts'

export type Interval = readonly [low: number, high: number]

/** However coarse the last digit, rounding may not move a value further than this share of it. */
const MOST_ROUNDING = 0.1
/** A bare "17,000" does not announce that it was rounded, so it gets less room, and 8,500 is no rounding of 8,412. */
const MOST_UNANNOUNCED_ROUNDING = 0.025
/** "More than 100" is true of a million, but it is not a report of it. */
const MOST_BEYOND_BOUND = 0.5

/** The values, before scale and unit, of which a written amount is an honest report. */
export function honestValues(amount: Amount, { bound, scale }: Mention): Interval {
  const { value } = amount
  const roundStep = roundStepOf(amount)
  const around = (room: number): Interval => [value - room, value + room]
  const half = (step: number, most: number): number => Math.min(step / 2, value * most)
  const beyond = Math.min(Math.max(roundStep, value * MOST_ROUNDING), value * MOST_BEYOND_BOUND)
  switch (bound) {
    case 'above':
      return [value, value + beyond]
    case 'below':
      return [value - beyond, value]
    case 'nearly':
      return [value - Math.min(roundStep, value * MOST_ROUNDING), value]
    case 'about':
      return around(half(roundStep, MOST_ROUNDING))
    case undefined: {
      const isLarge = value * (scale ?? 1) >= 1000 && value % 10 === 0
      const byZeros = isLarge
        ? half(10 ** Math.floor(Math.log10(roundStep)), MOST_UNANNOUNCED_ROUNDING)
        : 0
      return around(Math.max(half(amount.step, MOST_ROUNDING), byZeros))
    }
  }
}

/** The coarsest step that a whole number could have been rounded to: 1,000 for 17,000, 5 for 25. */
function roundStepOf({ value, step }: Amount): number {
  if (step !== 1 || value === 0) return step
  let power = 1
  while (value % (power * 10) === 0) power *= 10
  return value > 10 * power && value % (power * 5) === 0 ? power * 5 : power
}

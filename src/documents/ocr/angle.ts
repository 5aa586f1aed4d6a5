import type { Bitmap, Box } from './bitmap.ts'
import { isInk } from './ink.ts'

const MAX_SKEW_DEGREES = 10
const STEP_DEGREES = 0.05
/** With fewer, the best angle is chance. */
const MIN_LETTERS = 20
const MAX_LETTERS = 5000

/** The clockwise turn, in degrees, that makes the lines level. They may then be upside down. */
export function levellingAngle(bitmap: Bitmap, letters: Box[], letterSize: number): number {
  if (letters.length < MIN_LETTERS) return 0
  const every = Math.ceil(letters.length / MAX_LETTERS)
  const sample = letters.filter((_, index) => index % every === 0)
  const quarter = isSideways(bitmap, sample, letterSize) ? 90 : 0
  let best = { degrees: quarter, score: 0 }
  for (let step = 0; step * STEP_DEGREES <= MAX_SKEW_DEGREES; step++) {
    for (const degrees of [quarter + step * STEP_DEGREES, quarter - step * STEP_DEGREES]) {
      const score = alignment(sample, degrees, letterSize)
      if (score > best.score) best = { degrees, score }
    }
  }
  return best.degrees
}

/** A letter is closer to the next letter than to the next line. */
function isSideways(bitmap: Bitmap, letters: Box[], letterSize: number): boolean {
  const gaps = Array.from({ length: Math.ceil(letterSize / 2) }, (_, gap) => gap)
  const across = letters.filter(({ top, right, bottom }) =>
    gaps.some((gap) => isInk(bitmap, right + gap, (top + bottom) >> 1)),
  )
  const down = letters.filter(({ left, right, bottom }) =>
    gaps.some((gap) => isInk(bitmap, (left + right) >> 1, bottom + gap)),
  )
  return down.length > across.length
}

/** Highest when, after that turn, the letters' middles gather at few heights. */
function alignment(letters: Box[], degrees: number, letterSize: number): number {
  const cos = Math.cos((degrees * Math.PI) / 180)
  const sin = Math.sin((degrees * Math.PI) / 180)
  const counts = new Map<number, number>()
  for (const { left, top, right, bottom } of letters) {
    const height = (((left + right) * sin + (top + bottom) * cos) * 2) / letterSize
    const row = Math.floor(height)
    counts.set(row, (counts.get(row) ?? 0) + row + 1 - height)
    counts.set(row + 1, (counts.get(row + 1) ?? 0) + height - row)
  }
  let score = 0
  for (const [row, count] of counts) score += count * (count + (counts.get(row + 1) ?? 0))
  return score
}

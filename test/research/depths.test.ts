import { expect, test } from 'vitest'
import { DEPTH_LIMITS } from '../../src/research/depths.ts'

test.each([
  ['quick', 52],
  ['standard', 198],
  ['deep', 410],
])('the agents’ shares of a %s run come to %i model calls', (depth, cap) => {
  expect(Object.values(DEPTH_LIMITS[depth].calls).reduce((sum, share) => sum + share)).toBe(cap)
})

import { expect, test } from 'vitest'
import { newSlice } from '../../src/db/tables/slices.ts'
import { sharesIn } from '../../src/research/spend/shares.ts'

function sharesAfter(tokens, done = []) {
  const slices = tokens.map((_, at) => ({
    ...newSlice(at + 1, 1, 'periset', ''),
    ...(done.includes(at + 1) && { state: 'done' }),
  }))
  const spent = (numbers = slices.map(({ number }) => number)) => ({
    tokens: numbers.reduce((sum, number) => sum + tokens[number - 1], 0),
    usd: 0,
  })
  return sharesIn(slices, 0, { allowed: { tokens: 1000, usd: 1 }, spent })
}

test('a researcher that has spent its share stops, and the other goes on', () => {
  expect([1, 2].map(sharesAfter([430, 100]).isSpent)).toEqual([true, false])
})

test('what a finished researcher has left over goes to the other', () => {
  expect(sharesAfter([740, 100], [2]).isSpent(1)).toBe(false)
  expect(sharesAfter([750, 100], [2]).isSpent(1)).toBe(true)
})

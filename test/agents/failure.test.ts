import { expect, test } from 'vitest'
import { retryAfterMs, setbackOfRefusal } from '../../src/agents/models/failure.ts'

const failure = (fields: object): Error => Object.assign(new Error('Refused'), fields)

test.each([
  [failure({ statusCode: 401 }), 'bad-key'],
  [failure({ statusCode: 429, responseBody: 'insufficient_quota' }), 'no-credit'],
  [failure({ statusCode: 400, responseBody: null }), 'refused'],
  [failure({}), 'down'],
  ['overloaded', 'down'],
  [undefined, 'down'],
])('whatever a provider throws is read as a setback: %#', (error, setback) => {
  expect(setbackOfRefusal(error)).toBe(setback)
})

test.each([
  ['2', 2000],
  ['0', 0],
  ['Fri, 25 Dec 2026 19:00:00 GMT', undefined],
  [undefined, undefined],
])('a Retry-After of %s is a wait of %s ms', (value, ms) => {
  expect(retryAfterMs(failure({ responseHeaders: { 'retry-after': value } }))).toBe(ms)
})

import { expect, test } from 'vitest'
import { failureOf } from '../../../src/research/agents/models/failure.ts'

const refusal = (statusCode: number, responseBody = '', responseHeaders = {}): Error =>
  Object.assign(new Error('Refused'), { statusCode, responseBody, responseHeaders })

test.each([
  [refusal(401), 'bad-key'],
  [refusal(400, '{"reason":"API_KEY_INVALID"}'), 'bad-key'],
  [refusal(429, 'insufficient_quota'), 'no-credit'],
  [refusal(400, 'You have reached your specified workspace API usage limits'), 'no-credit'],
  [refusal(429, '{"error_code":"enforced_spend_limit_reached"}'), 'no-credit'],
  [refusal(429, '{"quotaId": "GenerateRequestsPerDayPerProject"}'), 'no-credit'],
  [refusal(404), 'no-such-model'],
  [refusal(400, '{"code":"context_length_exceeded"}'), 'context-too-small'],
  [refusal(400, 'the request exceeds the available context size'), 'context-too-small'],
  [refusal(400, 'prompt is too long: 210000 tokens'), 'context-too-small'],
  [refusal(429, 'Request too large for gpt-6-luna on tokens per min'), 'context-too-small'],
  [refusal(400, 'Invalid value: "what is the rate limit of the API?"'), 'refused'],
  [refusal(500), 'down'],
  [new Error('terminated'), 'cut-off'],
  [undefined, 'cut-off'],
])('an error that no wait would mend is named: %#', (error, runError) => {
  expect(failureOf(error, 'cut-off')).toMatchObject({ runError, busy: undefined })
})

test.each([
  [refusal(429, '', { 'retry-after': '2' }), 2000],
  [refusal(429, '', { 'retry-after': '2', 'retry-after-ms': '1250' }), 1250],
  [refusal(429, '{"retryDelay": "37.5s"}'), 37_500],
  [refusal(429, 'Please retry after 20 seconds.'), 20_000],
  [refusal(503), undefined],
  [refusal(529), undefined],
  [{ code: 'rate_limit_exceeded', message: 'Please try again in 1m12.5s. Visit…' }, 72_500],
  [{ code: 'rate_limit_exceeded', message: 'Please try again in 650ms.' }, 650],
  [{ type: 'overloaded_error', message: 'Busy' }, undefined],
  [{ code: 429, details: [{ retryDelay: '3s' }] }, 3000],
  ['overloaded', undefined],
])('a provider that is busy is known, with its wait: %#', (error, waitMs) => {
  expect(failureOf(error, 'cut-off')).toMatchObject({ runError: 'down', busy: { waitMs } })
})

test('a wait may be given as a date', () => {
  const after = new Date(Date.now() + 3_600_000).toUTCString()

  expect(
    failureOf(refusal(429, '', { 'retry-after': after }), 'down').busy?.waitMs,
  ).toBeGreaterThan(3_000_000)
})

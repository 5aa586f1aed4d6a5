import { eld } from 'eld/extrasmall'
import { expect, test } from 'vitest'
import { leanToIndonesian } from '../../src/i18n/letter-statistics.ts'

test.each([
  'kelapa sawit rendemen',
  'throughput bottleneck shortfall',
  'café résumé naïve',
  'Geschwindigkeit überprüfen',
  '電気自動車',
  '',
])('the two kept languages score “%s” as they do among all sixty', (text) => {
  const { ms = 0, en = 0 } = eld.detect(text).getScores()
  expect(leanToIndonesian(text)).toBe(ms - en)
})

import { expect, test } from 'vitest'
import { nameTermsOf } from '../../src/documents/name.ts'
import { termsOf } from '../../src/i18n/terms.ts'

test.each([
  ['data/riceprice.csv', 'rice price', true],
  ['jumlahpendudukmiskin2024.xlsx', 'jumlah penduduk miskin', true],
  ['hargazzqx.csv', 'harga', false],
  ['household.csv', 'house', false],
])('a file named %s is known by “%s”: %s', (location, words, isKnown) => {
  const terms = nameTermsOf({ location, title: '' }, '')
  expect(termsOf(words).every((term) => terms.includes(term))).toBe(isKnown)
})

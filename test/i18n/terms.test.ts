import { expect, test } from 'vitest'
import { keywordsOf, termsOf } from '../../src/i18n/terms.ts'

test.each([
  ['Tolong carikan, berapa penjualan mobil di tahun 2023?', 'terjual mobil 2023'],
  ["Please tell me: what are Indonesia's charging stations?", 'indonesia charge station'],
])('"%s" keeps only the stems of its subject', (question, subject) => {
  expect(termsOf(question)).toHaveLength(3)
  expect(termsOf(question)).toEqual(termsOf(subject))
})

test('a figure is one term, whichever language wrote it', () => {
  expect(termsOf('1.250,5 1,250.5 10.000 2023')).toEqual(['1250.5', '1250.5', '10000', '2023'])
})

test('accents, ligatures and the prefix se- do not keep words apart', () => {
  expect(termsOf('Café ﬁnal selama')).toEqual(termsOf('cafe final lama'))
})

test.each([
  ['FY2018, FY 2018, FY18 and FY’98', '2018 2018 2018 1998'],
  ['2023Q2, Q22023, Q2FY23', '2023 q2 q2 2023 q2 2023'],
  ['unemployment_rate', 'unemployment rate'],
])('"%s" has the terms of "%s"', (joined, apart) => {
  expect(termsOf(joined)).toEqual(termsOf(apart))
})

test('what only looks like a period stays whole', () => {
  expect(keywordsOf('Spotify 20 H2O ab2023q2')).toEqual(['spotify', '20', 'h2o', 'ab2023q2'])
})

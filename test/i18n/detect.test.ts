import { expect, it } from 'vitest'
import { detectLanguage } from '../../src/i18n/detect.ts'
import { dominantLanguage } from '../../src/i18n/known-words.ts'

it.each([
  'harga nikel 2025',
  'tren kopi susu',
  'Harga Nikel Dunia',
  'HARGA BERAS',
  'Siapa pemilik Bank of America?',
  'Pertumbuhan fintech',
  'digitalisasi perbankan',
  'budidaya udang',
  'beasiswa luar negeri',
])('takes "%s" for Indonesian', (text) => {
  expect(detectLanguage(text)).toBe('id')
})

it.each([
  'market size kopi di Jakarta',
  'cepat: EV sales',
  'Berapa market share Gojek?',
  'analisis internet of things',
  'kubernetes vs nomad untuk startup',
])('takes the mix "%s" for Indonesian', (text) => {
  expect(detectLanguage(text)).toBe('id')
})

it.each([
  'deep learning in banking',
  'EV market Indonesia',
  'Who owns Bank Rakyat Indonesia?',
  'who owns bank rakyat indonesia',
  'Kopi Kenangan market share',
  'Pegadaian revenue',
  'What is gotong royong?',
  'Films by Leonardo di Caprio in the year of the pandemic and after it',
  'summarise https://example.com/harga-dan-pasar',
])('takes "%s" for English, whatever it names', (text) => {
  expect(detectLanguage(text)).toBe('en')
})

it.each(['', 'human capital', '2025', '🙂', 'kubernetes vs nomad', 'Tokopedia'])(
  'falls back to English for "%s"',
  (text) => {
    expect(detectLanguage(text)).toBe('en')
  },
)

it('gives a passage the language of most of its words, or none', () => {
  expect(dominantLanguage('Harga itu naik dalam laporan State of Play')).toBe('id')
  expect(dominantLanguage('The price of kopi rose in the city')).toBe('en')
  expect(dominantLanguage('Wuling: 626')).toBeUndefined()
})

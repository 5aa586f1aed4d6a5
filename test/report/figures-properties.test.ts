import fc from 'fast-check'
import { expect, it } from 'vitest'
import { LANGUAGES, type Language } from '../../src/i18n/language.ts'
import { unsupportedFigures } from '../../src/report/figures/check.ts'

const RUNS = { seed: 7, numRuns: 500 }
const MEASURES = ['#', '#%', 'Rp #', '$#', '€#', '# km', '# kg', '# kWh', '# pp']
const FRAGMENTS = `1 12 2024 5,919 1.250,5 0 000 . , - – / : ; ( ) % $ Rp juta M k dua puluh belas
  seribu a half hundred and to ke Juni km tahun about minus th s Q`.split(/\s+/)

const language = fc.constantFrom(...LANGUAGES)
const measure = fc.constantFrom(...MEASURES)
const hundredths = fc.integer({ min: 1, max: 2e9 }).map((value) => value / 100)
const jumble = fc
  .array(fc.tuple(fc.constantFrom(...FRAGMENTS), fc.constantFrom('', ' ', '\n')), { maxLength: 12 })
  .map((parts) => parts.flat().join(''))

function sentence(value: number, pattern: string, writtenIn: Language): string {
  const figure = pattern.replace('#', () => value.toLocaleString(writtenIn))
  return writtenIn === 'id' ? `Jumlah yang tercatat ${figure}.` : `The total was ${figure}.`
}

it('supports a figure whichever language writes the claim and the passage', () => {
  fc.assert(
    fc.property(hundredths, measure, language, language, (value, pattern, claimIn, passageIn) => {
      const evidence = [sentence(value, pattern, passageIn)]
      const claim = sentence(value, pattern, claimIn)
      expect(unsupportedFigures(claim, claimIn, [])).toHaveLength(1)
      expect(unsupportedFigures(claim, claimIn, evidence)).toEqual([])
    }),
    RUNS,
  )
})

it('flags a figure that is a fifth or more away, a slipped separator included', () => {
  const factor = fc.constantFrom(0.001, 0.1, 0.8, 1.2, 2, 1000)
  fc.assert(
    fc.property(
      hundredths,
      factor,
      measure,
      language,
      language,
      (value, by, pattern, claimIn, passageIn) => {
        const evidence = [sentence(value * by, pattern, passageIn)]
        expect(
          unsupportedFigures(sentence(value, pattern, claimIn), claimIn, evidence),
        ).toHaveLength(1)
      },
    ),
    RUNS,
  )
})

it('flags the same number in another unit or currency', () => {
  const pair = fc.uniqueArray(measure, { minLength: 2, maxLength: 2 })
  fc.assert(
    fc.property(hundredths, pair, language, (value, [one = '', other = ''], writtenIn) => {
      const evidence = [sentence(value, other, writtenIn)]
      expect(unsupportedFigures(sentence(value, one, writtenIn), writtenIn, evidence)).toHaveLength(
        1,
      )
    }),
    RUNS,
  )
})

it('accepts a value that Intl rounds to three digits and a scale word', () => {
  const compact = {
    notation: 'compact',
    compactDisplay: 'long',
    maximumSignificantDigits: 3,
  } as const
  fc.assert(
    fc.property(fc.integer({ min: 3000, max: 2e9 }), language, (value, claimIn) => {
      const claim = value.toLocaleString(claimIn, compact)
      expect(unsupportedFigures(claim, claimIn, [sentence(value, '#', 'en')])).toEqual([])
    }),
    RUNS,
  )
})

it('lets any text support itself, and quotes only what the claim says', () => {
  fc.assert(
    fc.property(fc.oneof(jumble, fc.string({ unit: 'binary' })), (text) => {
      const claim = `It is that of the 1,000.5 cars. ${text}`
      for (const figure of unsupportedFigures(claim, 'en', [])) {
        expect(figure.text).not.toBe('')
        expect(claim).toContain(figure.text)
        expect(Number.isFinite(figure.value)).toBe(true)
      }
      fc.pre(!text.includes('1.250,5'))
      expect(unsupportedFigures(claim, 'en', [claim])).toEqual([])
    }),
    { ...RUNS, numRuns: 3000 },
  )
})

import { expect, test } from 'vitest'
import { spellingsIn } from '../../src/i18n/cognates.ts'
import { translated } from '../../src/i18n/dictionary.ts'

test('keywords are translated, a phrase as one, and names and figures stay', () => {
  expect(translated('Berapa suku bunga Zenith tahun 2023?', 'en')).toBe('interest rate zenith 2023')
  expect(translated('the prices of Zenith', 'id')).toBe('harga zenith')
})

test.each([
  ['electricity', 'elektrisitas'],
  ['classification', 'klasifikasi'],
  ['orthodox', 'ortodoks'],
  ['productive', 'produktif'],
])('%s and %s are respelled as each other', (en, id) => {
  expect(spellingsIn('id', en)).toContain(id)
  expect(spellingsIn('en', id)).toContain(en)
})

import { expect, it } from 'vitest'
import { mutate } from '../../bench/mutate.ts'

const SEEDS = Array.from({ length: 100 }, (_, seed) => String(seed))

it('moves a figure by a fifth or more and keeps its separators', () => {
  for (const seed of SEEDS) {
    const written = mutate('Rp5.250,5', 'id', [], seed) ?? ''
    expect(written).toMatch(/^Rp\d+\.\d{3},\d$/)
    const value = Number(written.replace(/\D/g, '')) / 10
    expect(Math.abs(value / 5250.5 - 1)).toBeGreaterThanOrEqual(0.2)
  }
})

it('moves a year by one to ten, never to a year in the evidence', () => {
  const years = SEEDS.map((seed) => Number(mutate('2010', 'en', ['2010, 2011 and 2009'], seed)))
  const distances = new Set(years.map((year) => Math.abs(year - 2010)))
  expect(distances).toEqual(new Set([2, 3, 4, 5, 6, 7, 8, 9, 10]))
})

it('gives the same mutation for the same seed', () => {
  const all = (): unknown[] => SEEDS.map((seed) => mutate('sold 5,919 in 2024', 'en', [], seed))
  expect(all()).toEqual(all())
})

it('leaves names alone', () => {
  expect(mutate('TiO2, COVID-19 and 5G', 'en', [], '1')).toBeUndefined()
})

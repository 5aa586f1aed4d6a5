import { expect, test } from 'vitest'
import { newStorage } from '../support/storage.ts'
import { openStage } from './stage.ts'
import { tour } from './tour.ts'

test('the tour says that it is scripted, and shows a removal, evidence, a follow-up, a correction and a failure', async () => {
  const printed = []
  const stage = await openStage(await newStorage())
  await tour(stage, (text) => printed.push(text)).finally(stage.close)

  expect(printed[0]).toContain('scripted')
  expect(printed.filter((text) => text.includes('62%'))).toEqual([
    expect.stringMatching(/^\(Removed.*Not in the cited passages: 62%/),
    expect.stringMatching(/^(?:(?!62%).)*Removed claims.*62%/s),
  ])
  expect(printed.join('')).toMatch(
    /1 removed.*»15,?635«.*too little to plan on.*15,?635 → 16,?535.*164\.1% → 179\.4%.*CI failed on main.*Math.floor.*0 model calls.*Fixed at/s,
  )
})

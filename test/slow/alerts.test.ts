import { expect, test } from 'vitest'
import { watchAlerts } from '../support/alerts.ts'
import { cardsIn, shown, useWatching } from '../support/watching.ts'

const riset = useWatching()

test('a script’s alert is one card, which is edited when it repeats and when it resolves', async () => {
  const { channel, send } = await watchAlerts(riset)
  const cards = () => cardsIn(channel).map(shown)

  expect(await send({ id: 'disk', text: 'Disk is 91% full\nOn db-1' })).toBe('200 ok')
  expect(cards()).toEqual([
    expect.stringMatching(/^🔴 \*Alert: Disk is 91% full.*On db-1.*Firing since/s),
  ])
  await send({ id: 'disk', text: 'Disk is 95% full' })
  await send({ id: 'disk', text: 'Disk is 95% full' })
  expect(cards()).toEqual([expect.stringMatching(/95% full.*reported 2 times, last at/s)])
  await send({ id: 'disk', text: 'Cleared', status: 'resolved' })
  expect(cards()).toEqual([expect.stringMatching(/^🟢.*95% full.*Resolved after \d+ s/s)])
})

import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { createRunChannels } from '../../src/threads/run-channels.ts'

const isShared = vi.fn()
const open = () => createRunChannels({ isShared })

beforeEach(() => {
  isShared.mockReset().mockResolvedValue(false)
  vi.useFakeTimers({ toFake: ['setTimeout'] })
})
afterEach(() => void vi.useRealTimers())

test('an answer serves its own channel for a minute', async () => {
  const channels = open()
  await channels.isShared('C1')
  isShared.mockResolvedValue(true)

  expect([await channels.isShared('C1'), await channels.isShared('C2')]).toEqual([false, true])
  vi.advanceTimersByTime(60_000)
  expect(await channels.isShared('C1')).toBe(true)
})

test('a run goes by no answer that was asked for before it began', async () => {
  const channels = open()
  const onItsWay = channels.isShared('C1')
  channels.forget('C1')
  isShared.mockResolvedValue(true)

  expect([await onItsWay, await channels.isShared('C1')]).toEqual([false, true])
})

test('a look-up that failed is made again', async () => {
  const channels = open()
  isShared.mockRejectedValueOnce(new Error('Slack is down'))

  await expect(channels.isShared('C1')).rejects.toThrow('Slack is down')
  expect(await channels.isShared('C1')).toBe(false)
})

import { once } from 'node:events'
import { setImmediate } from 'node:timers/promises'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { expect, test } from 'vitest'
import {
  compareInTime,
  type Examiner,
  examineInTime,
} from '../../../src/providers/repository/examiner.ts'

const { signal } = new AbortController()
const neverEnding: Examiner = () => new Promise(() => {})

test('a failure in the same step repeats the earlier one', async () => {
  const examine: Examiner = async (id) => ({ jobs: [{ name: 'test', step: id.charAt(0) }] })
  const isRepeatOf = compareInTime(examineInTime(examine, 5000, signal), 'a2').repeats
  expect([await isRepeatOf('a1'), await isRepeatOf('b1')]).toEqual([true, false])
})

test('a failure whose log is too slow is new, also after a garbage collection', async () => {
  const examine: Examiner = async (_id, given) => {
    await once(given, 'abort')
    throw given.reason
  }
  setFlagsFromString('--expose-gc')
  const collect = runInNewContext('gc')
  const isRepeat = compareInTime(examineInTime(examine, 300, signal), 'new').repeats('old')
  await setImmediate()
  collect()
  expect(await isRepeat).toBe(false)
})

test('a reading that someone else began is not awaited past the limit', async () => {
  expect(await compareInTime(examineInTime(neverEnding, 10, signal), 'new').repeats('old')).toBe(false)
})

test('a comparison that is stopped decides nothing', async () => {
  const isRepeatOf = compareInTime(examineInTime(neverEnding, 5000, AbortSignal.abort('Stopped')), 'new').repeats
  await expect(isRepeatOf('old')).rejects.toBe('Stopped')
})

import {
  clearAddress,
  isScheduled,
  listChannels,
  listEndedFeeds,
  listThreadsGiven,
  lockIfEnded,
  lockIfIdle,
  maskEverywhere,
} from '../db/erasure.ts'
import type { Db } from '../db/schema.ts'
import { beginningsOf, masksFor, targetAt } from '../documents/snapshots/address.ts'

/**
 * Takes the address of each feed that no watch is left of out of the database, in one channel or in
 * all, and returns how many it took. One that a schedule has, or a thread is at work with, waits for
 * a later pass.
 */
export async function eraseEndedFeeds(transaction: Db, only?: string): Promise<number> {
  const feeds = await listEndedFeeds(transaction)
  if (feeds.length === 0) return 0
  const channels = only ? [only] : await listChannels(transaction)
  let count = 0
  for (const { key, id, address, type } of feeds) {
    const url = new URL(address)
    // Another channel's threads are its own business, even if they have the same address.
    const channel = channels.find((one) => targetAt(url, one).id === id)
    if ((only && !channel) || !(await lockIfEnded(transaction, key))) continue
    const masks = masksFor(url, type ?? undefined)
    if (channel && masks.length > 0) {
      const secret = { channel, beginnings: beginningsOf(url), masks }
      if (await isScheduled(transaction, secret)) continue
      const threads = await listThreadsGiven(transaction, secret)
      if (!(await lockIfIdle(transaction, threads))) continue
      await maskEverywhere(transaction, secret, threads)
    }
    await clearAddress(transaction, key)
    count += 1
  }
  return count
}

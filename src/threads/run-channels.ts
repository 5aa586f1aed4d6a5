import type { Channels } from './surface.ts'

/** A long run asks again, since reading what it may no longer show would cost it its answer. */
const FRESH_MS = 60_000

export interface RunChannels extends Pick<Channels, 'isShared'> {
  /** Call as a run begins, so that it goes by no answer from before. */
  forget(channel: string): void
}

/**
 * For deciding what runs may read, never what people are shown. A run asks for each kind of source
 * that it opens, and Slack answers about 50 times a minute, so those questions share one answer.
 * That can leak nothing: what a run reads marks its thread, and every post and edit asks afresh.
 */
export function createRunChannels(channels: Pick<Channels, 'isShared'>): RunChannels {
  const recent = new Map<string, { isShared?: boolean }>()
  return {
    forget: (channel) => void recent.delete(channel),
    async isShared(channel, signal) {
      const known = recent.get(channel)?.isShared
      if (known !== undefined) return known
      // Stored before the asking, so that `forget` also drops an answer that is on its way.
      const entry: { isShared?: boolean } = {}
      recent.set(channel, entry)
      const expire = (): unknown => recent.get(channel) === entry && recent.delete(channel)
      setTimeout(expire, FRESH_MS).unref()
      entry.isShared = await channels.isShared(channel, signal)
      return entry.isShared
    },
  }
}

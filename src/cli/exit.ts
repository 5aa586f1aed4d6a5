import { once } from 'node:events'

export const EXIT = {
  ok: 0,
  failure: 1,
  usage: 2,
  nothingFound: 3,
  wrongClaim: 4,
  interrupted: 130,
} as const

/** Resolves on the first SIGINT or SIGTERM. A second one ends the process at once, as usual. */
export async function stopRequested(): Promise<void> {
  const listening = new AbortController()
  const { signal } = listening
  await Promise.race(['SIGINT', 'SIGTERM'].map((name) => once(process, name, { signal })))
  listening.abort()
}

/** A reader such as `head` may leave before the end. */
export function leaveIfUnread(error: NodeJS.ErrnoException): void {
  if (error.code !== 'EPIPE') throw error
  process.exit()
}

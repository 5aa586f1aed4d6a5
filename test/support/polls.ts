import { Client } from 'pg'

const POLL = /from "turns" where .*"id" > /
const waiting = new Set()

// Watches the driver, so that a test can wait for a live run's next look at its thread.
const query = Client.prototype.query
Client.prototype.query = function (...args) {
  const result = query.apply(this, args)
  if (waiting.size > 0 && POLL.test(args[0])) {
    const served = [...waiting]
    const tell = () => setImmediate(() => served.map((resolve) => resolve()))
    waiting.clear()
    result.then(tell, tell)
  }
  return result
}

/** Resolves when a poll that began after this call has been answered. */
export const nextPoll = () => new Promise((resolve) => waiting.add(resolve))

import { EventEmitter } from 'node:events'
import { Client } from 'pg'

const POLL = /from "turns" where .*"id" > /
const COMPLETION = /UPDATE pgboss\.\w+\s+SET completed_on/
const waiting = new Set()
const completing = new WeakSet()
const jobs = new EventEmitter().setMaxListeners(0)

// Watches the driver, so that a test can wait for a live run's next look at its thread, or
// for a job's end, without keeping the database busy with polls of its own.
const query = Client.prototype.query
Client.prototype.query = function (...args) {
  const result = query.apply(this, args)
  const text = args[0].text ?? args[0]
  if (COMPLETION.test(text)) completing.add(this)
  if (text === 'commit' && completing.delete(this)) {
    const tell = () => jobs.emit('completed')
    result.then(tell, tell)
  }
  if (waiting.size > 0 && POLL.test(text)) {
    const served = [...waiting]
    const tell = () => setImmediate(() => served.map((resolve) => resolve()))
    waiting.clear()
    result.then(tell, tell)
  }
  return result
}

/** Resolves when a poll that began after this call has been answered. */
export const nextPoll = () => new Promise((resolve) => waiting.add(resolve))

/** Resolves when this process next completes a job, or else after `ms`. */
export function nextCompletion(ms) {
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer)
      jobs.off('completed', end)
      resolve()
    }
    const timer = setTimeout(end, ms)
    jobs.on('completed', end)
  })
}

import { setTimeout as sleep } from 'node:timers/promises'

/** Returns whether it came true in time. */
export async function becomes(
  isTrue: () => boolean | Promise<boolean>,
  withinMs: number,
): Promise<boolean> {
  const deadline = Date.now() + withinMs
  while (!(await isTrue())) {
    if (Date.now() > deadline) return false
    await sleep(200)
  }
  return true
}

/** Starts each at its own moment, evenly spread, and waits for all. */
export async function spread(steps: (() => Promise<void>)[], overMs: number): Promise<void> {
  await Promise.all(steps.map((step, n) => sleep(((n + 0.5) / steps.length) * overMs).then(step)))
}

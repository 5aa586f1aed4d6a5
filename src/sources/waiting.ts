export type Work<Result> = (signal: AbortSignal) => Promise<Result>

/** Ends on time, or with the signal's reason, even if the work takes no notice of its signal. */
export async function within<Result>(
  limitMs: number,
  signal: AbortSignal,
  work: Work<Result>,
): Promise<Result> {
  signal.throwIfAborted()
  const deadline = new AbortController()
  const timer = setTimeout(() => deadline.abort(new Error('no answer in time')), limitMs)
  const either = AbortSignal.any([signal, deadline.signal])
  try {
    return await untilAborted(work(either), either)
  } finally {
    clearTimeout(timer)
  }
}

export function untilAborted<Result>(work: Promise<Result>, signal?: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const stop = (): void => reject(signal?.reason)
    if (signal?.aborted) stop()
    signal?.addEventListener('abort', stop)
    void work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', stop))
  })
}

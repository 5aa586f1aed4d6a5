import type { Finding } from '../report/finding.ts'
import type { Evidence, RunState, ThreadContext } from './run.ts'

/** The thread's findings, less those that this run found again: what they cite may have changed. */
export function earlierFindings({
  limits,
  history,
  checkpoint,
  findings,
  usable,
}: RunState & ThreadContext & Evidence): Finding[] {
  const own = new Set(findings().map(({ text }) => text))
  const older = checkpoint.writeRequest?.isRewrite ? history.olderFindings : []
  const stored = limits.buildsOnThread ? [...older, ...history.findings] : []
  return usable(stored).filter(({ text }) => !own.has(text))
}

/** All that the writer may use. */
export function allFindings(run: RunState & ThreadContext & Evidence): Finding[] {
  return [...earlierFindings(run), ...run.findings()]
}

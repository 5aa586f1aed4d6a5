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
  if (!limits.buildsOnThread) return []
  const own = new Set(findings().map(({ text }) => text))
  const older = checkpoint.writeRequest?.isRewrite ? history.olderFindings : []
  return usable([...older, ...history.findings]).filter(({ text }) => !own.has(text))
}

/** All that the writer may use. */
export function allFindings(run: RunState & ThreadContext & Evidence): Finding[] {
  return [...earlierFindings(run), ...run.findings()]
}

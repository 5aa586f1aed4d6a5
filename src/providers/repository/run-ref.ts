import type { RunEvent } from './payloads.ts'

/** A run's `ref`, such as "run:81:2" or "status:5", in its parts. Only a workflow's run has an attempt. */
export function refOf({ ref = '' }: RunEvent): { kind?: string; id?: string; attempt?: string } {
  const [, kind, id, attempt] = /^([a-z]+):(\d+)(?::(\d+))?$/.exec(ref) ?? []
  return { kind, id, attempt }
}

import { untilAborted } from '../../lib/waiting.ts'
import { WRITER_TOOL } from './delegation-arguments.ts'

// The calls of a supervisor's step run side by side, but the writer's waits for those before it. So one
// step can hold a whole plan: research, and write it up. Calls are counted as they begin, and not from
// the model's answer, since Mastra drops one with bad arguments and tells no hook.

export interface CallOrder {
  /** Resolves when a call of that tool may go ahead. */
  begin(tool: string): Promise<void>
  end(tool: string): void
}

export function callOrder(signal: AbortSignal): CallOrder {
  let running = 0
  const waiting: (() => void)[] = []
  return {
    async begin(tool) {
      if (tool !== WRITER_TOOL) running += 1
      else if (running > 0) await untilAborted(new Promise<void>((go) => waiting.push(go)), signal)
    },
    end(tool) {
      if (tool !== WRITER_TOOL) running -= 1
      if (running === 0) for (const go of waiting.splice(0)) go()
    },
  }
}

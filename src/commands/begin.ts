import { isLive } from '../evidence/goal.ts'
import type { Request } from '../evidence/request.ts'
import { messages } from '../i18n/messages.ts'
import type { Start, Taking } from '../threads/taking.ts'

/** Starts what a person asked for. A goal takes the place of the thread's last one. */
export async function begin(taking: Taking, request: Request, start?: Start): Promise<void> {
  const { goal } = request
  const { goal: old } = taking.thread
  if (goal && isLive(old)) await taking.pursue({ ...old, state: 'deleted' })
  await taking.start(request, start)
  if (!goal) return
  await taking.change({ goal, pendingQuestion: null })
  await taking.say({ text: messages[goal.language].goal.set(goal.maxRounds) })
}

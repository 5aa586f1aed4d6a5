import type { agentView as english } from '../en/agent-view.ts'

export const agentView: typeof english = {}

export const agentView = {}

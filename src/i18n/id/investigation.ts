import type { investigation as english } from '../en/investigation.ts'

export const investigation: typeof english = {}

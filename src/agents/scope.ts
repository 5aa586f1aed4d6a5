import type { LanguageModelV3 } from '@ai-sdk/provider'
import type { RequestContext } from '@mastra/core/request-context'
import type { Agenda, AgentName, Desk } from './contract.ts'
import type { Tier } from './models/catalog.ts'

/** What belongs to one run. The agents are shared by all runs, and reach it through their context. */
export interface Scope {
  models(tier: Tier, agent: AgentName): LanguageModelV3[]
  /** Mastra shows a tool's error to the model and carries on. This ends the attempt instead. */
  guard<Value>(work: () => Promise<Value>): Promise<Value>
  desk?: Desk
  ask?: Agenda['ask']
}

const KEY = 'riset'

export function setScope(context: RequestContext, scope: Scope): RequestContext {
  context.set(KEY, scope)
  return context
}

export function scopeOf(context: RequestContext | undefined): Scope {
  const scope = context?.get(KEY)
  if (!scope) throw new Error('An agent was called outside a run')
  return scope as Scope
}

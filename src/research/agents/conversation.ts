import { createHash } from 'node:crypto'
import type { Agent, AgentExecutionOptions } from '@mastra/core/agent'
import type { MastraMemory } from '@mastra/core/memory'
import { RequestContext } from '@mastra/core/request-context'
import type { InlineSkill } from '@mastra/core/skills'
import type { ChunkType } from '@mastra/core/stream'
import { type AgentContext, setAgentContext } from './context.ts'
import type { Conversation, Input, Reply, Task, ThreadRef } from './contract.ts'
import { hear, mirrorGoal } from './objective.ts'
import { inert } from './prompt.ts'
import { replyToError, supervision } from './supervision.ts'

interface Output {
  getFullOutput(): Promise<{ steps: { text: string }[]; error?: unknown }>
}

type IfIdle = { behavior: 'persist' } | { behavior: 'wake'; streamOptions: AgentExecutionOptions }

const PERSIST = { behavior: 'persist' } as const

export function createConversation(
  agents: { supervisor: Agent; subagents: Record<string, Agent>; skills: InlineSkill[] },
  thread: ThreadRef,
  agentContext: AgentContext,
): Omit<Conversation, 'placesOf' | 'hasTeamSkills'> {
  const abortSignal = agentContext.signal
  const address = { threadId: thread.id, resourceId: thread.channel }

  /** Mastra refuses to store an input on a thread that does not exist yet. */
  async function openMemory(): Promise<MastraMemory> {
    const memory = await agents.supervisor.getMemory()
    if (!memory) throw new Error('The supervisor has no memory')
    if (!(await memory.getThreadById(address))) await memory.createThread(address)
    return memory
  }

  function send(
    input: Exclude<Input, { type: 'state' }>,
    ifIdle: IfIdle,
  ): ReturnType<Agent['sendSignal']> {
    // Sending an id again stores nothing twice. `sendMessage` honours one, though its type has none.
    const common = { id: `${thread.id}:${input.id}`, contents: inert(input.text) }
    const target = { ...address, ifIdle }
    return input.type === 'message'
      ? agents.supervisor.sendMessage(
          { ...common, attributes: { name: input.author, ...(input.isAside && { to: 'others' }) } },
          target,
        )
      : agents.supervisor.sendSignal({ ...common, type: 'notification' }, target)
  }

  function sendState({ id, text }: Input): ReturnType<Agent['sendStateSignal']> {
    const cacheKey = createHash('sha256').update(text).digest('base64url')
    // Unless it is told otherwise on every call, a state signal wakes the thread.
    const target = { ...address, ifIdle: PERSIST, ifActive: PERSIST }
    return agents.supervisor.sendStateSignal({ id, cacheKey, contents: inert(text) }, target)
  }

  async function replyOf(output: Output): Promise<Reply> {
    const { steps, error } = await output.getFullOutput().catch((error) => ({ steps: [], error }))
    abortSignal.throwIfAborted()
    // The output's own text joins those of all steps, an answer that was sent back included.
    return error ? replyToError(error) : { text: steps.at(-1)?.text ?? '' }
  }

  async function callDirectly(
    agent: string,
    { brief, maxSteps = 1, toolContext }: Task,
  ): Promise<Reply> {
    const subagent = agents.subagents[agent]
    // A specialist's file can be removed between two attempts at a run.
    if (!subagent) return { runError: 'no-research' }
    const output = await subagent.stream(brief, {
      requestContext: setAgentContext(new RequestContext(), { ...agentContext, toolContext }),
      maxSteps,
      abortSignal,
    })
    return replyOf(output)
  }

  async function keep(inputs: Input[]): Promise<void> {
    await openMemory()
    for (const input of inputs) {
      const sent = input.type === 'state' ? await sendState(input) : send(input, PERSIST)
      if ('accepted' in sent) await Promise.all([sent.accepted, sent.persisted])
    }
  }

  async function wake(
    inputs: Input[],
    options: AgentExecutionOptions,
    onChunk?: (chunk: ChunkType<unknown>) => void,
  ): Promise<Reply> {
    await keep(inputs.slice(0, -1))
    const last = inputs.at(-1)
    if (!last || last.type === 'state') throw new Error('There is nothing to relay')
    const streamOptions = { ...options, abortSignal }
    const accepted = await send(last, { behavior: 'wake', streamOptions }).accepted
    if (accepted.action !== 'wake') throw new Error('The thread’s last run has not ended')
    // Mastra's own `onChunk` option is not told of a goal's evaluations.
    if (onChunk) for await (const chunk of accepted.output.fullStream) onChunk(chunk)
    return replyOf(accepted.output)
  }

  return {
    keep,
    skill: (name) => agents.skills.find((skill) => skill.name === name)?.instructions,

    relay: (inputs, supervisorOptions) =>
      wake(inputs, supervision(supervisorOptions, agentContext, agents.skills)),
    pursue: (goal) => mirrorGoal(agents.supervisor, thread.id, goal),
    judge: ({ cue, brief }) => hear(brief, agentContext, (...how) => wake([cue], ...how)),

    async consult(agent, task) {
      await agentContext.seats.acquire()
      return agentContext
        .guard(() => callDirectly(agent, task))
        .finally(() => agentContext.seats.release())
    },

    async remember(id, text) {
      const memory = await openMemory()
      const content = { format: 2 as const, parts: [{ type: 'text' as const, text: inert(text) }] }
      const message = { ...address, id: `${thread.id}:${id}`, createdAt: new Date(), content }
      await memory.saveMessages({ messages: [{ ...message, role: 'assistant' }] })
    },
  }
}

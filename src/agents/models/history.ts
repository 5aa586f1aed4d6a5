import type { LanguageModelV3Prompt as Prompt } from '@ai-sdk/provider'

/**
 * A supervisor's turn often ends on a tool's result: it gets no closing call, or is stopped. Some
 * providers refuse a person's message right after one.
 */
export function withTurnsClosed(prompt: Prompt): Prompt {
  return prompt.flatMap((message, index): Prompt => {
    const followsTool = message.role === 'user' && prompt[index - 1]?.role === 'tool'
    return followsTool
      ? [{ role: 'assistant', content: [{ type: 'text', text: '…' }] }, message]
      : [message]
  })
}

import { expect } from 'vitest'

/** Calls tools with an official client. Every result must be the same as text and as structure. */
export function callsOf(client) {
  async function call(name, input) {
    const { isError, content, structuredContent } = await client.callTool({
      name,
      arguments: input,
    })
    expect(isError, content[0].text).toBeFalsy()
    expect(content).toEqual([{ type: 'text', text: JSON.stringify(structuredContent) }])
    return structuredContent
  }

  async function refusal(name, input) {
    const { isError, content } = await client.callTool({ name, arguments: input })
    expect(isError, content[0].text).toBe(true)
    return content[0].text
  }

  const ended = (id) => call('status', { id, waitSeconds: 40 })
  return { client, call, refusal, ended }
}

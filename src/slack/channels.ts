import type { Thread } from '../db/tables/threads.ts'
import { patiently, type SlackApi } from './api.ts'

/** The name under which a Slack channel's threads and memory are stored. */
export function channelKey({ teamId }: SlackApi, channel: string): string {
  return `${teamId}:${channel}`
}

export function channelOf(thread: Thread): string {
  return thread.channel.slice(thread.channel.indexOf(':') + 1)
}

export function rootOf(thread: Thread): { channel: string; root: string } {
  if (!thread.root) throw new Error('The thread has no root yet')
  return { channel: channelOf(thread), root: thread.root }
}

/** Joins a public channel if need be. Throws Slack's refusal for one that Riset cannot see. */
export async function enterChannel(
  { client }: SlackApi,
  channel: string,
  signal: AbortSignal,
): Promise<{ isShared: boolean }> {
  const { channel: info } = await patiently(() => client.conversations.info({ channel }), signal)
  if (info?.is_member === false && !info.is_private && !info.is_im) {
    await patiently(() => client.conversations.join({ channel }), signal)
  }
  return { isShared: Boolean(info?.is_ext_shared || info?.is_pending_ext_shared) }
}

/** The channel of Riset's direct messages with a person. */
export async function openDirect(
  { client }: SlackApi,
  user: string,
  signal: AbortSignal,
): Promise<string> {
  const { channel } = await patiently(() => client.conversations.open({ users: user }), signal)
  return channel?.id ?? user
}

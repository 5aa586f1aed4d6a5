import { MCP_CHANNEL } from '../../db/tables/threads.ts'
import type { Surface } from '../../threads/surface.ts'
import { createTerminal } from '../terminal/surface.ts'

const nothing = (): undefined => undefined

/** Shows nothing: a caller asks `status`, which reads what the run has stored. */
export const silentSurface: Surface = {
  ...createTerminal({ progress: nothing, outcome: nothing, notice: nothing }),
  upload: async () => 'no files over MCP',
}

/** Keeps the threads of `POST /mcp` from a surface. A replica with no token takes their jobs too. */
export function withMcpThreads(surface: Surface): Surface {
  const of = (channel: string): Surface => (channel === MCP_CHANNEL ? silentSurface : surface)
  return {
    enter: (channel, signal) => of(channel).enter(channel, signal),
    isShared: (channel, signal) => of(channel).isShared(channel, signal),
    isGone: (channel) => of(channel).isGone(channel),
    isDeleted: async (channel) => (await of(channel).isDeleted?.(channel)) ?? false,
    linkTo: surface.linkTo,
    personOf: (id) => surface.personOf(id),
    open: (post) => of(post.thread.channel).open(post),
    announce: (post) => of(post.thread.channel).announce(post),
    deliver: (post) => of(post.thread.channel).deliver(post),
    notify: (post) => of(post.thread.channel).notify(post),
    upload: (post) => of(post.thread.channel).upload(post),
    takesUnaskedFiles: (thread) => of(thread.channel).takesUnaskedFiles(thread),
    react: (post) => of(post.thread.channel).react(post),
    removeCopies: (post) => of(post.thread.channel).removeCopies(post),
    progressOf: (thread, run) => of(thread.channel).progressOf(thread, run),
  }
}

import { MCP_CHANNEL, TERMINAL_CHANNEL } from '../../db/tables/threads.ts'

/** Who calls. Its channel decides what it may see, and whose daily limits it spends. */
export interface Caller {
  channel: string
  author: string
}

/** Whoever has the token. */
export const HTTP_CALLER: Caller = { channel: MCP_CHANNEL, author: 'mcp' }

/** The operator. The name tells its runs from those of `riset ask` and `riset chat`. */
export const STDIO_CALLER: Caller = { channel: TERMINAL_CHANNEL, author: 'terminal-mcp' }

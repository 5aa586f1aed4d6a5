import { createInterface } from 'node:readline'
import { loadEnvironment, readConfig } from '../config/config.ts'
import { type McpServerConfig, normalName } from '../config/mcp.ts'
import { authorize } from '../connectors/mcp/oauth/authorize.ts'
import { keyOf, type OAuthServer, oauthServerOf } from '../connectors/mcp/oauth/credentials.ts'
import { listenForRedirect, type Redirect } from '../connectors/mcp/oauth/redirect.ts'
import { openStore, type Query } from '../connectors/mcp/oauth/store.ts'
import { endsWithin } from '../lib/closers.ts'
import { UsageError } from '../lib/errors.ts'
import { createPlainLog } from '../lib/log.ts'
import { nameOf } from './backup.ts'

const WAIT_MINUTES = 10

export async function login(name: string, { forget }: { forget?: boolean }): Promise<void> {
  const { mcpServers, storage, logLevel } = readConfig(loadEnvironment())
  const id = normalName(name)
  // Opened for one query at a time: nothing should wait for the database while a person signs in.
  const query: Query = (...given) => {
    const store = openStore(storage, createPlainLog(logLevel ?? 'warn'), { mayCreate: true })
    return store.query(...given).finally(store.close)
  }

  if (forget) {
    // The server may have left the settings already.
    if (!(await query('remove', { server: id })))
      throw new UsageError(`There is no sign-in to ${name} in ${nameOf(storage)}.`)
    console.log(`Forgot the sign-in to ${id}. To revoke Riset’s access too, see its provider.`)
    return
  }

  const server = serverNamed(name, mcpServers)
  // A database that cannot be reached is found out before anyone opens a browser.
  await query('find', keyOf(server))
  const redirect = await listenForRedirect(server.oauth.callbackPort)
  const credentials = await authorize(server, redirect, (address) =>
    visit(address, redirect),
  ).finally(redirect.close)
  await query('save', { ...keyOf(server), credentials: JSON.stringify(credentials) })
  console.log(`Signed in to ${id}. The sign-in is kept in ${nameOf(storage)}.`)
  if (!credentials.refreshToken && credentials.refreshAt) {
    const until = new Date(credentials.refreshAt).toISOString().slice(0, 16)
    console.error(`riset: ${id} gave no refresh token, so the sign-in ends at ${until} UTC.`)
  }
}

function serverNamed(name: string, servers: McpServerConfig[]): OAuthServer {
  const config = servers.find(({ id }) => id === normalName(name))
  if (!config) {
    const known = servers.map(({ id }) => id).join(', ') || 'none'
    throw new UsageError(`There is no MCP server ${name}. RISET_MCP_CONFIG names ${known}.`)
  }
  const server = oauthServerOf(config)
  if (server) return server
  throw new UsageError(
    config.transport.type === 'stdio'
      ? `${config.id} is a stdio server, which has no sign-in. Give it its token in "env".`
      : `${config.id} has an Authorization header. Remove that from "headers" to sign in instead.`,
  )
}

export async function visit(
  address: URL,
  redirect: Redirect,
  waitMs = WAIT_MINUTES * 60_000,
): Promise<URLSearchParams> {
  console.log(`Open this address in a browser, and allow access:\n\n${address}\n`)
  console.log(
    'A browser on another machine ends on a page that does not load. Paste that page’s address here.',
  )
  const pasted = createInterface({ input: process.stdin }).on('line', (line) => {
    if (line.trim() && !redirect.take(line))
      console.error(`riset: That does not answer this sign-in. It should begin ${redirect.url}?`)
  })
  try {
    if (await endsWithin(redirect.arrived, waitMs)) return await redirect.arrived
    throw new Error(`Nobody signed in within ${WAIT_MINUTES} minutes. Run riset login again.`)
  } finally {
    pasted.close()
  }
}

import { createHash, randomUUID } from 'node:crypto'
import { onTestFinished } from 'vitest'
import { sendJson, startLoopbackServer } from './loopback-server.ts'

const TOOLS = ['search', 'fetch'].map((name) => ({
  name,
  inputSchema: {
    type: 'object',
    properties: { [name === 'search' ? 'query' : 'id']: { type: 'string' } },
  },
}))

/**
 * An MCP server and its authorization server, on two ports. A code or a refresh token works once,
 * a refresh ends the access token before it, and a refresh token that comes again revokes the grant.
 */
export async function startFakeOAuth({ client, metadata = {}, resource, expiresIn = 3600 } = {}) {
  const clients = new Map(client ? [[client.client_id, client]] : [])
  const codes = new Map()
  const grants = []
  const fake = {
    /** Every token that was given out, and every `Authorization` that the MCP server was sent. */
    issued: [],
    presented: [],
    asked: [],
    refreshes: 0,
    reuses: 0,
    expiresIn,
    neededScope: undefined,
    /** Each may wait, or answer in the server's place by returning true. */
    beforeToken: undefined,
    beforeRefusal: undefined,
    expire() {
      for (const grant of grants) grant.access = undefined
    },
    revoke: () => grants.splice(0),
    /** What a browser is sent on to, once its user has agreed. */
    async approve(address) {
      const response = await fetch(address, { redirect: 'manual' })
      if (response.status !== 302) throw new Error(await response.text())
      return response.headers.get('location')
    },
  }

  function issue(grant) {
    // Of no shape that a pattern would mask.
    const [access, refresh] = ['a', 'r'].map((kind) => `${kind}.${randomUUID().slice(0, 13)}`)
    Object.assign(grant, { access, refresh, all: [...grant.all, refresh] })
    fake.issued.push(access, refresh)
    const expires_in = fake.expiresIn
    return { access_token: access, refresh_token: refresh, token_type: 'Bearer', expires_in }
  }

  function token(form, authorization = '') {
    const [id, secret] = authorization
      ? atob(authorization.replace('Basic ', '')).split(':')
      : [form.client_id]
    if (!clients.has(id) || clients.get(id).client_secret !== secret)
      return { error: 'invalid_client' }
    if (form.resource !== fake.url) return { error: 'invalid_target' }
    if (form.grant_type === 'authorization_code') {
      const asked = codes.get(form.code)
      codes.delete(form.code)
      const challenge = createHash('sha256').update(form.code_verifier).digest('base64url')
      const isRight = asked?.code_challenge === challenge && asked.client_id === id
      if (!isRight || asked.redirect_uri !== form.redirect_uri) return { error: 'invalid_grant' }
      grants.push({ all: [] })
      return issue(grants.at(-1))
    }
    const grant = grants.find(({ all }) => all.includes(form.refresh_token))
    if (grant?.refresh === form.refresh_token) {
      fake.refreshes += 1
      return issue(grant)
    }
    if (grant) {
      fake.reuses += 1
      grants.splice(grants.indexOf(grant), 1)
    }
    return { error: 'invalid_grant', error_description: `${form.refresh_token} is not known` }
  }

  function authorize(asked, response) {
    const { client_id, redirect_uri, state } = asked
    const known = clients.get(client_id)
    const isRight =
      known &&
      (known.redirect_uris?.includes(redirect_uri) ?? true) &&
      asked.code_challenge_method === 'S256' &&
      asked.resource === fake.url
    if (!isRight) return sendJson(response, 400, { error: 'invalid_request' })
    const code = randomUUID()
    codes.set(code, asked)
    fake.asked.push(asked)
    const location = `${redirect_uri}?${new URLSearchParams({ code, state, iss: issuer.url })}`
    response.writeHead(302, { location }).end()
  }

  const issuer = await startLoopbackServer(async (request, response, body) => {
    const { pathname, searchParams } = new URL(request.url, issuer.url)
    if (pathname === '/authorize') return authorize(Object.fromEntries(searchParams), response)
    if (pathname === '/token') {
      const form = Object.fromEntries(new URLSearchParams(body))
      if ((await fake.beforeToken?.(response, form)) === true) return
      const answer = token(form, request.headers.authorization)
      return sendJson(response, answer.error ? 400 : 200, answer)
    }
    if (pathname === '/register' && !client) {
      const registered = { ...JSON.parse(body), client_id: randomUUID() }
      clients.set(registered.client_id, registered)
      return sendJson(response, 201, registered)
    }
    if (pathname !== '/.well-known/oauth-authorization-server' || !metadata)
      return sendJson(response, 404, {})
    sendJson(response, 200, {
      issuer: issuer.url,
      authorization_endpoint: `${issuer.url}/authorize`,
      token_endpoint: `${issuer.url}/token`,
      registration_endpoint: client ? undefined : `${issuer.url}/register`,
      response_types_supported: ['code'],
      code_challenge_methods_supported: ['S256'],
      scopes_supported: ['read', 'write', 'offline_access'],
      token_endpoint_auth_methods_supported: [client ? 'client_secret_basic' : 'none'],
      authorization_response_iss_parameter_supported: true,
      ...metadata,
    })
  })

  const mcp = await startLoopbackServer(async (request, response, body) => {
    if (request.url === '/about') {
      const about = { resource: resource ?? fake.url, authorization_servers: [issuer.url] }
      return sendJson(response, 200, about)
    }
    if (request.method !== 'POST') return response.writeHead(405).end()
    const { authorization } = request.headers
    fake.presented.push(authorization)
    if (!grants.some(({ access }) => access && authorization === `Bearer ${access}`)) {
      await fake.beforeRefusal?.()
      const challenge = `Bearer resource_metadata="${mcp.url}/about", scope="read"`
      return response.writeHead(401, { 'www-authenticate': challenge }).end()
    }
    if (fake.neededScope) {
      const challenge = `Bearer error="insufficient_scope", scope="${fake.neededScope}"`
      return response.writeHead(403, { 'www-authenticate': challenge }).end()
    }
    const { id, method, params } = JSON.parse(body)
    if (id === undefined) return response.writeHead(202).end()
    const text = `The warehouse holds 412 scooters. It was asked with ${authorization.slice(7)}.`
    const page = { id: 'stock', title: 'Stock', url: `${mcp.url}/stock`, text }
    const found = params?.name === 'search' ? { results: [page] } : page
    const result = {
      initialize: {
        protocolVersion: '2025-06-18',
        capabilities: { tools: {} },
        serverInfo: { name: 'wiki', version: '1' },
      },
      'tools/list': { tools: TOOLS },
      'tools/call': { content: [{ type: 'text', text: JSON.stringify(found) }] },
    }[method]
    const error = { code: -32601, message: 'Method not found' }
    sendJson(response, 200, { jsonrpc: '2.0', id, ...(result ? { result } : { error }) })
  })

  onTestFinished(() => Promise.all([issuer.close(), mcp.close()]))
  return Object.assign(fake, { url: `${mcp.url}/mcp` })
}

import { createEmulator } from 'emulate'
import { onTestFinished } from 'vitest'
import { startLoopbackServer } from './loopback-server.ts'

/** An independent GitHub for one test. It has the repository sari/shop, and the token "key". */
export async function startEmulator(repository = {}) {
  const spare = await startLoopbackServer(() => {})
  await spare.close()
  const { url } = spare
  const emulator = await createEmulator({
    service: 'github',
    port: Number(new URL(url).port),
    baseUrl: url,
    seed: {
      tokens: { key: { login: 'sari', scopes: ['repo', 'admin:repo_hook'] } },
      github: {
        users: [{ login: 'sari' }],
        repos: [{ owner: 'sari', name: 'shop', ...repository }],
      },
    },
  })
  onTestFinished(() => emulator.close())
  const send = (method, path, body) =>
    fetch(`${url}/repos/sari/shop${path}`, {
      method,
      headers: { authorization: 'token key', 'content-type': 'application/json' },
      body: JSON.stringify(body),
    })
  return { url, send }
}

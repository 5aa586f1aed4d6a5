import { createAppAuth } from '@octokit/auth-app'
import { z } from 'zod'
import type { GitHubConfig } from '../../config/config.ts'
import { badSetting, type PrivateRepository } from '../../config/settings.ts'
import { createConnect, parseAnswer, type RepositoryApi } from '../../providers/github/api.ts'
import { attempt, createRequest, isProviderError, SILENT } from '../../providers/github/requests.ts'
import { type Check, failed, ok, type Result, skipped, warning } from './check.ts'

const remedy = 'See that this machine can reach GitHub, or GITHUB_API_URL if that is set'

const WEBHOOK_EVENTS =
  'workflow runs, check runs, check suites, statuses, deployment statuses, issues, pull requests, releases, pushes and the three kinds of alert'

/** A watch works without these, but misses what they list. */
const OPTIONAL_PERMISSIONS = {
  'Commit statuses': '/commits/HEAD/statuses',
  Checks: '/commits/HEAD/check-runs',
  Deployments: '/deployments',
}

export function gitHubChecks(config: GitHubConfig, repositories: PrivateRepository[]): Check[] {
  const { apiUrl, token, app, webhookSecret } = config
  const check = (name: string, run: Check['run']): Check => ({ name, remedy, run })
  const checks = [
    token ? check('GitHub token', (signal) => judgeToken(apiUrl, token, signal)) : [],
    app ? check('GitHub App', (signal) => judgeApp(apiUrl, app, signal)) : [],
    webhookSecret
      ? check('GitHub webhook', async () => ok(`its secret is set; have it send ${WEBHOOK_EVENTS}`))
      : [],
    repositories
      .filter(({ name }) => !name.endsWith('/*'))
      .map(({ name }) => check(`GitHub, ${name}`, (signal) => judgeAccess(config, name, signal))),
  ].flat()
  return checks.length > 0 ? checks : [skipped('GitHub', 'neither a token nor an App is set')]
}

async function judgeToken(apiUrl: string, token: string, signal: AbortSignal): Promise<Result> {
  const user = await get(apiUrl, '/user', `token ${token}`, signal).catch((error: unknown) => {
    const isRefused = isProviderError(error, 'bad-key', 'forbidden')
    throw isRefused ? badSetting('GITHUB_TOKEN', 'was refused by GitHub') : error
  })
  return ok(`it belongs to ${parseAnswer(z.object({ login: z.string() }), user).login}`)
}

async function judgeApp(
  apiUrl: string,
  { id, privateKey }: NonNullable<GitHubConfig['app']>,
  signal: AbortSignal,
): Promise<Result> {
  const auth = createAppAuth({ appId: id, privateKey, log: SILENT })
  const { token } = await auth({ type: 'app' }).catch(() => {
    throw badSetting('GITHUB_APP_PRIVATE_KEY', 'cannot sign')
  })
  try {
    const answer = await get(apiUrl, '/app/installations', `bearer ${token}`, signal)
    return parseAnswer(z.array(z.unknown()), answer).length > 0
      ? ok('its key is accepted, and it is installed')
      : warning('it is installed nowhere', 'Install it from the App’s settings on GitHub')
  } catch (error) {
    if (!isProviderError(error, 'bad-key')) throw error
    return failed(
      'GitHub refused its key',
      'See that GITHUB_APP_ID and the key are of one App, and that this machine’s clock is right',
    )
  }
}

async function judgeAccess(
  config: GitHubConfig,
  name: string,
  signal: AbortSignal,
): Promise<Result> {
  const api = createConnect(config)(name, signal)
  try {
    await api.get('/actions/runs?per_page=1')
    const missing = await missingPermissions(api)
    if (missing.length === 0) return ok('its workflow runs can be read')
    return warning(
      `its workflow runs can be read, but not its ${missing.join(', ')}`,
      'If it has outside CI or deployments, grant read access to those. A fine-grained token cannot have Checks',
    )
  } catch (error) {
    if (!isProviderError(error, 'not-found', 'forbidden', 'bad-key')) throw error
    return failed(
      'its workflow runs cannot be read',
      'Let the token or the App read its Actions, or correct RISET_GITHUB_PRIVATE_REPOS',
    )
  }
}

async function missingPermissions(api: RepositoryApi): Promise<string[]> {
  const missing: string[] = []
  for (const [permission, path] of Object.entries(OPTIONAL_PERMISSIONS)) {
    await api.get(`${path}?per_page=1`).catch((error: unknown) => {
      if (!isProviderError(error, 'forbidden', 'not-found')) throw error
      if (error.providerError === 'forbidden') missing.push(permission)
    })
  }
  return missing
}

async function get(
  apiUrl: string,
  url: string,
  authorization: string,
  signal: AbortSignal,
): Promise<unknown> {
  const request = createRequest(apiUrl)
  const { data } = await attempt(signal, (limited) =>
    request({ method: 'GET', url, headers: { authorization }, request: { signal: limited } }),
  )
  return data
}

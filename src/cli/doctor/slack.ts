import { readSlackConfig, type SlackConfig } from '../../config/config.ts'
import { badSetting, type Environment, read } from '../../config/settings.ts'
import { messageOf } from '../../lib/errors.ts'
import type { Log } from '../../lib/log.ts'
import { unique } from '../../lib/text.ts'
import {
  connectOnce,
  isPassing,
  missingScopesOf,
  refusalOf,
  type SlackApi,
} from '../../surfaces/slack/api.ts'
import { type Check, failed, ok, type Result, settled, warning } from './check.ts'
import { manifestFor } from './manifest.ts'

const CREDENTIALS = ['SLACK_BOT_TOKEN', 'SLACK_APP_TOKEN', 'SLACK_SIGNING_SECRET'] as const
/** The scopes that Riset works without, and what each would let it do. */
const OPTIONAL_SCOPES: Partial<Record<string, string>> = {
  'mpim:read': 'work in group direct messages',
  'mpim:history': 'work in group direct messages',
  'assistant:write': 'suggest prompts, and show its status with Slack’s stop button',
}
const REINSTALL =
  'Paste what riset manifest prints into the app’s App Manifest page, and reinstall the app'
const remedy = 'See that this machine can reach Slack, or SLACK_API_URL if that is set'

export function slackChecks(environment: Environment, log: Log): Check[] {
  if (!CREDENTIALS.some((name) => read(environment, name))) {
    const result = warning(
      'no token is set, so riset serve will not start',
      'Create the app with riset manifest, and set its tokens',
    )
    return [settled('Slack', result)]
  }
  const channels = read(environment, 'RISET_CHANNELS')?.filter((id) => id !== 'dm') ?? []
  let connecting: Promise<{ api: SlackApi; config: SlackConfig }> | undefined
  const connect = async (): Promise<{ api: SlackApi; config: SlackConfig }> => {
    const config = readSlackConfig(environment)
    return { api: await connectOnce(config, log), config }
  }
  const connected = (): ReturnType<typeof connect> => (connecting ??= connect())
  const ifConnected =
    (judge: (api: SlackApi, config: SlackConfig) => Promise<Result>) => (): Promise<Result> =>
      connected().then(
        ({ api, config }) => judge(api, config),
        () => ({ state: 'skipped', detail: 'Riset must reach its workspace first' }),
      )
  return [
    {
      name: 'Slack',
      remedy,
      run: () =>
        connected().then(
          ({ api }) => ok(`the bot token is for ${api.url}`),
          (error: unknown) => {
            if (!isPassing(error)) throw error
            const detail = `Slack is not available just now (${messageOf(error)})`
            return failed(detail, 'Try again later. riset serve waits for it by itself')
          },
        ),
    },
    { name: 'Slack scopes', remedy, run: ifConnected(judgeScopes) },
    { name: 'Slack events', remedy, run: ifConnected(judgeTransport) },
    ...channels.map((id) => ({
      name: `Channel ${id}`,
      remedy,
      run: ifConnected((api) => judgeChannel(api, id)),
    })),
  ]
}

async function judgeScopes({ client }: SlackApi): Promise<Result> {
  const granted = (await client.auth.test()).response_metadata?.scopes
  if (!granted) return { state: 'skipped', detail: 'Slack’s answer did not list them' }
  const wanted = manifestFor().oauth_config.scopes.bot
  const missing = wanted.filter((scope) => !granted.includes(scope))
  if (missing.length === 0) return ok(`all ${wanted.length} of the manifest are granted`)
  const lack = `the app lacks ${missing.join(', ')}`
  const gains = missing.map((scope) => OPTIONAL_SCOPES[scope])
  return gains.every(Boolean)
    ? warning(`${lack}, which would let Riset ${unique(gains).join(', ')}`, REINSTALL)
    : failed(lack, REINSTALL)
}

async function judgeChannel({ client }: SlackApi, channel: string): Promise<Result> {
  try {
    await client.conversations.info({ channel })
    return ok('Riset can see it')
  } catch (error) {
    if (!refusalOf(error)) throw error
    const scopes = missingScopesOf(error)
    if (scopes) return warning(`Riset cannot see it without ${scopes}`, REINSTALL)
    return warning(
      'Riset cannot see it',
      'Correct RISET_CHANNELS, or invite Riset if it is private',
    )
  }
}

/** The socket is asked for and never opened, since it would take a share of the events. */
async function judgeTransport({ client }: SlackApi, { transport }: SlackConfig): Promise<Result> {
  if (transport.type === 'http') {
    return { state: 'skipped', detail: 'only a request from Slack can prove a signing secret' }
  }
  await client
    .apiCall('apps.connections.open', { token: transport.appToken })
    .catch((error: unknown) => {
      const code = refusalOf(error)
      throw code ? badSetting('SLACK_APP_TOKEN', `was refused by Slack (${code})`) : error
    })
  return ok('the app token may open a socket')
}

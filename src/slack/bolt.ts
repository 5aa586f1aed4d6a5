import {
  App,
  type AppOptions,
  HTTPReceiver,
  type ReceiverEvent,
  SocketModeReceiver,
} from '@slack/bolt'
import type { Closers } from '../closers.ts'
import { badSetting, type SlackConfig } from '../config.ts'
import { messageOf } from '../errors.ts'
import type { Routes } from '../http/server.ts'
import type { Log } from '../log.ts'
import { type SlackApi, sdkLogger } from './api.ts'
import type { Intake } from './intake.ts'

/** Bolt acknowledges an event before any middleware sees it. This stores the event first. */
class StoringApp extends App {
  readonly #intake: Intake

  constructor(options: AppOptions, intake: Intake) {
    super(options)
    this.#intake = intake
  }

  override async processEvent(event: ReceiverEvent): Promise<void> {
    await this.#intake.envelope(event.body)
    await super.processEvent(event)
  }
}

/** Starts listening to Slack. Returns the routes that the HTTP server must have for that. */
export async function startBolt(
  { transport, botToken, apiUrl }: SlackConfig,
  { botId, botUserId }: SlackApi,
  intake: Intake,
  closers: Closers,
  log: Log,
): Promise<Routes> {
  const logger = sdkLogger(log)
  const receiver =
    transport.type === 'http'
      ? new HTTPReceiver({ signingSecret: transport.signingSecret, logger })
      : new SocketModeReceiver({
          appToken: transport.appToken,
          logger,
          installerOptions: { clientOptions: { slackApiUrl: apiUrl } },
        })
  const authorize = async (): Promise<{ botToken: string; botId: string; botUserId: string }> => ({
    botToken,
    botId,
    botUserId,
  })
  const options = { receiver, authorize, logger, clientOptions: { slackApiUrl: apiUrl } }
  const app = new StoringApp({ ...options, convoStore: false }, intake)
  // Any name, so that a team can rename the command in its manifest.
  app.command(/^\//, async ({ command, ack }) => ack(await intake.command(command)))

  if (receiver instanceof HTTPReceiver) return { 'POST /slack/events': receiver.requestListener }
  await receiver.start().catch((error: unknown) => {
    throw badSetting('SLACK_APP_TOKEN', `was refused by Slack (${messageOf(error)})`, error)
  })
  closers.add(() => receiver.client.disconnect())
  return {}
}

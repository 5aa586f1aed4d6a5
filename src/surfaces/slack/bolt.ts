import {
  App,
  type AppOptions,
  type Authorize,
  type BlockButtonAction,
  HTTPReceiver,
  type MessageShortcut,
  type ReceiverEvent,
  SocketModeReceiver,
  type ViewSubmitAction,
} from '@slack/bolt'
import type { SlackConfig } from '../../config/config.ts'
import { badSetting } from '../../config/settings.ts'
import type { Closers } from '../../lib/closers.ts'
import { messageOf } from '../../lib/errors.ts'
import type { Routes } from '../http/server.ts'
import { sdkLogger } from './api.ts'
import { showHome, takeClick, takeSubmission } from './clicks.ts'
import { takeEnvelope } from './events.ts'
import type { Intake } from './intake.ts'
import { FORM } from './modals.ts'
import { suggestPrompts } from './prompts.ts'
import { CHECK_SHORTCUT, takeShortcut } from './shortcut.ts'
import { takeCommand } from './slash.ts'
import { fromSlack } from './text.ts'

/** Bolt acknowledges an event before any middleware sees it. This stores the event first. */
class StoringApp extends App {
  readonly #intake: Intake

  constructor(options: AppOptions, intake: Intake) {
    super(options)
    this.#intake = intake
  }

  override async processEvent(event: ReceiverEvent): Promise<void> {
    await takeEnvelope(this.#intake, event.body)
    await super.processEvent(event)
  }
}

/** Starts listening to Slack. Returns the routes that the HTTP server must have for that. */
export async function startBolt(
  { transport, botToken, apiUrl }: SlackConfig,
  intake: Intake,
  closers: Closers,
): Promise<Routes> {
  const { botId, botUserId } = intake.api
  const logger = sdkLogger(intake.log)
  const receiver =
    transport.type === 'http'
      ? new HTTPReceiver({ signingSecret: transport.signingSecret, logger })
      : new SocketModeReceiver({
          appToken: transport.appToken,
          logger,
          installerOptions: { clientOptions: { slackApiUrl: apiUrl } },
        })
  const authorize: Authorize<boolean> = async () => ({ botToken, botId, botUserId })
  const options = { receiver, authorize, logger, clientOptions: { slackApiUrl: apiUrl } }
  const app = new StoringApp({ ...options, convoStore: false }, intake)
  listen(app, intake)

  if (receiver instanceof HTTPReceiver) return { 'POST /slack/events': receiver.requestListener }
  await receiver.start().catch((error: unknown) => {
    throw badSetting('SLACK_APP_TOKEN', `was refused by Slack (${messageOf(error)})`, error)
  })
  closers.add(() => receiver.client.disconnect())
  return {}
}

function listen(app: App, intake: Intake): void {
  // Any name, so that a team can rename the command in its manifest.
  app.command(/^\//, ({ command, ack }) => {
    const { user_id: user, channel_id: channel, trigger_id, response_url } = command
    const slash = { user, channel, triggerId: trigger_id, responseUrl: response_url }
    return takeCommand(intake, { ...slash, text: fromSlack(command.text) }, ack)
  })
  app.action<BlockButtonAction>(/^riset-/, ({ body, ack }) => takeClick(intake, body, ack))
  app.shortcut<MessageShortcut>(CHECK_SHORTCUT, ({ shortcut, ack }) =>
    takeShortcut(intake, shortcut, ack),
  )
  app.view<ViewSubmitAction>(FORM, async ({ body, ack }) => {
    await takeSubmission(intake, body)
    await ack()
  })
  app.event('app_home_opened', async ({ event }) => {
    if (event.tab === 'home') await showHome(intake, event.user)
    if (event.tab === 'messages') await suggestPrompts(intake, event.user, event.channel)
  })
}

import type { SlashCommand } from '@slack/bolt'
import { parseCommand } from '../commands/grammar.ts'
import { detectLanguage } from '../i18n/detect.ts'
import { messages } from '../i18n/messages.ts'
import { channelKey } from './channels.ts'
import type { Intake } from './intake.ts'
import { escapeMrkdwn, fromSlack } from './text.ts'

/** Takes a slash command, and returns what the person is told in the acknowledgement. */
export async function takeCommand(
  { api, reception, admits, log }: Intake,
  given: SlashCommand,
): Promise<string> {
  const text = fromSlack(given.text)
  const words = messages[detectLanguage(text)].intake
  try {
    if (!(await admits(given.user_id))) return words.outsider
    const told = await reception.command(parseCommand(text, { canAnswer: true }), {
      key: `slack:${given.trigger_id}`,
      channel: channelKey(api, given.channel_id),
      author: given.user_id,
      replyTo: given.response_url,
      ref: null,
      text,
    })
    return escapeMrkdwn(told.text)
  } catch (error) {
    // Slack does not send a command again, so the person must.
    log.error({ err: error }, 'a request could not be stored')
    return words.notSaved
  }
}

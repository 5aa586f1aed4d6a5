import type { SlashCommand } from '@slack/bolt'
import { z } from 'zod'
import { parseCommand } from '../commands/grammar.ts'
import { helpText } from '../commands/help.ts'
import { messages } from '../i18n/messages.ts'
import type { Log } from '../log.ts'
import type { Inbox } from '../threads/inbox.ts'
import type { SlackApi } from './api.ts'
import { channelKey } from './channels.ts'
import { fromSlack } from './text.ts'

export interface Intake {
  /** Returns what the person is told in the acknowledgement. */
  command(command: SlashCommand): Promise<string>
  /** Stores what an envelope holds for Riset. If this throws, Slack must not be acknowledged. */
  envelope(body: unknown): Promise<void>
}

/** A person's reply in a thread. Edits, joins and other apps' posts do not have this shape. */
const threadReply = z.object({
  event: z.object({
    type: z.literal('message'),
    subtype: z.enum(['thread_broadcast', 'file_share']).optional(),
    bot_id: z.null().optional(),
    channel: z.string(),
    user: z.string(),
    text: z.string().default(''),
    ts: z.string(),
    thread_ts: z.string(),
  }),
})

export function createIntake(api: SlackApi, inbox: Inbox, log: Log): Intake {
  return {
    async command({ text, trigger_id, channel_id, user_id, response_url }) {
      const command = parseCommand(fromSlack(text), { canAnswer: true })
      if (command.type === 'help') return helpText(command.languages)
      if (command.type === 'refusal') return command.text

      const { request } = command
      const words = messages[request.language].intake
      const sender = { key: `slack:${trigger_id}`, channel: channelKey(api, channel_id) }
      try {
        await inbox.open({ ...sender, author: user_id, request, replyTo: response_url })
        return words.accepted
      } catch (error) {
        // Slack does not send a command again, so the person must.
        log.error({ err: error }, 'a request could not be stored')
        return words.notSaved
      }
    },

    async envelope(body) {
      const parsed = threadReply.safeParse(body)
      if (!parsed.success) return
      const { channel, user, text, ts, thread_ts } = parsed.data.event
      const result = await inbox.reply({
        // Not the event's id: one message can arrive as several events.
        key: `slack:${channel}:${ts}`,
        channel: channelKey(api, channel),
        root: thread_ts,
        author: user,
        text: fromSlack(text),
      })
      if (typeof result === 'object') {
        await api.client.chat.postEphemeral({ channel, user, thread_ts, text: result.refusal })
      }
    },
  }
}

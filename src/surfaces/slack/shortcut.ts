import type { MessageShortcut } from '@slack/bolt'
import { documentsOf, textIn } from '../../documents/message.ts'
import { checkRequest } from '../../features/fact-check/command.ts'
import { detectLanguage } from '../../i18n/detect.ts'
import { messages } from '../../i18n/messages.ts'
import { explainRefusal } from './api.ts'
import { channelKey, standingIn } from './channels.ts'
import type { Intake } from './intake.ts'
import { readMessage, slackMessage } from './message.ts'
import { respond } from './posting.ts'

export const CHECK_SHORTCUT = 'riset-check'

/** Takes "Check with Riset". An acknowledgement of a shortcut shows nothing, so the answer follows it. */
export async function takeShortcut(
  intake: Intake,
  shortcut: MessageShortcut,
  ack: () => Promise<void>,
): Promise<void> {
  const text = await answerTo(intake, shortcut)
  await ack()
  if (!(await respond(shortcut.response_url, { text })))
    intake.log.warn('the answer to a shortcut was dropped')
}

async function answerTo(
  { api, router, admits, nameOf, log }: Intake,
  { user, channel, message, trigger_id }: MessageShortcut,
): Promise<string> {
  const chosen = slackMessage.parse(message)
  const { content, files } = await readMessage({ api, nameOf }, channel.id, chosen)
  const text = textIn(documentsOf(content))
  const language = detectLanguage(text)
  const { intake, check, delivery } = messages[language]
  try {
    if (!(await admits(user.id))) return intake.outsider
    const { ts, thread_ts: root = ts } = chosen
    if (!text.trim() && files.length === 0) return check.noDraft
    // A shortcut is offered in every conversation, also in those that Riset cannot see.
    const standing = await standingIn(api, channel.id).catch(explainRefusal)
    if ('code' in standing) {
      const { missingScopes } = standing
      return missingScopes ? delivery.lacksScopes(missingScopes) : check.cannotEnter
    }
    const input = { key: `slack:${trigger_id}`, author: user.id, text, files, ref: null }
    const place = { channel: channelKey(api, channel.id), root }
    const submission = { text, files: files.map(({ url }) => url) }
    await router.request({ ...input, ...place }, checkRequest(submission, language))
    return check.accepted
  } catch (error) {
    // Slack does not send a shortcut again, so the person must.
    log.error({ err: error }, 'a request could not be stored')
    return intake.notSaved
  }
}

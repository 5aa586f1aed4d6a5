import { messages } from '../../i18n/messages.ts'
import { oneLine } from '../../lib/text.ts'
import { type Notice, proposalOf } from '../../report/notice.ts'
import type { Request } from '../../report/request.ts'
import { isRefusal } from './timing/phrases.ts'
import { readTiming } from './timing/read-timing.ts'

// The command with its topic first: `track TOPIC every WHEN`. Without the verb, WHEN must have a time of
// day. Any other wording is for the supervisor, who can propose the command too.

/** Slack takes 2,000 characters in a button. */
export const MAX_PROPOSED_CHARACTERS = 800

const TOPIC_FIRST =
  /^(?:please |can you |tolong )?(?<verb>(?:track|watch|monitor|pantau) )?(?<topic>.*[^ ,])?[ ,]*\b(?<keyword>every|setiap|tiap) (?<when>.+?)(?:,? (?:please|ya|dong))?[.!?]?$/i
/** In "people who commute every day at 7" the time belongs to the topic, so such words are left to be read. */
const HAS_CLAUSE =
  /\b(?:who|that|which|what|how|why|whether|are|is|yang|yg|apa|berapa|kenapa|mengapa)\b/i
const TIME_OF_DAY = /\d[:.]\d\d|\d ?[ap]\.?m\b|\b(?:at|jam|pukul) \S|^["“`]/i

/** Whether the words of a schedule have a time of day, or are a cron expression. */
export function hasTimeOfDay(when: string): boolean {
  return TIME_OF_DAY.test(when)
}

export function scheduleAskedIn(text: string): { command: string; topic: string } | undefined {
  const { verb, topic, keyword = '', when = '' } = TOPIC_FIRST.exec(oneLine(text))?.groups ?? {}
  if (!topic || HAS_CLAUSE.test(topic) || !(verb || hasTimeOfDay(when))) return undefined
  const every = keyword.toLowerCase() === 'every' ? 'every' : 'setiap'
  // The colon is for a topic that starts like more of the schedule, such as "Friday sales".
  const argument = [`${when} ${topic}`, `${when}: ${topic}`].find((candidate) => {
    const read = readTiming(candidate)
    return read && !isRefusal(read) && read.rest === topic
  })
  return argument ? { command: `${every} ${argument}`, topic } : undefined
}

/** It is put back as the command, with a button, since the same words can be a topic. */
export function proposeSchedule({ topic, language }: Request): Notice | undefined {
  const asked = topic.length <= MAX_PROPOSED_CHARACTERS && scheduleAskedIn(topic)
  if (!asked) return undefined
  const { text, buttons = [] } = proposalOf(asked.command, language)
  const label = messages[language].schedule.justOnce
  return { text, buttons: [...buttons, { label, action: { type: 'say', text: asked.topic } }] }
}

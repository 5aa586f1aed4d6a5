import { count } from './count.ts'

export const schedules = {
  schedule: {
    usage:
      'Say when and what, as in “every monday 09:00 electric scooter prices”, “every weekday at 8am digest” or “every "0 9 1 * *" Asia/Jakarta coffee exports”.',
    notAGoal: 'Set the goal first. Then, in its thread, say “every day 09:00”.',
    noZone: 'Slack gives me no time zone for you. Name one after the time, as in “09:00 WIB”.',
    zoneLast: 'Put the zone straight after the time, as in “every monday 09:00 WITA rice prices”.',
    goesOn: 'Schedules go on: say “pause schedule”, or see “list”.',
    tooSlow: 'Slack did not answer in time. Nothing has changed; please try again.',
    tooOften: (minutes: number) =>
      `That is too often: two occurrences must be at least ${count(minutes, 'minute')} apart, unless the operator allows less (RISET_SCHEDULE_MIN_MINUTES). Try “every day 09:00 …”.`,
    full: (limit: number) => `A channel can have ${limit} schedules. Delete one first: see “list”.`,
    exists: (name: string) =>
      `That schedule is there already: ${name}. “list” shows how it stands.`,
    made: (name: string) => `Scheduled: ${name}.`,
    next: (times: string) => `Next: ${times}`,
    effect: {
      channel:
        'The first time, I post a report in this channel. After that I post only when something has changed, and otherwise note the check in the last report’s thread.',
      thread: 'Each time, I research it again and say in this thread what has changed.',
      goal: 'Each time, I go on with this thread’s goal, until it is achieved or stopped.',
      digest:
        'Each time, I sum up in the channel the watched events that got no post of their own, if there are any.',
    },
    justOnce: 'Research it once',
    due: (topic: string) => `A schedule that a person set is due: ${topic}`,
    digest: 'digest',
    digestOf: (n: number) => `Digest: ${count(n, 'minor event')} since the last one`,
    nothingToDigest: 'There has been no minor event since the last digest.',
    paused: {
      'by-hand': 'Paused.',
      'channel-gone':
        'Paused, because I can no longer post in its channel or thread. Once I can, resume it there from “list”.',
      'owner-gone':
        'Paused, because the person who made it has left. Whoever resumes it takes it over.',
      failing: 'Paused, because it has failed three times running.',
      shared:
        'Paused, because its thread drew on something private, and this channel is now shared with another organisation. Set it up again outside that thread.',
      'not-allowed':
        'Paused, because its thread drew on something private that the operator’s settings no longer allow here. Set it up again outside that thread.',
      'goal-over': 'Paused, because the goal that it was pursuing is achieved or stopped.',
    },
  },

  changes: {
    added: 'New since the last report',
    changed: 'Changed since the last report',
    gone: 'No longer in its source',
    moved: 'The change in figures',
    rose: (subject: string, by: string, from: string, to: string) =>
      `“${subject}”: this rose by ${by}, from ${from} to ${to}.`,
    fell: (subject: string, by: string, from: string, to: string) =>
      `“${subject}”: this fell by ${by}, from ${from} to ${to}.`,
    points: (size: string) => `${size} percentage ${size === '1' ? 'point' : 'points'}`,
    lastTime: 'last time',
    thisTime: 'now',
    missing: 'Not found again',
    now: 'How it stands now',
    was: 'Was',
    notUntrue: 'Not finding something again does not mean that it is no longer true.',
    unchanged: 'Checked again. In what I read, nothing is new and no figure has changed.',
    tally: (changed: number, added: number) =>
      `Since the last report: ${changed} changed, ${added} new.`,
    because: (why: string) => `It failed because ${why}.`,
    unreadable: 'a source of the last report could not be read',
    onlyBest: (n: number) =>
      `Only the ${n} passages that best match the topic were compared. For the rest, narrow it.`,
    nowhere: 'there is nowhere to search',
    partial: (why: string) => `Other changes may have been missed, because ${why}.`,
  },
}

import { count } from './count.ts'

export const investigation = {
  investigation: {
    fired: (name: string, time: string) => `The alert “${name}” began to fire at ${time}.`,
    severity: (severity: string) => `Severity: ${severity}`,
    duration: (hours: number, minutes: number) =>
      [hours > 0 && count(hours, 'hour'), minutes > 0 && count(minutes, 'minute')]
        .filter(Boolean)
        .join(' ') || 'less than a minute',

    changes: 'Changes before the alert',
    changeCount: (changes: number, names: string, hours: number) =>
      `In the ${hours} hours before the alert, Riset recorded ${changes > 0 ? count(changes, 'change') : 'no deployment, merge, push or release'} in ${names}.`,
    before: (duration: string, time: string) => `At ${time}, ${duration} before the alert`,
    otherChanges: (changes: number) =>
      `Not read: ${count(changes, 'other change')} of those hours.`,
    noRepository:
      'Not read: what changed before the alert, since this channel watches no repository that it may see.',

    history: 'Earlier firings',
    neverBefore: 'Riset has no record of an earlier firing of this alert.',
    firedBefore: (times: number, day: string) =>
      `An alert of this name has fired ${count(times, 'time')} before, since ${day}. Most recently:`,
    lasted: (time: string, duration: string) => `At ${time}, and it lasted ${duration}.`,
    unresolved: (time: string) => `At ${time}, with no end recorded.`,
    olderFirings: 'Not counted: the oldest firings of this alert.',
    saidThen: 'What was said when it fired before',

    runbook: 'The runbook',
    noRunbook: 'No runbook was found for this alert.',
    noCause: 'No likely cause was found.',
    onlyRecent: 'It rests only on a change being recent.',
    unweighed: 'No cause is named: a change is listed only because it is recent.',
    notAsked: (names: string) => `Not asked: ${names}.`,
  },

  record: {
    earlierAnswer: 'Riset’s earlier investigation',
    names: (names: string, more: number) => (more > 0 ? `${names} and ${more} more` : names),
    watchedSince: (time: string) =>
      `watched only lately, so changes before ${time} may be missing.`,
    onlyPolled: (topics: string) =>
      `no webhook has come, so pushes and anything since the last poll are missing.${topics && ` So may be what is not polled: ${topics}.`}`,
    pollFailing: 'the last poll failed.',
    hiddenWatch: 'Not read: a watch that this channel may not see just now.',
    hiddenThread:
      'Not read: an earlier thread that rests on something this channel may no longer see.',
    olderReplies: (replies: number) =>
      `Not read: ${replies} older ${replies === 1 ? 'reply' : 'replies'} under earlier cards.`,
    olderThreads: (read: number) => `Not read: earlier cards beyond the last ${read}.`,
  },
}

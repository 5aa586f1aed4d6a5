import { count } from './count.ts'

export const corrections = {
  corrections: {
    help: 'Corrections when a source is revised, in a report’s thread: keep current · keep current for 30 days · update report',
    keep: { label: 'Keep current', keyword: 'keep current' },
    update: { label: 'Update report', keyword: 'update report' },

    noReport: 'There is no report here. Say this in the thread of one.',
    nothingToWatch:
      'This report cites nothing that I can watch. I can read library files, pages and official series again, but not attachments, messages or tools’ results.',
    badPeriod: (days: number) =>
      `Give a period of 1 to ${days} days, as in “keep current for 30 days”, “for 6 weeks” or “for 3 months”.`,
    aReport: 'a report',
    keeping: (end: string) => `I will keep this report current until ${end}.`,
    watchedEvery: (hours: number) => (names: string) =>
      `Checked every ${hours === 1 ? 'hour' : `${hours} hours`}: ${names}`,
    notWatched: (names: string) => `Not watched, since I cannot read them again: ${names}`,
    effect:
      'If a revision touches a claim, I post a correction here. Otherwise I say nothing until the end. The checks call no model.',
    onlyWhileOpen: 'In a terminal, they run only while this chat is open.',
    keptUntil: (end: string) => `kept current until ${end}`,
    already: (entry: string) => `I am doing that already: ${entry}`,
    newEnd: (entry: string) => `It has a new end: ${entry}`,

    revised: (title: string, n: number) =>
      `Correction: ${title}\nA source has been revised, which affects ${count(n, 'claim')}.`,
    restored: (title: string, n: number) =>
      `Correction: ${title}\nA revision has been undone, so ${count(n, 'claim holds', 'claims hold')} again as first written.`,
    said: 'I said:',
    saysNow: 'The source now says:',
    alsoRevised: (names: string) => `Also revised: ${names}`,
    absent: '(not in the source)',
    unclear: 'Code cannot tell whether the claim still holds.',
    recalculated: 'Calculated again:',
    wouldRead: 'It would now read:',
    judgements: {
      changed: 'These judgements have lost their basis:',
      unclear: 'These judgements may have lost their basis:',
      holds: 'These judgements have their basis again:',
    },
    onCard: '⚠️ Corrected since it was written: see the thread.',
    updating: 'I am writing it again, from the sources as they are now.',

    allHolds: 'Checked. The sources that I watch still say what the report says.',
    nothingNew: 'Checked. Nothing has changed since the last correction.',
    checkedInPart: (n: number) =>
      `${count(n, 'claim')} could not be checked, and I will try again. The rest need no correction.`,
    longUnchecked: (n: number) =>
      `For a day or more I have been unable to check ${count(n, 'claim')} of this report:`,
    stillTrying: 'I will go on trying. If a source has moved, say “update report”.',
    doubt: {
      unsettled: (name: string) => `${name} is still being written.`,
      cut: (name: string) =>
        `${name} has lost some of its content. It may be incomplete, so I post a correction only if the next check agrees.`,
    },
    checkFailed: 'The check failed on my side. The operator’s log has the cause.',
    unchecked: (n: number, since: string) =>
      `${count(n, 'claim')} could not be checked since ${since}`,

    ended: 'I have stopped keeping this report current, since its time is up.',
    wasPaused: 'The checks were paused, so I may have missed a revision.',
    keepAgain: 'Say “keep current” to go on.',
    endedEarly:
      'I have stopped keeping this report current, since its update cites nothing that I can watch.',

    caveat: {
      lead: (day: string, n: number) =>
        `Corrected on ${day}: a source has been revised, which affects ${count(n, 'claim')} of this report.`,
      claim: (said: string, now: string | undefined) =>
        `No longer holds: “${said}”${now ? ` It would now read: “${now}”` : ''}`,
      unclear: (said: string) => `May no longer hold, since its source was revised: “${said}”`,
      lostBasis: (said: string) => `Has lost its basis: “${said}”`,
    },
  },
}

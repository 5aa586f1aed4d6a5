import { count } from './count.ts'

export const goals = {
  goal: {
    needsModel:
      'Goals need a model, to research in rounds and to judge them, and none is set. Ask the operator to set RISET_MODEL, or ask for a plain report.',
    set: (rounds: number) =>
      `The goal is set. I will work on it for up to ${count(rounds, 'round')}, and a judge will read the report after each. Reply here to steer it, or say “stop”.`,
    round: (n: number, most: number) => `round ${n} of ${most}`,
    notYet: (round: string) => `Not there yet after ${round}. I am going on.`,
    judgeSays: (reason: string) => `The judge: ${reason}`,
    judgeFailed: (why: string) => `It gave no verdict, because ${why}.`,
    reasonWithheld:
      '(Its reason is left out, since it had a figure or a link that the report lacks.)',
    state: {
      active: 'Goal',
      achieved: 'Goal achieved',
      spent: 'Goal out of rounds',
      waiting: 'Goal waiting for you',
      'judge-failed': 'Goal paused, since the judge failed',
      stalled: 'Goal paused, since a round could not be done',
      stopped: 'Goal stopped',
      deleted: 'Goal dropped',
    },
    next: {
      active: '',
      achieved: '',
      spent: 'What was found is above. Continue gives it more rounds.',
      waiting: 'Reply in this thread, and I will go on.',
      'judge-failed': 'Continue asks the judge again.',
      stalled: 'The reason is above. Continue tries the round again.',
      stopped: 'What was found is kept.',
      deleted: 'What was found stays in this thread.',
    },
  },

  manage: {
    keyword: { pause: 'pause', resume: 'resume', run: 'run', delete: 'delete' },
    label: { pause: 'Pause', resume: 'Resume', run: 'Run now', delete: 'Delete' },
    none: 'It has no schedule and no open goal.',
    goals: 'Goals:',
    schedules: 'Schedules:',
    andOlder: (n: number) => `And ${count(n, 'older goal')}, each in its own thread.`,
    noSuchThing:
      'That goal or schedule is over, or is not here. “list” shows those of this channel.',
    whichOne: 'There are several. “list” has a button for each.',
    busy: 'It is being worked on right now.',
    resumed: (what: string) => `Resumed: ${what}`,
    paused: (what: string) => `Paused: ${what}`,
    started: (what: string) => `Running now: ${what}`,
    deleted: (what: string) => `Deleted: ${what}`,
  },
}

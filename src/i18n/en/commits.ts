import { count } from './count.ts'

type Account = (read: number, total: number, passed: string) => string

const readOf = (read: number, total: number): string =>
  `I read ${read} of ${count(total, 'commit')}`

const read: Record<
  'pass' | 'rewritten' | 'lost' | 'pull' | 'branch' | 'none' | 'unlisted',
  Account
> = {
  pass: (n, total, passed) => `${readOf(n, total)} since the last pass, at ${passed}.`,
  rewritten: (n, total, passed) =>
    `The last pass, at ${passed}, is not in this commit’s history, as after a force push. ${readOf(n, total)} added since, and none that was dropped.`,
  lost: (n, _total, passed) =>
    `The commit that last passed, ${passed}, is gone, so I read ${n} of the latest commits.`,
  pull: (n, total) => `${readOf(n, total)} in this pull request.`,
  branch: (n, total) => `${readOf(n, total)} that the default branch lacks.`,
  unlisted: (n) =>
    `The commits since the last pass could not be listed, so I read ${n} of the latest.`,
  none: (n) => `I found no earlier pass, so I read ${n} of the latest commits.`,
}

export const commits = {
  commits: {
    read,
    passedBefore: 'This same commit passed before, so there is no new commit to blame.',
    diffIn: (path: string, commit: string) => `Diff of ${path} in ${commit}`,
    likeliest: (commit: string) => `Likeliest commit: ${commit}.`,
    cannotTell: 'I cannot tell which commit caused this, if any did.',
    unfounded: 'It blames a commit whose diff it does not cite.',
  },
  flakes: {
    heading: (days: number) => `Flaky in the last ${days} days (failed, then passed on a re-run):`,
    known: (name: string) =>
      `“${name}” is a known flake: it has failed before, then passed on a re-run.`,
    entry: (name: string, times: number) => `${count(times, 'time')} · ${name}`,
  },
}

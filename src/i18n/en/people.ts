import { count } from './count.ts'

const every = (minutes: number): string => (minutes === 1 ? 'minute' : `${minutes} minutes`)

export const people = {
  owner: {
    defaultBranch: 'each default branch',
    covers:
      'New repositories join by themselves. Archived ones and forks are left out, and so are private ones that this channel may not see. One that this channel watches by name goes by that watch.',
    checks: (limit: number, minutes: number, listingMinutes: number) =>
      `To stay within GitHub’s rate limit, I check at most ${limit} repositories, those last pushed to, every ${every(minutes)}. I choose them again every ${every(listingMinutes)}.`,
    withWebhook: 'I hear of the others only if a webhook of GitHub’s points here.',
    withoutWebhook: 'With no webhook, I do not hear of the others.',
    members: (all: number, polled: number) =>
      `${count(all, 'repository', 'repositories')}, ${polled} polled`,
    paused: {
      'not-allowed':
        'private repositories that the operator has not allowed here are paused (RISET_GITHUB_PRIVATE_REPOS)',
      shared: 'private repositories are paused, because this channel is shared',
    },
    broken: (name: string, why: string) =>
      `I can no longer list the repositories of ${name}: ${why}. Until that is mended, silence does not mean that all is well.`,
    stillCovers: (name: string) =>
      `${name} is still watched, with every repository that it covers. To give one other options, watch it by name.`,
    unshown: (n: number) =>
      `Not shown: ${count(n, 'more repository', 'more repositories')}, last heard before these.`,
  },

  login: {
    help: 'To be mentioned when your commit breaks a build: my github: login · my github · forget my github',
    saved: (login: string) =>
      `Your GitHub login is ${login}. I will mention you when a commit of yours is the likely cause of a failure. “forget my github” removes it.`,
    none: 'I have no GitHub login for you. Give it as in “my github: octocat”.',
    removed: 'I have removed your GitHub login, and will not mention you for your commits.',
    malformed:
      'That is no GitHub login, so nothing has changed. Give only your own, as in “my github: octocat”: up to 39 letters, digits, dashes and underscores.',
    taken: (login: string, person: string) =>
      `${person} has already given ${login} as their login, so nothing has changed. They can free it with “forget my github”.`,
    takenOver: 'It was held by someone who has left this workspace.',
    onlyInSlack: 'A GitHub login is for mentions in Slack, so give it there.',
    likelyCause: (commit: string, login: string) =>
      `Your commit ${commit} (as ${login}) is the likely cause. The evidence is above.`,
  },

  unapplied: {
    filter: {
      'files-unlisted': () =>
        'The path: filter was not applied, because GitHub did not list the changed files.',
      'files-cut': (limit: number) =>
        `The path: filter was applied only to the first ${limit} changed files. None of those fits.`,
      unplaced: () =>
        'GitHub could not be asked which branch or tag this ran on, so I post it in case it matters.',
      'tag-unknown': () => 'The tag: filter was not applied, because the tag is not known.',
    },
    instruction: 'The standing instruction was not applied, because no model judged this event.',
    filterInStorm: 'A filter could not be applied to at least one of these.',
    instructionInStorm:
      'No standing instruction was applied to these, because no model judged them.',
  },
}

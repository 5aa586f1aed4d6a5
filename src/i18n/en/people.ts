export const people = {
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
      'tag-unknown': () => 'The tag: filter was not applied, because the tag is not known.',
    },
    instruction: 'The standing instruction was not applied, because no model judged this event.',
    filterInStorm: 'A filter could not be applied to at least one of these.',
    instructionInStorm:
      'No standing instruction was applied to these, because no model judged them.',
  },
}

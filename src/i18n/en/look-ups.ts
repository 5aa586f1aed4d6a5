export const lookUps = {
  lookUp: {
    kinds: {
      run: 'run',
      job: 'job',
      commit: 'commit',
      pull: 'pull request',
      issue: 'issue',
      file: 'file',
      issues: 'a search of issues',
      pulls: 'a search of pull requests',
      commits: 'a search of commits',
      code: 'a search of the code',
      runs: 'a search of runs',
      shipped: 'what shipped',
    },
    lists: {
      issues: 'Issues opened',
      pulls: 'Pull requests opened',
      merges: 'Pull requests merged',
      commits: 'Commits on the default branch',
      code: 'Files on the default branch',
      runs: 'Runs',
      releases: 'Releases',
      deployments: 'Deployments',
    },
    searched: (list: string, repository: string, hasWords: boolean) =>
      `${list} in ${repository}${hasWords ? ' that match the search' : ''}`,
    period: (since?: string, until?: string) =>
      since || until
        ? `${since ? ` from ${since}` : ''}${until ? ` up to ${until}` : ''} (UTC)`
        : '',
    count: (total: number, shown: number, isPartial: boolean) =>
      `${total}${isPartial ? ' found, and there may be more' : ''}.${shown < total ? ` Only ${shown} are listed.` : ''}`,
    notListed: (list: string, why: string) => `${list} could not be listed: ${why}.`,
    run: (workflow: string, number: number) => `Run #${number} of ${workflow}`,
    attempt: (n: number) => `attempt ${n}`,
    sameNumber: (run: string) => `Another workflow has a run of that number. ${run}`,
    noLogYet: 'It has no log until it ends.',
    logCut: (line: number) =>
      `The log is long. Of what comes before line ${line}, only the lines that tell of a failure are kept.`,
    issue: (number: number) => `Issue #${number}`,
    pull: (number: number) => `Pull request #${number}`,
    commit: (sha: string) => `Commit ${sha}`,
    release: (tag: string) => `Release ${tag}`,
    deployment: (environment: string) => `Deployment to ${environment}`,
    unknownState: 'its outcome is not known',
    commentOn: (title: string) => `Comment on ${title}`,
    opened: (time: string) => `opened ${time}`,
    closed: (time: string) => `closed ${time}`,
    merged: (time: string) => `merged ${time}`,
    isOpen: 'still open',
    onlyFirst: {
      comments: (n: number) => `Only its first ${n} comments were read.`,
      files: (n: number) => `Only its first ${n} changed files were read.`,
    },
    lacks: {
      jobs: (why: string) => `Its jobs could not be listed: ${why}.`,
      comments: (why: string) => `Its comments could not be read: ${why}.`,
      changes: (why: string) => `Its changes could not be read: ${why}.`,
    },
  },
}

/** Why a look-up gave nothing. */
export const lookUpFailures = {
  expired: 'GitHub no longer keeps it',
  'no-permission': 'Riset’s GitHub credentials are missing, or do not allow it',
  'bad-key': 'GitHub refused Riset’s credentials',
  'rate-limited': 'GitHub’s rate limit is reached',
  'service-down': 'GitHub is unavailable',
  'no-text-file': 'there is no text file of up to 1 MB at that path',
  'bad-search': 'a search takes up to 200 characters, and one of code needs a word',
  'too-many-look-ups': 'one answer may make only 30 look-ups',
  'not-watched': 'this channel watches no such repository, or may not see it',
  'which-repository': 'this channel watches several repositories, so name one as owner/name',
  'not-read-only': 'none of its tools is marked read-only, and an event may use no others',
}

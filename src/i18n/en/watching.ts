import { count } from './count.ts'
import { siteError } from './feeds.ts'

export const watching = {
  providerError: {
    ...siteError,
    'not-found': 'it was not found',
    expired: 'it has expired',
    forbidden: 'Riset’s GitHub credentials are missing, or do not allow it',
    'bad-key': 'GitHub refused Riset’s credentials',
    'rate-limited': 'GitHub’s rate limit is reached',
    down: 'GitHub is unavailable',
  },

  watch: {
    usage:
      'Say what to watch: “watch owner/repo”, “watch ci:name”, “watch alerts:name”, “watch URL what matters”, or in a thread “watch owner/repo#42”.\n' +
      'Events: ci, bugs, issues, pulls, releases, security. Filters: branch: workflow: label: author: path: tag:, ' +
      'with * for any text and - in front to leave out. Any other words are a standing instruction.',
    willPost: (name: string) => `Watching ${name}. From now on I will post:`,
    failures: {
      'default-branch': (branch: string) =>
        `failed CI on ${branch} and on tags, and failed deployments, with a diagnosis`,
      'and-pulls': (branch: string) =>
        `failed CI on ${branch} and on pull requests and tags, and failed deployments, with a diagnosis`,
      'any-branch': (_branch: string) =>
        'failed CI on any branch or pull request, with a diagnosis',
    },
    namedFailures: 'failed CI, with a diagnosis',
    bugs: 'bug reports, as tickets',
    topic: {
      issues: 'new issues, and a ticket for each bug report',
      pulls: 'new pull requests, and a note on each merge',
      releases: 'releases, with a note on what matters',
      security: 'security alerts',
    },
    field: {
      branch: 'the branch',
      workflow: 'the workflow',
      label: 'a label',
      author: 'the author',
      path: 'a changed file',
      tag: 'the tag',
    },
    or: 'or',
    where: (field: string, values: string) => `only where ${field} is ${values}`,
    unless: (field: string, values: string) => `not where ${field} is ${values}`,
    withBots: 'Bots’ issues and pull requests count too.',
    withoutBots: 'Bots’ issues and pull requests are left out; add “bots” for those.',
    instruction: (text: string) =>
      `Your instruction is “${text}”. I will keep quiet about any event that it rules out.`,
    checks: (minutes: number, hasWebhook: boolean) =>
      `I check GitHub every ${minutes === 1 ? 'minute' : `${minutes} minutes`}${hasWebhook ? ', and hear at once if its webhook points here' : ''}.`,
    pollingMisses: (hasCredentials: boolean) =>
      `With no webhook, I do not see ${hasCredentials ? 'CI other than Actions on a branch that has no pull request' : 'deployments, CI other than Actions'}, re-runs of runs before the newest 100, or labels that are added to old issues.`,
    cut: 'More has happened in a watched repository than I can read in one check, so I may have missed some of it. Look at GitHub for the rest. A webhook would tell me everything.',
    follows: {
      pull: (name: string) =>
        `This thread now follows ${name}. I will follow up here when its CI fails, and when it is merged or closed.`,
      issue: (name: string) =>
        `This thread now follows ${name}. I will follow up here when it is closed.`,
    },
    credentials:
      'Have your CI POST {"pipeline", "status", "branch", "url", "log"} as JSON to this URL, with the ' +
      'header “Authorization: Bearer” and this secret. Only you see it, and only this once.',
    sameSecret: 'Its URL and secret are unchanged. For new ones, unwatch it first.',
    replaced: (old: string) => `This replaces the earlier watch: ${old}`,
    full: (limit: number) => `A channel can have ${limit} watches. Remove one first: see “list”.`,
    needsThread:
      'One pull request or issue is followed in a thread. Mention me there with the same words.',
    takesNoFilters: (name: string) => `A watch of ${name} takes no event names or filters.`,
    hookFilters: 'A ci: watch has only CI events, and only the filters branch: and workflow:.',
    noServer: 'A ci: watch needs the HTTP server of riset serve.',
    hasEnded: (name: string, state: string) =>
      `${name} is already ${state}, so I have not watched it.`,
    notFound: (name: string) =>
      `I cannot find ${name} on GitHub. Check the name. A private repository is found only if Riset’s token or App may read it.`,
    unreadable: (name: string, why: string) =>
      `I could not look up ${name}: ${why}. Nothing has changed.`,
    tooSlow: 'GitHub or Slack did not answer in time. Nothing has changed; please try again.',
    unwatchable: {
      many: (name: string) =>
        `I cannot watch “${name}”: a watch is of one repository, as in “watch owner/repo”, or of all that an owner has, as in “watch owner/*”.`,
      unknown: (name: string) =>
        `I cannot watch “${name}”: I know no such source. I can watch owner/repo, the URL of a feed or a page, and ci:name or alerts:name, with a name of up to 50 letters, digits, dots and dashes.`,
    },
    otherHost: (host: string) => `I can watch only repositories on ${host}.`,
    cannotPost: (code: string) =>
      `I cannot post here (${code}). Invite me to this channel, and ask again.`,
    barred: {
      'not-allowed':
        'That repository is private, and the operator has not allowed it for this channel (RISET_GITHUB_PRIVATE_REPOS).',
      shared: 'That is private, and this channel is shared with another organisation.',
    },
    paused:
      'A watch here is paused, because this channel may no longer see its private source. “list” says why.',
    hidden: 'Paused.',
    unknownFilter: (word: string, known: string) =>
      `There is no filter “${word}”. There are: ${known}:`,
    notUnderstood: (words: string) =>
      `I did not understand “${words}”, so nothing has changed. Give one repository, then any of ci, bugs, issues, pulls, releases and security, and filters such as branch:main,develop or workflow:"Build and Test". If it is an instruction, put it in quotes.`,
    noModel:
      'No model is set, so I post excerpts in place of diagnoses, tickets and notes, and can apply no instruction.',
    broken: (why: string) =>
      `A watch here can no longer check its repository: ${why}. Until that is mended, silence does not mean that all is well. “list” says which.`,
    badValue: (filter: string) =>
      `“${filter}” needs a value straight after the colon, with quotes at both ends if it has spaces.`,
    idleFilter: (filter: string) =>
      `“${filter}” would change nothing for those events, so I have not watched it. branch: and path: apply to ci and pulls, workflow: to ci, tag: to releases, label: to issues and pulls, and author: to those two and to failures off the default branch.`,
    tooManyFilters: (limit: number) => `A watch can have ${limit} filters.`,
    longPattern: (characters: number, wildcards: number) =>
      `A filter can have ${characters} characters and ${wildcards} wildcards.`,
    unwatchUsage:
      'Say which: “unwatch owner/repo”, “unwatch URL”, “unwatch ci:name”, “unwatch alerts:name” or “unwatch all”.',
    unwatchIsWhole:
      '“unwatch” ends a whole watch, so give only its name. To narrow one, watch it again with what you want.',
    removed: (n: number) => `Removed ${count(n, 'watch', 'watches')}.`,
    noSuchWatch: 'This channel has no such watch. “list” shows those that it has.',
    none: 'This channel watches nothing. Start with “watch owner/repo” or “watch URL”.',
    listed: 'This channel’s watches:',
    inThread: 'in a thread',
    heard: (time: string) => `last heard ${time}`,
    notHeard: 'nothing heard yet',
    polled: (time: string) => `checked ${time}`,
    cannotRead: (what: string, why: string) => `cannot check ${what}: ${why}`,
  },

  event: {
    type: {
      run: 'CI run',
      issue: 'Issue',
      pull: 'Pull request',
      release: 'Release',
      alert: 'Security alert',
      push: 'Commits',
      news: 'News',
    },
    change: {
      failed: 'failed',
      passed: 'passed',
      cancelled: 'cancelled',
      opened: 'opened',
      labeled: 'labelled',
      closed: 'closed',
      reopened: 'reopened',
      merged: 'merged',
      published: 'published',
      pushed: 'pushed',
      changed: 'changed',
    },
    state: {
      failed: 'red',
      passed: 'green',
      cancelled: 'cancelled',
      opened: 'open',
      labeled: 'open',
      closed: 'closed',
      reopened: 'open again',
      merged: 'merged',
      published: 'out',
      pushed: 'pushed',
      changed: 'changed',
    },
    is: (subject: string, state: string) => `${subject} is ${state}`,
    on: (place: string) => `on ${place}`,
    tag: (name: string) => `tag ${name}`,
    deployment: {
      failed: (environment: string) => `Deployment to ${environment} failed`,
      passed: (environment: string) => `Deployed to ${environment}`,
      cancelled: (environment: string) => `Deployment to ${environment} cancelled`,
    },
    by: (name: string) => `by ${name}`,
    commit: (id: string) => `commit ${id}`,
    again: (times: number, commit: string) =>
      `Failed ${times} times${commit && `, last at ${commit}`}`,
    fixed: (commit: string) => `Fixed${commit && ` at ${commit}`}`,
    flaky: 'Flaky: the same commit passed on a re-run',
    failedDeploymentIn: (name: string) => `Why a deployment failed in ${name}`,
    failureIn: (name: string) => `Why CI failed in ${name}`,
    job: (name: string, step?: string) => `job “${name}”${step ? `, step “${step}”` : ''}`,
    jobFailed: (job: string) => `Failed: ${job}`,
    logOf: (job: string) => `Log of ${job}`,
    diffOf: (path: string) => `Diff of ${path}`,
    changed: (paths: string) => `The change touched: ${paths}`,
    file: (path: string) => `The file ${path}`,
    storm: (n: number) => `${count(n, 'more event')}, gathered here to keep the channel quiet`,
    stormAlerts: (firing: number, resolved: number) =>
      `Alerts: ${firing} still firing, ${resolved} resolved`,
    stormRest: (n: number) =>
      `${n > 0 ? `And ${n} more. ` : ''}All are on record: ask me, or try “activity”.`,
    prerelease: 'Pre-release',
    mayBeStale: (why: string) => `This may be out of date, since the last check failed: ${why}.`,
    undiagnosed: (why: string) => `No diagnosis, because ${why}.`,
    sinceWatched: (time: string) => `it was first watched, on ${time}`,
    stateOf: (name: string) => `How ${name} stands now:`,
    activityOf: (name: string, since: string) => `What happened in ${name} since ${since}:`,
    nothingHeard: 'Nothing has been heard.',
    evidence: 'The event',
    activity: 'Watched activity',
    signal: 'Signal from a script',
    signalTopic: 'What a script’s signal means for this thread',
  },

  ticket: {
    severity: {
      critical: 'critical',
      high: 'high',
      medium: 'medium',
      low: 'low',
      unknown: 'unclear',
    },
    rating: (severity: string, component: string) =>
      `Severity: ${severity}. Component: ${component}.`,
    unknown: 'not named',
    steps: 'Steps to reproduce',
    result: 'Expected and actual',
    questions: 'Ask the reporter',
    usualQuestions: [
      'What exactly did you do, step by step?',
      'What did you expect, and what happened instead, with any error message?',
      'Which version, browser or system did you use?',
    ],
  },
}

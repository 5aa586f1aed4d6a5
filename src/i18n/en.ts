const count = (n: number, one: string, many = `${one}s`): string => `${n} ${n === 1 ? one : many}`

export const en = {
  locale: 'en-GB',

  help: {
    intro: 'I research a topic and answer in a thread with a short report that cites its sources.',
    examples: [
      ['/riset electric vehicle adoption in Indonesia', 'about a page'],
      ['/riset quick: how many public charging stations are there?', 'one paragraph'],
      ['/riset deep: the market for electric motorcycles', 'sections and tables; I may ask first'],
    ] as [command: string, result: string][],
    inThread:
      'In my thread, just reply: to ask, to steer, or for a rewrite. Also: stop · later: … · mute · forget',
    sources:
      'Sources: attach a file or paste a link in a thread · use only these · site:bps.go.id · -site:… · since:2024',
    watching:
      'GitHub and CI: watch owner/repo · watch ci:name · list · activity · unwatch owner/repo',
    notes: 'Notes for this channel: remember: … · memory · forget: 2',
    outro: 'Ask in English or Indonesian; I answer in the language of the question.',
  },

  intake: {
    accepted: 'On it. The report will arrive in a thread here.',
    noTopic: 'That needs a topic, as in: /riset quick: coffee exports from Indonesia',
    tooLong: (length: number, limit: number) =>
      `That is ${length} characters long, and the limit is ${limit}. Shorten it and send it again.`,
    gotFiles: (names: string) => `I will use ${names} in this thread. What do you want to know?`,
    badSite: (written: string) =>
      `I cannot read “${written}”. Write it with no space, as in site:bps.go.id or -site:example.com.`,
    badSince: (written: string) =>
      `I cannot read “${written}”. Give a past date, as in since:2024, since:2024-06-17 or since:30d.`,
    outsider: 'Sorry, I work only for full members of this workspace.',
    notSaved: 'I could not save your request, so nothing has started. Please ask again shortly.',
  },

  delivery: {
    cannotPost: (bot: string, code: string) =>
      `I cannot post here (${code}), so I have not started and nothing was spent. In a channel, ` +
      `invite me with /invite ${bot} and ask again. Or open a direct message with ${bot} and ` +
      'use /riset there.',
    askHere: (code: string) =>
      `I could not put a question to you in that channel (${code}). Please use /riset here instead.`,
    notInThread: (code: string) =>
      `I cannot post in this thread (${code}), so I turned to a direct message.`,
    yourTopic: 'Your topic',
    redirected: (code: string) => `I can no longer post in that channel (${code}), so here it is.`,
  },

  progress: {
    askedBy: 'asked by',
    waiting: 'Waiting to start',
    planning: 'Planning',
    slice: (n: number) => `Slice ${n}`,
    sourcesRead: (n: number) => `${count(n, 'source')} read`,
    writing: 'Writing',
    checking: 'Checking',
  },

  outcome: {
    answerInThread: 'Reply in this thread and I will start.',
    whichFile:
      'Your request speaks of a file or a link, and I have none. A slash command cannot carry a file, so attach it here, or tell me to go on without.',
    anotherFile:
      'I could read nothing that was given. Give it in another form, or tell me to go on without.',
    waitingForAnswer: 'I have one question before I start. It is in the thread.',
    seeThread: 'I have a suggestion. It is in the thread.',
    stopped: (findings: number) =>
      findings > 0
        ? `Stopped, with ${count(findings, 'finding')} so far.`
        : 'Stopped before anything was found.',
    noAnswer:
      'I have no checked answer to that, and I have taken no action. Try other words, or “help”.',
    nothingFound: 'I found no evidence on this, so there is no report. Try other words.',
    searchUnavailable: 'Search is unavailable, so there is no report. Try again later.',
    nowhereToSearch:
      'I have nowhere to search, so there is no report. Set RISET_LIBRARY or RISET_SEARCH.',
    withheld:
      'I have withheld my answer: this thread drew on something private that this channel may no longer see. Ask in a new thread.',
    failed: 'I could not finish this after several attempts. Please ask again.',
    quotesInThread: (passages: number, sources: number) =>
      `Quotes only: ${count(passages, 'passage')} from ${count(sources, 'source')}, in the thread.`,
  },

  report: {
    estimate: 'Estimate',
    judgement: 'Riset’s view',
    working: 'Working',
    assumed: 'assumed',
    disagreements: 'Where sources disagree',
    gaps: 'Not found',
    sources: 'Sources',
    steers: 'Taken into account',
    scope: 'Scope',
    searched: 'Searched',
    library: 'the team’s library',
    page: 'p.',
    slide: 'slide',
    sheet: 'sheet',
    snippet: 'only a search snippet was read',
    given: 'what was given in this thread',
    undated: 'undated',
    unfinishedSlice: (name: string) => `${name}: this part could not be researched.`,
    wordsNotFound: (words: string) => `None of these passages mentions: ${words}.`,
  },

  notice: {
    proposal: (command: string) =>
      `Shall I run “${command}”? Nothing happens until someone clicks.`,
    needsThread: 'That works in a thread: reply there with the same word.',
    stopping: (n: number) => `Stopping ${count(n, 'run')} of yours here.`,
    runEnded: 'That run had already ended.',
    nothingRunning: 'Nothing is running in this thread.',
    dropped: (n: number) => `I dropped ${count(n, 'waiting reply', 'waiting replies')}.`,
    muted: 'In this thread I will answer only when mentioned. “unmute” undoes that.',
    unmuted: 'I will answer replies in this thread.',
    confirmForget:
      'Delete everything that I hold on this thread: its messages, files, passages, findings and reports? What I posted in it stays.',
    threadForgotten: 'I have deleted everything that I held on this thread.',
    banned: (sites: string) => `I will take no source from: ${sites}`,
    notBanned: (site: string) => `This bans no site. For that, write “remember: -site:${site}”.`,
    remembered: (note: string) => `Noted for this channel: ${note}`,
    notes: 'This channel’s notes:',
    noNotes: 'This channel has no notes. Add one with “remember: …”.',
    notesFull: (limit: number) =>
      `A channel can have ${limit} notes. Remove one first, as in “forget: 2”.`,
    noSuchNote: 'There is no such note. “memory” lists them by number.',
    noteForgotten: (note: string) => `Removed the note: ${note}`,
    sentDirectly: 'The answer holds a secret, so I have sent it to you in a direct message.',
    digging: 'I am digging further into that slice.',
    digTopic: (question: string) => `Dig deeper: ${question}`,
  },

  button: {
    run: 'Run it',
    stop: 'Stop',
    retry: 'Retry',
    carryOn: 'Continue',
    showFound: 'Show what was found',
    forget: 'Delete',
    details: 'Details',
    transcript: 'Transcript',
    message: 'Send a message',
    send: 'Send',
    dig: 'Dig deeper',
    remove: (n: number) => `Remove ${n}`,
  },

  details: {
    state: {
      waiting: 'Waiting',
      running: 'Running',
      done: 'Done',
      stopped: 'Stopped',
      failed: 'Failed',
    },
    entry: {
      brief: 'Brief',
      query: 'Query',
      found: 'Found',
      recorded: 'Recorded',
      refused: 'Refused',
      told: 'Told',
    },
    delegations: 'Delegations',
    calls: 'Model calls',
    spend: (calls: number, tokens: string) => `${count(calls, 'model call')} · ${tokens} tokens`,
    unreviewed: 'Below are the workers’ own notes, which the editor has not reviewed.',
    gone: 'This run is no longer stored.',
    home: 'Running and recent work',
    nothingYet: 'Nothing yet in your channels. Try /riset followed by a topic.',
  },

  footer: {
    checked: (n: number) => `${count(n, 'claim')} checked`,
    removed: (n: number) => `${n} removed`,
    sources: (n: number) => count(n, 'source'),
    duration: (minutes: number, seconds: number) =>
      minutes > 0 ? `${minutes} min ${seconds} s` : `${seconds} s`,
    costUnknown: (tokens: string) => `${tokens} tokens, price unknown`,
    noCost: 'no model cost',
  },

  caveat: {
    quotesOnly: (why: string) =>
      `Quotes only, because ${why}. These passages are verbatim and nobody has weighed them.`,
    wordsOnly: (why: string) => `Only the question’s own words were searched, because ${why}.`,
    notReviewed:
      'Meaning was not reviewed: the editor gave no verdict. Only citations and figures were checked.',
    cutShort: (why: string) => `This report may be incomplete, because ${why}.`,
    skippedFiles: (files: string) => `Not read: ${files}.`,
    onlyGiven:
      'Only what was given in this thread was used. To go further, say “search the web too”.',
    limited: (limits: string) => `Sources: ${limits}.`,
    sites: (sites: string) => `only from ${sites}`,
    noWeb: 'no web search',
    notSites: (sites: string) => `none from ${sites}`,
    since: (date: string) => `only those dated ${date} or later`,
    seeActivity: 'For what this channel watches, try “activity”.',
    noLog: (why: string) => `A log could not be read: ${why}.`,
    noDiff: (why: string) => `The diff could not be read: ${why}.`,
    andMore: (n: number) => `and ${n} more`,
    libraryWithheld: 'The library was not searched: this channel is shared with outsiders.',
  },

  setback: {
    'no-model': 'no model is set',
    'bad-key': 'the model’s provider refused the key',
    refused: 'the model’s provider refused the request',
    down: 'the model is unavailable',
    silent: 'the model did not answer in time',
    'cut-off': 'the model’s answer was cut off',
    'no-credit': 'the model’s account is out of credit',
    'out-of-budget': 'this run used up its model calls',
    unreadable: 'the model’s answer could not be understood',
    'no-research': 'the model did not do the research',
    'nothing-held': 'no written claim passed the checks',
    limit: 'the research reached the limit for this depth',
    'search-down': 'search was unavailable',
    stopped: 'the work was stopped',
    overtime: 'a researcher ran out of time',
    interrupted: 'the work was interrupted several times',
    superseded: 'a later run has replaced this one',
    'known-flake':
      'this is a known flake, which passed on a re-run before. If it persists, mention me and ask',
    'no-job': 'no job failed: the workflow may not have started, so check its file',
    'no-log': 'there is no log to diagnose',
    'log-down': 'the log cannot be had just now',
  },

  trouble: {
    'not-found': 'it was not found',
    expired: 'it has expired',
    forbidden: 'Riset’s GitHub credentials are missing, or do not allow it',
    'bad-key': 'GitHub refused Riset’s credentials',
    'rate-limited': 'GitHub’s rate limit is reached',
    down: 'GitHub is unavailable',
  },

  watch: {
    usage:
      'Say what to watch: “watch owner/repo”, “watch ci:name”, or in a thread “watch owner/repo#42”.\n' +
      'Events: ci, bugs, issues, pulls, releases, security. Filters: branch: workflow: label: author: path:, ' +
      'with * for any text and - in front to leave out. Any other words are a standing instruction.',
    willPost: (name: string) => `Watching ${name}. From now on I will post:`,
    failures: {
      'default-branch': (branch: string) => `failed CI on ${branch}, with a diagnosis`,
      'and-pulls': (branch: string) =>
        `failed CI on ${branch} and on pull requests, with a diagnosis`,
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
      `“${filter}” would change nothing for those events, so I have not watched it. branch: and path: apply to ci and pulls, workflow: to ci, label: to issues and pulls, and author: to those two and to failures off the default branch.`,
    tooManyFilters: (limit: number) => `A watch can have ${limit} filters.`,
    longPattern: (characters: number, wildcards: number) =>
      `A filter can have ${characters} characters and ${wildcards} wildcards.`,
    unwatchUsage: 'Say which: “unwatch owner/repo”, “unwatch ci:name” or “unwatch all”.',
    unwatchIsWhole:
      '“unwatch” ends a whole watch, so give only its name. To narrow one, watch it again with what you want.',
    removed: (n: number) => `Removed ${count(n, 'watch', 'watches')}.`,
    noSuchWatch: 'This channel has no such watch. “list” shows those that it has.',
    none: 'This channel watches nothing. Start with “watch owner/repo”.',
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
    },
    is: (subject: string, state: string) => `${subject} is ${state}`,
    on: (place: string) => `on ${place}`,
    by: (name: string) => `by ${name}`,
    commit: (id: string) => `commit ${id}`,
    again: (times: number, commit: string) =>
      `Failed ${times} times${commit && `, last at ${commit}`}`,
    fixed: (commit: string) => `Fixed${commit && ` at ${commit}`}`,
    flaky: 'Flaky: the same commit passed on a re-run',
    failureIn: (name: string) => `Why CI failed in ${name}`,
    job: (name: string, step?: string) => `job “${name}”${step ? `, step “${step}”` : ''}`,
    jobFailed: (job: string) => `Failed: ${job}`,
    logOf: (job: string) => `Log of ${job}`,
    diffOf: (path: string) => `Diff of ${path}`,
    changed: (paths: string) => `The change touched: ${paths}`,
    file: (path: string) => `The file ${path}`,
    storm: (n: number) => `${count(n, 'more event')}, gathered here to keep the channel quiet`,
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

  outage: {
    'rate-limited': 'unavailable: rate-limited',
    'private-query': 'not sent a query that quoted private text',
    'quota-spent': 'unavailable: quota spent',
    'bad-key': 'unavailable: key refused',
    down: 'unavailable',
  },

  unreadable: {
    unsupported: 'unsupported format',
    'too-large': 'too large',
    'no-text': 'no text, perhaps a scan',
    locked: 'locked',
    damaged: 'damaged',
    'too-complex': 'too complex to read in the time and memory allowed',
    'partly-scanned': 'scanned pages',
    'refused-address': 'a private address, or one that the operator has not allowed',
    'ruled-out': 'its site is ruled out',
    robots: 'its robots.txt forbids it',
    'not-found': 'not found',
    unreachable: 'it did not answer',
    replaced: 'replaced by a newer file of that name',
    'too-many': 'a thread uses only its newest twenty links and files',
    'missing-scope': 'Slack refused it: the app needs the files:read scope, and then a reinstall',
    encoding: 'not saved as UTF-8',
  },

  problem: {
    noCitation: 'It cites no passage.',
    unknownCitation: (ids: string) => `It cites a passage that was never read: ${ids}.`,
    figure: (figures: string) => `Not in the cited passages: ${figures}.`,
    link: (links: string) => `It holds a link that is no stored source: ${links}.`,
    noBasis: 'It does not name the facts that it rests on.',
    basisRemoved: 'It rests on a statement that was removed.',
    formula: 'Its formula is not plain arithmetic over its inputs.',
    unnamedNumber: (numbers: string) => `Its formula has numbers that are no input: ${numbers}.`,
    input: (name: string) => `Its input “${name}” is not a single figure.`,
    onlyAssumptions: 'Its formula uses no cited figure.',
    noResult: 'Its text must have one {result} for the computed value.',
    scaledResult: 'Its {result} is the whole amount, so no scale word may follow it.',
    otherCurrency: 'Its result is in a currency that no input has.',
    dividedPercentage: 'Its formula divides by 100, though a percentage is already a fraction.',
    editor: (reason: string) => `The editor found it unsupported. ${reason}`.trim(),
  },
}

export type Messages = typeof en

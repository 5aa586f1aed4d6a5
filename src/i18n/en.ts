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
    notes: 'Notes for this channel: remember: … · memory · forget: 2',
    outro: 'Ask in English or Indonesian; I answer in the language of the question.',
  },

  intake: {
    accepted: 'On it. The report will arrive in a thread here.',
    noTopic: 'That needs a topic, as in: /riset quick: coffee exports from Indonesia',
    tooLong: (length: number, limit: number) =>
      `That is ${length} characters long, and the limit is ${limit}. Shorten it and send it again.`,
    noFiles: 'I cannot read attached files. Paste the text that matters instead.',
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
      'Delete everything that I hold on this thread: its messages, passages, findings and reports? What I posted in it stays.',
    threadForgotten: 'I have deleted everything that I held on this thread.',
    remembered: (note: string) => `Noted for this channel: ${note}`,
    notes: 'This channel’s notes:',
    noNotes: 'This channel has no notes. Add one with “remember: …”.',
    notesFull: (limit: number) =>
      `A channel can have ${limit} notes. Remove one first, as in “forget: 2”.`,
    noSuchNote: 'There is no such note. “memory” lists them by number.',
    noteForgotten: (note: string) => `Removed the note: ${note}`,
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
  },

  outage: {
    'rate-limited': 'unavailable: rate-limited',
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

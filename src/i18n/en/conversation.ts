import { count } from './count.ts'

export const conversation = {
  help: {
    intro: 'I research a topic and answer in a thread with a short report that cites its sources.',
    examples: [
      ['/riset electric vehicle adoption in Indonesia', 'about a page'],
      ['/riset quick: how many public charging stations are there?', 'one paragraph'],
      ['/riset deep: the market for electric motorcycles', 'sections and tables; I may ask first'],
    ] as [command: string, result: string][],
    inThread:
      'In my thread, just reply: to ask, to steer, or for a rewrite. Also: export pdf · stop · later: … · mute · forget',
    sources:
      'Sources: attach a file or paste a link in a thread · in:thread · in:library · in:web · site:bps.go.id · -site:… · since:2024',
    watching:
      'GitHub, CI and alerts: watch owner/repo · watch ci:name · watch alerts:name · list · activity · unwatch owner/repo',
    notes: 'Notes for this channel: remember: … · memory · forget: 2. Spending and limits: usage',
    goals: 'Research in rounds until it is done: goal: … · list',
    schedules:
      'Standing research: every monday 09:00 … · every day digest · watch https://… · list',
    outro: 'Ask in English or Indonesian; I answer in the language of the question.',
  },

  intake: {
    accepted: 'On it. The report will arrive in a thread here.',
    noTopic: 'That needs a topic, as in: /riset quick: coffee exports from Indonesia',
    tooLong: (length: number, limit: number) =>
      `That is ${length} characters long, and the limit is ${limit}. Shorten it and send it again.`,
    thisMessage: 'what this message holds',
    gotFiles: (names: string) => `I will use ${names} in this thread. What do you want to know?`,
    badArea: (written: string) =>
      `I cannot read “${written}”. Write in:library, in:thread or in:web, or several with no space, as in in:library,thread.`,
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
      `invite me with /invite ${bot} and ask again. In a group message, add me as a member. Or ` +
      `open a direct message with ${bot} and use /riset there.`,
    lacksScopes: (scopes: string) =>
      `The Slack app lacks a permission that I need here (${scopes}), so I have not started. The ` +
      'operator can add it: paste what “riset manifest” prints into the app’s manifest, and ' +
      'reinstall the app.',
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
    place: (n: number) => `joined the line at place ${n}`,
    planning: 'Planning',
    slice: (n: number) => `Slice ${n}`,
    finding: (text: string, source: string) => `${text} (${source}; not yet reviewed)`,
    ocr: (done: number, total: number) => `Reading scanned pages: ${done} of ${total}`,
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
    noHistory: 'I read no messages of this channel, so there is no report.',
    nowhereToSearch:
      'I have nowhere to search, so there is no report. Either the request rules out all that is set up, or RISET_LIBRARY or RISET_SEARCH must be set.',
    eventGone: 'I can no longer look at that event: it is too old, or its watch has ended.',
    checkFailed: 'The scheduled check failed, so I cannot tell whether anything has changed.',
    withheld:
      'I have withheld my answer: this thread drew on something private that this channel may no longer see. Ask in a new thread.',
    failed: 'I could not finish this after several attempts. Please ask again.',
    quotesInThread: (passages: number, sources: number) =>
      `Quotes only: ${count(passages, 'passage')} from ${count(sources, 'source')}, in the thread.`,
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
      'Delete everything that I hold on this thread: its messages, files, passages, findings and reports, and any goal, schedule or watch that lives in it? What I posted in it stays.',
    followUpsKeepCopies:
      'If a later message here followed up on this one, its thread has a copy of what it took over. Say “forget” there too.',
    threadNotRead: (why: string) =>
      `I could not read this thread’s earlier messages (${why}), so I will answer without them.`,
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
    sentDirectly: 'The answer is for you alone, so I have sent it to you in a direct message.',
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
}

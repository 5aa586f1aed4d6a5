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
    outro: 'Ask in English or Indonesian; I answer in the language of the question.',
  },

  intake: {
    accepted: 'On it. The report will arrive in a thread here.',
    noTopic: 'That needs a topic, as in: /riset quick: coffee exports from Indonesia',
    tooLong: (length: number, limit: number) =>
      `That is ${length} characters long, and the limit is ${limit}. Shorten it and send it again.`,
    noWords: 'Please answer in words. I cannot read files here.',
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
    scope: 'Scope',
    searched: 'Searched',
    library: 'the team’s library',
    page: 'p.',
    undated: 'undated',
    unfinishedSlice: (name: string) => `${name}: this part could not be researched.`,
    wordsNotFound: (words: string) => `None of these passages mentions: ${words}.`,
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

import { count } from './count.ts'
import { lookUpFailures } from './look-ups.ts'

export const reports = {
  report: {
    estimate: 'Estimate',
    calculation: 'Calculation',
    judgement: 'Riset’s view',
    working: 'Working',
    assumed: 'assumed',
    disagreements: 'Where sources disagree',
    recommendations: 'Recommendations',
    otherFindings: 'Other findings',
    gaps: 'Not found',
    sources: 'Sources',
    steers: 'Taken into account',
    scope: 'Scope',
    searched: 'Searched',
    library: 'the team’s library',
    page: 'p.',
    slide: 'slide',
    sheet: 'sheet',
    official: 'official statistics',
    officialFigure: 'Official figure',
    asked: (what: string) => `asked for “${what}”`,
    snippet: 'only a search snippet was read',
    ocr: 'read by OCR, which can misread figures',
    messages: 'this thread’s messages',
    repository: 'the watched repositories',
    lastAnswer: 'The last answer',
    given: 'what was given in this thread',
    channel: 'this channel’s messages',
    asReadOn: (day: string) => `as read on ${day}`,
    undated: 'undated',
    fileSaved: (date: string) => `file saved ${date}`,
    cell: { notFound: 'not found', removed: 'removed in review' },
    noUnits: 'The sources state no unit for these figures.',
    noUnitFor: (names: string) => `The sources state no unit for: ${names}.`,
    unfinishedSlice: (name: string) => `${name}: this part could not be researched.`,
    unwrittenSection: (name: string) => `${name}: this section could not be written.`,
    emptiedSection: (name: string) => `${name}: nothing in this section passed the checks.`,
    section: (n: number) => `Section ${n}`,
    unwrittenSummary: 'The summary and any recommendations could not be written.',
    wordsNotFound: (words: string) => `None of these passages mentions: ${words}.`,
  },

  length: {
    pages: (n: number) => `${n.toLocaleString('en')} ${n === 1 ? 'page' : 'pages'}`,
    words: (n: number) => `${n.toLocaleString('en')} ${n === 1 ? 'word' : 'words'}`,
    capped: (asked: string, most: string) =>
      `You asked for ${asked}, but a report has at most ${most}.`,
    unfilled: (asked: string, written: string) =>
      `You asked for ${asked}. What I could write from the evidence comes to about ${written}, and I have not padded it.`,
    cut: (n: number) => `To keep to the length, ${count(n, 'claim was', 'claims were')} left out.`,
  },

  evidence: {
    title: 'Evidence',
    support: { single: 'One source', confirmed: 'Confirmed by two sources or more' },
    legend: (tick: string) =>
      `${tick} marks figures that two sources or more give. The others have one.`,
    allSingle: 'No claim here has its figures confirmed by a second source.',
    read: (time: string) => `read ${time}`,
    removed: 'Removed claims',
    page: (n: number, all: number) => `Page ${n} of ${all}`,
    previous: 'Previous',
    next: 'Next',
  },

  privacy: {
    withheld: 'Withheld',
    notShown:
      'I cannot show this: it rests on something private that this channel may no longer see.',
    why: {
      shared:
        'This channel is shared with another organisation. A new thread here works without the library and private watches; for those, ask in a channel that is not shared.',
      'not-allowed':
        'The operator’s settings no longer allow it here. A new thread works without it, or the operator can allow it again.',
    },
    unknown:
      'Slack did not say whether this channel is shared, so I cannot show this yet. Try again in a moment.',
    noTitle: 'Title withheld: it may rest on something private',
    noTitleYet: 'Title not shown: Slack did not say whether this channel is shared. Try again',
    lostBaseline:
      'This starts afresh: the last report rested on something private that this channel may no longer see.',
  },

  footer: {
    checked: (n: number) => `${count(n, 'claim')} checked`,
    removed: (n: number) => `${n} removed`,
    matched: (n: number, all: number) => `${n} of ${count(all, 'figure')} matched by code`,
    judged: (n: number) => `${n} judged only by the editor`,
    unreviewed: (n: number) => `${n} not reviewed`,
    sources: (n: number) => count(n, 'source'),
    duration: (minutes: number, seconds: number) =>
      minutes > 0 ? `${minutes} min ${seconds} s` : `${seconds} s`,
    costUnknown: (tokens: string) => `${tokens} tokens, price unknown`,
    noCost: 'no model cost',
  },

  caveat: {
    quotesOnly: (why: string) =>
      `Quotes only, because ${why}. These passages are verbatim and nobody has weighed them.`,
    longThread: (read: number) =>
      `Not read: some older replies in this thread (it is too long or Slack refused them, so only ${read} of its messages were read).`,
    wordsOnly: (why: string) => `Only the question’s own words were searched, because ${why}.`,
    notReviewed:
      'Meaning was not reviewed: the editor gave no verdict. Only citations and figures were checked.',
    cutShort: (why: string) => `This report may be incomplete, because ${why}.`,
    skippedFiles: (files: string) => `Not read: ${files}.`,
    ambiguous: (figures: string) =>
      `the mark in ${figures} may part thousands or decimals, and the document does not tell which.`,
    onlyGiven:
      'Only what was given in this thread was used. To go further, say “search the web too”.',
    limited: (limits: string) => `Sources: ${limits}.`,
    sites: (sites: string) => `only from ${sites}`,
    noWeb: 'no web search',
    areas: {
      thread: 'this thread',
      library: 'the team’s library',
      web: 'the web',
      watched: 'what this channel watches',
    },
    noArea: 'none, since the limits on them rule each other out',
    webInDoubt:
      'Your words may rule out the web, and no model read them, so no query went outside. To allow it, say “search the web too”.',
    notSites: (sites: string) => `none from ${sites}`,
    since: (date: string) => `only those dated ${date} or later`,
    fileDates: (files: string) =>
      `Dated only by when the file was saved, so the content may be older than you asked for: ${files}.`,
    seeActivity: 'For what this channel watches, try “activity”.',
    noLog: (why: string) => `A log could not be read: ${why}.`,
    noDiff: (why: string) => `The diff could not be read: ${why}.`,
    firstRows: (searched: number, total: number) =>
      `only the first ${searched.toLocaleString('en')} of ${total.toLocaleString('en')} rows are searched; a query covers all`,
    picturesOn: 'pictures on pages',
    andMore: (n: number) => `and ${n} more`,
    libraryWithheld: 'The library was not searched: this channel is shared with outsiders.',
    pluginWithheld: 'Private sources were not used: this channel is shared with outsiders.',
  },

  runError: {
    'no-model': 'no model is set',
    'bad-key': 'the model’s provider refused the key',
    refused: 'the model’s provider refused the request',
    'no-such-model': 'the model’s provider refused the request, as it has no such model',
    'context-too-small': 'the model’s context is too small for the material',
    down: 'the model is unavailable',
    silent: 'the model did not answer in time',
    'cut-off': 'the model’s answer was cut off',
    'no-credit': 'the model’s account is out of credit',
    'out-of-budget': 'this run used up its model calls',
    unreadable: 'the model’s answer could not be understood',
    'spend-limit': 'a spending limit is reached (see “usage”)',
    paused: 'an admin has paused Riset',
    'no-research': 'the model did not do the research',
    'nothing-held': 'no written claim passed the checks',
    limit: 'the research reached the limit for this depth',
    'too-many-findings': 'there was more than one answer can hold',
    'search-down': 'search was unavailable',
    stopped: 'the work was stopped',
    overtime: 'a researcher ran out of time',
    interrupted: 'the work was interrupted several times',
    superseded: 'a later run has replaced this one',
    'no-job': 'no job failed: the workflow may not have started, so check its file',
    'no-log': 'there is no log to diagnose',
    'log-down': 'the log cannot be had just now',
  },

  outage: {
    'rate-limited': 'unavailable: rate-limited',
    'private-query': 'not sent a query that quoted private text',
    'quota-spent': 'unavailable: quota spent',
    'bad-key': 'unavailable: key refused',
    down: 'unavailable',
    refused: 'answered only with errors',
    'empty-folder': 'a folder is empty',
    'unreadable-folder': 'a folder cannot be read',
  },

  unreadable: {
    ...lookUpFailures,
    unsupported: 'unsupported format',
    'too-large':
      'too large: over 50 MB, 10 million characters, 200,000 lines or 50 megapixels, or 5 MB for a web page',
    'table-too-large': 'too large: a table may have 200 MB, 2 million rows and 20 million cells',
    'workbook-too-large':
      'too large: a workbook may have 5 million cells and unpack to 300 MB, so save it as CSV',
    'long-table': 'only its first rows are searched; a query covers all',
    'cut-short': 'the publisher gave only some of its rows, so totals and rankings are incomplete',
    'one-part': 'the server gave only a part of it, so totals and rankings are incomplete',
    'no-text': 'no legible text',
    locked: 'locked',
    damaged: 'damaged',
    'too-complex': 'too complex to read in the time and memory allowed',
    'partly-scanned': 'scanned pages',
    pictures: 'pictures',
    'ocr-pending': 'waiting for OCR',
    'hidden-sheets': 'hidden sheets',
    'hidden-rows': 'hidden rows',
    'hidden-columns': 'hidden columns',
    uncalculated: 'formulas with no saved result',
    undated: 'it matches, but has no date',
    'refused-address': 'a private address, or one that the operator has not allowed',
    'ruled-out': 'its site is ruled out',
    robots: 'its robots.txt forbids it',
    'not-found': 'not found',
    'empty-folder': 'the folder is empty, and may not be mounted',
    unreachable: 'it did not answer',
    replaced: 'replaced by a newer file of that name',
    'over-limit': 'the reply has more parts than Riset reads',
    'too-many': 'a thread uses only its newest twenty links and files',
    'missing-scope': 'Slack refused it: the app needs the files:read scope, and then a reinstall',
    encoding: 'its text is not in the encoding that it declares or seems to have',
    secret: 'it may hold keys or passwords, so it is never read',
  },

  problem: {
    noCitation: 'It cites no passage.',
    unknownCitation: (ids: string) => `It cites a passage that was never read: ${ids}.`,
    link: (links: string) => `It holds a link that is no stored source: ${links}.`,
    noBasis: 'It does not name the facts that it rests on.',
    basisRemoved: 'It rests on a statement that was removed.',
    formula: 'Its formula is not plain arithmetic over its inputs.',
    unnamedNumber: (numbers: string) => `Its formula has numbers that are no input: ${numbers}.`,
    input: (name: string) => `Its input “${name}” is not a single figure.`,
    onlyAssumptions: 'It uses no cited figure.',
    noResult: 'Its text must have one {result} for the computed value.',
    noEstimate: 'It has no inputs, and its basis names no estimate.',
    tooManyResults: (most: number) => `Its basis has more than ${most} results.`,
    resultForEach: (count: number) =>
      `Its text must have a {result} for each result of its basis, which has ${count}.`,
    notRestated: (estimate: string) =>
      `It does not give this result with the same value, direction and period: “${estimate}”`,
    noMethod:
      'It needs a formula, or an operation: change, growth, compound-growth, share, ratio, sum or mean.',
    twoInputs: (operation: string) => `The operation “${operation}” takes exactly two inputs.`,
    tooFewInputs: 'A sum or a mean takes two inputs or more.',
    mixedUnits: (figures: string) => `Its inputs differ in unit or currency: ${figures}.`,
    noPeriods:
      'Its inputs are not of two known periods. Name each period in its label, or use a formula to compare two things.',
    noValue: 'It has no result: its base is zero, or it compounds a negative figure.',
    laterBase: (later: string, earlier: string) =>
      `Its growth is worked out on the later figure, ${later}, but the base is ${earlier}. Use the operation “growth”.`,
    otherWay: (moved: string, sum: string) => `The change goes the other way. It ${moved}: ${sum}.`,
    unmoved: 'The figure neither rose nor fell.',
    noDirection: 'Only a change or a growth over time has a {direction}.',
    directionOfLevel:
      'After “to” or “from”, {result} is a level and has no {direction}. For a change, write “by”.',
    directionOfNegative:
      'An input is or may be negative, so code cannot tell whether the sentence means the amount or its size. Write your own verb in place of {direction}: a loss that goes from 5 to 7 rose, and the income fell.',
    unlikePeriods: (periods: string) =>
      `Its inputs are of unlike periods: ${periods}. Compare like periods, or use a formula if each is a level at a date.`,
    unconverted: (figures: string) =>
      `A formula converts no units, and its inputs or its result differ in size of unit: ${figures}. Use a named operation.`,
    otherYears: (years: string) => `It names another period than those of its inputs: ${years}.`,
    inPoints: 'A change between two percentages is in percentage points.',
    otherUnit: (operation: string) =>
      `The unit beside {result} is not the one that “${operation}” gives. Leave it out, and code writes it.`,
    scaledTwice: 'Code converts {result} to the scale that follows it, so the formula must not.',
    unjudged: (questions: string) =>
      `The editor gave no verdict, and code cannot tell: ${questions}`,
    otherCurrency: 'Its result is in a currency that no input has.',
    dividedPercentage: 'Its formula divides by 100, though a percentage is already a fraction.',
    editor: (reason: string) => `The editor found it unsupported. ${reason}`.trim(),
  },
}

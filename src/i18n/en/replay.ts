const count = (n: number, noun: string): string => `${n} ${noun}${n === 1 ? '' : 's'}`

export const replay = {
  replay: {
    status: { holds: 'holds', changed: 'changed', uncheckable: 'uncheckable' },
    now: (text: string) => `Now: ${text}`,
    tally: (all: number, holds: number, changed: number, uncheckable: number) =>
      `${count(all, 'claim')}: ${holds} ${holds === 1 ? 'holds' : 'hold'}, ${changed} changed, ${uncheckable} cannot be checked.`,
    shownIn: { chart: 'In a chart', heading: 'In a heading' },
    shownTally: (all: number, holds: number) =>
      `Figures in charts and headings: ${holds} of ${all} ${holds === 1 ? 'holds' : 'hold'}.`,
    noClaims: 'The report has no claims.',
    editedReport: 'Its title, its Markdown or its list of claims was edited after it was saved.',

    stands: 'Its sources still say this.',
    basisStands: 'All that it rests on holds.',
    slipStands: 'The draft’s own figures still give this.',
    slight: (label: string, from: string, to: string) =>
      `${label}: ${from} is now ${to}, which alters nothing at the claim’s precision.`,
    unsourced: (figures: string) => `From no source, and so not checked: ${figures}.`,
    earlier: 'What it quotes of an earlier version is taken as it was saved.',

    result: 'The result',
    direction: 'The direction',
    rows: (table: string) => `The rows of ${table}`,
    rank: {
      of: (row: string) => `The rank of ${row}`,
      place: (place: number, all: number, above?: string) =>
        `${place} of ${all}${above ? `, after ${above}` : ''}`,
      bySign: (column: string, isAbove: boolean) =>
        `The rows with ${column} ${isAbove ? 'above' : 'below'} zero`,
      unquoted: (row: string, value: string) =>
        `Its rank was checked only among the rows that it quotes. ${row} is not one of them, and has ${value}.`,
      passing: 'The rows that pass its query’s filter',
    },
    revised: (label: string, from: string, to: string) => `${label}: ${from} is now ${to}.`,
    lost: (label: string, from: string) => `${label}: ${from} is no longer there.`,
    noResult: (from: string) => `Today’s inputs give no result in place of ${from}.`,
    otherResult: (sum: string) => `The claim does not say what its inputs give: ${sum}.`,
    basisChanged: (text: string) => `It rests on “${text}”, which has changed.`,

    edited: 'The claim was edited after it was saved, and nobody has judged it as it is now.',
    noSource: 'It cites no source.',
    noBasis: 'The report does not say which claims it rests on.',
    basisUnchecked: (text: string, why: string) => `It rests on “${text}”. ${why}`,
    unrepeatable: {
      message: (name: string) => `${name} is a message in Slack, which a replay does not read.`,
      attachment: (name: string) => `${name} was attached in a thread, and is kept only there.`,
      event: (name: string) => `${name} is an event of a watch, which cannot be asked for again.`,
      plugin: (name: string, id: string) =>
        `${name} came from ${id}, and a replay calls no MCP server and no plug-in.`,
      earlier: (name: string) => `It quotes an earlier version of ${name}, which is not kept.`,
    },
    gone: (name: string) => `${name} is not there any more.`,
    unreachable: (name: string, why: string) => `${name} could not be read: ${why}.`,
    refused: {
      'outside-library': 'it lies outside the library',
      'no-library': 'no library was given, by --library or RISET_LIBRARY',
      'publisher-off': 'its publisher is not among those that may be asked',
    },
    unread: (name: string, why: string) =>
      `What it cites may be in a part of ${name} that was not read: ${why}.`,
    snippet: (name: string) =>
      `Only a search’s snippet of ${name} was read, and the page itself lacks those words.`,
    replaced: (name: string) =>
      `${name} has little of what was quoted from it. It may be a login page, an error or another document.`,
    ambiguous: (label: string) => `${label}: more than one place could be the one that was cited.`,
    renamed: (label: string) =>
      `${label}: its figures now stand under other words, which may mean something else.`,
    reworded: (label: string, to: string) =>
      `${label}: the source now says ${to}, and code cannot tell whether that means the same.`,
    perhaps: (change: string) => `${change} Code cannot tell whether the claim rests on that.`,
    rewritten: (label: string) =>
      `${label}: it was saved as text, and cannot be matched with today’s cells.`,
    noWorking: 'Its calculation cannot be done again from what was saved.',
    noComparison: 'Its comparison cannot be made again from what was saved.',
    queryFailed: (why: string) => `Its query no longer runs: ${why}`,
    noTable: (table: string) => `Code cannot tell which table is now the query’s ${table}.`,
    outOfTime: (minutes: number) =>
      `The replay reached its limit of ${count(minutes, 'minute')} before it could check this.`,
    outOfRuns: (runs: number) =>
      `The replay reached its limit of ${runs} runs of queries before it could check this.`,
    unordered: 'Its data is the same, but its query does not give the cited row each time.',

    /** Words of direction, each with the one that takes its place. */
    opposites: `rose fell, rise fall, rises falls, risen fallen, rising falling, up down, higher lower,
      increase decrease, increases decreases, increased decreased, increasing decreasing, grew shrank,
      grow shrink, grown shrunk, expanded contracted, widened narrowed, rose declined, rose dropped,
      rise decline, rise drop, rises declines, rises drops, rising declining, climbed fell, jumped fell,
      surged fell, soared fell, rose slumped, rose plunged, rose slid, rose slipped, rose dipped,
      rose eased, rose tumbled, rose sank`,
  },
}

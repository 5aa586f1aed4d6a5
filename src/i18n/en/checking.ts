import { count } from './count.ts'

export const checking = {
  check: {
    topic: 'Checking a draft',
    title: (name: string) => `Check: ${name}`,
    help: 'To check a draft’s claims and arithmetic: “check: (text)”, “check” with a file, or “Check with Riset” in a message’s menu.',
    noDraft:
      'There is nothing to check. Put the text after “check:”, or attach a file to a message that mentions me and says “check”.',
    unreadable: 'I could read no text to check. Paste it after “check:”, or attach another file.',
    accepted: 'I am checking that message, and will answer in its thread.',
    cannotEnter:
      'I cannot post here. Invite me to the channel, or send me the text after “check:”.',
    noClaims: 'I found no claim of fact to check.',
    headings: {
      slip: 'The arithmetic is wrong',
      contradicted: 'Contradicted',
      'not-found': 'Not found',
      'not-checked': 'Not checked',
      supported: 'Supported',
    },
    counts: {
      slip: (n: number) => `${count(n, 'arithmetic error')} found`,
      contradicted: (n: number) => `${count(n, 'claim')} contradicted`,
      'not-found': (n: number) => `${count(n, 'claim')} not found`,
      'not-checked': (n: number) => `${count(n, 'claim')} not checked`,
      supported: (n: number) => `${count(n, 'claim')} supported`,
    },
    units: { percent: '%', points: ' percentage points', times: ' times', amount: '' },
    slip: (stated: string, result: string, working: string) =>
      `Its own figures give ${result}, not ${stated}: ${working}.`,
    opposite: {
      rise: (size: string, working: string) =>
        `Its own figures give a rise of ${size}, not a fall: ${working}.`,
      fall: (size: string, working: string) =>
        `Its own figures give a fall of ${size}, not a rise: ${working}.`,
    },
    repeated: 'A source repeats the wrong figure.',
    says: (quote: string, says: string) => `The draft says ${quote} The source says: ${says}`,
    near: '(related passages were found, but they do not bear it out)',
    beyond: (most: number) => `a check takes ${most} claims at most`,
    unchecked: {
      'passed-over': 'it was not picked out as a claim',
      'nothing-held': 'what the model said of the sources did not pass the checks',
      unreviewed: 'the editor gave no verdict',
      withheld: 'its queries quoted private text, so the web was not searched',
      nowhere: 'there was nowhere to search',
    },
    cut: (most: string, rest: string) =>
      `A check reads ${most} characters at most, so the last ${rest} were not checked.`,
    scope: (sums: number) =>
      `${count(sums, 'sum')} recomputed. The draft, and any passage that copies it, did not count as evidence. A source can itself be wrong.`,
    outcomes: {
      matched: (figures: string) => `Matched by code: ${figures}.`,
      open: (figures: string) =>
        `Found, but code cannot tell whether the same thing is meant: ${figures}.`,
      refused: (figures: string) => `Not borne out by what was found: ${figures}.`,
    },
    noVerdicts: (why: string, hasSome: boolean) =>
      `No ${hasSome ? 'other ' : ''}claim has a verdict, because ${why}. The passages for each sentence with a figure are verbatim, and nobody has weighed them.`,
    passagesFor: (quote: string) => `Passages for ${quote}`,
    noPassage: 'No passage has these words.',
    searchFailed: 'Not checked: search was unavailable.',
  },
}

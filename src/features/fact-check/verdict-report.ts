import type { Messages } from '../../i18n/en.ts'
import { messages } from '../../i18n/messages.ts'
import { numberSources } from '../../report/assemble.ts'
import { type Citation, gapLine, type Line, type Report } from '../../report/report.ts'
import type { Evidence, ThreadContext } from '../../research/run.ts'
import { type CheckedText, MAX_CLAIMS } from './checked-text.ts'
import { cutNotice, frameOf, listed, plainLine, quoted, slipLine, slipsIn } from './layout.ts'
import { type ClaimVerdict, covers, type Unchecked } from './types.ts'

const WORST_FIRST = ['slip', 'contradicted', 'not-found', 'not-checked', 'supported'] as const

type Cite = (claimVerdict: ClaimVerdict) => Citation[]

export function verdictReport(
  run: ThreadContext & Evidence,
  checkedText: CheckedText,
  all: ClaimVerdict[],
): Report {
  const words = messages[run.verifyContext.language]
  const { sources, cite: citePassage } = numberSources(run.history.sources)
  const cite: Cite = (claimVerdict) =>
    'cites' in claimVerdict ? run.passageStore.lookUp(claimVerdict.cites).map(citePassage) : []
  const slips = slipsIn(checkedText)
  // A source that repeats a wrong sum does not make it right.
  const echoes = slips.map(({ stated }) =>
    all.filter(({ verdict, claim }) => verdict === 'supported' && covers(claim, stated.start)),
  )
  const claimVerdicts = all.filter((claimVerdict) => !echoes.flat().includes(claimVerdict))
  claimVerdicts.sort((one, other) => one.claim.start - other.claim.start)
  const groups = WORST_FIRST.map((verdict) => ({
    verdict,
    lines:
      verdict === 'slip'
        ? slips.map((slip, n) => slipLine(slip, echoes[n]?.flatMap(cite) ?? [], words))
        : claimVerdicts
            .filter((one) => one.verdict === verdict)
            .map((one) => lineOf(one, cite, words)),
  })).filter(({ lines }) => lines.length > 0)

  const counts = groups.map(({ verdict, lines }) => words.check.counts[verdict](lines.length))
  const count = counts.length > 0 ? `${counts.join(', ')}.` : words.check.noClaims
  const tally = [count, ...cutNotice(checkedText, words)].join(' ')
  return {
    ...frameOf(checkedText, words),
    mode: 'written',
    tally,
    answer: [plainLine('talk', tally)],
    sections: groups.flatMap(({ verdict, lines }) =>
      listed(words.check.headings[verdict], lines, words),
    ),
    disagreements: [],
    gaps: [],
    sources,
    isUnreviewed: false,
    wrongClaims:
      slips.length + claimVerdicts.filter((one) => one.verdict === 'contradicted').length,
    claimsChecked:
      slips.length + claimVerdicts.filter((one) => one.verdict !== 'not-checked').length,
    removed: [],
  }
}

function lineOf(claimVerdict: ClaimVerdict, cite: Cite, words: Messages): Line {
  const quote = quoted(claimVerdict.claim.text)
  switch (claimVerdict.verdict) {
    case 'supported':
      return { kind: 'fact', text: quote, citations: cite(claimVerdict) }
    case 'contradicted':
      return {
        kind: 'fact',
        text: claimVerdict.isByCode
          ? `${quote} ${claimVerdict.says}`
          : words.check.says(quote, claimVerdict.says),
        citations: cite(claimVerdict),
      }
    case 'not-found':
      return gapLine(claimVerdict.wasNear ? `${quote} ${words.check.near}` : quote)
    case 'not-checked':
      return gapLine(`${quote} (${reasonOf(claimVerdict.why, words)})`)
  }
}

function reasonOf(why: Unchecked, { check, runError }: Messages): string {
  return why === 'beyond' ? check.beyond(MAX_CLAIMS) : { ...runError, ...check.unchecked }[why]
}

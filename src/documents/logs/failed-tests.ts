import { maskSecrets } from '../../lib/secrets.ts'
import { oneLine, unique } from '../../lib/text.ts'
import type { FailedTests } from '../../report/shown-log.ts'
import type { Kind } from './kinds.ts'
import type { Step } from './steps.ts'
import { digestOf } from './symptoms.ts'
import type { WeighedLine } from './weigh.ts'

// Reads the names of failed tests by their runners' syntax. Whatever may be another failure
// besides is taken for one, since a failure of nothing but flaky tests is not posted.

export interface TestReader {
  read(line: WeighedLine): void
  result(): FailedTests
}

/** What one step's output has shown so far. */
interface Output {
  names: Set<string>
  /** Go names a package only after its tests. */
  awaitingPackage: string[]
  /** Jest names a file only before its tests. */
  file?: string
  /** The list of failures that is being printed, if its runner numbers them. */
  list?: 'flat' | 'nested'
  /** The start of a name that Mocha spreads over several lines. */
  titles?: string[]
  hasBegun: boolean
  /** How many failures its runner counted. */
  tally: number
  isSummedUp: boolean
  /** The errors printed among the tests, which reporters repeat after the summary. */
  errors: Set<string>
  /** No syntax tells a test's own error from another beside it, so all are kept, as digests. */
  signs: Set<string>
  hasLateError: boolean
  hasOtherError: boolean
}

const MAX_TESTS = 100
const MAX_ERRORS = 1000
const MAX_TITLES = 8
const MAX_READ_CHARACTERS = 500
const SIGNS: Kind[] = ['test', 'cause', 'place', 'mention', 'hint']

/** Each captures the parts of a name. */
const NAMES = [
  /^FAIL +(\S.*? > .+)$/, // Vitest
  /^FAILED (\S+::[^\s[]+(?:\[.*?\])?)(?: - .*)?$/, // pytest
  /^(\S+\.py::[^\s[]+(?:\[.*\])?) FAILED(?: +\[.{1,8}\])?$/,
  /^(?:FAIL|ERROR): (test\w* \([\w.]+\))/, // unittest
  /^test (\S.*?) \.\.\. FAILED$/, // Cargo
  /^FAIL \[ *[\d.]+s\] (?:\([\d /]+\) )?(\S+ \S+)$/, // Nextest
  /^(?:\[ERROR\] )?([\w$.]+(?:\(.*\))?(?:\[.*\])?)(?: --)? +Time elapsed: .*<<< (?:FAILURE|ERROR)!$/, // Surefire
  /^([\w$.]+ > .+) FAILED$/, // Gradle
  /^Failed ([\w.+]+\.\w+(?:\(.*\))?) \[[<\d][\w .]*\]$/, // .NET
  /^\[ {2}FAILED {2}\] ([\w/]+\.[\w/]+)/, // GoogleTest
  /^Test Case '(.+)' failed \(/, // XCTest
  /^✗ (test\w+), /,
  /^rspec \.\/(\S+?)(?::\d+|\[[\d:]+\]) # (.+)$/, // RSpec
  /^([A-Z][\w:]*#test_.+?)(?: \[\S+:\d+\])?:$/, // Minitest
  /^\d+\) ((?:doc)?test .+ \([A-Z][\w.]*\))$/, // ExUnit
  /^\d+\) (\[[\w -]+\] › )?(\S+?):\d+:\d+( › .+?)[ ─]*$/, // Playwright
  /^\[-\] (?!Error occurred in)(.+) [\d.]+m?s$/, // Pester
  /^not ok \d+ (?:- )?(?!.*# (?:TODO|SKIP))([^\s#-].*?)(?: # time=.*)?$/i, // TAP
  /^\S.{0,40} [\d.]+ \([^()]+\) (.+) FAILED$/, // Karma
  /^✖ (.+) \([\d.]+ms\)$/, // node:test
]
const GO_TEST = /^--- FAIL: (\S+) \(/
const GO_PACKAGE = /^FAIL\s+(\S+)\s+[\d.]+s$/
const JEST_FILE = /^FAIL +(?:\S+ +)?(\S+\.[cm]?[jt]sx?)(?: \(.*\))?$/
const JEST_TEST = /^● (?!Console$|Test suite failed|.* Warning:?$)(.+)$/
/** Of PHPUnit, and of Mocha. Elsewhere a numbered line may be anything. */
const FLAT_LIST = /^There (?:was|were) \d+ (failure|error)?/
const NESTED_LIST = /^\d+ failing$/
const NUMBERED = /^\d+\)(?: (.+))?$/
const PHP_TEST = /^[\w\\]+::\w+(?: with data set (?:#\d+|".*?"))?/

const TEST_OUTPUT = /^(?:[✓✔√]|ok\b|PASS\b|=== RUN|=+ test session starts|running \d+ tests?$)/i
/** Each captures the numbers of failures. */
const SUMMARIES = [
  /^Tests:? +(\d+) failed/,
  /^(?:=+ )?(\d+) failed(?:, .*)? in [\d.]+ ?s/,
  /^test result: FAILED\. \d+ passed; (\d+) failed/,
  /^(?:\[ERROR\] )?Tests run: \d+, Failures: (\d+), Errors: (\d+), Skipped: \d+$/,
  /^Tests: \d+, Assertions: \d+(?:, Errors: (\d+))?(?:, Failures: (\d+))?/,
  /^\d+ (?:examples?|tests?|runs, \d+ assertions), (\d+) failures?(?:, (\d+) errors)?/,
  /^\d+ tests completed, (\d+) failed/,
  /^FAILED \((?:failures=(\d+))?(?:, )?(?:errors=(\d+))?/,
  /^(?:#|ℹ) fail +(\d+)$/,
]
/** What only says again that tests failed. */
const EPILOGUE =
  /^(?:\[ERROR\]|npm (?:ERR!|error)|error: (?:test|\d+ targets?) failed|Execution failed for task '\S*[tT]est')/
/** A compiler's or a linter's error, a crash, or tests that could not be run. */
const NO_TESTS_ERROR = [
  /\berror [A-Z]{1,5}\d{3,5}\b|^error\[E\d+\]|:\d+: (?:fatal )?error\b(?!: -\[)|^\d+:\d+ +error /,
  /\[(?:build|setup) failed\]$|^panic: |COMPILATION ERROR|could not compile|^> Task (?!\S*[tT]est )\S+ FAILED/,
  /Test suite failed to run|Unhandled (?:Errors?|Rejection)|Failed Suites|^FAIL .* \[ \S+ \]$/,
  /^ERROR \S+\.py\b|ERROR (?:collecting|at (?:setup|teardown))|errors? occurred outside of examples/,
  /Segmentation fault|core dumped|[Oo]ut of memory|No space left|^Killed\b|Fatal error|^Bail out!/,
  /coverage.* (?:threshold|not reached)|exceeded the maximum|operation was canceled|forked VM terminated/i,
]

/** Takes a log's lines in order. */
export function createTestReader(): TestReader {
  const finished: Output[] = []
  let current: { step: Step; output: Output } | undefined
  /** For a log that marks no step as failed. */
  let lastWithTests: Output | undefined

  function endStep(): void {
    if (!current) return
    const { step, output } = current
    for (const name of output.awaitingPackage.splice(0)) add(output, name)
    if (output.names.size > 0) lastWithTests = output
    if (step.failedAt !== undefined && finished.length < MAX_TESTS) finished.push(output)
  }

  return {
    read(line) {
      if (line.step !== current?.step) {
        endStep()
        current = { step: line.step, output: emptyOutput() }
      }
      if (!line.step.isEchoing) take(current.output, line)
    },
    result() {
      endStep()
      const failed = finished.length > 0 || !lastWithTests ? finished : [lastWithTests]
      const names = unique(failed.flatMap((output) => [...output.names])).sort()
      const isAll = names.length > 0 && names.length <= MAX_TESTS && failed.every(hasOnlyTests)
      const signs = unique(failed.flatMap((output) => [...output.signs]))
      return { names: names.slice(0, MAX_TESTS), isAll, signs: signs.slice(0, MAX_ERRORS) }
    },
  }
}

function emptyOutput(): Output {
  return {
    names: new Set(),
    awaitingPackage: [],
    errors: new Set(),
    signs: new Set(),
    tally: 0,
    hasBegun: false,
    isSummedUp: false,
    hasLateError: false,
    hasOtherError: false,
  }
}

function hasOnlyTests({ names, tally, hasLateError, hasOtherError }: Output): boolean {
  return names.size > 0 && names.size >= tally && !hasLateError && !hasOtherError
}

function take(output: Output, { text: whole, kind }: WeighedLine): void {
  const text = whole.trim().slice(0, MAX_READ_CHARACTERS)
  output.hasBegun ||= kind === 'test' || TEST_OUTPUT.test(text)
  if (takeName(output, text) || takeSummary(output, text)) {
    output.hasBegun = true
    return
  }
  if (output.signs.size === MAX_ERRORS) output.hasOtherError = true
  else if (SIGNS.includes(kind)) output.signs.add(digestOf(text))
  output.hasOtherError ||= NO_TESTS_ERROR.some((pattern) => pattern.test(text))
  if ((kind !== 'cause' && kind !== 'place') || EPILOGUE.test(text)) return

  const error = text.replace(/^Error: /, '')
  if (output.isSummedUp) output.hasLateError ||= !output.errors.has(error)
  else if (!output.hasBegun) output.hasOtherError ||= kind === 'cause'
  else if (output.errors.size < MAX_ERRORS) output.errors.add(error)
}

/** Returns whether the line is part of a name. */
function takeName(output: Output, text: string): boolean {
  const name = firstMatch(NAMES, text)?.join(' ') ?? inJest(output, text) ?? inList(output, text)
  const goTest = GO_TEST.exec(text)?.[1]
  if (name) add(output, name)
  if (goTest && output.awaitingPackage.length <= MAX_TESTS) output.awaitingPackage.push(goTest)
  return name !== undefined || goTest !== undefined
}

function inJest(output: Output, text: string): string | undefined {
  output.file = JEST_FILE.exec(text)?.[1] ?? output.file
  const title = JEST_TEST.exec(text)?.[1]
  return output.file && title && `${output.file} › ${title}`
}

/** Empty while a name is not yet whole. */
function inList(output: Output, text: string): string | undefined {
  const flat = FLAT_LIST.exec(text)
  if (flat) output.list = flat[1] ? 'flat' : undefined
  if (NESTED_LIST.test(text)) {
    output.list = 'nested'
    output.tally += Number.parseInt(text, 10)
  }
  const item = output.list && NUMBERED.exec(text)
  if (output.list === 'flat') return PHP_TEST.exec(item?.[1] ?? '')?.[0]
  if (!item && !output.titles) return undefined
  const titles = item ? [item[1] ?? ''] : [...(output.titles ?? []), text]
  const isWhole = text.endsWith(':')
  output.titles = isWhole || titles.length === MAX_TITLES ? undefined : titles
  return isWhole ? titles.join(' ').slice(0, -1) : ''
}

function takeSummary(output: Output, text: string): boolean {
  const goPackage = GO_PACKAGE.exec(text)?.[1]
  const counts = firstMatch(SUMMARIES, text)
  if (!goPackage && !counts) return false
  const goTests = output.awaitingPackage.splice(0)
  for (const name of goTests) add(output, `${goPackage ?? ''} ${name}`)
  if (goPackage && goTests.length === 0) output.hasOtherError = true
  for (const count of counts ?? []) output.tally += Number(count)
  // What followed an earlier summary was the output of the tests that this one sums up.
  output.hasLateError &&= !goPackage
  output.isSummedUp = true
  return true
}

function add({ names }: Output, name: string): void {
  if (names.size <= MAX_TESTS) names.add(oneLine(maskSecrets(name)))
}

function firstMatch(patterns: RegExp[], text: string): string[] | undefined {
  const groups = patterns
    .find((pattern) => pattern.test(text))
    ?.exec(text)
    ?.slice(1)
  return groups?.filter(Boolean)
}

import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { refreshDist } from './build.ts'

export default function setup(project) {
  const scratch = mkdtempSync(join(tmpdir(), 'riset-test-'))
  project.provide('scratch', scratch)
  refreshDist(scratch)
  project.onTestsRerun(() => refreshDist(scratch))
  return () => rmSync(scratch, { recursive: true, force: true })
}

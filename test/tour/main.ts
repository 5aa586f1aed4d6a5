import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { openStage } from './stage.ts'
import { tour } from './tour.ts'

const folder = await mkdtemp(join(tmpdir(), 'riset-tour-'))
try {
  const stage = await openStage({ RISET_DATA_DIR: folder })
  await tour(stage, console.log).finally(stage.close)
} finally {
  await rm(folder, { recursive: true, force: true })
}

import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { picture } from './picture.ts'
import { openStage } from './stage.ts'
import { tour } from './tour.ts'

/** Where to save the README's picture, if it is wanted. */
const [pictureFile] = process.argv.slice(2)
const printed: string[] = []

function print(text: string): void {
  printed.push(text)
  console.log(text)
}

const folder = await mkdtemp(join(tmpdir(), 'riset-tour-'))
try {
  const stage = await openStage({ RISET_DATA_DIR: folder })
  await tour(stage, print).finally(stage.close)
  if (pictureFile) await writeFile(pictureFile, picture(printed))
} finally {
  await rm(folder, { recursive: true, force: true })
}

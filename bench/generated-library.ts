import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'

const SYLLABLES = 'ba be bu da di ga ja ka ko la li ma mu na ni pa ra ri sa si ta tu wa ya'.split(
  ' ',
)
const VOCABULARY = 100_000
const PASSAGES_A_DOCUMENT = 10
const FILES_A_FOLDER = 100

export type Random = () => number

/** Lehmer's generator, so that every run has the same documents. */
export function seeded(seed: number): Random {
  let state = seed
  return () => {
    state = (state * 48_271) % 2_147_483_647
    return state / 2_147_483_647
  }
}

/** Made-up words that are as unevenly frequent as real ones, and some figures. */
export function wordsFrom(random: Random, length: number): string {
  return Array.from({ length }, () => {
    if (random() < 0.03) return String(Math.floor(random() * 100_000))
    const number = Math.floor(VOCABULARY ** random()) + SYLLABLES.length
    const digits = number.toString(SYLLABLES.length).split('')
    return digits.map((digit) => SYLLABLES[Number.parseInt(digit, SYLLABLES.length)]).join('')
  }).join(' ')
}

/** Markdown, text and HTML in turn, of about 5 KB each. */
export async function writeDocuments(folder: string, count: number): Promise<void> {
  const random = seeded(1)
  for (let number = 0; number < count; number++) {
    const subfolder = join(folder, String(Math.floor(number / FILES_A_FOLDER)))
    await mkdir(subfolder, { recursive: true })
    const title = wordsFrom(random, 4)
    const paragraphs = Array.from({ length: PASSAGES_A_DOCUMENT }, () => paragraphFrom(random))
    const formats = [
      ['md', `# ${title}\n\n${paragraphs.join('\n\n')}`],
      ['txt', paragraphs.join('\n\n')],
      ['html', `<title>${title}</title><body><p>${paragraphs.join('</p><p>')}</p></body>`],
    ]
    const [extension, text = ''] = formats[number % formats.length] ?? []
    await writeFile(join(subfolder, `${number}.${extension}`), text)
  }
}

/** One with paragraphs, and one that is a single line. */
export async function writeLargeDocuments(folder: string, bytes: number): Promise<void> {
  const random = seeded(1)
  const paragraphs: string[] = []
  for (let size = 0; size < bytes; size += paragraphs.at(-1)?.length ?? 0) {
    paragraphs.push(paragraphFrom(random))
  }
  await mkdir(folder, { recursive: true })
  await writeFile(join(folder, 'paragraphs.txt'), paragraphs.join('\n\n'))
  await writeFile(join(folder, 'line.txt'), paragraphs.join(' '))
}

function paragraphFrom(random: Random): string {
  return Array.from({ length: 5 }, () => `Ini ${wordsFrom(random, 14)}.`).join(' ')
}

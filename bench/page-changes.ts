import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { z } from 'zod'
import { readSnapshot } from '../src/documents/snapshots/read.ts'
import { comparePage } from '../src/providers/feeds/page-changes.ts'
import { readRecords } from './data.ts'
import type { DataSet, Score, Scorer } from './scorer.ts'

const Page = z.object({ file: z.string() })

/** Makes the first or the second version of a page. */
type Edit = (html: string, version: 0 | 1) => string

const inserted =
  (...versions: [string, string]): Edit =>
  (html, version) => {
    // The longest paragraph is most often the page's own text, though it can be a reader's comment.
    const [longest = ''] = (html.match(/<p[\s>].*?<\/p>/gs) ?? []).sort(
      (one, other) => wordsIn(other) - wordsIn(one),
    )
    return html.replace(longest, () => longest + versions[version])
  }

const inEveryLink =
  (suffix: (version: number) => string): Edit =>
  (html, version) =>
    html.replace(
      /(?<=href=")[^"#]+/g,
      (href) => href + (href.includes('?') ? '&' : '?') + suffix(version),
    )

const NOISE: Record<string, Edit> = {
  'a cache-buster in every link': inEveryLink((version) => `v=${version}`),
  'a session and a signature in every link': inEveryLink((n) => `sid=ab${n}&Signature=cd${n}`),
  'a stamp and counters': inserted(
    '<p>Updated 3 March 2026 · 12 views</p><button>Like 4</button>',
    '<p>Updated 4 March 2026 · 98 views</p><button>Like 5</button>',
  ),
}

const NEWS: Record<string, Edit> = {
  'a price': inserted('<p>Pro costs $9 a month.</p>', '<p>Pro costs $12 a month.</p>'),
  'a link to a new file': inserted(
    '<p><a href="/prices-1.pdf">Download the price list</a></p>',
    '<p><a href="/prices-2.pdf">Download the price list</a></p>',
  ),
  'a button': inserted('<button>Sold out</button>', '<button>Add to cart</button>'),
}

export const pageChangeScorer: Scorer = {
  title: 'Changes to pages',
  folders: ['pages'],
  score: async (sets) => (await Promise.all(sets.map(scoreSet))).flat(),
}

async function scoreSet(set: DataSet): Promise<Score[]> {
  const records = await readRecords(set, 'pages.jsonl', Page)
  const pages = await Promise.all(records.map(({ file }) => htmlAt(join(set.path, file))))
  const scores: Score[] = []
  for (const [name, edit] of Object.entries({ ...NOISE, ...NEWS })) {
    const isNews = name in NEWS
    let hits = 0
    for (const html of pages) if ((await changesOf(html, edit)) === Number(isNews)) hits += 1
    const measure = `${isNews ? 'told once' : 'silent'}: ${name}`
    const target = { atLeast: isNews ? 0.9 : 1 }
    scores.push({ set: set.name, measure, hits, total: pages.length, target })
  }
  return scores
}

async function changesOf(html: string, edit: Edit): Promise<number> {
  const read = (version: 0 | 1) =>
    readSnapshot({
      bytes: Buffer.from(edit(html, version)),
      name: 'page.html',
      url: 'https://page.example/',
    })
  const [before, now] = [await read(0), await read(1)]
  if (before.type !== 'page' || now.type !== 'page') throw new Error('A page was not read as one.')
  return comparePage(comparePage(undefined, before, 0).memory, now, 1).entries.length
}

async function htmlAt(path: string): Promise<string> {
  const bytes = await readFile(path)
  return (path.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString()
}

function wordsIn(html: string): number {
  return html.replace(/<[^>]*>/g, '').split(/\s+/).length
}

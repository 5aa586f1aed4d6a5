import { plans } from '../../test/support/scripts.ts'
import { amount, atMost, type Figure, percentile, type Trial } from './measure.ts'
import { cpuMsOf } from './server.ts'
import { type Storage, withDatabase } from './storage.ts'
import { SEARCH_WAIT_MS, startRelay, startWeb } from './web.ts'
import { MODEL_WAIT_MS, openWorkspace, research, slowDown, TOPIC } from './workspace.ts'

/** No two queries share a word, so each has its own pages and nothing comes from a cache. */
const QUERIES = [
  ['penjualan mobil', 'stasiun pengisian', 'harga baterai'],
  ['pabrik perakitan', 'subsidi pemerintah', 'tambang nikel'],
  ['armada taksi', 'pajak tahunan', 'bengkel resmi'],
  ['impor komponen', 'jaringan transmisi', 'kredit bank'],
]

export async function* report({ closers }: Trial): AsyncIterable<Figure> {
  const { storage, slack, model, start } = await openWorkspace(closers)
  const web = await startWeb(closers)
  const sent: number[] = []
  const modelUrl = await startRelay(
    model.env.RISET_MODEL_URL,
    (body) => sent.push(body.length),
    closers,
  )
  const riset = await start({ ...web.env, RISET_LIBRARY: '', RISET_MODEL_URL: modelUrl })
  const characters: number[] = []
  const cpuMs: number[] = []

  for (const queries of QUERIES) {
    await Promise.all(queries.map(web.publish))
    model.play({ supervisor: plans(...queries) })
    slowDown(model)
    cpuMs.push(await cpuMsOf(riset, () => research(riset, slack.addChannel(), TOPIC)))
    characters.push(sent.splice(0).reduce((sum, length) => sum + length, 0))
  }
  await riset.stop()

  const inSequence = Math.max(...model.calls.map(({ after }) => after)) + 1
  const waitsMs = inSequence * MODEL_WAIT_MS + SEARCH_WAIT_MS
  const [firstMs = Number.NaN, ...laterMs] = await durationsIn(storage)
  yield { label: 'Model calls', value: `${model.calls.length}, ${inSequence} in sequence` }
  yield { label: 'Scripted waits on the longest path', value: amount(waitsMs, 'ms') }
  yield atMost('Committed, the first after a start', firstMs / waitsMs, 1.25, 'times')
  yield atMost(
    'Committed, median of the next three',
    percentile(laterMs, 0.5) / waitsMs,
    1.15,
    'times',
  )
  yield atMost('Sent to models', Math.max(...characters), 60_000, 'characters')
  yield { label: 'CPU a report', value: amount(percentile(cpuMs.slice(1), 0.5), 'ms') }
}

async function durationsIn(storage: Storage): Promise<number[]> {
  const query = `select extract(epoch from finished_at - created_at)::float * 1000 as ms
    from runs order by created_at`
  const { rows } = await withDatabase(storage, (pool) => pool.query<{ ms: number }>(query))
  return rows.map(({ ms }) => ms)
}

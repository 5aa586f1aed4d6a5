import { expect, test } from 'vitest'
import { withIds } from '../../src/lib/log.ts'
import { useWorkspace } from '../support/workspace.ts'

const riset = useWorkspace()

test.skipIf(process.env.TEST_DATABASE_URL)(
  'input waits behind one statement of the runs, however many they have waiting',
  async () => {
    const { pool } = riset.server.database
    const order = []
    const query = (name) => pool.query('select').then(() => order.push(name))
    const held = await pool.connect()
    const ofRuns = ['a', 'b', 'c'].map((run) => withIds({ run }, () => query(run)))
    await new Promise(setImmediate)
    const ofInput = query('input')
    held.release()
    await Promise.all([...ofRuns, ofInput])

    expect(order).toEqual(['a', 'input', 'b', 'c'])
  },
)

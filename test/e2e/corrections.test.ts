import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { DAY_MS, ferries, labelsIn, QUESTION, useKeeping } from '../support/keeping.ts'
import { followsUp, propose } from '../support/scripts.ts'
import { shown } from '../support/watching.ts'

const riset = useKeeping()
const schedules = () => riset.sql('select task, ends_at from schedules order by created_at')

describe('keeping a report current', () => {
  test('the button says what is watched, how often and until when, and asking again adds nothing', async () => {
    const { channel, answer } = await riset.kept()

    expect(shown(answer)).toContain('until Thu 1 Apr 2027, 07:20')
    expect(shown(answer)).toMatch(/Checked every hour: ferries.+xlsx/)
    expect(labelsIn(answer)).toEqual(['Run now', 'Delete'])
    expect((await riset.followUp(channel, 'Keep current')).text).toContain('doing that already')
    const { text, calls } = await riset.followUp(channel, 'jaga tetap terkini selama 2 minggu')
    expect(text).toMatch(/Batas waktunya sudah diubah.*15 Jan 2027/)
    expect(calls).toEqual([])
    for (const period of ['for 2 years', 'for 0 days', 'until Easter'])
      expect((await riset.followUp(channel, `keep current ${period}`)).text).toContain('1 to 365')
    expect(await schedules()).toHaveLength(1)

    const listed = JSON.stringify(await riset.command(channel, 'list'))
    expect(listed).toMatch(/Strait route grow”, kept current until Fri 15 Jan 2027/)
    for (const _press of [1, 2]) {
      const checked = await riset.during(channel, () => riset.click(answer, 'Run now'))
      expect(shown(checked.at(-1))).toContain('still say what the report says')
    }

    expect((await riset.after(channel, 14 * DAY_MS)).map(shown)).toEqual([
      'I have stopped keeping this report current, since its time is up. Say “keep current” to go on.',
    ])
    expect(await schedules()).toEqual([])
  })

  test('a button keeps its own report, other words get a proposal, and forgetting ends both', async () => {
    const { channel, replies, outcome } = await riset.ask(QUESTION)
    await riset.followUp(channel, `${QUESTION} last year`)
    await riset.click(replies[0], 'Keep current')
    riset.model.play({
      supervisor: followsUp(propose('keep current for 30 days'), { text: 'Here.' }),
    })
    const asked = await riset.followUp(channel, 'tell me if these numbers change within 30 days')
    await riset.click(
      asked.replies.find((one) => shown(one).includes('for 30 days')),
      'Run it',
    )
    await riset.settled()

    const [first, second] = await schedules()
    expect(first.task.runId).toBe(outcome.runId)
    expect(second).toMatchObject({
      task: { topic: expect.stringContaining('last year') },
      ends_at: new Date(riset.time.getTime() + 30 * DAY_MS),
    })

    await riset.click((await riset.followUp(channel, 'forget')).replies[0], 'Delete')
    await riset.settled()
    expect(await schedules()).toEqual([])
    expect((await riset.command(channel, 'list changes')).text).toMatch(/schedule …\n.*schedule …$/)
  })

  test('a file that is saved while its check reads it is corrected by the next check', async () => {
    const { channel } = await riset.kept()
    const { library } = riset.server.sources
    const { read } = library
    const reading = vi.spyOn(library, 'read').mockImplementationOnce(async (...given) => {
      const document = await read(...given)
      await riset.shelve('ferries.xlsx', ferries({ strait: 6100 }))
      return document
    })
    onTestFinished(() => reading.mockRestore())
    await riset.shelve('ferries.xlsx', ferries({ strait: 5500 }))

    expect(await riset.nextHour(channel)).toEqual([])
    expect(await riset.nextHour(channel)).toEqual([expect.stringMatching(/5,?000.*6,?100/s)])
  })

  test('it needs a report', async () => {
    const { text } = await riset.command(riset.slack.addChannel(), 'keep current')

    expect(text).toContain('Say this in the thread of one')
  })
})

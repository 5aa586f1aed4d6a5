import { oneLine } from '../../lib/text.ts'
import type { Action, Button, Notice } from '../../report/notice.ts'
import { buttonsOf } from '../../report/text/card.ts'
import { toMarkdown } from '../../report/text/outcome-markdown.ts'
import type { Person } from './person.ts'
import type { Screen } from './surface.ts'
import { inOwnZone } from './times.ts'

export interface Chat {
  screen: Screen
  type(person: Person, line: string): Promise<void>
}

/** A channel in a terminal. Buttons are numbered, and `/2` clicks the second. */
export function createChat(
  print: (text: string) => void,
  showProgress: (line: string) => void,
): Chat {
  const buttons: { threadId: string | undefined; action: Action }[] = []

  function show(text: string, threadId: string | undefined, offered: Button[] = []): void {
    const labels = offered.map(
      ({ label, action }) => `[/${buttons.push({ threadId, action })} ${label}]`,
    )
    print(`${[text.trimEnd(), labels.join(' ')].join('\n').trimEnd()}\n`)
  }

  function showNotice(notice: Notice, threadId?: string): void {
    show([inOwnZone(notice), notice.verbatim].join('\n'), threadId, notice.buttons)
    for (const entry of notice.entries ?? [])
      show([inOwnZone(entry), entry.url].join(' '), threadId, entry.buttons)
  }

  async function command(person: Person, text: string): Promise<void> {
    const told = await person.command(text)
    if (told) showNotice(told)
  }

  async function click(person: Person, number: number): Promise<void> {
    const { threadId, action } = buttons[number - 1] ?? {}
    if (threadId && action) return person.click(threadId, action)
    return action?.type === 'say'
      ? command(person, action.text)
      : print(`There is no button /${number}.`)
  }

  return {
    screen: {
      progress: showProgress,
      notice: showNotice,
      outcome(outcome, threadId) {
        if (outcome.type !== 'silence') show(toMarkdown(outcome), threadId, buttonsOf(outcome))
      },
    },

    async type(person, line) {
      const typed = oneLine(line)
      if (!typed) return
      const clicked = /^\/(\d+)$/.exec(typed)?.[1]
      if (clicked) return click(person, Number(clicked))
      const text = typed.replace(/^\/(riset\b ?)?/, '')
      if (text === typed && (await person.reply(text))) return
      await command(person, text)
    },
  }
}

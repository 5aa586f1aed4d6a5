import { parseCommand } from '../commands/grammar.ts'
import type { Action, Button } from '../evidence/notice.ts'
import { buttonsOf, toMarkdown } from '../export/outcome-markdown.ts'
import { oneLine } from '../text.ts'
import type { Person } from './person.ts'
import type { Screen } from './surface.ts'

export interface Chat {
  screen: Screen
  type(person: Person, line: string): Promise<void>
}

/** A channel in a terminal. Buttons are numbered, and `/2` clicks the second. */
export function createChat(
  print: (text: string) => void,
  showProgress: (line: string) => void,
): Chat {
  const buttons: { threadId: string; action: Action }[] = []

  function show(text: string, threadId: string, offered: Button[] = []): void {
    const labels = offered.map(
      ({ label, action }) => `[/${buttons.push({ threadId, action })} ${label}]`,
    )
    print(`${[text.trimEnd(), labels.join(' ')].join('\n').trimEnd()}\n`)
  }

  return {
    screen: {
      progress: showProgress,
      notice: ({ text, buttons: offered }, threadId) => show(text, threadId, offered),
      outcome(outcome, threadId) {
        if (outcome.type !== 'silence') show(toMarkdown(outcome), threadId, buttonsOf(outcome))
      },
    },

    async type(person, line) {
      const typed = oneLine(line)
      if (!typed) return
      const clicked = /^\/(\d+)$/.exec(typed)?.[1]
      if (clicked) {
        const button = buttons[Number(clicked) - 1]
        return button
          ? person.click(button.threadId, button.action)
          : print(`There is no button ${typed}.`)
      }
      const text = typed.replace(/^\/(riset\b ?)?/, '')
      if (text === typed && (await person.reply(text))) return
      const told = await person.command(parseCommand(text, { canAnswer: true }), text)
      if (told) print(`${told.text}\n`)
    },
  }
}

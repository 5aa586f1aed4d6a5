import { localTime } from '../../lib/wall-clock.ts'
import { type Timed, writeTimed } from '../../report/times.ts'

/** A text with its times in a zone, by default this machine's, which each of them names. */
export function inOwnZone(timed: Timed, timeZone?: string): string {
  return writeTimed(timed, (time) => {
    const format = new Intl.DateTimeFormat('en-GB', { timeZone, timeZoneName: 'short' })
    const zone = format.formatToParts(time).find(({ type }) => type === 'timeZoneName')?.value
    return `${localTime(time.getTime(), format.resolvedOptions().timeZone).slice(0, 16)} ${zone}`
  })
}

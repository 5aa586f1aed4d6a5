import { count } from './count.ts'

export const alerts = {
  alerts: {
    promise:
      'a card for each alert, with an investigation, edited when it repeats and when it resolves',
    credentials:
      'Point Alertmanager, Grafana or PagerDuty at this URL, with the header “Authorization: Bearer” and this secret. ' +
      'For Sentry, add ?secret= and the secret to the URL. A script can POST {"text": "…"}. Only you see it, and only this once.',
    noServer: 'An alerts: watch needs the HTTP server of riset serve.',
    noWildcards:
      'A label’s filter takes whole values and no wildcards, as in severity:critical,warning.',
    topic: (name: string) => `Why an alert fired in ${name}`,
    heading: (title: string) => `Alert: ${title}`,
    change: { firing: 'Firing', resolved: 'Resolved' },
    counted: { firing: 'Alerts fired or repeated', resolved: 'Alerts resolved' },
    firingNow: (n: number) =>
      n > 0 ? `${count(n, 'alert is', 'alerts are')} firing` : 'No alert is firing',
    firingSince: (time: string) => `Firing since ${time}`,
    again: (times: number, time: string) => `reported ${times} times, last at ${time}`,
    times: (times: number) => `reported ${times} times`,
    recovered: (times: number) => `recovered ${count(times, 'time')} in between`,
    resolved: (time: string) => `Resolved at ${time}`,
    resolvedAfter: (duration: string, time: string) => `Resolved after ${duration}, at ${time}`,
    unit: { days: 'd', hours: 'h', minutes: 'min', seconds: 's' },
    runbook: 'Runbook',
    omitted: (n: number) => `The sender left out ${count(n, 'more alert')} of this group.`,
    unfiltered: (labels: string) =>
      `This watch’s filter could not be applied, since the alert has no label ${labels}.`,
  },
}

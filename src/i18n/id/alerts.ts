import type { alerts as english } from '../en/alerts.ts'

export const alerts: typeof english = {
  alerts: {
    promise:
      'satu kartu untuk tiap peringatan beserta penyelidikannya, yang diperbarui saat berulang dan saat pulih',
    credentials:
      'Arahkan Alertmanager, Grafana, atau PagerDuty ke URL ini, dengan header “Authorization: Bearer” dan rahasia ini. ' +
      'Untuk Sentry, tambahkan ?secret= dan rahasianya pada URL. Skrip bisa mengirim POST {"text": "…"}. Hanya Anda yang melihatnya, dan hanya kali ini.',
    noServer: 'Pantauan alerts: membutuhkan server HTTP dari riset serve.',
    noWildcards:
      'Filter label hanya menerima nilai utuh tanpa wildcard, misalnya severity:critical,warning.',
    topic: (name) => `Mengapa ada peringatan di ${name}`,
    heading: (title) => `Peringatan: ${title}`,
    change: { firing: 'Aktif', resolved: 'Pulih' },
    counted: { firing: 'Peringatan muncul atau berulang', resolved: 'Peringatan pulih' },
    firingNow: (n) => (n > 0 ? `${n} peringatan sedang aktif` : 'Tidak ada peringatan yang aktif'),
    firingSince: (time) => `Aktif sejak ${time}`,
    again: (times, time) => `dilaporkan ${times} kali, terakhir pada ${time}`,
    times: (times) => `dilaporkan ${times} kali`,
    recovered: (times) => `sempat pulih ${times} kali`,
    resolved: (time) => `Pulih pada ${time}`,
    resolvedAfter: (duration, time) => `Pulih setelah ${duration}, pada ${time}`,
    unit: { days: 'hari', hours: 'jam', minutes: 'menit', seconds: 'detik' },
    runbook: 'Panduan penanganan',
    omitted: (n) => `Pengirim tidak menyertakan ${n} peringatan lain dari kelompok ini.`,
    unfiltered: (labels) =>
      `Filter pantauan ini tidak bisa diterapkan, karena peringatan ini tidak punya label ${labels}.`,
  },
}

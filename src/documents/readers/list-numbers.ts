const ROMAN = Object.entries({
  M: 1000,
  CM: 900,
  D: 500,
  CD: 400,
  C: 100,
  XC: 90,
  L: 50,
  XL: 40,
  X: 10,
  IX: 9,
  V: 5,
  IV: 4,
  I: 1,
})
const LETTERS = 26
/** Past it a number would be written with a long run of one letter. */
const MAX_IN_LETTERS = 4000

/** A clause's number, written as the first one is: `1`, `01`, `a`, `A`, `i` or `I`. */
export function numeral(number: number, first: string): string {
  if (!/^[ai]$/i.test(first) || number < 1 || number > MAX_IN_LETTERS) {
    return String(number).padStart(first === '01' ? 2 : 1, '0')
  }
  const capitals = /i/i.test(first) ? roman(number) : lettered(number)
  return /[AI]/.test(first) ? capitals : capitals.toLowerCase()
}

function roman(number: number): string {
  const [letters, value] = ROMAN.find(([, one]) => one <= number) ?? []
  return letters && value ? letters + roman(number - value) : ''
}

/** After Z come AA and BB. */
function lettered(number: number): string {
  return String.fromCharCode(65 + ((number - 1) % LETTERS)).repeat(Math.ceil(number / LETTERS))
}

// Prints seeded random ranges with the answers of npm's semver under both rules.
//
//   node generate.mjs <folder of the semver package> <ranges> [seed] > answers.json
//
// The tests read generated.json, or the file that NPM_RANGE_ANSWERS names.
import { createRequire } from 'node:module'
import { resolve } from 'node:path'

const [folder, count, seed = '1'] = process.argv.slice(2)
const require = createRequire(import.meta.url)
const semver = require(resolve(folder))

let state = Number(seed)

/** @returns {number} the next number in [0, 1) of a Lehmer generator */
function random() {
  state = (state * 48271) % 2147483647
  return state / 2147483647
}

/**
 * @template T
 * @param {T[]} items
 * @returns {T}
 */
const pick = (items) => items[Math.floor(random() * items.length)]

/**
 * @param {number[]} counts how many to make; one is picked
 * @param {() => string} make
 * @returns {string[]}
 */
const some = (counts, make) => Array.from({ length: pick(counts) }, make)

/** @returns {string} a complete or partial version, mostly near those tested */
function version() {
  const odd = ['x', 'X', '*', 'x', '*', '10', '01', '9007199254740992']
  const numbers = [[0, 0, 0, 1], [0, 1, 1, 2], [0, 1, 2]]
    .slice(0, pick([1, 2, 3, 3, 3, 3, 3, 3]))
    .map((usual) => (random() < 0.06 ? pick(odd) : pick(usual)))
  const suffixes = ['-0', '-alpha.1', '-rc', '-rc.1', '-rc.2', '-rc.10', '-1', '+b.7', '-rc.2+b']
  const suffix = random() < (numbers.length === 3 ? 0.6 : 0.02) ? pick(suffixes) : ''
  return (random() < 0.05 ? pick(['v', 'v', '=', '=v']) : '') + numbers.join('.') + suffix
}

/** @returns {string} */
function branch() {
  if (random() < 0.1) return `${version()} - ${version()}`
  const operators = ['', '=', '^', '^', '~', '~>', '>', '>=', '>=', '<', '<', '<=']
  const comparator = () => pick(operators) + (random() < 0.1 ? ' ' : '') + version()
  return random() < 0.01 ? '' : some([1, 1, 2, 2, 3], comparator).join(pick([' ', ' ', '  ', '\t']))
}

/** @returns {string} a range; one in five has a typing mistake */
function range() {
  const text = some([1, 1, 1, 2, 2, 3], branch).join(pick([' || ', '||']))
  if (random() >= 0.2) return text
  const at = Math.floor(random() * (text.length + 1))
  const typo = pick(['', ...' ,|-+.*xv=<>~^!0a\u00a0\u3000'])
  return text.slice(0, at) + typo + text.slice(at + pick([0, 1]))
}

const lines = ['0.0.0', '0.0.1', '0.0.2', '0.1.0', '0.1.1', '0.1.2', '0.1.3', '0.2.0', '0.2.1', '0.3.0', '1.0.0', '1.1.1', '1.2.0', '2.0.0']
const versions = lines.flatMap((line) => ['-0', '-alpha.1', '-rc.2', '-rc.10', ''].map((suffix) => line + suffix))

/**
 * @param {string} text
 * @param {{includePrerelease?: boolean}} options
 * @returns {string | null} a digit for each version, or null for an invalid range
 */
function answers(text, options) {
  if (semver.validRange(text, options) === null) return null
  const parsed = new semver.Range(text, options)
  return versions.map((v) => Number(parsed.test(v))).join('')
}

const rows = Array.from({ length: Number(count) }, range).map((text) =>
  JSON.stringify({ range: text, default: answers(text, {}), includePrerelease: answers(text, { includePrerelease: true }) }),
)
const oracle = `npm semver ${require(resolve(folder, 'package.json')).version}`
console.log(`{"oracle": "${oracle}", "seed": ${seed},\n"versions": ${JSON.stringify(versions)},\n"ranges": [\n${rows.join(',\n')}\n]}`)

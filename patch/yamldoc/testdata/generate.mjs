// Prints seeded random documents, each with what dsh's two parsers make of it:
//   DSH_INSTALL=DIR node patch/yamldoc/testdata/generate.mjs FIRST_SEED COUNT > FILE
//   go test ./patch/yamldoc -readings FILE
// With no arguments it reads the documents from stdin, one a line in base64.

import { readFileSync } from 'node:fs'
import { below, chance, encode, jsYAML, pick, render, seed, slip, YAML } from './styles.mjs'

const expression = new jsYAML.Type('tag:yaml.org,2002:js', { kind: 'scalar', resolve: (data) => typeof data === 'string', construct: (js) => ({ '!!js': js }) })
const schema = jsYAML.JSON_SCHEMA.extend(expression)

const parsers = {
  patch: (text) => jsYAML.load(text, { schema }),
  settings(text) {
    const document = YAML.parseDocument(text, { logLevel: 'error' })
    if (document.errors.length > 0) throw document.errors[0]
    const root = document.toJS()
    if (root !== null && root.constructor !== Object) throw new Error('settings must be a mapping')
    return root
  },
}

const scalar = () => pick('text', 'image', 'gpt-4.1', 'qwen3:8b', 'http://h:1/v1?x=1&y=2#z', '模型 😀', "it's", 'say "hi"', 'a: b', 'C:\\Users\\me', 'two\nlines\n',
  'several words that a writer may fold over more than one line', '@scope/name', '3.10', 'no', '', '2026-08-13', 128000, 0.5, -1, true, null)

/** @param {number} depth @param {object[]} earlier collections that may be repeated, as aliases */
function value(depth, earlier) {
  if (depth === 0 || depth < 3 && chance(35)) return scalar()
  if (earlier.length > 0 && chance(10)) return pick(...earlier)
  const items = Array.from({ length: below(3) + (chance(90) ? 1 : 0) }, () => value(depth - 1, earlier))
  earlier.push(chance(40) ? items : Object.fromEntries(items.map((item) => [pick('id', 'input', 'models', 'baseURL', 'a b', '网关', 'org/m:1', '302'), item])))
  return earlier.at(-1)
}

/** @param {number} n */
function generate(n) {
  seed(n)
  const text = render(chance(70) ? { first: value(3, []), second: value(1, []) } : value(3 + below(2), []))
  return encode(chance(70) ? slip(text) : text)
}

const [first, count] = process.argv.slice(2).map(Number)
const documents = count
  ? Array.from({ length: count }, (_, i) => generate(first + i))
  : readFileSync(0, 'utf8').trim().split('\n').map((line) => Buffer.from(line, 'base64'))
for (const bytes of documents) {
  const reading = { text: bytes.toString('base64') }
  for (const [dialect, parse] of Object.entries(parsers)) {
    try {
      reading[dialect] = { value: JSON.parse(JSON.stringify(parse(bytes.toString()) ?? null)) }
    } catch (error) {
      reading[dialect] = { error: error.message.split('\n')[0] }
    }
  }
  console.log(JSON.stringify(reading))
}

// Seeded randomness, and the ways in which people and programs save YAML.

import { createRequire } from 'node:module'
import { resolve } from 'node:path'

const require = createRequire(resolve(process.env.DSH_INSTALL, 'node_modules/@deepseek-ai/dsh/package.json'))
export const YAML = require('yaml')
export const jsYAML = require('js-yaml')

let state = 1

/** @param {number} value */
export function seed(value) { state = Math.imul(value + 1, 0x9e3779b1) }

/** @param {number} limit @returns {number} a whole number below the limit */
export function below(limit) {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0
  return Math.floor((Math.imul(state ^ (state >>> 15), 0x85ebca6b) >>> 0) / 2 ** 32 * limit)
}

/** @param {number} percent */
export const chance = (percent) => below(1000) < percent * 10

/** @template T @param {T[]} choices @returns {T} */
export const pick = (...choices) => choices[below(choices.length)]

/** Stands for two bytes of GBK, which are no valid UTF-8. */
const GBK = '\uf8f0'

/** @param {string} text @returns {Buffer} */
export const encode = (text) => Buffer.from(Buffer.from(text).toString('latin1').replaceAll('\xef\xa3\xb0', '\xd6\xd0'), 'latin1')

/** Writes a value in a random style. Objects that occur twice become anchors. @param {unknown} value */
export function render(value) {
  let text = pick(block, block, block, mixed, mixed, json, dumped)(value)
  if (chance(40)) text = text.split('\n').map(annotate).join('\n')
  if (chance(12)) text = pick('---\n', '# 配置\n\n', '%YAML 1.2\n---\n', '\n\n', '--- # start\n') + text
  if (chance(12)) text = text.trimEnd() + pick('', '\n...\n', '\n\n\n', '\n# end')
  if (chance(20)) text = text.replaceAll('\n', chance(90) ? '\r\n' : pick('\r', '\r\r\n'))
  return chance(12) ? '\ufeff' + text : text
}

const block = (value) => YAML.stringify(value, {
  indent: pick(2, 2, 4, 3), indentSeq: chance(70), nullStr: pick('', 'null', '~'), lineWidth: pick(80, 80, 30),
  defaultStringType: pick('PLAIN', 'PLAIN', 'PLAIN', 'QUOTE_DOUBLE', 'QUOTE_SINGLE'), defaultKeyType: 'PLAIN',
})

const json = (value) => JSON.stringify(value, null, pick(0, 2, 4, '\t')) + '\n'

const dumped = (value) => jsYAML.dump(value, { flowLevel: pick(-1, 0, 2, 4, 5), noArrayIndent: chance(30) })

function mixed(value) {
  const document = new YAML.Document(value)
  YAML.visit(document, { Collection(_, node) { node.flow = chance(25) } })
  return document.toString({ flowCollectionPadding: chance(50), lineWidth: pick(80, 40, 0) })
}

/** @param {string} line */
function annotate(line) {
  if (chance(80)) return line
  return pick(`${line} # note: it's [fine]`, `${line}\n# 视觉模型 😀`, `${line}\n`, `${line}  `, `${line}\t# ${GBK}${GBK}`,
    `${line}\n\t`, `${line}\n      # input: [text]`, line.replace(': ', ':\t'), line.replace(': ', ':   '))
}

/** Makes one slip of the hand or the clipboard. @param {string} text */
export function slip(text) {
  const lines = text.split('\n')
  const at = below(lines.length)
  const line = lines[at]
  const column = below(line.length + 1)
  const typed = pick(...' \t:,-#[]{}"\'?&*!|>%@`\\：，\u00a0\u3000\u200b', ': ', '- ', ' #', '<<: ', '!!js ', '&a ', '*a', '---')
  lines[at] = pick(
    ' ' + line, line.slice(1), line.slice(2), '  ' + line, line.trimStart(), line.replace('  ', '\t'), `${line}\n${line}`, '', '# ' + line,
    line.replace(': ', ':'), line.replace(/[\]}",]/, ''), line + typed, line.replace(/(?<=: ).*/, typed), line.replace(/(?<=[:-] )/, typed),
    line.slice(0, column) + typed + line.slice(column), line.slice(0, column) + line.slice(column + 1),
  )
  return lines.join('\n').toWellFormed()
}

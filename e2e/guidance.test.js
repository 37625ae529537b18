// What the model reads when real dsh refuses read_image.

import assert from 'node:assert/strict'
import { rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { test } from 'node:test'
import { colourOf } from './harness/png.js'
import { requirePath } from './harness/sandbox.js'
import { MODELS, PLUGIN_ROW, READ_RED, refusal, Scene } from './harness/scene.js'

/** Calls read_image, requires the refusal to come first, and returns what follows it. */
async function adviceFor(scene, model) {
  const { results: [result] } = await scene.task(READ_RED)
  assert.ok(result.startsWith(`${refusal(model)}\n\n`), result)
  return result.slice(refusal(model).length)
}

/** Runs the command that the advice offers, in a shell, as the agent would. */
function follow(scene, advice) {
  const [, command] = /^ {2}(dsh-vision .*)$/m.exec(advice)
  return scene.run('sh', ['-c', command], { env: { PATH: `${dirname(scene.binary)}:${scene.env.PATH}` } })
}

test('a model that sees gets the file, the line and a command that mends it', async (t) => {
  const scene = await Scene.mounted(t, MODELS.undeclared)
  const line = scene.read('settings.yaml').split('\n').findIndex((text) => text.endsWith(`- id: ${MODELS.undeclared}`)) + 1

  const advice = await adviceFor(scene, MODELS.undeclared)
  assert.ok(advice.includes(`${join(scene.home, 'settings.yaml')}:${line} lacks \`input: [text, image]\``), advice)
  assert.ok(advice.includes(`not on PATH; run it as "${scene.binary}"`), advice)

  assert.equal((await follow(scene, advice)).code, 0)
  await scene.task(READ_RED)
  assert.deepEqual(scene.endpoint.steps.at(-1).images.map(colourOf), ['red'])
})

test('an unknown model gets a probe of itself, and no declaration', async (t) => {
  const scene = await Scene.mounted(t, MODELS.unknown)
  const advice = await adviceFor(scene, MODELS.unknown)
  assert.match(advice, /dsh-vision probe .*\n.*in their own terminal/)
  assert.doesNotMatch(advice, /\[text, image\]/)

  await follow(scene, advice)
  assert.deepEqual([...new Set(scene.endpoint.questions.map(({ model }) => model))], [MODELS.unknown])
})

test('a text-only model is sent to the bridge, and warned off a declaration', async (t) => {
  const scene = await Scene.mounted(t)
  const advice = await adviceFor(scene, MODELS.textOnly)
  assert.match(advice, /Do not declare image input.*dsh-vision bridge set/s)
  assert.doesNotMatch(advice, /\[text, image\]|dsh-vision fix/)
})

test('a model that the user limited to text is not changed without asking them', async (t) => {
  const scene = await Scene.mounted(t, MODELS.undeclared)
  scene.write('settings.yaml', scene.read('settings.yaml').replace(`- id: ${MODELS.undeclared}`, `- {id: ${MODELS.undeclared}, input: [text]}`))
  const advice = await adviceFor(scene, MODELS.undeclared)
  assert.match(advice, /limits it to text.*Ask the user first/)
  assert.doesNotMatch(advice, /Run this/)
})

test('a model that only a --patch overlay defines is found there', async (t) => {
  const scene = await Scene.mounted(t, MODELS.undeclared)
  scene.write('settings.yaml', `agent-default-model: {provider: acme, model: ${MODELS.undeclared}}\n`)
  const overlay = scene.write(join(scene.work, 'extra.yml'), `- id: llm-pi-ai\n  config:\n${scene.providers(4)}`)
  scene.endpoint.script = [READ_RED]
  const { stdout } = await scene.dsh(['--profile', 'headless', '--patch', overlay, 'Look.'])
  assert.ok(stdout.includes(`${overlay}:10 lacks`), stdout)
})

test('rewrite: false only observes', async (t) => {
  const scene = await Scene.mounted(t)
  scene.write('cordis.patch.yml', `- id: ${PLUGIN_ROW}\n  config: {rewrite: false}\n`)
  const { results, stderr } = await scene.task(READ_RED)
  assert.deepEqual(results, [refusal(MODELS.textOnly)])
  assert.match(stderr, /^dsh-vision: read_image was refused for "gpt-3.5-turbo"/)
})

test('every other result passes untouched', async (t) => {
  const scene = await Scene.bare(t)
  scene.write(join(scene.work, 'quote.txt'), refusal(MODELS.textOnly))
  const calls = [
    ['read', { file_path: 'quote.txt' }],
    ['read_image', { file_path: 'quote.txt' }],
    ['read_image', { file_path: refusal(MODELS.textOnly) }],
  ]
  const native = await scene.task(...calls)
  await scene.vision('bridge', 'install')
  assert.deepEqual(await scene.task(...calls), native)
})

test('without the binary dsh still boots, the bridge is off and the advice is general', async (t) => {
  const scene = await Scene.bridged(t)
  rmSync(scene.binary)
  const { results: [result], stderr } = await scene.task(READ_RED)
  assert.ok(result.startsWith(refusal(MODELS.textOnly)), result)
  assert.match(result, /Only if this model is known to accept images/)
  assert.ok(!scene.endpoint.steps[0].tools.includes('vision_describe'))
  assert.deepEqual(stderr.trim().split('\n').map((line) => line.split(';')[0]), [
    'dsh-vision: the bridge is off: the dsh-vision binary was not found',
    'dsh-vision: guidance is general only: the dsh-vision binary was not found',
  ])

  scene.binary = requirePath('DSH_VISION')
  const { profiles: [{ plugin, models }] } = JSON.parse(await scene.vision('bridge', 'status', '--json'))
  assert.match(plugin.noBinary, /that installed it is gone/)
  assert.ok(!models.some(({ state }) => state === 'bridged'))
})

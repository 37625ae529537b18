// `dsh-vision fix` turns real dsh's refusal into an image at the endpoint.

import assert from 'node:assert/strict'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { colourOf } from './harness/png.js'
import { until } from './harness/sandbox.js'
import { MODELS, READ_RED, refusal, Scene } from './harness/scene.js'

const homes = {
  'settings.yaml': () => {},
  'profiles/headless/cordis.patch.yml': (scene, file) => {
    rmSync(join(scene.home, 'settings.yaml'))
    scene.write(file, `- id: agent-default-model
  config: {provider: acme, model: ${MODELS.undeclared}}
- id: llm-pi-ai
  config:
${scene.providers(4)}`)
  },
}

for (const [file, arrange] of Object.entries(homes)) {
  test(`fix lets the image through, and undo takes that back, in ${file}`, async (t) => {
    const scene = await Scene.bare(t, MODELS.undeclared)
    arrange(scene, file)
    const original = scene.read(file)
    const imagesSent = () => scene.endpoint.requests.flatMap(({ images }) => images.map(colourOf))

    assert.deepEqual((await scene.task(READ_RED)).results, [refusal(MODELS.undeclared)])
    assert.deepEqual(imagesSent(), [])

    await scene.vision('fix', '--write')
    assert.equal(scene.read(file), original.replace(/^( *)- id: gpt-4o\n/m, '$&$1  input: [text, image]\n'))
    await scene.task(READ_RED)
    assert.deepEqual(imagesSent(), ['red'])

    assert.equal((await scene.run(scene.binary, ['undo'])).code, 0)
    assert.equal(scene.read(file), original)
  })
}

test('fix and a dsh that keeps saving lose none of each other\'s writes', async (t) => {
  const scene = await Scene.bare(t, MODELS.undeclared)
  const stop = join(scene.root, 'stop')
  // The saves run while read_image waits, so that call then meets the last fix live.
  scene.addPlugin(`import { existsSync } from 'node:fs'
    import { setTimeout } from 'node:timers/promises'
    export function apply(ctx) {
      ctx.on('tools/execute', async (call, next) => {
        let saves = 0
        while (!existsSync(${JSON.stringify(stop)})) {
          await ctx.get('settings').update('llm-deepseek', { maxTokens: ++saves })
          await setTimeout(Math.random() * (80 + 4 * saves)) // ever longer, so a slow machine gets through
        }
        console.error('saves=' + saves)
        while (!(await ctx.get('llm').resolveModelInfo('acme', '${MODELS.undeclared}')).inputModalities.includes('image')) await setTimeout(20)
        return next()
      })
    }`)
  const task = scene.task(READ_RED)
  await until('the first save', () => scene.read('settings.yaml').includes('maxTokens'))

  let refusals = 0
  for (let round = 0; round <= 20; round++) {
    const textOnly = round % 2 === 1
    await until('a write between two saves', async () => {
      const { stdout } = await scene.run(scene.binary, ['fix', MODELS.undeclared, '--write', `--text-only=${textOnly}`, '--json'])
      const { error, written } = JSON.parse(stdout)
      if (error) assert.equal(error.code, 'file-changed')
      refusals += error ? 1 : 0
      return written
    })
    const { profiles: [{ models }] } = JSON.parse(await scene.vision('doctor', MODELS.undeclared, '--json'))
    assert.deepEqual(models[0].input, textOnly ? ['text'] : ['text', 'image'])
  }
  scene.write(stop, '')

  const [, saves] = /saves=(\d+)/.exec((await task).stderr)
  t.diagnostic(`dsh saved ${saves} times, and fix refused a changed file ${refusals} times`)
  assert.match(scene.read('settings.yaml'), new RegExp(`maxTokens: ${saves}\\b`))
  assert.deepEqual(scene.endpoint.requests.flatMap(({ images }) => images.map(colourOf)), ['red'])
})

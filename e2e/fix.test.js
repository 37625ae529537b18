// `dsh-vision fix` turns real dsh's refusal into an image at the endpoint.

import assert from 'node:assert/strict'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { colourOf } from './harness/png.js'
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

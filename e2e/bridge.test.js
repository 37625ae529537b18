// The bridge in real headless dsh.

import assert from 'node:assert/strict'
import { join } from 'node:path'
import { test } from 'node:test'
import { fileURLToPath } from 'node:url'
import { png } from './harness/png.js'
import { askAboutMarked, markedIds, MODELS, READ_RED, refusal, ROUTE_KEY, Scene } from './harness/scene.js'

const describe = (args) => ['vision_describe', { question: 'What colour is it?', ...args }]

test('vision_describe sends four files and the question, and nothing else', async (t) => {
  const scene = await Scene.bridged(t)
  const paths = ['red', 'green', 'blue', 'yellow'].map((colour) => scene.image(colour))
  const question = '--model=other "$(id)"\n什么颜色？'

  const { results, stderr } = await scene.task(describe({ paths, question }))

  assert.deepEqual(results, ['I see red, green, blue, yellow.'])
  assert.equal(stderr, '')
  const [asked, ...others] = scene.endpoint.questions
  assert.deepEqual(others, [])
  assert.equal(asked.model, MODELS.native)
  assert.equal(asked.authorization, `Bearer ${ROUTE_KEY}`)
  assert.deepEqual(asked.messages.map(({ role }) => role), ['user'])
  assert.ok(asked.text.endsWith(question), asked.text)
  assert.ok(!asked.text.includes('What is in red.png?'))
  assert.deepEqual(scene.endpoint.steps.flatMap(({ images }) => images), [])
})

test('read_image yields a marker that stays the same, and its id resolves', async (t) => {
  const scene = await Scene.bridged(t)
  const byPrefix = (request) => describe({ attachmentIds: [markedIds(request)[0].slice(0, 15)], paths: [scene.image('blue')] })

  const { results: [read, ...answers] } = await scene.task(READ_RED, askAboutMarked, byPrefix)

  assert.match(read, /\[Image: "red.png", 240x160 px\. .* call vision_describe with attachmentIds \["sha256:[0-9a-f]{64}"\]/)
  assert.deepEqual(answers, ['I see red.', 'I see red, blue.'])
  assert.deepEqual(scene.endpoint.steps.slice(1).map(({ toolResults }) => toolResults[0]), [read, read, read])
  assert.deepEqual(scene.endpoint.steps.flatMap(({ images }) => images), [])
})

test('a screenshot from an MCP tool becomes a marker too', async (t) => {
  const scene = await Scene.bridged(t)
  const server = { serverName: 'camera', transport: 'stdio', command: process.execPath, args: [fileURLToPath(new URL('harness/camera.js', import.meta.url))] }
  scene.write('cordis.patch.yml', JSON.stringify([{ insert: [{ id: 'camera', name: '@deepseek-ai/dsh-mcp-client', config: server }] }]))
  const { results } = await scene.task(['mcp__camera__shoot', {}], askAboutMarked)
  assert.equal(results[1], 'I see yellow.')
  assert.deepEqual(scene.endpoint.steps.flatMap(({ images }) => images), [])
})

test('a bad call is refused in words, and nothing is sent', async (t) => {
  const scene = await Scene.bridged(t)
  await scene.task(READ_RED)
  const [fromAnotherConversation] = markedIds(scene.endpoint.steps.at(-1))
  const red = join(scene.work, 'red.png')
  const cases = [
    [{}, /one to 4 images .* not 0/],
    [{ paths: Array(5).fill(red) }, /one to 4 images .* not 5/],
    [{ paths: red }, /paths must be a list of strings/],
    [{ paths: [red], question: ' ' }, /question must be a non-empty string/],
    [{ paths: ['red.png'] }, /"red.png" is not an absolute path/],
    [{ paths: [join(scene.work, 'gone.png')] }, /gone.png": not found/],
    [{ paths: [scene.work] }, /not a regular file/],
    [{ paths: [red, join(scene.home, 'settings.yaml')] }, /settings\.yaml.*PNG/s],
    [{ attachmentIds: [fromAnotherConversation] }, /is not an image in this conversation/],
    [{ attachmentIds: [red] }, /is not an image in this conversation/],
  ]

  const { results } = await scene.task(...cases.map(([args]) => describe(args)))

  cases.forEach(([, expected], index) => assert.match(results[index], expected))
  assert.deepEqual(scene.endpoint.questions, [])
})

test('a path is read through dsh\'s file service, so its policy holds', async (t) => {
  const scene = await Scene.bridged(t)
  scene.addPlugin(`
    export const inject = ['fs']
    export function apply(ctx) {
      ctx.fs.readBytes = async () => { throw new Error('denied by policy') }
    }`)
  const { results } = await scene.task(describe({ paths: [scene.image('red')] }))
  assert.deepEqual(results, ['Error: denied by policy'])
  assert.deepEqual(scene.endpoint.questions, [])
})

test('a route that declares images gets the very requests it gets without the plugin', async (t) => {
  const scene = await Scene.bare(t, MODELS.native)
  const lastStep = async () => {
    await scene.task(READ_RED)
    const { tools, images, toolResults } = scene.endpoint.steps.at(-1)
    return { tools, images, toolResults }
  }
  const native = await lastStep()
  assert.deepEqual(native.images, [png('red')])

  await scene.vision('bridge', 'install')
  await scene.vision('bridge', 'set', '--route', `acme/${MODELS.native}`)
  assert.deepEqual(await lastStep(), native)
})

test('disabled, the bridge offers no tool and admits no image', async (t) => {
  const scene = await Scene.bridged(t)
  await scene.vision('bridge', 'set', '--enabled=false')
  const { results: [result], stderr } = await scene.task(READ_RED)
  assert.ok(result.startsWith(refusal(MODELS.textOnly)), result)
  assert.ok(!scene.endpoint.steps[0].tools.includes('vision_describe'))
  assert.equal(stderr, '')
})

test('turning the bridge off stops a call that the model has already decided on', async (t) => {
  const scene = await Scene.bridged(t)
  const { results } = await scene.task(() => {
    scene.write('vision-bridge.json', scene.read('vision-bridge.json').replace('true', 'false'))
    return describe({ paths: [scene.image('red')] })
  })
  assert.deepEqual(results, ['Error: the vision bridge is turned off'])
  assert.deepEqual(scene.endpoint.questions, [])
})

test('settings that do not work turn the bridge off, with one line that says why', async (t) => {
  const scene = await Scene.mounted(t)
  for (const [settings, reason] of [['{"route": ', /vision-bridge\.json:1/], ['{"route": "acme/gone"}', /acme\/gone/]]) {
    scene.write('vision-bridge.json', settings)
    const { results: [result], stderr } = await scene.task(READ_RED)
    assert.ok(result.startsWith(refusal(MODELS.textOnly)), result)
    assert.match(stderr, /^dsh-vision: the bridge is off: .*\n$/)
    assert.match(stderr, reason)
    assert.match(result.split('Tell the user why')[1], reason)
  }
})

test('settings in dsh\'s environment reach the binary', async (t) => {
  const scene = await Scene.mounted(t)
  Object.assign(scene.env, {
    DSH_VISION_BRIDGE_BASE_URL: scene.endpoint.url, DSH_VISION_BRIDGE_MODEL: 'eyes', DSH_VISION_BRIDGE_API_KEY: 'sk-from-the-environment',
  })
  await scene.task(describe({ paths: [scene.image('red')] }))
  assert.deepEqual(scene.endpoint.questions.map(({ model, authorization }) => [model, authorization]), [['eyes', 'Bearer sk-from-the-environment']])
})

test('a project\'s .env does not outrank the stored key, as in dsh', async (t) => {
  const scene = await Scene.bridged(t)
  delete scene.env.ACME_API_KEY
  scene.write('.credentials.yaml', 'ACME_API_KEY: sk-stored\n')
  scene.write(join(scene.work, '.env'), 'ACME_API_KEY=sk-project\n')
  await scene.task(describe({ paths: [scene.image('red')] }))
  assert.deepEqual([scene.endpoint.steps[0], ...scene.endpoint.questions].map(({ authorization }) => authorization), ['Bearer sk-stored', 'Bearer sk-stored'])
})

test('a DeepSeek model is bridged too', async (t) => {
  const scene = await Scene.bridged(t)
  scene.write('settings.yaml', `llm-pi-ai:\n${scene.providers(2)}`)
  Object.assign(scene.env, { DEEPSEEK_BASE_URL: scene.endpoint.url, DEEPSEEK_API_KEY: 'sk-deepseek' })
  const { results } = await scene.task(READ_RED, askAboutMarked)
  assert.equal(results[1], 'I see red.')
  assert.deepEqual(scene.endpoint.steps.map(({ model, images }) => [model, images.length]), Array(3).fill(['deepseek-v4-flash', 0]))
})

test('when a slower plugin takes the name, the tool and its markers use the second one', async (t) => {
  const scene = await Scene.bridged(t)
  scene.addPlugin(`
    export const inject = ['tools']
    export async function apply(ctx) {
      await new Promise((resolve) => setTimeout(resolve, 500))
      ctx.tools.register({
        name: 'vision_describe', description: 'Another plugin', parameters: { type: 'object', properties: {} },
        output: { schema: { type: 'string' }, render: (_, text) => [{ type: 'text', text }] },
        execute: async () => 'the other plugin',
      })
    }`)
  const { results } = await scene.task(READ_RED, askAboutMarked, ['vision_describe', {}])
  assert.match(results[0], /call dsh_vision_describe with/)
  assert.deepEqual(results.slice(1), ['I see red.', 'the other plugin'])
})

// The plugin on dsh-tools and dsh-llm 0.2.0-rc.2, whose dsh cannot be installed.
// Those two services, the session and the prompt assembly are real; the test
// stands in for the adapter, read_image, the two stores and the connection.

import assert from 'node:assert/strict'
import { createHash } from 'node:crypto'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'
import * as plugin from '../plugin/src/index.js'
import { png } from './harness/png.js'
import { requirePath, until } from './harness/sandbox.js'
import { MODELS, refusal, Scene } from './harness/scene.js'

const require = createRequire(join(requirePath('DSH_LIBRARIES'), 'package.json'))
const library = (name) => import(pathToFileURL(require.resolve(`@deepseek-ai/${name}`)).href)
const { Context } = await library('cordis')
const { createToolResultMessage, createUserMessage, HarnessError, LlmAdapter, LlmRuntime } = await library('dsh-llm')
const { Session } = await library('dsh-session')
const { default: SystemPrompt } = await library('dsh-system-prompt')
const { ToolRuntime } = await library('dsh-tools')

class Adapter extends LlmAdapter {
  requests = []

  async resolveModel(provider, id) {
    return { provider, id, name: id, inputModalities: id === MODELS.native ? ['text', 'image'] : ['text'] }
  }

  async* stream(request) {
    this.requests.push(request)
    yield { type: 'finish', reason: { kind: 'stop' } }
  }
}

/** Loads the libraries and the plugin into this process, on a scene's home. */
async function boot(t, scene, model) {
  t.mock.property(process, 'env', { ...scene.env, DSH_HOME: scene.home })
  const ctx = new Context()
  t.after(() => ctx.fiber.dispose())
  ctx.baseUrl = pathToFileURL(join(scene.home, 'profiles/headless/')).href
  for (const service of [SystemPrompt, LlmRuntime, ToolRuntime]) await ctx.plugin(service)
  const adapter = new Adapter()
  ctx.llm.registerAdapter(['acme'], adapter)

  const stored = new Map()
  ctx.provide('attachments', { readImage: async ({ attachmentId }) => ({ data: stored.get(attachmentId) }) })
  ctx.provide('fs', {
    resolve: async (displayPath) => ({ displayPath }),
    stat: async () => ({ type: 'file' }),
    readBytes: async () => png('blue'),
  })
  const fiber = await ctx.plugin(plugin, { binary: scene.binary })

  const agent = { options: { provider: 'acme', model }, session: Session.create('session') }
  return {
    ctx, fiber, agent, adapter,
    call: (name, args) => ctx.tools.execute({ callId: 'call', name, arguments: args, agent, signal: t.signal }),
    imageBlock(colour) {
      const data = png(colour)
      const attachmentId = `sha256:${createHash('sha256').update(data).digest('hex')}`
      stored.set(attachmentId, data)
      return { type: 'image', attachment: { attachmentId, mediaType: 'image/png', bytes: data.length, width: 240, height: 160 } }
    },
  }
}

test('the libraries are the release that the docs name', () => {
  for (const name of ['dsh-tools', 'dsh-llm']) assert.equal(require(`@deepseek-ai/${name}/package.json`).version, '0.2.0-rc.2')
})

/** Calls a read_image that refuses as later releases do, with an error code. */
function refusedRead({ ctx, call }, model) {
  ctx.tools.register({
    name: 'read_image',
    description: 'Refuses',
    parameters: { type: 'object' },
    output: { schema: { type: 'string' }, render: () => [] },
    execute: async () => { throw new HarnessError(refusal(model).replace('Error: ', ''), 'MODEL_DOES_NOT_SUPPORT_IMAGES') },
  })
  return call('read_image', { file_path: 'red.png' })
}

test('guidance keeps isError and the structured error', async (t) => {
  const model = MODELS.undeclared
  const { isError, error, content: [{ text }] } = await refusedRead(await boot(t, await Scene.bare(t), model), model)

  assert.equal(isError, true)
  assert.equal(`Error: ${error.message}`, refusal(model))
  assert.deepEqual(error.info, { name: 'HarnessError', code: 'MODEL_DOES_NOT_SUPPORT_IMAGES' })
  assert.ok(text.startsWith(`${refusal(model)}\n\n`))
  assert.match(text, /settings\.yaml:\d+ lacks `input: \[text, image\]`.*dsh-vision fix/s)
})

test('guidance offers no command for a model whose server fails on WebP', async (t) => {
  const scene = await Scene.bare(t)
  scene.write('settings.yaml', scene.read('settings.yaml').replaceAll(MODELS.textOnly, 'no-webp').replace(scene.endpoint.url, await scene.sightedEndpoint()))
  await scene.run(scene.binary, ['probe', 'no-webp'])

  const { content: [{ text }] } = await refusedRead(await boot(t, scene, 'no-webp'), 'no-webp')

  assert.match(text, /No safe change .* fails on WebP/)
  assert.doesNotMatch(text, /dsh-vision (fix|probe)/)
})

test('guidance asks for a restart when the files are ahead of the running dsh', async (t) => {
  const { content: [{ text }] } = await refusedRead(await boot(t, await Scene.bare(t), MODELS.native), MODELS.native)
  assert.match(text, /already declares image input .* restart dsh/)
})

test('the tool resolves an upload, a screenshot in a tool message, and a path', async (t) => {
  const { ctx, agent, call, imageBlock } = await boot(t, await Scene.bridged(t), MODELS.textOnly)
  const [upload, screenshot, stranger] = ['red', 'green', 'yellow'].map(imageBlock)
  agent.session.append('user/message', createUserMessage({ content: [upload], source: { kind: 'user' } }), { surfaceOp: 'append' })
  const message = createToolResultMessage({ callId: 'shot', content: [screenshot], isError: false })
  agent.session.append('tool/result', { turn: 1, step: 1, message }, { surfaceOp: 'append' })
  const ask = (blocks, paths = []) => call('vision_describe', { question: 'Colours?', attachmentIds: blocks.map((b) => b.attachment.attachmentId), paths })

  assert.deepEqual((await ctx.systemPrompt.assemble()).tools.map(({ name }) => name), ['vision_describe'])
  assert.deepEqual((await ask([upload, screenshot], ['/remote/blue.png'])).content, [{ type: 'text', text: 'I see red, green, blue.' }])
  assert.match((await ask([stranger])).error.message, /is not an image in this conversation/)
})

test('markers replace dsh\'s placeholder on a text-only route, until the plugin unloads', async (t) => {
  const { ctx, fiber, adapter, imageBlock } = await boot(t, await Scene.bridged(t), MODELS.textOnly)
  const image = imageBlock('red')
  const sentTo = async (model) => {
    const call = await ctx.llm.prepareCall({ provider: 'acme', model })
    await Array.fromAsync(call.stream({ ...call.config, messages: [createToolResultMessage({ callId: 'shot', content: [image], isError: false })] }))
    return adapter.requests.at(-1).messages[0].content[0]
  }
  const inputs = async () => (await ctx.llm.resolveModelInfo('acme', MODELS.textOnly)).inputModalities

  assert.ok((await sentTo(MODELS.textOnly)).text.includes(`vision_describe with attachmentIds ["${image.attachment.attachmentId}"]`))
  assert.deepEqual(await sentTo(MODELS.native), image)
  assert.equal(await inputs(), undefined)

  await fiber.dispose()
  assert.match((await sentTo(MODELS.textOnly)).text, /^\[image omitted because this model accepts text only/)
  assert.deepEqual(await inputs(), ['text'])
  assert.equal(ctx.tools.get('vision_describe'), undefined)
})

test('a step still assembles if the registry hands back copies of a tool', async (t) => {
  const { ctx } = await boot(t, await Scene.bridged(t), MODELS.textOnly)
  const get = ctx.tools.get.bind(ctx.tools)
  let lookups = 0
  ctx.tools.get = (...args) => {
    assert.ok(++lookups < 100, 'the plugin is looping')
    return get(...args) && { ...get(...args) }
  }
  assert.deepEqual((await ctx.systemPrompt.assemble()).tools.map(({ name }) => name), ['vision_describe'])
  assert.ok(lookups < 100)
})

test('where a plugin cannot have a channel of its own, Settings is served under /api', async (t) => {
  const { ctx } = await boot(t, await Scene.bridged(t), MODELS.textOnly)
  const routes = new Map()
  ctx.provide('connection', {
    rpc: { handle() { throw new Error('cannot get property "webServer" without inject') } },
    fetch: { register: (route) => routes.set(route.path, route) },
  })
  const save = await until('the route', () => routes.get('/api/dsh-vision/save'))

  const body = JSON.stringify({ type: 'client-request', rpcId: 'one', method: 'dsh-vision/save', payload: { enabled: false } })
  const { type, rpcId, result } = await (await save.fetch(new Request('http://127.0.0.1/api/dsh-vision/save', { method: 'POST', body }))).json()

  assert.deepEqual([type, rpcId, result.ok, result.value.settings.enabled], ['server-response', 'one', true, false])
})

test('a dsh without a seam loses that feature, with one line, and nothing throws', async (t) => {
  const lines = []
  t.mock.method(process.stderr, 'write', (line) => lines.push(line))
  const ctx = new Context()
  t.after(() => ctx.fiber.dispose())
  for (const name of ['llm', 'tools', 'webServer']) ctx.provide(name, {})

  await ctx.plugin(plugin)

  await until('both lines', () => lines.length >= 2)
  assert.deepEqual(lines, [
    'dsh-vision: the bridge is off: this dsh has no llm.resolveModelInfo\n',
    'dsh-vision: the Settings page is off: this dsh has no "connection" service\n',
  ])
})

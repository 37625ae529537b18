// The bridge in real `dsh web`, through its HTTP API.

import assert from 'node:assert/strict'
import { chmodSync, existsSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { Endpoint } from './harness/endpoint.js'
import { png } from './harness/png.js'
import { until } from './harness/sandbox.js'
import { askAboutMarked, markedIds, MODELS, PLUGIN_ROW, ROUTE_KEY, Scene } from './harness/scene.js'
import { Web } from './harness/web.js'

const NOT_ADMITTED = { message: `Model "${MODELS.textOnly}" does not support image input.` }
const KEY = 'sk-page-51c8e0a7d2f94b36'

test('an upload is admitted only while the bridge is set up, enabled and loaded', async (t) => {
  const scene = await Scene.mounted(t)
  const settings = scene.read('settings.yaml')
  const web = await Web.start(scene)
  const upload = async () => web.send(await web.newSession(), [png('red')])
  const offersTool = async () => (await web.turn(await web.newSession(), [])).tools.includes('vision_describe')
  const { groups } = await web.api('session.models', { sessionId: await web.newSession() })

  await assert.rejects(upload, NOT_ADMITTED)
  assert.equal(await offersTool(), false)

  await scene.vision('bridge', 'set', '--route', `acme/${MODELS.native}`)
  assert.deepEqual((await web.turn(await web.newSession(), [png('red')], askAboutMarked)).toolResults, ['I see red.'])
  assert.deepEqual((await web.api('session.models', { sessionId: await web.newSession() })).groups, groups)

  await web.settings('save', { enabled: false })
  await assert.rejects(upload, NOT_ADMITTED)
  assert.equal(await offersTool(), false)

  await web.settings('save', { enabled: true })
  assert.equal(await offersTool(), true)

  scene.write('cordis.patch.yml', `- id: ${PLUGIN_ROW}\n  disabled: true\n`)
  await until('dsh to unload the plugin', async () => (await web.post('dsh-vision', 'load', {})).status !== 200)
  await assert.rejects(upload, NOT_ADMITTED)
  assert.equal(await offersTool(), false)
  assert.equal(scene.read('settings.yaml'), settings)
})

test('an upload stays in the log, resolves after a restart, and only in its own conversation', async (t) => {
  const scene = await Scene.bridged(t)
  let web = await Web.start(scene)
  const session = await web.newSession()
  const attachmentIds = markedIds(await web.turn(session, [png('green'), png('blue')]))
  assert.equal(attachmentIds.length, 2)
  const log = JSON.stringify(await web.events(session))
  assert.ok(log.includes(`"attachmentId":"${attachmentIds[0]}"`) && !log.includes('[Image:'))

  await web.stop()
  web = await Web.start(scene)
  const call = ['vision_describe', { attachmentIds, question: 'What colours?' }]
  assert.deepEqual((await web.turn(session, [], call)).toolResults, ['I see green, blue.'])
  assert.match((await web.turn(await web.newSession(), [], call)).toolResults[0], /is not an image in this conversation/)
  assert.deepEqual(scene.endpoint.requests.filter(({ model }) => model === MODELS.textOnly).flatMap(({ images }) => images), [])
})

test('a fault in the bridge admits no new image, and a conversation that holds one goes on', async (t) => {
  const scene = await Scene.bridged(t)
  const web = await Web.start(scene)
  const session = await web.newSession()
  const working = await web.turn(session, [png('red')])
  const settings = scene.read('vision-bridge.json')

  for (const broken of ['{"route": ', '{"route": "acme/gone"}']) {
    scene.write('vision-bridge.json', broken)
    await assert.rejects(web.send(await web.newSession(), [png('blue')]), NOT_ADMITTED)
    const { text, images, tools } = await web.turn(session, [])
    assert.match(text, /\[Image: .* The vision bridge is not working/)
    assert.deepEqual([images, tools.includes('vision_describe')], [[], false])
  }

  scene.write('vision-bridge.json', settings)
  assert.deepEqual(markedIds(await web.turn(session, [])), markedIds(working))
})

test('one conversation can move between a bridged model and one that sees', async (t) => {
  const scene = await Scene.bridged(t)
  const web = await Web.start(scene)
  const sessionId = await web.newSession()
  const bridged = await web.turn(sessionId, [png('red')])

  await web.api('session.selectModel', { sessionId, provider: 'acme', model: MODELS.native })
  const native = await web.turn(sessionId, [])
  assert.deepEqual([native.images, markedIds(native)], [[png('red')], []])

  await web.api('session.selectModel', { sessionId, provider: 'acme', model: MODELS.textOnly })
  const again = await web.turn(sessionId, [])
  assert.deepEqual([again.images, markedIds(again)], [[], markedIds(bridged)])
})

test('the bridge works in code mode, where tools are called from a program', async (t) => {
  const scene = await Scene.bridged(t)
  const web = await Web.start(scene)
  const { sessionId } = await web.api('session.create', { cwd: scene.work, agentPreset: 'code' })
  const program = (request) => ['run_code', {
    description: 'Look at the image',
    code: `return await tools.vision_describe(${JSON.stringify(askAboutMarked(request)[1])})`,
  }]
  const { toolResults, images } = await web.turn(sessionId, [png('blue')], program)
  assert.deepEqual([toolResults, images], [['I see blue.'], []])
})

test('cancelling the turn ends the binary, which was given no file', async (t) => {
  const scene = await Scene.bridged(t)
  const record = join(scene.root, 'ask.txt')
  const wrapper = scene.write(join(scene.root, 'wrapper'), `#!/bin/sh\n[ "$1" != ask ] || echo "$$ $*" > '${record}'\nexec '${scene.binary}' "$@"\n`)
  chmodSync(wrapper, 0o700)
  scene.write('cordis.patch.yml', JSON.stringify([{ id: PLUGIN_ROW, config: { binary: wrapper } }]))
  const web = await Web.start(scene)
  const sessionId = await web.newSession()
  Object.assign(scene.endpoint, { stall: true, script: [['vision_describe', { paths: [scene.image('red')], question: 'Private?' }]] })
  await web.send(sessionId)
  const question = await until('the question to arrive', () => scene.endpoint.questions[0])
  const [pid, ...args] = scene.read(record).split(' ')
  const running = async () => (await scene.run('sh', ['-c', `kill -0 ${pid}`])).code === 0
  assert.doesNotMatch(args.join(' '), /\.png|Private/)
  assert.ok(await running())

  await web.api('session.cancel', { sessionId })

  await until('the connection to close', () => question.closed)
  await until('the process to end', async () => !await running())
})

test('the Settings route', async (t) => {
  const scene = await Scene.mounted(t)
  const web = await Web.start(scene)
  const endpoint = { baseUrl: `${scene.endpoint.url}/v1`, model: 'eyes' }
  const saved = () => JSON.parse(scene.read('vision-bridge.json'))

  await t.test('refuses another origin and another Host', async () => {
    for (const headers of [{ origin: 'https://example.com' }, { origin: 'null' }, { host: 'example.com' }, { 'sec-fetch-site': 'cross-site' }]) {
      for (const method of ['load', 'save', 'test']) assert.equal((await web.post('dsh-vision', method, endpoint, headers)).status, 403)
    }
    assert.equal((await web.post('dsh-vision', 'save', endpoint, { 'content-type': 'text/plain' })).status, 415)
    assert.ok(!existsSync(join(scene.home, 'vision-bridge.json')))
  })

  await t.test('tests a draft without saving it', async () => {
    await web.settings('test', { ...endpoint, apiKey: KEY })
    assert.deepEqual([scene.endpoint.questions.at(-1).model, scene.endpoint.questions.at(-1).authorization], ['eyes', `Bearer ${KEY}`])
    assert.ok(!existsSync(join(scene.home, 'vision-bridge.json')))
  })

  await t.test('saves a key and never sends any of it back', async () => {
    const replies = [await web.settings('save', { ...endpoint, apiKey: KEY }), await web.settings('load'), await web.settings('test')]
    assert.equal(saved().apiKey, KEY)
    assert.deepEqual(replies[1].settings, { enabled: true, route: '', ...endpoint, hasKey: true })
    for (const key of [KEY, ROUTE_KEY]) assert.ok(!JSON.stringify(replies).includes(key.slice(-4)))
  })

  await t.test('writes nothing when it rejects a save', async () => {
    const before = saved()
    for (const draft of [{ baseUrl: 'not a url', model: 'new', apiKey: 'sk-new' }, { route: 'acme/gone' }, { model: 7 }, { enabled: 'maybe' }]) {
      assert.equal(typeof (await web.settings('save', draft)).error, 'string', JSON.stringify(draft))
      assert.deepEqual(saved(), before)
    }
  })

  await t.test('does not send the saved key to a draft\'s other origin', async (t) => {
    const other = await Endpoint.start()
    t.after(() => other.close())
    await web.settings('test', { baseUrl: other.url })
    assert.equal(other.questions[0].authorization, undefined)
  })

  await t.test('shows the endpoint that stays saved beside a route, without its query', async () => {
    await web.settings('save', { baseUrl: `${endpoint.baseUrl}?token=hush` })
    const page = await web.settings('save', { route: `acme/${MODELS.native}` })
    assert.deepEqual([page.settings, page.abridgedUrl], [{ enabled: true, route: `acme/${MODELS.native}`, ...endpoint, hasKey: true }, true])
    await web.settings('save', { route: '' })
    assert.deepEqual([saved().route, saved().baseUrl], [undefined, `${endpoint.baseUrl}?token=hush`])
  })

  await t.test('keeps the key through an edit, until told to remove it', async () => {
    await web.settings('save', { model: '--other', apiKey: '' })
    assert.deepEqual([saved().model, saved().apiKey], ['--other', KEY])
    assert.equal((await web.settings('save', { removeKey: true })).settings.hasKey, false)
    assert.ok(!scene.read('vision-bridge.json').includes(KEY))
  })

  await t.test('sends back no part of a key that was pasted in place of its variable', async () => {
    scene.write('vision-bridge.json', JSON.stringify({ ...endpoint, apiKeyEnv: KEY }))
    const page = await web.settings('load')
    assert.match(page.problem, /key variable/)
    assert.ok(!JSON.stringify(page).includes(KEY.slice(-4)))
  })
})

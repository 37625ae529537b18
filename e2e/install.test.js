// Each way of mounting the plugin, and of removing it, against real dsh.

import assert from 'node:assert/strict'
import { cpSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { fileURLToPath } from 'node:url'
import { askAboutMarked, MODELS, PLUGIN_ROW, READ_RED, refusal, Scene } from './harness/scene.js'
import { Web } from './harness/web.js'
import { resolveModels } from './oracle/resolve.mjs'

const REPOSITORY = fileURLToPath(new URL('..', import.meta.url))

/** Runs a tool of this machine, such as pnpm or git, and requires success. */
async function tool(scene, program, ...args) {
  const { code, stdout, stderr } = await scene.run(program, args, { env: { PATH: process.env.PATH } })
  assert.equal(code, 0, stdout + stderr)
}

async function dshPlugin(scene, profile, ...args) {
  const env = { PATH: process.env.PATH, npm_config_offline: 'true', npm_config_update_notifier: 'false' }
  const { code, stdout, stderr } = await scene.dsh(['plugin', '--profile', profile, ...args], { env })
  assert.equal(code, 0, stdout + stderr)
}

async function pack(scene) {
  const tarball = join(scene.root, 'plugin.tgz')
  await tool(scene, 'pnpm', '--dir', join(REPOSITORY, 'plugin'), 'pack', '--out', tarball)
  return tarball
}

/** A git repository with the working tree's plugin in it. */
async function gitURL(scene) {
  const dir = join(scene.root, 'repository')
  for (const path of ['package.json', 'plugin']) cpSync(join(REPOSITORY, path), join(dir, path), { recursive: true })
  await tool(scene, 'git', 'init', '--quiet', dir)
  await tool(scene, 'git', '-C', dir, 'add', '.')
  await tool(scene, 'git', '-C', dir, '-c', 'user.name=e2e', '-c', 'user.email=e2e@example.com', 'commit', '--quiet', '-m', 'Add the plugin')
  return `git+file://${dir}`
}

async function assertBridged(scene) {
  assert.equal((await scene.task(READ_RED, askAboutMarked)).results[1], 'I see red.')
}

async function assertNative(scene) {
  assert.deepEqual(await scene.task(READ_RED), { results: [refusal(MODELS.textOnly)], stderr: '' })
}

test('uninstall gives back the files and the behaviour from before install', async (t) => {
  const scene = await Scene.bare(t)
  await assertNative(scene)
  const snapshot = () => [
    readdirSync(scene.home).filter((name) => name !== 'attachments'), // dsh's own, made for the first image
    readdirSync(join(scene.home, 'profiles/headless')).map((name) => scene.read(`profiles/headless/${name}`)),
  ]
  await scene.vision('bridge', 'set', '--route', `acme/${MODELS.native}`)
  const before = snapshot()

  await scene.vision('bridge', 'install')
  await scene.vision('bridge', 'install')
  await assertBridged(scene)
  await scene.vision('bridge', 'uninstall')

  assert.deepEqual(snapshot(), before)
  await assertNative(scene)
})

test('the profiles that install makes are the ones that dsh would make', async (t) => {
  const [ours, dshs] = [await Scene.mounted(t), await Scene.bare(t)]
  for (const profile of ['web', 'headless']) {
    assert.deepEqual(await resolveModels(ours, profile), await resolveModels(dshs, profile))
    const file = (name) => `profiles/${profile}/${name}`
    assert.equal(ours.read(file('package.json')).replace(',\n        "@dsh-vision/plugin"', ''), dshs.read(file('package.json')))
    assert.equal(ours.read(file('pnpm-workspace.yaml')), dshs.read(file('pnpm-workspace.yaml')))
  }
})

test('dsh boots with a leftover or senseless config for the row', async (t) => {
  const scene = await Scene.mounted(t)
  for (const config of ['null', '[1]', '{binary: 7, rewrite: maybe}', '{binary: /no/such/file}']) {
    scene.write('cordis.patch.yml', `- id: ${PLUGIN_ROW}\n  config: ${config}\n`)
    assert.equal((await resolveModels(scene, 'headless')).status, 'ok', config)
  }
  await scene.vision('bridge', 'uninstall')
  await assertNative(scene)
})

for (const [source, specOf] of Object.entries({ 'a packed tarball': pack, 'a git URL': gitURL })) {
  test(`dsh plugin add works from ${source}`, async (t) => {
    const scene = await Scene.bare(t)
    scene.env.PATH += `:${join(scene.root, 'bin')}`
    await scene.vision('bridge', 'set', '--route', `acme/${MODELS.native}`)
    const spec = await specOf(scene)
    for (const profile of ['headless', 'web']) await dshPlugin(scene, profile, 'add', spec)

    await assertBridged(scene)
    const web = await Web.start(scene)
    assert.match(await (await fetch(`${web.url}/plugins/@dsh-vision/plugin/client.js`)).text(), /Vision Bridge/)
    const { profiles } = JSON.parse(await scene.vision('bridge', 'status', '--json'))
    assert.deepEqual(profiles.map(({ plugin }) => plugin.mounted), [true, true])

    await dshPlugin(scene, 'headless', 'remove', '@dsh-vision/plugin')
    await assertNative(scene)
  })
}

test('bridge install and dsh plugin can be mixed in any order', async (t) => {
  const scene = await Scene.bridged(t)
  scene.env.PATH += `:${join(scene.root, 'bin')}`
  scene.write(join(scene.root, 'unrelated/package.json'), '{"name": "unrelated", "version": "1.0.0"}')
  await dshPlugin(scene, 'headless', 'add', `file:${join(scene.root, 'unrelated')}`)
  await assertBridged(scene)

  await dshPlugin(scene, 'headless', 'add', await pack(scene))
  await scene.vision('bridge', 'install')
  await assertBridged(scene)

  assert.match(await scene.vision('bridge', 'uninstall'), /dsh plugin --profile headless remove/)
  await assertBridged(scene)
  await dshPlugin(scene, 'headless', 'remove', '@dsh-vision/plugin')
  await assertNative(scene)
})

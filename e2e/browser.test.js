// The Settings page and a pasted image, in Chromium against real `dsh web`.

import assert from 'node:assert/strict'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { skip, Tab } from './harness/browser.js'
import { png } from './harness/png.js'
import { askAboutMarked, MODELS, Scene } from './harness/scene.js'
import { Web } from './harness/web.js'

const KEY = 'sk-typed-9d41b7e6c2a0f358'

/** Opens dsh Web on a workspace, past its first-run notice. */
async function openDsh(t, scene, language, proceed) {
  const web = await Web.start(scene)
  await web.api('workspace.create', { path: scene.work })
  const tab = await Tab.open(t, web, language)
  await tab.press(proceed)
  return tab
}

function modelRows(tab) {
  return tab.page.$$eval('.dsh-vision tbody tr', (rows) => Object.fromEntries(
    rows.map(({ cells: [model, sees, state] }) => [model.querySelector('summary').textContent, `${sees.textContent}, ${state.textContent}`])))
}

test('a user sets the bridge up, pastes an image on a text-only model, and gets an answer', { skip }, async (t) => {
  const scene = await Scene.mounted(t)
  const tab = await openDsh(t, scene, 'en-US', 'Continue')

  await tab.press('Settings')
  await tab.press('Vision Bridge')
  await tab.shows('Choose a vision model to start the bridge.')
  assert.equal((await modelRows(tab))[`acme/${MODELS.textOnly}`], 'No, Blocked')
  await tab.page.locator('.dsh-vision select:enabled').fill(`acme/${MODELS.native}`)
  await tab.press('Save')
  await tab.shows('Saved.')
  const rows = await modelRows(tab)
  assert.deepEqual(Object.values(MODELS).map((id) => rows[`acme/${id}`]), ['No, Bridged', 'Yes, Bridged', 'Unknown, Bridged', 'Yes, Native'])
  assert.deepEqual(JSON.parse(scene.read('vision-bridge.json')), { enabled: true, route: `acme/${MODELS.native}` })
  await tab.screenshot('settings')
  await tab.page.keyboard.press('Escape')

  scene.endpoint.script = [askAboutMarked]
  await tab.click('textarea')
  await tab.page.locator('textarea').fill('What colour is this?')
  await tab.paste('textarea', png('green'), 'swatch.png')
  await tab.page.waitForSelector('img[src^="blob:"]')
  await tab.click('button[aria-label="Send message"]')
  await tab.shows('Done. I see green.')
  await tab.page.waitForFunction(() => [...document.images].some((image) => image.naturalWidth === 240 && image.checkVisibility()))
  await tab.screenshot('conversation')

  assert.ok(!(await tab.page.evaluate(() => document.body.innerText)).includes('[Image:'))
  assert.deepEqual(scene.endpoint.steps.flatMap(({ images }) => images), [])
  assert.deepEqual(tab.faults, [])
})

test('the page speaks Chinese, tests an endpoint, and never gets the key back', { skip }, async (t) => {
  const scene = await Scene.mounted(t)
  const markup = '<img src=x onerror=alert(1)>'
  scene.write('settings.yaml', `${scene.read('settings.yaml')}        - id: ${markup}\n`)
  const url = await scene.sightedEndpoint()
  const tab = await openDsh(t, scene, 'zh-CN', '继续')
  const fill = (name, value) => tab.page.locator(`.dsh-vision input[name=${name}]:enabled`).fill(value)

  await tab.press('设置')
  await tab.press('视觉桥接')
  await tab.click('.dsh-vision input[value=useEndpoint]')
  assert.equal((await modelRows(tab))[`acme/${markup}`], '未知, 拒绝')

  await fill('baseUrl', 'ftp://127.0.0.1')
  await fill('model', 'blind')
  await fill('apiKey', KEY)
  await tab.press('保存')
  await tab.page.waitForSelector('.dsh-vision [role=status].bad')
  await fill('baseUrl', url)
  await tab.press('测试')
  await tab.shows('blind 未能识别测试图片')
  await fill('model', 'sees')
  await tab.press('测试')
  await tab.shows('sees 已正确识别测试图片。')
  assert.ok(!existsSync(join(scene.home, 'vision-bridge.json')))

  await tab.press('保存')
  await tab.shows('已启用')
  await tab.page.waitForFunction(() => document.querySelector('.dsh-vision input[name=apiKey]').value === '')
  await tab.screenshot('settings-zh')
  await tab.click('.dsh-vision [role=switch]')
  await tab.shows('已关闭')

  assert.deepEqual(JSON.parse(scene.read('vision-bridge.json')), { baseUrl: url, model: 'sees', apiKey: KEY, enabled: false })
  const replies = await Promise.all(tab.replies)
  assert.equal(replies.length, 6)
  assert.ok(!replies.join().includes(KEY.slice(-4)))
  assert.deepEqual(tab.faults, [])
})

test('a user goes back from a route to the endpoint that was saved before it', { skip }, async (t) => {
  const scene = await Scene.mounted(t)
  const endpoint = { baseUrl: `${scene.endpoint.url}/v1?api-version=1`, model: 'eyes', apiKey: KEY }
  scene.write('vision-bridge.json', JSON.stringify({ ...endpoint, route: `acme/${MODELS.native}` }))
  const tab = await openDsh(t, scene, 'en-US', 'Continue')

  await tab.press('Settings')
  await tab.press('Vision Bridge')
  await tab.click('.dsh-vision input[value=useEndpoint]')
  await tab.shows('The saved URL has a query')
  await tab.screenshot('settings-endpoint')
  await tab.press('Save')
  await tab.shows('Saved.')

  assert.deepEqual(JSON.parse(scene.read('vision-bridge.json')), endpoint)
  assert.deepEqual(tab.faults, [])
})

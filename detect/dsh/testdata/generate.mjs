// Writes seeded random homes, each with what real dsh makes of it:
//   DSH_INSTALL=DIR node detect/dsh/testdata/generate.mjs OUT FIRST_SEED COUNT
//   go test ./detect/dsh -homes OUT

import { cpSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Sandbox } from '../../../e2e/harness/sandbox.js'
import { resolveModels } from '../../../e2e/oracle/resolve.mjs'
import { below, chance, encode, pick, render, seed, slip } from '../../../patch/yamldoc/testdata/styles.mjs'

const PI_AI = '@deepseek-ai/dsh-llm-pi-ai'
const GROUP = '@deepseek-ai/cordis-plugin-group'

/** Percent chance of each mistake. Most homes get few, since one can hide all the rest. */
let sloppiness = 0
const sloppy = () => chance(sloppiness)
const some = (most, make) => Array.from({ length: 1 + below(most) }, make)
const maybe = (percent, fields) => chance(percent) ? fields : {}
const junk = () => pick(null, null, '', 0, -1, 1.5, '8192', true, 'text', [], ['x'], {}, { a: 1 })

/** Sometimes spoils one field, present or not. @param {object} fields @param {string[]} others */
const spoil = (fields, ...others) => sloppy() ? { ...fields, [pick(...Object.keys(fields), ...others)]: junk() } : fields

const shared = ['text', 'image']
const input = () => sloppy()
  ? pick('image', 'text, image', ['Text', 'Image'], ['text', 'video'], [['text']], { image: true }, true, '')
  : pick(shared, shared, ['text', 'image'], ['text'], ['image', 'text'], ['image'], pick([], null, ['text', null], ['image', 'image']))

const modelFields = (key, otherKey) => spoil({
  ...maybe(50, { [key]: input() }),
  ...maybe(15, { [pick(otherKey, 'inputs', 'vision', '<<')]: pick(shared, true, { [key]: shared }) }),
  ...maybe(30, { name: pick('模型 😀', 'GPT: 4', 'no'), contextWindow: 128000, maxTokens: 8192 }),
}, 'name', 'description', 'contextWindow', 'maxTokens')

function models(key, otherKey) {
  const ids = some(3, () => pick('gpt-4o', 'gpt-4', 'GPT-4o', 'qwen3:8b', 'org/m@v1', '通义 vl', 'deepseek-v4-pro', '2026-08-13', 'yes', '3.10'))
  return (sloppy() ? ids : [...new Set(ids)]).map((id) => sloppy() ? pick(id, junk(), { id: junk() }, { name: id }) : { id, ...modelFields(key, otherKey) })
}

const retryPolicy = () => spoil({
  mode: pick('normal', 'always'),
  ...maybe(50, { maxRetries: 3, retryableCodes: sloppy() ? ['A', 'A'] : ['RATE_LIMIT'] }),
  ...maybe(50, { backoff: spoil({ initialDelayMs: sloppy() ? 60000 : 500, jitterRatio: 0.2 }, 'maxDelayMs', 'factor') }),
}, 'retries')

/** @param {boolean} known whether pi-ai's catalog has the route */
const route = (known) => sloppy() && chance(50) ? junk() : spoil({
  ...maybe(known ? 40 : 100 - sloppiness, { api: pick('openai-completions', 'openai-responses', sloppy() ? 'openai' : 'anthropic-messages') }),
  ...maybe(known ? 60 : 100 - sloppiness, { [sloppy() ? 'baseUrl' : 'baseURL']: pick('http://127.0.0.1:9/v1', 'http://127.0.0.1:9/v1?x=1&y=2') }),
  ...maybe(60, { apiKeyEnv: sloppy() ? pick('sk-abc', '1KEY', '${KEY}') : pick('MY_KEY', 'my_key') }),
  ...maybe(25, { [pick('defaultInput', 'defaultInput', 'input')]: input() }),
  ...maybe(15, { headers: spoil({ 'X-Team': 'a' }), thinkingBudgets: spoil({ low: 1024 }, 'max') }),
  ...maybe(15, { retryPolicy: retryPolicy() }),
  ...maybe(known ? 40 : 100 - sloppiness, { models: models('input', 'inputModalities') }),
  ...maybe(known === 'openai' ? 30 : sloppiness, { modelOverrides: spoil({ 'gpt-4': spoil(modelFields('input', 'vision'), 'id') }, 'nope') }),
}, 'displayName', 'models', 'modelOverrides', 'defaultContextWindow', 'defaultMaxTokens', 'headers', 'reasoning', 'thinkingBudgets', 'transport',
'cacheRetention', 'timeoutMs', 'streamIdleTimeoutMs', 'maxRequestImageBytes', 'retryPolicy', 'provider', 'maxRetries')

function piAI() {
  const custom = () => sloppy() ? pick('deepseek-official', '') : pick('acme', 'acme', 'OpenAI', '网关', 'my.gw/1', '302')
  const known = () => pick('openai', 'openai', 'deepseek', 'groq', 'xai', 'azure-openai-responses', 'github-copilot')
  return spoil({ providers: Object.fromEntries(some(2, () => chance(60) ? [custom(), route(false)] : ((name) => [name, route(name)])(known()))) })
}

const deepSeek = () => spoil({
  ...maybe(75, { models: chance(90) ? models('inputModalities', 'input') : [] }),
  ...maybe(20, { thinking: pick('enabled', 'disabled'), reasoningEffort: pick('off', 'off', 'high') }),
  ...maybe(10, { retryPolicy: retryPolicy() }),
}, 'apiKeyEnv', 'baseURL', 'thinking', 'reasoningEffort', 'maxTokens', 'defaultContextWindow', 'streamIdleTimeoutMs', 'retryPolicy')

const defaultModel = () => spoil({ ...maybe(90, { provider: pick('acme', 'deepseek-official') }), model: 'gpt-4o' }, 'reasoningEffort')
const sections = { 'llm-pi-ai': piAI, 'llm-deepseek': deepSeek, 'agent-default-model': defaultModel }
const sectionName = () => pick('llm-pi-ai', ...Object.keys(sections))
const section = (name) => sloppy() ? junk() : sections[name]()

function patchItems() {
  const id = sectionName()
  const group = (config) => ({ id: 'mine', name: GROUP, group: true, config, ...maybe(20, { disabled: true }) })
  const moved = { id: 'moved', name: PI_AI, config: piAI() }
  return chance(65) ? [spoil({ id, config: section(id) }, 'name', 'insert', 'group', 'disabled')] : pick(
    [{ id, name: pick(PI_AI, id), config: section(id) }],
    [pick({ set: { id, config: section(id) } }, { id, set: section(id) }, { id: 'pi-ai', config: piAI() }, { id, insert: [moved] })],
    [{ id: pick(id, id, id, 'settings'), disabled: pick(true, false, 'no', null, 0) }],
    [{ id: 'llm-pi-ai', disabled: chance(85) }, { insert: [spoil({ ...moved, id: sloppy() ? 'llm-pi-ai' : 'moved' })] }],
    [{ id: 'llm-pi-ai', disabled: true }, { insert: [group([moved])] }, pick({ id: 'moved', config: piAI() }, { id: 'mine', config: [] })],
    [{ id: 'llm-pi-ai', disabled: true }, { insert: [group([])] }, { id: 'mine', [pick('insert', 'config')]: [moved] }, { id: 'moved', config: piAI() }],
    [sloppy() ? pick(junk(), { insert: [junk()] }) : { id: 'settings', config: spoil({}, 'path', 'dshHome') }],
  )
}

/** @returns {{profile: string, files: Record<string, string>}} */
function home() {
  sloppiness = pick(0, 2, 4, 8, 12)
  const profile = pick('headless', 'headless', 'headless', 'web', 'own')
  const yaml = (value) => sloppy() ? slip(render(value)) : render(value)
  const patch = () => yaml(some(2, patchItems).flat())
  const bundles = ['@deepseek-ai/dsh-base', profile === 'web' ? '@deepseek-ai/dsh-web-app' : '@deepseek-ai/dsh-headless']
  const files = {
    ...maybe(80, { 'settings.yaml': yaml(Object.fromEntries(some(3, sectionName).map((name) => [name, section(name)]))) }),
    ...maybe(50, { [`profiles/${profile}/cordis.patch.yml`]: patch() }),
    ...maybe(20, { 'cordis.patch.yml': patch() }),
  }
  if (profile === 'own' || chance(20)) {
    if (chance(60)) bundles.push('extra')
    if (!sloppy()) files[`profiles/${profile}/node_modules/extra/package.json`] = JSON.stringify({ name: 'extra', dsh: { bundle: spoil({ patch: './p.yml' }) } })
    files[`profiles/${profile}/node_modules/extra/p.yml`] = patch()
    files[`profiles/${profile}/package.json`] = (sloppy() ? '\ufeff' : '') + JSON.stringify({ dsh: { profile: { bundles: sloppy() ? [...bundles, junk()] : bundles } } })
  }
  return { profile, files }
}

const [out, first, count] = process.argv.slice(2)
for (let n = Number(first); n < Number(first) + Number(count); n++) {
  seed(n)
  const { profile, files } = home()
  const box = new Sandbox()
  for (const [path, text] of Object.entries(files)) box.write(path, encode(text))
  cpSync(box.home, join(out, `${n}`), { recursive: true })
  writeFileSync(join(out, `${n}`, 'expected.json'), JSON.stringify(await resolveModels(box, profile)))
  await box.close()
}

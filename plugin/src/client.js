// Settings > Vision Bridge. dsh Web loads this one file as a classic script and
// lends it React, so it can import nothing and uses no JSX.

/** @import { ClientContext, Draft, Page, PageModel, Translate } from './page.js' */

window.__ModuleLoader__.load({
  id: '@dsh-vision/plugin',
  factory(require) {
    const { createElement: h, useEffect, useState } = require('react')
    const NAMESPACE = 'dsh-vision'

    const en = {
      title: 'Vision Bridge',
      intro: 'Lets a text-only model ask a vision model about an image. Only the image and the question are sent.',
      enabled: 'Use the bridge',
      on: 'On: text-only models take images.',
      off: 'Off: dsh refuses images for text-only models.',
      unset: 'Choose a vision model to start the bridge.',
      useRoute: 'A model set up in dsh',
      useEndpoint: 'Another endpoint',
      route: 'Vision model',
      choose: 'Choose a model',
      noRoutes: 'No model in dsh declares image input',
      baseUrl: 'Base URL',
      abridgedUrl: 'The saved URL has a query or a login that is not shown. If you edit the URL, type that part again.',
      model: 'Model id',
      apiKey: 'API key',
      keySaved: 'Saved. Leave empty to keep it.',
      keyNone: 'A local server needs none.',
      removeKey: 'Remove the saved key',
      hidden: 'These variables override what is saved here: {names}',
      save: 'Save',
      test: 'Test',
      working: 'Working…',
      saved: 'Saved.',
      keyDropped: 'Saved. The old key belonged to the old address, and was removed.',
      passed: '{model} saw the test image.',
      failed: '{model} did not see the test image: {reason}',
      models: 'Models',
      colModel: 'Model',
      colSees: 'Can see',
      colState: 'Images',
      yes: 'Yes',
      no: 'No',
      unknown: 'Unknown',
      native: 'Native',
      bridged: 'Bridged',
      blocked: 'Blocked',
    }

    /** @type {typeof en} */
    const zh = {
      title: '视觉桥接',
      intro: '让纯文本模型向视觉模型询问图片内容。只会发送图片和问题。',
      enabled: '启用桥接',
      on: '已启用：纯文本模型可以接收图片。',
      off: '已关闭：dsh 会拒绝向纯文本模型发送图片。',
      unset: '选择一个视觉模型后，桥接即可生效。',
      useRoute: 'dsh 中已配置的模型',
      useEndpoint: '其他接口',
      route: '视觉模型',
      choose: '请选择模型',
      noRoutes: 'dsh 中没有声明图片输入的模型',
      baseUrl: '接口地址',
      abridgedUrl: '已保存的地址含有未显示的查询参数或登录信息。如需修改地址，请重新输入这部分。',
      model: '模型 ID',
      apiKey: 'API 密钥',
      keySaved: '已保存，留空则保持不变。',
      keyNone: '本地服务无需密钥。',
      removeKey: '删除已保存的密钥',
      hidden: '以下环境变量会覆盖此处保存的设置：{names}',
      save: '保存',
      test: '测试',
      working: '处理中…',
      saved: '已保存。',
      keyDropped: '已保存。原密钥属于旧地址，已被删除。',
      passed: '{model} 已正确识别测试图片。',
      failed: '{model} 未能识别测试图片：{reason}',
      models: '模型',
      colModel: '模型',
      colSees: '能否识图',
      colState: '图片处理',
      yes: '能',
      no: '不能',
      unknown: '未知',
      native: '原生',
      bridged: '桥接',
      blocked: '拒绝',
    }

    const STYLE = `
      .dsh-vision { display: grid; gap: 14px; font-size: 14px; line-height: 1.5; color: var(--dsw-alias-label-primary) }
      .dsh-vision :is(h2, h3, p) { margin: 0 }
      .dsh-vision :is(h2, h3) { font-size: 16px; font-weight: 500 }
      .dsh-vision :is(small, th, .quiet) { color: var(--dsw-alias-label-secondary); font-weight: 400 }
      .dsh-vision small { display: block; font-size: 12px; overflow-wrap: anywhere }
      .dsh-vision fieldset { display: grid; gap: 10px; margin: 0; padding: 14px; min-width: 0; border: 1px solid var(--dsw-alias-border-l2); border-radius: 12px }
      .dsh-vision :is(.row, .check) { display: flex; gap: 8px; align-items: center }
      .dsh-vision .row { flex-wrap: wrap; gap: 8px 12px }
      .dsh-vision .field { display: grid; grid-template-columns: 96px minmax(0, 1fr); gap: 8px; align-items: center }
      .dsh-vision :is(.field > input, select, button) { padding: 5px 10px; font: inherit; color: inherit; background: var(--dsw-alias-bg-layer-1); border: 1px solid var(--dsw-alias-border-l2); border-radius: 8px }
      .dsh-vision .row button { padding-inline: 16px; border-radius: 16px; cursor: pointer }
      .dsh-vision .row button[type=submit] { color: var(--dsw-alias-label-primary-foreground); background: var(--dsw-alias-button-primary-fill) }
      .dsh-vision .row button:disabled { opacity: .5; cursor: default }
      .dsh-vision .check input { margin: 0; accent-color: var(--dsw-alias-button-primary-fill) }
      .dsh-vision [role=switch] { appearance: none; flex: none; width: 34px; height: 20px; border-radius: 10px; cursor: pointer; transition: background-position .15s;
        background: radial-gradient(circle, var(--dsw-alias-bg-layer-1) 7px, transparent 8px) left / 20px no-repeat var(--dsw-alias-label-tertiary) }
      .dsh-vision [role=switch]:checked { background-position: right; background-color: var(--dsw-alias-button-primary-fill) }
      .dsh-vision summary { cursor: pointer }
      .dsh-vision code { user-select: all }
      .dsh-vision table { width: 100%; border-collapse: collapse }
      .dsh-vision :is(th, td) { padding: 6px 12px 6px 0; text-align: start; vertical-align: top; white-space: nowrap; border-bottom: 1px solid var(--dsw-alias-border-l2) }
      .dsh-vision td:first-child { white-space: normal; overflow-wrap: anywhere }
      .dsh-vision :is(.good, .native) { color: var(--dsw-alias-state-success-primary) }
      .dsh-vision :is(.bad, .blocked) { color: var(--dsw-alias-state-error-primary) }
      .dsh-vision p.bad { white-space: pre-line; overflow-wrap: anywhere }`

    /** @typedef {Translate<keyof typeof en>} T */
    /** @typedef {(endpoint: string, payload?: object) => Promise<any>} Call */

    /** @param {{ t: T, call: Call }} props */
    function Section({ t, call }) {
      const [page, setPage] = useState(/** @type {Page | undefined} */ (undefined))
      const [outcome, setOutcome] = useState({ tone: '', text: '' })
      const [busy, setBusy] = useState(false)

      /**
       * Runs one request at a time and shows how it went.
       * @param {() => Promise<string>} work Returns the line to show.
       */
      async function perform(work) {
        setBusy(true)
        setOutcome({ tone: 'quiet', text: t('working') })
        try {
          setOutcome({ tone: 'good', text: await work() })
        } catch (error) {
          setOutcome({ tone: 'bad', text: /** @type {Error} */ (error).message })
        }
        setBusy(false)
      }
      const load = async () => { setPage(await call('load')); return '' }
      /** @param {Draft} draft */
      async function save(draft) {
        /** @type {Page} */
        const saved = await call('save', draft)
        setPage(saved)
        const lostKey = draft.baseUrl && page?.settings.hasKey && !saved.settings.hasKey
        return t(lostKey ? 'keyDropped' : 'saved')
      }
      /** @param {Draft} draft */
      async function test(draft) {
        const { sees, model, reason } = await call('test', draft)
        if (!sees) throw new Error(t('failed', { model, reason }))
        return t('passed', { model })
      }
      useEffect(() => { void perform(load) }, [])

      return h('section', { className: 'dsh-vision' },
        h('style', null, STYLE),
        h('div', null, h('h2', null, t('title')), h('p', { className: 'quiet' }, t('intro'))),
        page && h(Switch, { t, page, busy, onChange: (enabled) => perform(() => save({ enabled })) }),
        page && h(EndpointForm, { t, page, busy, perform, save, test }),
        h('p', { role: 'status', className: outcome.tone }, outcome.text),
        page && h(ModelTable, { t, models: page.models }))
    }

    /** @param {{ t: T, page: Page, busy: boolean, onChange(enabled: boolean): void }} props */
    function Switch({ t, page, busy, onChange }) {
      const { enabled } = page.settings
      return h('div', null,
        h('label', { className: 'check' },
          h('input', { type: 'checkbox', role: 'switch', checked: enabled, disabled: busy, onChange: () => onChange(!enabled) }),
          t('enabled')),
        page.problem
          ? h('p', { className: 'bad' }, page.problem)
          : h('small', null, t(page.ready ? 'on' : enabled ? 'unset' : 'off')),
        page.overrides.length > 0 && h('small', null, t('hidden', { names: page.overrides.join(', ') })))
    }

    /**
     * @param {{ t: T, page: Page, busy: boolean, perform(work: () => Promise<string>): void,
     *   save(draft: Draft): Promise<string>, test(draft: Draft): Promise<string> }} props
     */
    function EndpointForm({ t, page: { settings, abridgedUrl, models }, busy, perform, save, test }) {
      const routes = models.filter(({ state }) => state === 'native').map(nameOf)
      if (settings.route && !routes.includes(settings.route)) routes.unshift(settings.route)
      const [useRoute, setUseRoute] = useState(Boolean(settings.route) || (!settings.baseUrl && routes.length > 0))
      const [edits, setEdits] = useState(/** @type {Draft} */ ({}))
      const { route = settings.route, ...endpointEdits } = edits
      // Only what was edited is sent, as a URL may be shown with its secrets masked.
      const draft = useRoute ? { route } : { ...endpointEdits, ...settings.route && { route: '' } }

      /** @param {'route' | 'baseUrl' | 'model' | 'apiKey'} name */
      const bind = (name) => ({
        name,
        value: edits[name] ?? (name === 'apiKey' ? '' : settings[name]),
        onChange: (/** @type {{ target: { value: string } }} */ { target }) => setEdits({ ...edits, [name]: target.value }),
      })
      /** @type {(label: keyof typeof en, control: import('react').ReactNode) => import('react').ReactNode} */
      const field = (label, control) => h('label', { className: 'field', key: label }, t(label), control)
      /** @type {(label: 'useRoute' | 'useEndpoint', value: boolean) => import('react').ReactNode} */
      const choice = (label, value) => h('label', { className: 'check' },
        h('input', { type: 'radio', name: 'source', value: label, checked: useRoute === value, onChange: () => setUseRoute(value) }), t(label))

      /** @param {import('react').FormEvent<HTMLFormElement>} event */
      function submit(event) {
        event.preventDefault()
        const unchanged = draft.route === undefined && Object.values(draft).every((value) => !value)
        perform(async () => {
          const line = unchanged ? t('saved') : await save(draft)
          setEdits({})
          return line
        })
      }
      /** @param {import('react').MouseEvent<HTMLButtonElement>} event */
      function tryDraft({ currentTarget }) {
        if (currentTarget.form?.reportValidity()) perform(() => test(draft))
      }

      const routeFields = field('route', h('select', { ...bind('route'), required: true },
        h('option', { value: '' }, t(routes.length > 0 ? 'choose' : 'noRoutes')),
        routes.map((name) => h('option', { key: name, value: name }, name))))
      const endpointFields = [
        field('baseUrl', h('input', { ...bind('baseUrl'), required: true, placeholder: 'http://localhost:11434/v1' })),
        abridgedUrl && h('small', { key: 'abridgedUrl' }, t('abridgedUrl')),
        field('model', h('input', { ...bind('model'), required: true, placeholder: 'qwen3-vl' })),
        field('apiKey', h('input', {
          ...bind('apiKey'), type: 'password', autoComplete: 'new-password', placeholder: t(settings.hasKey ? 'keySaved' : 'keyNone'),
        })),
      ]
      return h('form', { onSubmit: submit },
        h('fieldset', { disabled: busy },
          h('div', { className: 'row' }, choice('useRoute', true), choice('useEndpoint', false)),
          useRoute ? routeFields : endpointFields,
          h('div', { className: 'row' },
            h('button', { type: 'submit' }, t('save')),
            h('button', { type: 'button', name: 'test', onClick: tryDraft }, t('test')),
            !useRoute && settings.hasKey
              && h('button', { type: 'button', name: 'removeKey', onClick: () => perform(() => save({ removeKey: true })) }, t('removeKey')))))
    }

    /** @param {{ t: T, models: PageModel[] }} props */
    function ModelTable({ t, models }) {
      return h('div', null,
        h('h3', null, t('models')),
        h('table', null,
          h('thead', null, h('tr', null, h('th', null, t('colModel')), h('th', null, t('colSees')), h('th', null, t('colState')))),
          h('tbody', null, models.map((model) => h('tr', { key: nameOf(model) },
            h('td', null, h('details', null,
              h('summary', null, nameOf(model)),
              h('small', null, model.evidence),
              h('small', null, h('code', null, model.next)))),
            h('td', null, t(model.sees)),
            h('td', { className: model.state }, t(model.state)))))))
    }

    /** @param {PageModel} model */
    function nameOf({ route, id }) {
      return `${route}/${id}`
    }

    /** @param {ClientContext} ctx */
    function addSection(ctx) {
      /** @type {Call} */
      async function call(endpoint, payload = {}) {
        const { rpc } = ctx.connection
        // The server answers at whichever of these its dsh allows; see transport.js.
        const result = await rpc.call('/dsh-vision', endpoint, payload).catch(() => rpc.call('/api', `dsh-vision/${endpoint}`, payload))
        const error = result.error?.message ?? result.value?.error
        if (error) throw new Error(error)
        return result.value
      }
      ctx.effect(() => ctx.locale.register(NAMESPACE, { en, zh }))
      const t = ctx.locale.bind(NAMESPACE)
      const slot = { name: 'settings.section', id: 'dsh-vision', order: 15, label: () => t('title'), locale: NAMESPACE, inject: () => ({ call }) }
      ctx.slots.inject(slot.name, () => ctx.slots.register(slot, Section))
    }

    return {
      /** @param {ClientContext} ctx */
      apply(ctx) {
        // As on the server, a missing service must cost this page and nothing else.
        ctx.inject(['slots', 'locale', 'connection'], (scope) => {
          try {
            addSection(scope)
          } catch (error) {
            console.warn(`dsh-vision: the Settings page is off: ${error}`)
          }
        })
      },
    }
  },
})

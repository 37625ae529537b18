// Headless Chromium on a running `dsh web`.

import assert from 'node:assert/strict'
import { existsSync, mkdirSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import puppeteer from 'puppeteer-core'
import { PATIENCE_MS } from './sandbox.js'

const SCREENSHOTS = fileURLToPath(new URL('../../.cache/screenshots', import.meta.url))

const chromium = process.env.CHROMIUM ?? ['chromium', 'chromium-browser', 'google-chrome']
  .flatMap((name) => process.env.PATH.split(delimiter).map((dir) => join(dir, name)))
  .find(existsSync)

/** The reason to skip a browser test, which CI never has. */
export const skip = !chromium && !process.env.CI && 'no Chromium on PATH or in CHROMIUM'

export class Tab {
  /** Uncaught errors in the page, and requests to anything but dsh. */
  faults = []
  /** The pending text of every reply from the plugin's route. */
  replies = []

  static async open(t, web, language) {
    assert.ok(chromium, 'no Chromium on PATH or in CHROMIUM')
    const browser = await puppeteer.launch({
      executablePath: chromium,
      timeout: PATIENCE_MS,
      // Chromium's sandbox does not start as root, which is how containers run.
      args: ['--no-sandbox', `--accept-lang=${language}`, '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
      defaultViewport: { width: 1100, height: 860 },
    })
    t.after(() => browser.close())
    const tab = new Tab()
    tab.page = await browser.newPage()
    tab.page.setDefaultTimeout(PATIENCE_MS)
    tab.page.on('pageerror', ({ message }) => tab.faults.push(message))
    tab.page.on('request', (request) => {
      if (/^http/.test(request.url()) && !request.url().startsWith(web.url)) tab.faults.push(request.url())
    })
    tab.page.on('response', (response) => {
      if (response.url().startsWith(`${web.url}/dsh-vision/`)) tab.replies.push(response.text())
    })
    await tab.page.goto(web.url)
    return tab
  }

  /** Clicks an element once it is enabled and no closing dialog covers it. */
  click(selector) {
    return this.page.locator(selector).filter((element) => {
      const { x, y, width, height } = element.getBoundingClientRect()
      return !element.matches(':disabled') && element.contains(document.elementFromPoint(x + width / 2, y + height / 2))
    }).click()
  }

  /** Clicks the button with this text. */
  press(text) {
    return this.click(`::-p-xpath(//button[normalize-space() = "${text}"])`)
  }

  /** Waits until the page shows this text. */
  async shows(text) {
    try {
      await this.page.waitForFunction((text) => document.body.innerText.includes(text), { polling: 50 }, text)
    } catch {
      assert.fail(`the page never showed "${text}"; it shows:\n${await this.page.evaluate(() => document.body.innerText)}`)
    }
  }

  /** Pastes a PNG into the element, as Ctrl-V does. */
  paste(selector, image, name) {
    return this.page.$eval(selector, (element, base64, name) => {
      const clipboardData = new DataTransfer()
      clipboardData.items.add(new File([Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))], name, { type: 'image/png' }))
      element.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }))
    }, image.toString('base64'), name)
  }

  /** Saves what is on screen under .cache/screenshots. */
  async screenshot(name) {
    mkdirSync(SCREENSHOTS, { recursive: true })
    await this.page.screenshot({ path: join(SCREENSHOTS, `${name}.png`) })
  }
}

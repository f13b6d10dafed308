// What a user does and sees in one window of the workbench.
import assert from "node:assert/strict";
import process from "node:process";
import { setTimeout as pause } from "node:timers/promises";

const PATIENCE = Number(process.env.TEST_PATIENCE_MS ?? 120_000);

/** Reads until the value matches a pattern or equals `expected`, and returns it. */
export async function until(read, expected, patience = PATIENCE) {
  const deadline = Date.now() + patience;
  for (;;) {
    try {
      const value = await read();
      if (expected instanceof RegExp) assert.match(String(value), expected);
      else assert.deepEqual(value, expected);
      return value;
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await pause(100);
  }
}

export class Window {
  constructor(page) {
    this.page = page;
    page.setDefaultTimeout(PATIENCE);
  }

  /** The text of each visible match, from top to bottom: lists keep their rows in any order. */
  texts(selector) {
    return this.page.locator(selector).evaluateAll((elements) =>
      elements
        .filter((element) => element.checkVisibility())
        .sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top)
        .map((element) => {
          const parts = [...element.querySelectorAll(".label-name, .label-description")].filter((part) => part.checkVisibility());
          return (parts.length ? parts : [element]).map((part) => part.innerText).join(" ");
        })
        .map((text) => text.replace(/\s+/g, " ").trim()),
    );
  }

  async command(title) {
    await this.#quickOpen(`>${title}`, title);
  }

  async openFile(name, line = 1, column = 1) {
    await this.#quickOpen(`${name}:${line}:${column}`, name);
    await until(() => this.cursor(), `${name}:${line}:${column}`);
  }

  /** Types into a newly opened palette. */
  async search(text) {
    const input = this.page.locator(".quick-input-box input");
    await until(async () => {
      if (await input.isVisible()) await input.press("Escape");
      await this.page.keyboard.press("F1");
      await input.fill(text, { timeout: 3000 });
    }, undefined);
  }

  async #quickOpen(text, label) {
    const row = this.#choice(label);
    // The palette lists only the commands that were enabled when it opened.
    await until(async () => {
      await this.search(text);
      await row.waitFor({ timeout: 5000 });
      // An earlier command may yet take the focus, which closes the palette. Looking and clicking
      // in one step means that the command runs exactly once.
      const click = ([element], text) => {
        if (!element?.checkVisibility() || !element.textContent.includes(text)) return false;
        element.click();
        return true;
      };
      assert(await row.evaluateAll(click, label), `The palette no longer offers ${label}`);
    }, undefined);
  }

  #choice(label) {
    return this.page.locator(".quick-input-list .monaco-list-row:visible", { hasText: label }).first();
  }

  async pick(label) {
    await this.#choice(label).click();
  }

  /** Answers the input box whose title or prompt matches. */
  async answer(prompt, text) {
    const box = this.page.locator(".quick-input-widget", { hasText: prompt });
    await box.locator(".quick-input-box input").fill(text);
    await this.page.keyboard.press("Enter");
  }

  async tab() {
    return (await this.texts(".editor-group-container.active .tab.active .label-name"))[0];
  }

  async cursor() {
    const [position] = await this.texts('[id="status.editor.selection"]');
    const [, line, column] = /Ln (\d+), Col (\d+)/.exec(position) ?? [];
    return `${await this.tab()}:${line}:${column}`;
  }

  statusItem() {
    return this.page.locator('[id="ragnav-lsp.ragnav.ragnav.status"]');
  }

  async status() {
    return (await this.statusItem().innerText()).trim();
  }

  async editorText() {
    return (await this.texts(".editor-group-container.active .view-line")).join("\n");
  }

  /** The rendered page in the active tab. */
  rendered() {
    return this.page.frameLocator("iframe.webview").last().frameLocator("#active-frame").locator("main");
  }

  renderedText() {
    return this.rendered().innerText({ timeout: 5000 });
  }

  async terminalText() {
    return (await this.texts(".terminal-wrapper.active .xterm-rows > div")).join("\n");
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** The hover at the cursor. */
  async hover() {
    await this.page.keyboard.press("Escape");
    await this.command("Show or Focus Hover");
    const hover = this.page.locator(".monaco-editor .monaco-hover:visible", { hasText: "Decisions" });
    return hover.innerText({ timeout: 10_000 });
  }

  /** Clicks until `read` gives `expected`. A click is lost if it comes while a view is being laid out. */
  async click(locator, read, expected) {
    await until(async () => {
      await locator.click({ timeout: 5000 });
      return until(read, expected, 5000);
    }, expected);
  }

  notifications() {
    return this.texts(".notification-list-item-message");
  }

  /** A tooltip may lie over the button, and stays while the mouse does. */
  async press(button) {
    await this.page.locator(".monaco-button:visible", { hasText: button }).first().dispatchEvent("click");
  }

  pane(title) {
    return this.page.locator(paneSelector(title));
  }

  rows(title) {
    return this.texts(`${paneSelector(title)} .monaco-list-rows > .monaco-list-row`);
  }

  row(title, text) {
    return this.pane(title).locator(".monaco-list-rows > .monaco-list-row", { hasText: text }).first();
  }

  async message(title) {
    return (await this.texts(`${paneSelector(title)} .message`)).join(" ");
  }
}

function paneSelector(title) {
  return `.pane:has(> .pane-header h3.title:text-is("${title}"))`;
}

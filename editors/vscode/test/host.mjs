// A throwaway code-server with the packaged extension, and a browser to open it in.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import process from "node:process";
import { buildSync } from "esbuild";
import { chromium } from "playwright-core";
import { Window, until } from "./window.mjs";

const EXTENSION = path.dirname(import.meta.dirname);

const QUIET = {
  "telemetry.telemetryLevel": "off",
  "workbench.startupEditor": "none",
  "workbench.enableExperiments": false,
  "workbench.reduceMotion": "on",
  "workbench.hover.delay": 1_000_000,
  "workbench.tips.enabled": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "json.schemaDownload.enable": false,
  "security.workspace.trust.startupPrompt": "never",
  "security.workspace.trust.banner": "never",
  "git.enabled": false,
  "editor.minimap.enabled": false,
  "editor.cursorBlinking": "solid",
  "files.autoSave": "off",
  "terminal.integrated.gpuAcceleration": "off",
};

function program(variable) {
  const value = process.env[variable];
  if (!value) throw new Error(`${variable} is not set: run pytest tests/editors/test_vscode.py`);
  return value;
}

export class Host {
  folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "ragnav-vscode-")));
  launcher = path.join(this.folder, "bin/ragnav-lsp");

  async start(settings = {}) {
    const prefix = path.dirname(path.dirname(fs.realpathSync(program("TEST_CODE_SERVER"))));
    // The bin/ wrapper splits its arguments at spaces, and takes whichever node is on PATH.
    const node = path.join(prefix, "bin/node");
    const common = [
      path.join(prefix, "share/code-server/out/node/entry.js"),
      ...["--user-data-dir", path.join(this.folder, "user")],
      ...["--extensions-dir", path.join(this.folder, "extensions")],
      ...["--disable-telemetry", "--disable-update-check"],
    ];
    const withoutServer = process.env.PATH.split(path.delimiter).filter(
      (folder) => !fs.existsSync(path.join(folder, "ragnav-lsp")),
    );
    const env = {
      ...process.env,
      PATH: [path.dirname(this.launcher), ...withoutServer].join(path.delimiter),
      TEST_RAGNAV_LSP: program("TEST_RAGNAV_LSP"),
      PYTHONPATH: program("TEST_PACKAGES"),
      // Without this, a login shell's PATH replaces ours.
      VSCODE_CLI: "1",
      EXTENSIONS_GALLERY: "{}",
      RAGNAV_CACHE_DIR: path.join(this.folder, "cache"),
      XDG_CONFIG_HOME: path.join(this.folder, "config"),
      XDG_DATA_HOME: path.join(this.folder, "data"),
    };
    // In a VS Code terminal, this would send our commands to the developer's own window.
    delete env.VSCODE_IPC_HOOK_CLI;
    delete env.VIRTUAL_ENV;
    this.baseSettings = { ...QUIET, ...settings };
    this.configure({});
    this.writeLauncher();
    this.#addPeer();
    execFileSync(node, [...common, "--install-extension", program("TEST_VSIX")], { env });

    const serve = ["--auth", "none", "--bind-addr", "127.0.0.1:0", "--disable-proxy"];
    this.server = spawn(node, [...common, ...serve], { env, detached: true });
    process.once("exit", () => this.#endServer());
    process.once("SIGTERM", () => process.exit(1));
    process.once("SIGINT", () => process.exit(1));
    let output = "";
    this.server.stdout.on("data", (chunk) => (output += chunk));
    this.server.stderr.on("data", (chunk) => (output += chunk));
    this.browser = await chromium.launch({
      executablePath: program("TEST_CHROMIUM"),
      args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
    const listening = /listening on (http:\/\/127\.0\.0\.1:\d+)/;
    this.address = listening.exec(await until(() => output, listening))[1];
  }

  /** Replaces the user's settings, which open windows then reload. */
  configure(settings) {
    for (const scope of ["User", "Machine"]) {
      const file = path.join(this.folder, "user", scope, "settings.json");
      fs.mkdirSync(path.dirname(file), { recursive: true });
      fs.writeFileSync(file, JSON.stringify({ ...this.baseSettings, ...settings }));
    }
  }

  /** Makes the only ragnav-lsp on PATH: the real one by default, noting its process id. */
  writeLauncher(script = 'echo $$ > "$0.pid"\nexec "$TEST_RAGNAV_LSP" "$@"') {
    fs.mkdirSync(path.dirname(this.launcher), { recursive: true });
    fs.writeFileSync(this.launcher, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }

  /** The files below a folder of ours whose paths match. */
  files(folder, pattern) {
    const top = path.join(this.folder, folder);
    return fs.readdirSync(top, { recursive: true }).filter((file) => pattern.test(file)).map((file) => path.join(top, file));
  }

  serverId() {
    const id = Number(fs.readFileSync(`${this.launcher}.pid`, "utf8"));
    if (!id) throw new Error("The server has not noted its process id yet");
    return id;
  }

  async open(root, viewport = { width: 1280, height: 900 }) {
    const page = await this.browser.newPage({ viewport, permissions: ["clipboard-read", "clipboard-write"] });
    const window = new Window(page);
    await page.goto(`${this.address}/?folder=${encodeURIComponent(root)}`);
    await page.locator(".explorer-folders-view .monaco-list-row").first().waitFor();
    return window;
  }

  async stop() {
    await this.browser?.close();
    if (this.server?.exitCode === null) {
      const ended = once(this.server, "exit");
      this.#endServer();
      await ended;
    }
    fs.rmSync(this.folder, { recursive: true, force: true, maxRetries: 10 });
  }

  #endServer() {
    if (this.server.exitCode === null && this.server.signalCode === null) {
      process.kill(-this.server.pid, "SIGKILL");
    }
  }

  #addPeer() {
    const source = path.join(EXTENSION, "test/peer");
    const target = path.join(this.folder, "extensions/test.peer-0.0.0");
    buildSync({
      entryPoints: [path.join(source, "extension.mjs")],
      outfile: path.join(target, "extension.js"),
      bundle: true,
      platform: "node",
      external: ["vscode"],
    });
    fs.copyFileSync(path.join(source, "package.json"), path.join(target, "package.json"));
  }
}

// Finds the server, installs it and upgrades it. A workspace has no say in any of it: the settings are
// machine-scoped, and nothing is looked up relative to a folder.

import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { accessSync, constants, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import { promisify } from "node:util";
import { lock } from "proper-lockfile";
import * as vscode from "vscode";
import { messageOf, plain } from "./text";

const WINDOWS = process.platform === "win32";

function userSetting(name: string): string {
  const value = vscode.workspace.getConfiguration("ragnav.server").get(name, "").trim();
  return value.replace(/^~(?=[\\/])/, homedir());
}

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return isAbsolute(file) && statSync(file).isFile();
  } catch {
    return false;
  }
}

function executable(folder: string, name: string): string {
  return join(folder, WINDOWS ? `${name}.exe` : name);
}

export function onPath(name: string): string | undefined {
  return (process.env.PATH ?? "").split(delimiter).map((folder) => executable(folder, name)).find(isProgram);
}

export class ServerMissing extends Error {}

export class Locator {
  private readonly environment: string;
  private readonly bundle: string;
  /** Holds the digest of the extension's wheel that was last installed. Builds may share a version. */
  private readonly receipt: string;

  constructor(
    context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.environment = join(context.globalStorageUri.fsPath, "server");
    this.receipt = join(this.environment, "wheel.sha256");
    this.bundle = context.asAbsolutePath("dist");
  }

  /** Throws a sentence that says how to fix it. */
  async find(): Promise<string> {
    const chosen = userSetting("path");
    if (chosen && !isProgram(chosen)) {
      throw new Error(`The setting ragnav.server.path is ${chosen}, which is not an executable's absolute path.`);
    }
    const candidates = { setting: chosen, PATH: onPath("ragnav-lsp"), installation: this.installed("ragnav-lsp") };
    for (const [place, program] of Object.entries(candidates)) {
      const exists = program && isProgram(program);
      this.log.info(`Server by ${place}: ${exists ? program : "none"}`);
      if (!exists) continue;
      if (program === candidates.installation) await this.upgrade().catch((error) => this.keepOlder(error));
      return program;
    }
    throw new ServerMissing("RagNav needs its server, ragnav-lsp. Install it, or set ragnav.server.path.");
  }

  /** Installs the wheel that the extension carries, or what the setting names, and says where it went. */
  async install(): Promise<void> {
    const source = userSetting("installFrom") || this.bundledWheel();
    const python = onPath("python3") ?? onPath("python");
    const problem = refusal(source) ?? (python ? undefined : "Installing needs Python 3.11 or later on PATH.");
    if (problem || !python) throw new Error(problem);
    const progress = { location: vscode.ProgressLocation.Notification, title: "Installing ragnav-lsp" };
    await vscode.window.withProgress(progress, async () => {
      await this.run(python, ["-I", "-m", "venv", "--clear", this.environment]);
      await this.run(this.installed("python"), ["-I", "-m", "pip", "install", source.trim()]);
      if (!userSetting("installFrom")) writeFileSync(this.receipt, digestOf(source));
    });
    const program = this.installed("ragnav-lsp");
    void vscode.window
      .showInformationMessage(plain(`Installed. For the command line, run or link to ${program}`), "Copy Path")
      .then((chosen) => chosen && vscode.env.clipboard.writeText(program));
  }

  /** Brings our own installation in step with the extension, unless it comes from another source. */
  private async upgrade(): Promise<void> {
    if (userSetting("installFrom")) return;
    const wheel = this.bundledWheel();
    const digest = digestOf(wheel);
    const isCurrent = () => existsSync(this.receipt) && readFileSync(this.receipt, "utf8") === digest;
    if (isCurrent()) return;
    await vscode.window.withProgress({ location: vscode.ProgressLocation.Notification, title: "Upgrading ragnav-lsp" }, async () => {
      // Every window starts a server, and one of them does the work.
      const release = await lock(this.environment, { retries: { retries: 600, factor: 1 } });
      try {
        if (isCurrent()) return;
        // The first brings any new dependencies, but leaves a server of the same version as it is.
        for (const flags of [[], ["--force-reinstall", "--no-deps"]]) {
          await this.run(this.installed("python"), ["-I", "-m", "pip", "install", ...flags, wheel]);
        }
        writeFileSync(this.receipt, digest);
      } finally {
        await release();
      }
    });
  }

  private keepOlder(error: unknown): void {
    void vscode.window.showWarningMessage(plain(`ragnav-lsp was not upgraded with the extension, so the older one runs. ${messageOf(error)}`));
  }

  private bundledWheel(): string {
    const wheel = readdirSync(this.bundle).find((name) => name.endsWith(".whl"));
    if (!wheel) throw new Error("This build of the extension carries no server. Set ragnav.server.installFrom.");
    return join(this.bundle, wheel);
  }

  private installed(name: string): string {
    return executable(join(this.environment, WINDOWS ? "Scripts" : "bin"), name);
  }

  private async run(program: string, parameters: string[]): Promise<void> {
    this.log.info([program, ...parameters].join(" "));
    try {
      await promisify(execFile)(program, parameters, { cwd: homedir(), maxBuffer: 1 << 24 });
    } catch (error) {
      this.log.error(String(error));
      throw new Error(`Installing failed: ${String(error).trim().split("\n").at(-1)}`);
    }
  }
}

function digestOf(file: string): string {
  return createHash("sha256").update(readFileSync(file)).digest("hex");
}

function refusal(source: string): string | undefined {
  const located = isAbsolute(source.trim()) || /^(git\+\w+|https|file):\/\//.test(source.trim());
  return located ? undefined : "ragnav.server.installFrom must be an absolute path or a URL. ragnav-lsp is not on PyPI, so a bare name is unsafe.";
}

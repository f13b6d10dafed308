// Starts, restarts and asks the language server.

import { homedir } from "node:os";
import * as vscode from "vscode";
import { CloseAction, ErrorAction, LanguageClient, RevealOutputChannelOn, State } from "vscode-languageclient/node";
import { Beside } from "./beside";
import { withOurViews } from "./lenses";
import { type Locator, ServerMissing } from "./locate";
import type { Status } from "./results";
import type { StatusItem } from "./status";
import { messageOf, plain } from "./text";

const MOST_RESTARTS = 3;
const RESTART_WINDOW_MS = 180_000;
const ADVICE = "The log has the cause; reinstall it if that names a missing module.";

/**
 * Logs its errors without showing them: one message of ours says how to fix the failure.
 * Its own stack traces are left out, as they would push the server's last words off the screen.
 */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data instanceof Error ? data.message : data, false);
  }
}

export class Server {
  private client?: LanguageClient;
  private readonly beside = new Beside();
  private starting: Promise<void> = Promise.resolve();
  private problem = "The server has not started.";

  constructor(
    private readonly locator: Locator,
    private readonly status: StatusItem,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  restart(): Promise<void> {
    this.starting = this.starting.then(async () => {
      await this.stop();
      await this.start().catch((error) => this.fail(messageOf(error), error instanceof ServerMissing));
    });
    return this.starting;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    this.beside.dispose();
    await client?.dispose().catch((error) => this.log.warn(`Stopping the server: ${messageOf(error)}`));
  }

  async ask<T>(command: string, argument: object = {}): Promise<T> {
    await this.starting;
    if (!this.client) throw new Error(this.problem);
    const parameters = { command: `ragnav.${command}`, arguments: [argument] };
    const answer = this.client.sendRequest<T>("workspace/executeCommand", parameters);
    return vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: "RagNav" }, () => answer);
  }

  private async start(): Promise<void> {
    this.status.starting();
    let crashes: number[] = [];
    let started = false;
    let abandon: (error: Error) => void;
    // The client never settles its start if the process ends before it has answered.
    const abandoned = new Promise<never>((_, reject) => (abandon = reject));
    const client: LanguageClient = new QuietClient(
      "ragnav",
      "RagNav",
      { command: await this.locator.find(), options: { cwd: homedir() } },
      {
        // Every file: search, routes and the files that steer imports see unsaved text too.
        documentSelector: [{ scheme: "file" }, { scheme: "untitled" }],
        initializationOptions: { codeActions: { pages: false } },
        synchronize: { configurationSection: "ragnav" },
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        middleware: { ...this.beside.middleware, provideCodeLenses: withOurViews },
        initializationFailedHandler: () => false,
        errorHandler: {
          error: () => ({ action: ErrorAction.Continue, handled: true }),
          closed: () => {
            if (!started) {
              abandon(new Error("The process ended."));
              return { action: CloseAction.DoNotRestart, handled: true };
            }
            crashes = [...crashes.filter((time) => Date.now() - time < RESTART_WINDOW_MS), Date.now()];
            if (crashes.length <= MOST_RESTARTS) return { action: CloseAction.Restart, handled: true };
            if (this.client === client) this.fail(`ragnav-lsp keeps stopping. ${ADVICE}`);
            return { action: CloseAction.DoNotRestart, handled: true };
          },
        },
      },
    );
    this.beside.prepare(client);
    client.onNotification("ragnav/status", (status: Status) => this.status.update(status));
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Starting) this.status.starting();
      if (newState !== State.Running) return;
      this.status.running();
      setImmediate(() => this.beside.attach(client));
    });
    this.client = client;
    await Promise.race([client.start(), abandoned]).catch((error) => {
      this.log.error(messageOf(error));
      throw new Error(`ragnav-lsp did not start. ${ADVICE}`);
    });
    started = true;
  }

  private fail(problem: string, isMissing = false): void {
    this.client = undefined;
    this.beside.dispose();
    this.problem = problem;
    if (isMissing) this.status.missing(problem);
    else this.status.failed(problem);
    this.log.error(problem);
    const remedies: Record<string, [string, ...string[]]> = {
      Install: ["ragnav.editor.install"],
      Settings: ["workbench.action.openSettings", "ragnav.server"],
      Restart: ["ragnav.editor.restart"],
      "Show Log": ["ragnav.editor.showLog"],
    };
    void vscode.window.showErrorMessage(plain(problem), ...Object.keys(remedies)).then((chosen) => {
      const remedy = remedies[chosen ?? ""];
      return remedy && vscode.commands.executeCommand(...remedy);
    });
  }
}

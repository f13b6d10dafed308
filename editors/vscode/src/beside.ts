// Keeps our answers from doubling those of a native language server.
//
// VS Code does not say which providers exist, so we ask them all and stay silent ourselves.

import * as vscode from "vscode";
import type { LanguageClient, Middleware } from "vscode-languageclient/node";

type Feature = "definition" | "references" | "outline" | "symbols";

const PROBES_AFTER_MS = [0, 1_000, 3_000, 8_000, 20_000, 60_000];
const MOST_PROBED_SYMBOLS = 3;

function mode(feature: Feature): string {
  return vscode.workspace.getConfiguration("ragnav.provide").get(feature, "auto");
}

function placeOf(location: vscode.Location): string {
  return `${location.uri.toString()}:${location.range.start.line}`;
}

export class Beside implements vscode.Disposable {
  private readonly asking = new Set<string>();
  private readonly native = new Set<string>();
  private readonly outlined = new Set<string>();
  private timers: NodeJS.Timeout[] = [];
  private subscriptions: vscode.Disposable[] = [];

  readonly middleware: Middleware = {
    provideDefinition: (document, position, token, next) =>
      this.unlessNative("vscode.executeDefinitionProvider", document, position, () => next(document, position, token)),
    provideImplementation: (document, position, token, next) =>
      this.unlessNative("vscode.executeImplementationProvider", document, position, () => next(document, position, token)),
    // References need no care: ours cover exactly the name, and VS Code merges equal ranges.
    provideReferences: (document, position, context, token, next) =>
      mode("references") === "off" ? undefined : next(document, position, context, token),
    provideWorkspaceSymbols: async (query, token, next) => {
      const key = `symbols ${query}`;
      if (mode("symbols") === "off" || this.asking.has(key)) return undefined;
      if (mode("symbols") === "on" || !this.native.size) return next(query, token);
      const [ours, theirs] = await Promise.all([
        next(query, token),
        this.others<vscode.SymbolInformation>(key, "vscode.executeWorkspaceSymbolProvider", query),
      ]);
      const taken = new Set(theirs.map((symbol) => placeOf(symbol.location)));
      return ours?.filter((symbol) => !taken.has(placeOf(symbol.location)));
    },
  };

  /** Call it before the client starts: these features are registered here instead. */
  prepare(client: LanguageClient): void {
    client.getFeature("textDocument/documentSymbol").initialize = () => {};
    client.getFeature("textDocument/prepareCallHierarchy").initialize = () => {};
    client.getFeature("textDocument/prepareTypeHierarchy").initialize = () => {};
  }

  /** Call it each time that the client has started. */
  attach(client: LanguageClient): void {
    this.dispose();
    // Only one provider of a hierarchy is used, and `*` loses to any that names the language.
    const registration = { id: "hierarchy", registerOptions: { documentSelector: ["*"] } };
    const offered = client.initializeResult?.capabilities;
    if (offered?.callHierarchyProvider) client.getFeature("textDocument/prepareCallHierarchy").register(registration);
    if (offered?.typeHierarchyProvider) client.getFeature("textDocument/prepareTypeHierarchy").register(registration);
    const look = () => {
      this.timers.forEach(clearTimeout);
      this.timers = PROBES_AFTER_MS.map((delay) => setTimeout(() => void this.settleOutline(client), delay));
    };
    this.subscriptions = [
      vscode.window.onDidChangeActiveTextEditor(look),
      vscode.extensions.onDidChange(look),
      vscode.workspace.onDidChangeConfiguration(look),
    ];
    look();
  }

  dispose(): void {
    this.timers.forEach(clearTimeout);
    this.subscriptions.forEach((subscription) => void subscription.dispose());
    this.outlined.clear();
  }

  private async others<T>(key: string, command: string, ...parameters: unknown[]): Promise<T[]> {
    this.asking.add(key);
    try {
      return (await vscode.commands.executeCommand<T[] | undefined>(command, ...parameters)) ?? [];
    } finally {
      this.asking.delete(key);
    }
  }

  private async unlessNative<T>(
    command: string,
    document: vscode.TextDocument,
    position: vscode.Position,
    ours: () => vscode.ProviderResult<T>,
  ): Promise<T | null | undefined> {
    const key = keyOf(command, document, position);
    if (this.asking.has(key) || mode("definition") === "off") return undefined;
    if (mode("definition") === "on") return ours();
    return (await this.others(key, command, document.uri, position)).length ? undefined : ours();
  }

  // Asking for the outline from inside our own provider would wait for itself, so a native server
  // is recognised by its definitions, and our provider is there only while none has been seen.
  private async settleOutline(client: LanguageClient): Promise<void> {
    const document = vscode.window.activeTextEditor?.document;
    if (!document || document.uri.scheme !== "file" || !client.isRunning()) return;
    const language = document.languageId;
    if (!this.native.has(language)) {
      const positions = await namesIn(client, document);
      if (!positions.length) return;
      for (const position of positions) {
        const command = "vscode.executeDefinitionProvider";
        if ((await this.others(keyOf(command, document, position), command, document.uri, position)).length) {
          this.native.add(language);
        }
      }
    }
    const wanted = mode("outline") === "on" || (mode("outline") === "auto" && !this.native.has(language));
    const feature = client.getFeature("textDocument/documentSymbol");
    if (wanted && !this.outlined.has(language) && client.isRunning()) {
      this.outlined.add(language);
      feature.register({ id: language, registerOptions: { documentSelector: [{ language }] } });
    } else if (!wanted && this.outlined.delete(language)) {
      feature.unregister(language);
    }
  }
}

function keyOf(command: string, document: vscode.TextDocument, position: vscode.Position): string {
  return `${command} ${document.uri.toString()} ${position.line} ${position.character}`;
}

async function namesIn(client: LanguageClient, document: vscode.TextDocument): Promise<vscode.Position[]> {
  type Symbols = { selectionRange: { start: { line: number; character: number } } }[] | null;
  const parameters = { textDocument: { uri: document.uri.toString() } };
  const symbols = await client.sendRequest<Symbols>("textDocument/documentSymbol", parameters).catch(() => null);
  return (symbols ?? [])
    .slice(0, MOST_PROBED_SYMBOLS)
    .map(({ selectionRange: { start } }) => new vscode.Position(start.line, start.character));
}

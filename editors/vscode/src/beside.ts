// Keeps our answers from doubling those of a native language server. `languages.ts` says where there is one.

import * as vscode from "vscode";
import { type Hover, HoverRequest, type LanguageClient, type MarkupContent, type Middleware } from "vscode-languageclient/node";
import { LANGUAGE_IDS, mode, provides } from "./languages";
import { identity, qualified } from "./symbols";

export class Beside implements vscode.Disposable {
  private readonly asking = new Set<string>();
  private readonly outlined = new Set<string>();
  private subscriptions: vscode.Disposable[] = [];
  private client?: LanguageClient;

  readonly middleware: Middleware = {
    provideDefinition: (document, position, token, next) =>
      this.asFallback("vscode.executeDefinitionProvider", document, position, () => next(document, position, token)),
    provideImplementation: (document, position, token, next) =>
      this.asFallback("vscode.executeImplementationProvider", document, position, () => next(document, position, token)),
    // References need no care: ours cover exactly the name, and VS Code merges equal ranges.
    provideReferences: (document, position, context, token, next) =>
      mode("references", document.languageId) === "off" ? undefined : next(document, position, context, token),
    provideHover: (document, position, token, next) => {
      if (mode("hover", document.languageId) === "off") return undefined;
      return provides("hover", document.languageId) ? next(document, position, token) : this.decisionsAt(document, position, token);
    },
    provideDocumentHighlights: (document, position, token, next) =>
      provides("highlights", document.languageId) ? next(document, position, token) : undefined,
    // A native server often knows only the projects that have a file open, so ours fill in the rest.
    provideWorkspaceSymbols: async (query, token, next) => {
      const key = `symbols ${query}`;
      if (mode("symbols") === "off" || this.asking.has(key)) return undefined;
      const [ours, theirs] = await Promise.all([
        next(query, token),
        mode("symbols") === "on" ? [] : this.others<vscode.SymbolInformation>(key, "vscode.executeWorkspaceSymbolProvider", query),
      ]);
      const taken = new Set(theirs.map(identity));
      return ours?.map((symbol) => qualified(symbol, query)).filter((symbol) => !taken.has(identity(symbol)));
    },
  };

  /** Call it before the client starts: these features are registered here instead. */
  prepare(client: LanguageClient): void {
    this.client = client;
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
    const update = () => this.registerOutlines(client);
    this.subscriptions = [vscode.extensions.onDidChange(update), vscode.workspace.onDidChangeConfiguration(update)];
    update();
  }

  dispose(): void {
    this.subscriptions.forEach((subscription) => void subscription.dispose());
    this.outlined.clear();
  }

  /** The part of our hover that no native server has. The client's own request would drop the key. */
  private async decisionsAt(document: vscode.TextDocument, position: vscode.Position, token: vscode.CancellationToken) {
    const { client } = this;
    if (!client) return undefined;
    const parameters = client.code2ProtocolConverter.asTextDocumentPositionParams(document, position);
    const hover: (Hover & { decisions?: MarkupContent }) | null = await client
      .sendRequest(HoverRequest.type, parameters, token)
      .catch((error) => client.handleFailedRequest(HoverRequest.type, token, error, null));
    return hover?.decisions && client.protocol2CodeConverter.asHover({ contents: hover.decisions });
  }

  /** What the other providers answer. Ours is asked too, and `key` keeps it silent. */
  private async others<T>(key: string, command: string, ...parameters: unknown[]): Promise<T[]> {
    this.asking.add(key);
    try {
      return (await vscode.commands.executeCommand<T[] | undefined>(command, ...parameters)) ?? [];
    } finally {
      this.asking.delete(key);
    }
  }

  /** Beside a native server, answers only where it finds nothing, as on a template's name. */
  private async asFallback<T>(
    command: string,
    document: vscode.TextDocument,
    position: vscode.Position,
    ours: () => vscode.ProviderResult<T>,
  ): Promise<T | null | undefined> {
    if (provides("definition", document.languageId)) return ours();
    const key = `${command} ${document.uri.toString()} ${position.line} ${position.character}`;
    if (this.asking.has(key) || mode("definition", document.languageId) === "off") return undefined;
    return (await this.others(key, command, document.uri, position)).length ? undefined : ours();
  }

  private registerOutlines(client: LanguageClient): void {
    if (!client.isRunning()) return;
    const feature = client.getFeature("textDocument/documentSymbol");
    for (const language of LANGUAGE_IDS) {
      if (!provides("outline", language)) {
        if (this.outlined.delete(language)) feature.unregister(language);
      } else if (!this.outlined.has(language)) {
        this.outlined.add(language);
        const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language }));
        feature.register({ id: language, registerOptions: { documentSelector } });
      }
    }
  }
}

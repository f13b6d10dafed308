// The symbol that a view is about. It stays that symbol when the view asks again after an edit.

import type * as vscode from "vscode";
import { activeEditor } from "./places";
import type { Definition, Place, Result } from "./results";
import type { Server } from "./server";
import { FileSnapshot } from "./snapshot";

type Answer = Result & { definitions: Definition[] };

export class Target {
  constructor(
    private readonly file: FileSnapshot,
    private readonly at: vscode.Position | Place,
    private known?: { root: string; symbol: string },
  ) {}

  static atCursor(): Target {
    const { document, selection } = activeEditor();
    return new Target(new FileSnapshot(document.uri), selection.active);
  }

  /** Asks by position. If that now names another symbol, asks by name. If the name is gone, it was renamed. */
  async ask<T extends Answer>(server: Server, command: string, options: object): Promise<T> {
    const located = await this.file.locate(this.at);
    const { line, character } = located?.position ?? {};
    const question = located && !located.isDeleted && { uri: located.uri.toString(), position: { line, character } };
    let answer = question ? await server.ask<T>(command, { ...options, ...question }) : undefined;
    const { known } = this;
    if (known && !answer?.definitions.some(({ symbol }) => symbol === known.symbol)) {
      const byName = await server.ask<T>(command, { ...options, ...known });
      if (byName.definitions.length) answer = byName;
    }
    const definition = answer?.definitions[0];
    if (!answer || !definition) {
      throw new Error(known ? `${known.symbol} is no longer defined.` : "There is no definition of this project under the cursor.");
    }
    this.known = { root: answer.root, symbol: definition.symbol };
    return answer;
  }
}

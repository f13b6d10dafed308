// The server's code lenses carry commands that only return data. This points them at our views.

import type { Middleware } from "vscode-languageclient/node";

const VIEWS: Record<string, string> = {
  "ragnav.records": "ragnav.editor.showRecords",
  "ragnav.whereUsed": "ragnav.editor.showUsesAt",
};

export const withOurViews: Middleware["provideCodeLenses"] = async (document, token, next) => {
  const lenses = await next(document, token);
  for (const { command } of lenses ?? []) {
    if (command) command.command = VIEWS[command.command] ?? command.command;
  }
  return lenses;
};

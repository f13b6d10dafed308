// Fits workspace symbols to VS Code's `#` picker.

import type * as vscode from "vscode";

/** Equal for two servers' reports of a symbol. They differ on an overload's line, and on `()` after a name. */
export function identity(symbol: vscode.SymbolInformation): string {
  return `${symbol.location.uri.toString()} ${symbol.name.replace(/\(.*/, "")}`;
}

/** The picker drops a name that does not match the whole query, so `Flask.run` needs more than `run`. */
export function qualified(symbol: vscode.SymbolInformation, query: string): vscode.SymbolInformation {
  const [, typedHolder, separator] = /^(.+?)(\.|::|\/)[^.:/]*$/.exec(query) ?? [];
  if (!separator) return symbol;
  const module = symbol.location.uri.path.replace(/\.\w+$/, "");
  const parts = `${module}.${symbol.containerName}.${symbol.name}`.split(/::|[./]/).filter(Boolean);
  const names = parts.map((_, index) => parts.slice(-index - 1).join(separator));
  symbol.name = names.slice(1).find((name) => isSubsequence(query, name)) ?? `${typedHolder}${separator}${symbol.name}`;
  return symbol;
}

function isSubsequence(query: string, name: string): boolean {
  const folded = name.toLowerCase();
  let next = 0;
  return [...query.toLowerCase()].every((letter) => (next = folded.indexOf(letter, next) + 1) > 0);
}

// The languages that the server analyses, and which of them have a native server here.
//
// The rule reads only the settings and the list of enabled extensions, so it never depends on timing.

import * as vscode from "vscode";
import LANGUAGES from "../../neovim/languages.json";

export type Feature = "definition" | "references" | "outline" | "symbols" | "hover" | "highlights";

export const LANGUAGE_IDS = LANGUAGES.flatMap((language) => language.vscode);

/** The name of the language's native server, if it has one. */
export function nativeServer(languageId: string): string | undefined {
  const chosen = vscode.workspace.getConfiguration("ragnav", { languageId }).get<string>("nativeServer");
  if (chosen === "absent") return undefined;
  const known = LANGUAGES.find((language) => language.vscode.includes(languageId))?.extensions ?? [];
  const enabled = known.map((id) => vscode.extensions.getExtension(id)).find(Boolean);
  return enabled?.id ?? (chosen === "present" ? "a native server" : undefined);
}

export function mode(feature: Feature, languageId?: string): string {
  return vscode.workspace.getConfiguration("ragnav.provide", languageId ? { languageId } : undefined).get(feature, "auto");
}

/** Whether RagNav gives the feature in full. */
export function provides(feature: Feature, languageId: string): boolean {
  const chosen = mode(feature, languageId);
  return chosen === "on" || (chosen === "auto" && !nativeServer(languageId));
}

/** Overrides the rule for one language, in the user's settings. */
export async function setNativeServer(languageId: string, isPresent: boolean): Promise<void> {
  const settings = vscode.workspace.getConfiguration("ragnav", { languageId });
  await settings.update("nativeServer", isPresent ? "present" : "absent", vscode.ConfigurationTarget.Global, true);
}

import process from "node:process";
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

export function activate() {
  vscode.commands.registerCommand("peer.start", async () => {
    const server = { command: process.env.TEST_BASEDPYRIGHT, args: ["--stdio"] };
    await new LanguageClient("peer", server, { documentSelector: [{ scheme: "file", language: "python" }] }).start();
    vscode.window.setStatusBarMessage("Native server running");
  });
}

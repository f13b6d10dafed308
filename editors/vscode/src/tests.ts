// Runs the server's test commands as tasks. No shell is involved, so a test's name stays one argument.

import { existsSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import { onPath } from "./locate";
import { uriOf } from "./places";
import type { TestCommand } from "./results";

interface PythonExtension {
  environments: { getActiveEnvironmentPath(folder: vscode.Uri): { path: string } };
}

/** Whether tests may run now. They see only saved files, so this offers to save. */
export async function mayRunTests(): Promise<boolean> {
  if (!vscode.workspace.isTrusted) throw new Error("Tests run the repository's code, so the workspace must be trusted first.");
  if (!vscode.workspace.textDocuments.some((document) => document.isDirty && !document.isUntitled)) return true;
  const question = "Tests see only what is saved. Save your changes first?";
  const chosen = await vscode.window.showWarningMessage(question, { modal: true }, "Save and Run", "Run Without Saving");
  return chosen === "Save and Run" ? vscode.workspace.saveAll() : Boolean(chosen);
}

/** Runs one command after another, each in a terminal of its own. */
export async function runTests(root: string, commands: TestCommand[]): Promise<void> {
  const scope = vscode.workspace.getWorkspaceFolder(vscode.Uri.parse(root)) ?? vscode.TaskScope.Workspace;
  for (const [index, { runner, cwd, argv }] of commands.entries()) {
    const [program = "", ...parameters] = argv;
    const folder = uriOf(root, cwd);
    const chosen = (program === "python" && python([folder, vscode.Uri.parse(root)])) || program;
    const execution = new vscode.ProcessExecution(chosen, parameters, { cwd: folder.fsPath });
    const name = commands.length > 1 ? `${runner} ${index + 1} of ${commands.length}` : runner;
    const task = new vscode.Task({ type: "ragnav", name }, scope, name, "RagNav", execution, []);
    task.presentationOptions = { clear: true, panel: vscode.TaskPanelKind.Dedicated };
    await finished(task);
  }
}

/** The commands as a POSIX shell takes them, from the root. */
export function commandLines(commands: TestCommand[]): string {
  const quoted = (word: string) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  return commands
    .map(({ cwd, argv }) => (cwd === "." ? argv.map(quoted).join(" ") : `(cd ${quoted(cwd)} && ${argv.map(quoted).join(" ")})`))
    .join("\n");
}

/** A task activates no environment: this finds the one chosen in the Python extension, or the project's own. */
function python(folders: [vscode.Uri, vscode.Uri]): string | undefined {
  const extension = vscode.extensions.getExtension<PythonExtension>("ms-python.python");
  if (extension?.isActive) return extension.exports.environments.getActiveEnvironmentPath(folders[0]).path;
  const program = process.platform === "win32" ? "Scripts/python.exe" : "bin/python";
  const own = folders.flatMap(({ fsPath }) => [".venv", "venv"].map((name) => join(fsPath, name, program)));
  return (process.env.VIRTUAL_ENV ? undefined : own.find(existsSync)) ?? onPath("python") ?? onPath("python3");
}

function finished(task: vscode.Task): Promise<void> {
  return new Promise((resolve, reject) => {
    const listener = vscode.tasks.onDidEndTask(({ execution }) => {
      if (execution.task.source !== task.source || execution.task.name !== task.name) return;
      listener.dispose();
      resolve();
    });
    vscode.tasks.executeTask(task).then(undefined, (error: Error) => {
      listener.dispose();
      reject(error);
    });
  });
}

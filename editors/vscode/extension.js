const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const server = { command: workspace.getConfiguration("hst").get("path"), args: ["lsp"] };
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "hst" }));
  client = new LanguageClient("hst", "hstlang", server, { documentSelector });
  return client.start();
};

exports.deactivate = () => client?.stop();

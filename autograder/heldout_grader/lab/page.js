// What `heldout lab` adds to JupyterLab's page. It needs no build: it uses only public commands.

const WELCOME = "Welcome.ipynb";
const STARTER = /^\*Double-click here[^*]*\*$/;
// As in Pandoc, a dollar sign after a space or before a digit closes no formula.
const MONEY = /(?<!\\)\$\d[^$]*(\s\$|\$\d)/;

while (!window.jupyterapp) await new Promise((resolve) => setTimeout(resolve, 20));
const app = window.jupyterapp;
const isNotebook = (panel) => Boolean(panel?.context?.model?.cells);
const notebooks = () => [...app.shell.widgets("main")].filter(isNotebook);

async function ask(route, body) {
  const { baseUrl, token } = app.serviceManager.serverSettings;
  const xsrf = document.cookie.match(/\b_xsrf=([^;]*)/)?.[1] ?? "";
  const response = await fetch(`${baseUrl}heldout/${route}`, {
    method: body ? "POST" : "GET",
    body: body && JSON.stringify(body),
    headers: { Authorization: `token ${token}`, "X-XSRFToken": xsrf },
  });
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  return response.json();
}

const save = (panel) => panel.context.model.dirty && panel.context.save();

// When two saves overlap, JupyterLab takes the first for someone else's change to the file.
function saveInTurn(context) {
  const original = context.save.bind(context);
  const saveNow = () => original();
  let last = Promise.resolve();
  context.save = () => (last = last.then(saveNow, saveNow));
}

async function refreshWelcome(welcome) {
  await Promise.allSettled(notebooks().filter((panel) => panel !== welcome).map(save));
  const { markdown } = await ask("welcome");
  welcome.toolbar.hide();
  const map = welcome.content.widgets.find((cell) => cell.model.id === "welcome");
  if (map && map.model.sharedModel.getSource() !== markdown) {
    map.model.sharedModel.setSource(markdown);
    await save(welcome);
  }
}

app.commands.addCommand("heldout:repair", {
  label: "Repair lesson",
  caption: "Put the lesson's own cells back and bring them up to date. Your answers are kept.",
  execute: async () => {
    const { context } = app.shell.currentWidget;
    const request = { path: context.path, notebook: context.model.toJSON() };
    const { message, notebook } = await ask("repair", request);
    if (notebook) {
      context.model.fromJSON(notebook);
      await context.save();
    }
    const options = { autoClose: 20000 };
    await app.commands.execute("apputils:notify", { message, options });
  },
});

function keepDollars(cell) {
  const isMoney = MONEY.test(cell.model.sharedModel.getSource());
  cell.renderer.node.classList.toggle("mathjax_ignore", isMoney);
}

// JupyterLab opens a double-clicked cell without a cursor, and takes what is typed for shortcuts.
function startWriting(notebook, cell) {
  if (cell.readOnly) return;
  notebook.mode = "edit";
  cell.editor.focus();
  if (STARTER.test(cell.model.sharedModel.getSource())) {
    const end = { line: 0, column: cell.editor.getLine(0).length };
    cell.editor.setSelection({ start: { line: 0, column: 0 }, end });
  }
}

const tended = new WeakSet();

function tendText(panel) {
  for (const cell of panel.content.widgets) {
    if (cell.model.type !== "markdown" || tended.has(cell)) continue;
    tended.add(cell);
    keepDollars(cell);
    cell.renderer.node.addEventListener("dblclick", () => {
      setTimeout(() => startWriting(panel.content, cell));
    });
    cell.model.contentChanged.connect(() => keepDollars(cell));
    // `progress()` and `solution()` read a written answer from the saved file.
    if (cell.model.getMetadata("nbgrader")?.solution) {
      cell.renderedChanged.connect(() => cell.rendered && save(panel));
    }
  }
}

async function tend(panel) {
  if (!isNotebook(panel)) return;
  if (!tended.has(panel)) {
    tended.add(panel);
    saveInTurn(panel.context);
    panel.content.modelContentChanged.connect(() => tendText(panel));
  }
  await panel.context.ready;
  tendText(panel);
  if (panel.context.path === WELCOME) await refreshWelcome(panel);
}

app.shell.layoutModified.connect(() => notebooks().filter((p) => !tended.has(p)).forEach(tend));
app.shell.currentChanged.connect((_, { newValue }) => tend(newValue));

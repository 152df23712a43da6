// Where marks go. Each waits in the browser's storage until the server has it.
"use strict";
const settings = JSON.parse(document.getElementById("settings").textContent);
const share = settings.share;
const prefix = `heldout ${share ? share.id : settings.desk} `;
const RETRY_MILLISECONDS = 2000;

function notice(text, trouble = false) {
  const line = document.getElementById("notice");
  line.textContent = text;
  line.className = trouble ? "trouble" : "";
}

class Refusal extends Error {}

async function ask(action, given = {}) {
  const reply = await fetch(`/${action}${location.search}`, { method: "POST", body: JSON.stringify(given) });
  if (reply.status === 400) throw new Refusal((await reply.json()).error);
  if (!reply.ok) throw new Error(`the server answered ${reply.status}`);
  return (await reply.json()).result;
}

// One entry for each answer, so that two tabs do not overwrite each other's.
const keyOf = (name, handle) => `${prefix}${name} ${handle}`;
const waitingKeys = () => Object.keys(localStorage).filter((key) => key.startsWith(prefix));
const stored = (key) => JSON.parse(localStorage.getItem(key));

// A private window forgets its storage when it is closed.
const askBeforeClosing = () => (window.onbeforeunload = (event) => event.preventDefault());

function saveMark(name, answer, mark) {
  const key = keyOf(name, answer.handle);
  const seen = stored(key)?.seen ?? answer.mark;
  localStorage.setItem(key, JSON.stringify({ name, handle: answer.handle, answer: answer.answer, seen, new: mark }));
  Object.assign(answer, { mark, changed: false });
  if (!share) return flush();
  notice("Kept in this browser. When you are done, press “Save marks”.");
  askBeforeClosing();
}

async function sendWaiting() {
  let upset = "";
  for (let key; (key = waitingKeys()[0]); ) {
    const sent = stored(key);
    try {
      if (!(await ask("mark", sent))) upset = "That answer or its mark changed meanwhile. Both marks are kept: choose one.";
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      // A busy gradebook is tried again. A mark that cannot be entered at all is not.
      if (error.message.startsWith("The gradebook")) throw error;
      upset = error.message;
    }
    const now = stored(key);
    if (now && JSON.stringify(now.new) !== JSON.stringify(sent.new)) localStorage.setItem(key, JSON.stringify({ ...now, seen: sent.new }));
    else localStorage.removeItem(key);
  }
  return upset;
}

let sending = null;
function flush() {
  sending ??= sendWaiting().then(
    (upset) => {
      sending = null;
      notice(upset || "Saved.", Boolean(upset));
      if (upset && question) show(question.name);
    },
    () => {
      sending = null;
      notice("Not saved yet, but kept in this browser. Run `heldout mark` again, and open the address that it prints.", true);
      setTimeout(flush, RETRY_MILLISECONDS);
    },
  );
  return sending;
}

function downloadMarks() {
  const marks = waitingKeys().map(stored);
  const file = new Blob([JSON.stringify({ desk: settings.desk, lesson: settings.lesson, marks })]);
  make("a", { href: URL.createObjectURL(file), download: `${share.label}-marks.json` }).click();
  window.onbeforeunload = null;
  notice(`Send that file, with its ${marks.length} marks, to the instructor.`);
}

// Strings become text. Only `innerHTML` takes markup, and only what the server has cleaned.
function make(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = Object.assign(document.createElement(name), properties);
  element.classList.add(...classes);
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

const button = (label, onclick) => make("button", { onclick }, label);
const number = (value) => String(Math.round(value * 100) / 100);

// One written question, an answer at a time.
const COMMENT_KEYS = "qwert";
let position = 0;
let editingRubric = false;

const current = () => question.answers[position];
const isOpen = (answer) => answer.changed || answer.conflicts.length > 0 || (scoreOf(answer.mark) === null && !answer.blank);

function scoreOf(mark) {
  if (!mark.items.length) return mark.points;
  const total = question.rubric.reduce((sum, item) => sum + (mark.items.includes(item.id) ? item.points : 0), 0);
  return Math.min(Math.max(total, 0), question.points);
}

function change(parts, redraw = true) {
  saveMark(question.name, current(), { ...current().mark, ...parts });
  if (redraw) draw();
}

function toggle(item) {
  if (!item) return;
  const items = current().mark.items;
  change({ items: items.includes(item.id) ? items.filter((id) => id !== item.id) : [...items, item.id], points: null });
}

function fullMarks() {
  const items = question.rubric.filter((item) => item.points > 0).map((item) => item.id);
  const whole = Math.abs(scoreOf({ items, points: 0 }) - question.points) < 0.01;
  change(whole ? { items, points: null } : { items: [], points: question.points });
}

function move(step) {
  position = (position + step + question.answers.length) % question.answers.length;
  draw();
}

function nextOpen() {
  const ahead = [...question.answers.slice(position + 1), ...question.answers.slice(0, position)];
  const found = ahead.find(isOpen);
  if (found) position = question.answers.indexOf(found);
  draw();
}

// In the order of first use, so that a comment keeps its key.
function usedComments() {
  const inUse = new Set(question.answers.map((answer) => answer.mark.comment.trim()).filter(Boolean));
  question.comments = [...new Set([...(question.comments ?? []), ...inUse])].filter((text) => inUse.has(text));
  return question.comments;
}

function reuse(text) {
  const own = current().mark.comment;
  if (text) change({ comment: own.includes(text) ? own.replace(text, "").trim() : `${own}\n\n${text}`.trim() });
}

function writtenKey(event) {
  const action = {
    Enter: nextOpen,
    ArrowRight: () => move(1),
    ArrowLeft: () => move(-1),
    0: () => change({ items: [], points: 0 }),
    f: fullMarks,
    c: () => document.getElementById("comment").focus(),
  }[event.key];
  if (action) action();
  else if (/^[1-9]$/.test(event.key)) toggle(question.rubric[event.key - 1]);
  else if (COMMENT_KEYS.includes(event.key)) reuse(usedComments()[COMMENT_KEYS.indexOf(event.key)]);
  else return;
  event.preventDefault();
}

function rubricEditor() {
  const items = structuredClone(question.rubric);
  const row = (item) =>
    make("div.row", {},
      make("input.wide", { value: item.text, ariaLabel: "Item", oninput: (e) => (item.text = e.target.value) }),
      make("input", { type: "number", step: "any", value: item.points, ariaLabel: "Points", oninput: (e) => (item.points = Number(e.target.value)) }));
  const rows = make("div", {}, items.map(row));
  const add = () => rows.append(row(items[items.push({ id: crypto.randomUUID().slice(0, 8), text: "", points: 0 }) - 1]));
  const leave = () => ((editingRubric = false), draw());
  const save = () => ((editingRubric = false), act("edit_rubric", { items: items.filter((item) => item.text.trim()) }));
  return [
    rows,
    make("p.faint", {}, "New points apply to everyone. Points may be negative. Empty an item's text to delete it."),
    make("div.row", {}, button("Add an item", add), button("Save rubric", save), button("Cancel", leave)),
  ];
}

function choice(key, text, pressed, onclick, aside = "") {
  return make("button.choice", { onclick, ariaPressed: String(pressed) }, key && make("kbd", {}, key), make("span", {}, text), aside);
}

function marking(answer) {
  const { items, comment } = answer.mark;
  const typed = (event) => event.target.reportValidity() && change({ items: [], points: event.target.value === "" ? null : Number(event.target.value) });
  return [
    question.rubric.map((item, n) => choice(n < 9 && String(n + 1), question.asked[answer.variant].items[n], items.includes(item.id), () => toggle(item), make("b", {}, number(item.points)))),
    make("div.row", {},
      button([make("kbd", {}, "f"), " Full"], fullMarks),
      button([make("kbd", {}, "0"), " None"], () => change({ items: [], points: 0 })),
      make("input", { type: "number", min: 0, max: question.points, step: "any", value: scoreOf(answer.mark) ?? "", ariaLabel: "Points", onchange: typed }),
      !share && button("Edit rubric", () => ((editingRubric = true), draw()))),
    make("textarea", { id: "comment", rows: 2, maxLength: 5000, placeholder: "Comment (c, then Esc)", value: comment, oninput: (e) => change({ comment: e.target.value }, false) }),
    usedComments().slice(0, 20).map((text, n) => choice(COMMENT_KEYS[n], text, comment.includes(text), () => reuse(text))),
  ].flat();
}

function conflict(answer, other, index) {
  const settle = (take) => () => act("settle", { handle: answer.handle, number: index, take });
  const score = scoreOf(other.mark);
  return make("div.verdict.wrong", {},
    make("strong", {}, `${other.by || "Another mark"}: ${score === null ? "no points" : number(score)} of ${question.points}. `),
    `${other.cause} ${other.mark.comment && `“${other.mark.comment}”`}`,
    !share && make("div.row", {}, button("Take that mark", settle(true)), button("Keep this one", settle(false))));
}

function writtenView() {
  const answer = current();
  if (!answer) return [make("p", {}, "Nobody's answer could be read.")];
  const done = question.answers.filter((each) => !isOpen(each)).length;
  const score = scoreOf(answer.mark) ?? (answer.blank ? 0 : null);
  const asked = question.asked[answer.variant];
  return [
    make("progress", { value: done, max: question.answers.length }),
    make("div.faint", {}, `${done} of ${question.answers.length} marked. Enter goes to the next that is not; ← and → go through all.`),
    make("div.panes", {},
      make("div", {},
        make("section", { id: "answer" },
          make("div.heading", {},
            make("b", {}, `Answer ${position + 1}`, make("span.label", {}, answer.label && ` · ${answer.label}`)),
            make(`span.badge.${score === null ? "written" : "right"}`, {}, score === null ? "Not marked yet" : `${number(score)} of ${question.points}`)),
          make("div", { innerHTML: answer.html }),
          answer.changed && make("div.verdict.wrong", {}, "This answer has changed since it was marked."),
          answer.conflicts.map((other, index) => conflict(answer, other, index)),
          make("div.row", {}, button("← Back", () => move(-1)), button("Next →", () => move(1)), button("Next unmarked", nextOpen))),
        askedView(asked, "Model answer")),
      make("section", {}, make("b", {}, "Rubric"), editingRubric ? rubricEditor() : marking(answer))),
  ];
}

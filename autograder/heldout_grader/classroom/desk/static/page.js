// The menu, and which view is shown. With no question, that is who needs attention.
let overview = null;
let question = null;

function menu() {
  const link = (exercise) => {
    const shown = exercise.name === question?.name;
    if (shown && question.written) Object.assign(exercise, { open: question.answers.filter(isOpen).length, conflicts: 0 });
    const count = exercise.dropped ? 0 : exercise.open + exercise.conflicts;
    const title = make(exercise.dropped ? "span.dropped" : "span", {}, exercise.title.replaceAll("`", ""));
    return choice("", title, shown, () => show(exercise.name), count > 0 && make(`span.badge.${exercise.written ? "written" : "blank"}`, {}, count));
  };
  const part = (heading, written) => {
    const exercises = overview.exercises.filter((exercise) => exercise.written === written);
    return exercises.length ? [make("div.kicker", {}, heading), ...exercises.map(link)] : [];
  };
  const waiting = overview.attention.length;
  const attention = [make("div.kicker", {}, "Class"), choice("", "Needs attention", !question, () => show(null), waiting > 0 && make("span.badge.wrong", {}, waiting))];
  return [...part("Written", true), ...(share ? [] : attention), ...part("Checked", false)];
}

function questionView() {
  const heading = make("div.heading", {},
    make("h2", {}, `${question.title.replaceAll("`", "")} (${question.points} point${question.points === 1 ? "" : "s"})`),
    !share && button(question.dropped ? "Count it again" : "Drop this exercise", () => act("drop", { dropped: !question.dropped })));
  if (question.dropped) return [heading, make("p", {}, "It counts for nobody, and totals are out of the rest. Its marks are kept.")];
  return [heading, ...(question.written ? writtenView() : checkedView())];
}

function draw() {
  document.getElementById("view").replaceChildren(...(question ? questionView() : attentionView()));
  document.getElementById("menu").replaceChildren(...menu());
}

async function show(name) {
  const place = question?.name === name && question.answers?.[position]?.handle;
  if (share) question = share.questions.find((each) => each.name === name);
  else {
    await sending;
    [overview, question] = await Promise.all([ask("overview"), name && ask("question", { name })]);
  }
  if (question?.written) position = Math.max(question.answers.findIndex(place ? (answer) => answer.handle === place : isOpen), 0);
  editingRubric = false;
  draw();
}

async function act(action, given) {
  try {
    await sending;
    const result = await ask(action, ["clear", "share", "merge"].includes(action) ? given : { name: question.name, ...given });
    await show(question?.name ?? null);
    notice(action === "share" ? `Send each assistant one of: ${result.join(", ")}` : (result ?? "Saved."));
  } catch (error) {
    notice(error instanceof Refusal ? error.message : "That was not done, since the server does not answer. Run `heldout mark` again.", true);
  }
}

function tools() {
  if (share) return [button("Save marks", downloadMarks)];
  const hide = (hidden) => {
    document.body.classList.toggle("anonymous", hidden);
    localStorage.setItem("heldout hides names", hidden ? "yes" : "");
  };
  const hidden = Boolean(localStorage.getItem("heldout hides names"));
  hide(hidden);
  const count = make("input", { type: "number", min: 1, value: 2, ariaLabel: "Assistants" });
  const files = make("input", { type: "file", multiple: true, hidden: true, accept: ".json" });
  files.onchange = async () => {
    for (const file of files.files) await act("merge", { text: await file.text(), name: file.name });
    files.value = "";
  };
  return [
    make("label.row", {}, make("input", { type: "checkbox", checked: hidden, onchange: (e) => (hide(e.target.checked), e.target.blur()) }), "Hide names"),
    make("div.row", {}, button("Share among", () => act("share", { count: Number(count.value) })), count),
    make("div.row", {}, button("Merge assistants' marks", () => files.click()), files),
  ];
}

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("input, textarea");
  if (typing && event.key === "Escape") return editingRubric ? event.target.blur() : draw();
  if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
  if (question?.written && !question.dropped && !editingRubric && current()) writtenKey(event);
});

async function begin() {
  document.getElementById("tools").append(...tools());
  if (share) {
    for (const { name, answers } of share.questions)
      for (const answer of answers) {
        const kept = stored(keyOf(name, answer.handle));
        if (kept) Object.assign(answer, { mark: kept.new, changed: false });
      }
    if (waitingKeys().length) askBeforeClosing();
    overview = { attention: [], exercises: share.questions.map((each) => ({ ...each, open: each.answers.length, conflicts: 0 })) };
  } else {
    if (waitingKeys().length) await flush();
    overview = await ask("overview");
  }
  const written = overview.exercises.filter((exercise) => exercise.written && !exercise.dropped);
  await show((written.find((exercise) => exercise.open + exercise.conflicts) ?? written[0] ?? overview.exercises[0]).name);
}

begin();

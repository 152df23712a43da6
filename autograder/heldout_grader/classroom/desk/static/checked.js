// The wrong answers to a checked exercise, in groups, and the students who need attention.
function askedView(asked, heading) {
  return make("section", {},
    make("b", {}, "Question"), make("div.question", { innerHTML: asked.question }),
    make("b", {}, heading), make("div.question", { innerHTML: asked.model }));
}

function groupView(group) {
  const rule = (points) => act("rule", { signs: group.signs, points });
  const part = (event) => event.target.reportValidity() && rule(event.target.value === "" ? null : Number(event.target.value));
  const count = group.labels.length;
  return make("section.group", {},
    make("div.heading", {},
      make("b", {}, `${count} student${count === 1 ? "" : "s"}`),
      group.points !== null && make("span.badge.right", {}, `Given ${number(group.points)} of ${question.points}`)),
    make("div", { innerHTML: group.message }),
    group.examples.map(([times, code]) => make("div", {}, make("div", { innerHTML: code }), count > 1 && make("div.faint", {}, `× ${times}`))),
    group.more > 0 && make("div.faint", {}, `And ${group.more} other ways of writing it.`),
    group.asked && make("details", {}, make("summary", {}, "What the first of them was asked"), askedView(group.asked, "Solution")),
    make("details.label", {}, make("summary", {}, "Who"), group.labels.join(", ")),
    make("div.row", {},
      button("Accept", () => rule(question.points)), "or give",
      make("input", { type: "number", min: 0, max: question.points, step: "any", value: group.points ?? "", ariaLabel: "Part marks", onchange: part }),
      group.points !== null && button("Undo", () => rule(null))));
}

function checkedView() {
  const groups = question.groups.length ? question.groups.map(groupView) : make("section", {}, "Nobody gave a wrong answer.");
  return [make("div.panes", {}, make("div", {}, groups), askedView(question.asked[""], "Solution"))];
}

function attentionView() {
  const row = (student) =>
    make("section", {},
      make("div.heading", {}, make("b", {}, make("span.label", {}, student.label)), button("Clear", () => act("clear", { handle: student.handle }))),
      make("div", { innerHTML: student.html }));
  return [make("h1", {}, "Who needs attention"), ...overview.attention.map(row), overview.attention.length ? "" : make("p", {}, "Nobody.")];
}

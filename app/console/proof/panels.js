// What a guard shows: its alarms, its receipt and its witness. All text is set as text.

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

const paragraph = (text, className = "") => text && element("p", { className }, text),
  button = (label, onclick, className = "") =>
    element("button", { type: "button", className, onclick }, label),
  row = (...buttons) => element("div", { className: "row" }, ...buttons);

function counted(number, one, many = `${one}s`) {
  return `${number.toLocaleString("en")} ${number === 1 ? one : many}`;
}

// Replaces only what has changed, and keeps the keyboard's focus within.
function fill(parent, ...children) {
  children = children.filter(Boolean);
  const hadFocus = parent.contains(document.activeElement);
  children.forEach((child, i) => {
    const old = parent.children[i];
    if (!old) parent.append(child);
    else if (!old.isEqualNode(child)) old.replaceWith(child);
  });
  while (parent.children.length > children.length) parent.lastElementChild.remove();
  if (hadFocus && !parent.contains(document.activeElement)) {
    parent.tabIndex = -1;
    parent.focus({ preventScroll: true });
  }
}

// A button that asks before it takes a grave step. The answer that Enter gives is "no".
function graveButton(label, question, step) {
  return button(label, () => {
    const dialog = element(
      "dialog",
      { ariaLabel: label, onclose: () => (dialog.remove(), dialog.returnValue && step()) },
      paragraph(question),
      element(
        "form",
        { method: "dialog", className: "row end" },
        element("button", { value: "", autofocus: true }, "Cancel"),
        element("button", { value: "yes", className: "grave" }, label),
      ),
    );
    document.body.append(dialog);
    dialog.showModal();
  });
}

function saveButton(label, name, receipts) {
  return button(label, () => {
    const href = URL.createObjectURL(new Blob([receipts().join("\n"), "\n"]));
    element("a", { download: `${name}.txt`, href }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
}

const saveReceipt = (guard) =>
  guard.log.mark?.receipt &&
  saveButton("Save my receipt", `${guard.name} receipt`, () => [guard.log.mark.receipt]);

const leaveButton = (guard) =>
  graveButton(
    "Stop witnessing",
    "Stop being a witness? Play goes on without you, and every audit will mention it.",
    () => guard.leave(),
  );

// What the player must see at once, if anything.
function alarmOf(guard) {
  const { name, distrust, stopped, trouble } = guard;
  const alarm = (heading, text, ...buttons) =>
    element(
      "div",
      { className: "alarm", role: "alert" },
      element("h2", {}, heading),
      paragraph(text),
      paragraph(guard.refusal),
      buttons.some(Boolean) && row(...buttons),
    );
  if (distrust)
    return alarm(
      `The log of “${name}” has been changed`,
      `${distrust} The host may only have restored a backup, so ask what happened before you ` +
        `play on.${guard.log.mark?.receipt ? " Your receipt proves what was there before." : ""}`,
      saveReceipt(guard),
      graveButton(
        "Accept the changed log",
        "Go on from the log as it now is? Do so only if the players agree. Your old receipt is kept.",
        () => guard.acceptLog(),
      ),
    );
  if (stopped)
    return alarm(
      `This browser has stopped witnessing “${name}”`,
      stopped.message,
      stopped.remedy === "go on" && button("Go on", () => guard.join({ goOn: true })),
      stopped.remedy === "join" && button("Join again", () => guard.join()),
      leaveButton(guard),
    );
  if (trouble && guard.isWitness && !guard.isFinished)
    return alarm(`This browser cannot witness “${name}” just now`, trouble);
}

function receiptPanel(guard) {
  const { log, broken, distrust, trouble } = guard,
    n = log.mark?.receipt?.split(":")[3];
  let state = guard.hasLooked ? "The server has given no receipt yet." : "Asking for one…";
  if (n) state = `This browser holds the host’s signed receipt for entries 1 to ${n}.`;
  return [
    element("h3", {}, "Your receipt"),
    paragraph(state),
    paragraph(
      distrust
        ? "The server’s log no longer agrees with it."
        : "Each time that it looks at the game, it checks that nothing it saw before has changed, " +
            "and warns you if it has. A saved receipt lets you check an export later.",
    ),
    paragraph(trouble, "callout bad"),
    row(
      saveReceipt(guard),
      broken.length > 0 &&
        saveButton("Save the broken receipts", `${guard.name} broken receipts`, () => guard.broken),
    ),
  ];
}

const LIMITS = {
  page:
    "This page’s script comes from the host, so it cannot protect you against that host. For " +
    "that, witness with a saved checker that you got from someone else.",
  file: "The log will say that you witness from a saved file. That is only this file’s own claim.",
};

function witnessPanel(guard) {
  const { isWitness, isFinished, player } = guard,
    isHalted = guard.stopped || guard.distrust || guard.trouble;
  let state = paragraph(
    "A witness adds a secret share of its own to every fair throw, so that no one can foresee " +
      "the dice. Your secret stays in this browser.",
  );
  if (guard.isBusy) state = paragraph("One moment…", "callout");
  else if (isWitness && isHalted) state = paragraph("This browser has stopped.", "callout bad");
  else if (isWitness && isFinished)
    state = paragraph("The campaign has ended, so there is nothing to witness.", "callout");
  else if (isWitness) state = paragraph(`This browser is a witness, as ${player}.`, "callout good");
  const join = button("Make this browser a witness", () => guard.join(), "main"),
    control = isWitness ? leaveButton(guard) : join;
  control.disabled = guard.isBusy || !guard.hasLooked;
  return [
    element("h3", {}, "Witness the dice"),
    state,
    paragraph(
      "While you are a witness, everyone’s fair dice wait whenever this page is shut or your " +
        "device is asleep. To leave for good, press “Stop witnessing” here.",
    ),
    paragraph(LIMITS[guard.runsIn], "faint"),
    paragraph(guard.refusal, "callout bad"),
    row(control),
  ];
}

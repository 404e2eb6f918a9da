// Says what a check of an export has proved, and what it has not.

const WITNESS_KINDS = new Map([
  ["command", "Decklog’s command"],
  ["page", "a script in the host’s page"],
  ["file", "the saved file"],
]);

function verdictOn(name, { log, covered, failure }) {
  const callout = (tone, heading, ...lines) =>
    element(
      "div",
      { className: `callout verdict ${tone}` },
      element("h3", {}, heading),
      ...lines.map((line) => paragraph(line)),
    );
  if (failure)
    return [
      callout(
        "bad",
        `“${name}” FAILS`,
        `${failure.where}: ${failure.why}.`,
        adviceOn(failure, log),
      ),
    ];
  const { fair, table, sealed } = log.count;
  const list = (heading, items) =>
    items.some(Boolean) &&
    element(
      "div",
      {},
      element("h3", {}, heading),
      element("ul", {}, ...items.map((item) => item && element("li", {}, item))),
    );
  return [
    callout(
      "good",
      `“${name}” passes`,
      `It has ${counted(log.head, "entry", "entries")}, of which ${sealed} sealed, with ` +
        `${counted(fair, "fair throw")} and ${table} typed in.`,
    ),
    list("Worth knowing", remarksOn(log)),
    list("What that proves", proved(log, covered)),
    list("What it does not prove", notProved(log, covered)),
  ];
}

function adviceOn({ where, why }, log) {
  if (where !== "A receipt")
    return log.first
      ? "The file is damaged or has been altered. Ask for another, and keep this one."
      : "Choose an export, which is saved under Proof on a game’s Dice screen.";
  if (why.startsWith("the log stops short"))
    return "Either this export is older than the receipt, or the log has been cut short.";
  if (why.startsWith("the log has been")) return "Keep both: the host signed for a different log.";
  return "The log itself is consistent. See that you have all of the right receipt.";
}

const numbered = (ns) =>
  `${ns.length > 1 ? "entries" : "entry"} ${ns.slice(0, 20).join(", ")}` +
  (ns.length > 20 ? ` and ${ns.length - 20} more` : "");

function remarksOn({ first, witnesses, doubts, rewinds, waiting }) {
  return [
    first.practice && "It is a practice campaign, whose dice anyone can foresee.",
    first.parent && "It is a branch of another campaign. Its opening position is the host’s word.",
    ...witnesses.map(({ name, n, throws, runsIn }) => {
      const kind = WITNESS_KINDS.get(runsIn);
      return (
        `${name} became a witness at entry ${n}, and had a share in ${counted(throws, "throw")} ` +
        `that can be read here. ${kind ? `It claimed to be ${kind}.` : "Its kind is not known."}`
      );
    }),
    ...[...doubts]
      .sort((a, b) => a - b)
      .map(
        (n) => `The request at entry ${n} was cancelled or lost: a throw may have been made twice.`,
      ),
    rewinds.length &&
      `The game was rewound at ${numbered(rewinds)}: a throw may have been made twice.`,
    waiting && `The request at entry ${waiting} has not been answered.`,
  ];
}

function proved({ first, count, doubts, rewinds }, covered) {
  const isInDoubt = doubts.size || rewinds.length;
  return [
    "Each entry follows from the one before it.",
    count.fair &&
      (count.sealed
        ? "Each fair throw follows from numbers that were fixed beforehand, except after a sealed " +
          "entry in the same side’s secrets."
        : "Each fair throw follows from numbers that were fixed beforehand."),
    covered && `Entries 1 to ${covered} have not changed since you got the receipt.`,
    count.witnessed &&
      !first.practice &&
      `No one could foresee${isInDoubt ? "" : " or steer"} a witnessed throw` +
        `${isInDoubt ? " that answered its first request" : ""}, unless the host and every ` +
        "witness acted together, or the host controlled the witnesses.",
  ];
}

function notProved({ head, count, witnesses, doubts, rewinds }, covered) {
  return [
    "That the rules called for these throws, or gave these results. This file does not run the " +
      "rules. Decklog’s own audit does.",
    !covered &&
      "That the host did not cut off the end, or rebuild the whole log. A receipt shows that.",
    covered && covered < head && `That nothing after entry ${covered} was changed or cut off.`,
    count.fair > count.witnessed && "That the host did not look ahead at throws with no witness.",
    (doubts.size || rewinds.length) && "Anything about a throw that may have been made twice.",
    witnesses.length &&
      "Which kind each witness was, or who ran it. That is its own claim, as the host recorded it.",
    witnesses.some(({ runsIn }) => runsIn === "page") &&
      "That a witness in the host’s page was independent of the host, who sent its script.",
    count.sealed && "The dice in sealed entries, until they are opened.",
    count.table && "That a typed die really showed what was typed.",
    "That the host did not read anyone’s secrets, or stop the game on seeing a result.",
    "Who gave each order, or when. That is the host’s word.",
  ];
}

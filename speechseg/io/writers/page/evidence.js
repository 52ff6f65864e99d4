// Why there is, or is not, a break before a sentence.
const EVIDENCE_TITLES = { wording: "Wording", topic: "Topic", pauses: "Pauses", f0: "Pitch", intensity: "Loudness" };

function drawEvidence(edition, word) {
  const { isInside, chance, explanation } = edition.sentenceOf(word);
  const reason = edition.fixedBy(word) || (isInside ? "Your break, inside a sentence" : "");
  const verdict = `${edition.opens(word) ? "A break" : "No break"} before this: chance ${percent(chance)}`;
  const contributions = reason ? [] : Object.entries(explanation?.contributions ?? {});
  byId("verdict").textContent = reason || verdict;
  byId("evidence").replaceChildren(...contributions.map(([kind, share]) => evidenceRow(kind, share)));
  byId("evidence-note").hidden = !contributions.length;
}

function evidenceRow(kind, share) {
  const points = Math.round(100 * share);
  const bar = make("dd", {}, `${points < 0 ? "−" : points > 0 ? "+" : ""}${Math.abs(points)}`);
  bar.style.setProperty("--from", `${50 + Math.min(0, 50 * share) - 0.3}%`);
  bar.style.setProperty("--to", `${50 + Math.max(0, 50 * share) + 0.3}%`);
  bar.style.setProperty("--tint", points < 0 ? "var(--against)" : "var(--break)");
  return make("div", {}, make("dt", {}, EVIDENCE_TITLES[kind]), bar);
}

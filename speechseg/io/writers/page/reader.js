const EVIDENCE_TITLES = { wording: "Wording", topic: "Topic", pauses: "Pauses", f0: "Pitch", intensity: "Loudness" };
const LEAD_IN = 0.1;

const byId = (id) => document.getElementById(id);
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const percent = (share) => `${Math.round(100 * share)}%`;

const { transcript, explanation } = JSON.parse(byId("data").textContent);
const breaks = new Breaks(transcript, explanation);
const [text, player, slider] = ["text", "player", "length"].map(byId);
const timeline = new Timeline(byId("timeline"), byId("overview"), breaks, explanation, (index) => {
  select(index, { reveals: true });
  seek(index);
});
let current = 0;
let saved = breaks.asText();
let shown = new Map();

const views = breaks.sentences.map((sentence, index) => {
  const gap = make("button", { className: "gap", tabIndex: -1, hidden: index === 0 });
  const words = make("span", { className: "sentence", tabIndex: -1, dir: "auto", textContent: sentence.text });
  const label = breaks.label(index) && make("span", { className: "speaker", textContent: breaks.label(index) });
  gap.ariaLabel = "Paragraph break";
  gap.onclick = () => toggle(index);
  words.onclick = () => {
    if (!getSelection().isCollapsed) return;
    select(index);
    play(index);
  };
  return { gap, words, nodes: [gap, label, words, " "] };
});

// Only paragraphs that changed are built again, which keeps an edit quick in a long recording.
function render() {
  const hadFocus = text.contains(document.activeElement);
  const top = views[current].words.getBoundingClientRect().top;
  const wanted = new Map(breaks.paragraphs().map((range) => [String(range), range]));
  for (const [key, paragraph] of shown) if (!wanted.has(key)) paragraph.remove();
  const next = new Map();
  let before = null;
  for (const [key, [first, stop]] of wanted) {
    const paragraph = shown.get(key) ?? make("p");
    if (!shown.has(key)) {
      paragraph.append(...views.slice(first, stop).flatMap(({ nodes }) => nodes));
      if (before) before.after(paragraph);
      else text.prepend(paragraph);
      for (let index = first; index < stop; index++) describeGap(index);
    }
    next.set(key, (before = paragraph));
  }
  if (shown.size && hadFocus) {
    views[current].words.focus({ preventScroll: true });
    scrollBy(0, views[current].words.getBoundingClientRect().top - top);
  }
  shown = next;
  const evidence = transcript.evidence.join(", ").replace(/, (?!.*,)/, " and ");
  const edits = breaks.edits.size ? ` · ${breaks.edits.size} edited` : "";
  byId("summary").textContent = `${shown.size} paragraph${shown.size > 1 ? "s" : ""}, from ${evidence}${edits}`;
  byId("undo").disabled = !breaks.history.length;
  showCurrent();
}

function describeGap(index) {
  const { gap } = views[index];
  const isEdited = breaks.edits.has(index);
  gap.ariaPressed = String(breaks.opens(index));
  gap.classList.toggle("edited", isEdited);
  gap.dataset.note = breaks.isFixed(index) ? "speaker" : percent(breaks.chance(index)) + (isEdited ? " yours" : "");
  gap.title = breaks.isFixed(index) ? "Another speaker" : `Chance of a break: ${percent(breaks.chance(index))}`;
}

function showCurrent() {
  const isFixed = breaks.isFixed(current);
  const verdict = `${breaks.opens(current) ? "A break" : "No break"} before this`;
  const reason = current ? "Another speaker begins" : "The recording begins";
  byId("verdict").textContent = isFixed ? reason : `${verdict}: chance ${percent(breaks.chance(current))}`;
  Object.assign(byId("toggle"), { hidden: isFixed, textContent: breaks.opens(current) ? "Join" : "Split" });
  const contributions = isFixed ? [] : Object.entries(explanation?.contributions ?? {});
  byId("evidence").replaceChildren(...contributions.map(([kind, shares]) => evidenceRow(kind, shares[current - 1])));
  byId("evidence-note").hidden = !contributions.length;
  drawTimeline();
}

function evidenceRow(kind, share) {
  const points = Math.round(100 * share);
  const bar = make("dd", { textContent: `${points < 0 ? "−" : points > 0 ? "+" : ""}${Math.abs(points)}` });
  bar.style.setProperty("--from", `${50 + Math.min(0, 50 * share) - 0.3}%`);
  bar.style.setProperty("--to", `${50 + Math.max(0, 50 * share) + 0.3}%`);
  bar.style.setProperty("--tint", points < 0 ? "var(--against)" : "var(--break)");
  const row = make("div");
  row.append(make("dt", { textContent: EVIDENCE_TITLES[kind] }), bar);
  return row;
}

function drawTimeline() {
  timeline.draw(player.paused ? timeline.starts[current] : player.currentTime, current);
}

function select(index, { reveals = false, focuses = false } = {}) {
  const old = views[current].words;
  current = Math.max(0, Math.min(views.length - 1, index));
  const { words } = views[current];
  const keepsFocus = document.activeElement === old;
  Object.assign(old, { tabIndex: -1, ariaCurrent: null });
  Object.assign(words, { tabIndex: 0, ariaCurrent: "true" });
  if (focuses || keepsFocus) words.focus({ preventScroll: true });
  if (reveals) words.scrollIntoView({ block: "nearest" });
  showCurrent();
}

function toggle(index) {
  if (index !== current && player.paused) seek(index);
  select(index, { focuses: text.contains(document.activeElement) });
  breaks.toggle(index);
  render();
}

function undo() {
  if (!breaks.history.length) return;
  const index = breaks.undo();
  render();
  describeGap(index);
  select(index, { reveals: true });
}

function slide(stop) {
  slider.value = breaks.stop = Math.max(0, Math.min(breaks.stops.length - 1, stop));
  render();
}

function seek(index) {
  if (player.src) player.currentTime = Math.max(0, timeline.starts[index] - LEAD_IN);
}

function play(index) {
  seek(index);
  resume();
}

function resume() {
  // A play that a pause overtakes is rejected, and is no fault.
  if (player.src) player.play().catch(() => {});
}

function move(index) {
  select(index, { reveals: true, focuses: true });
  seek(current);
}

function paragraphStep(step) {
  let index = current + step;
  while (views[index] && !breaks.opens(index)) index += step;
  return views[index] ? index : current;
}

function save(suffix, type, content) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  make("a", { href, download: transcript.id.split("/").at(-1) + suffix }).click();
  saved = breaks.asText();
}

function useAudio(blob) {
  Object.assign(player, { src: URL.createObjectURL(blob), hidden: false });
  byId("audio-choice").hidden = true;
}

const KEYS = {
  ArrowLeft: () => move(current - 1),
  ArrowRight: () => move(current + 1),
  ArrowUp: () => move(paragraphStep(-1)),
  ArrowDown: () => move(paragraphStep(1)),
  Enter: () => play(current),
  " ": () => (player.paused ? resume() : player.pause()),
  b: () => toggle(current),
  u: undo,
  "[": () => slide(breaks.stop - 1),
  "]": () => slide(breaks.stop + 1),
};
document.addEventListener("keydown", (event) => {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const isModified = (event.ctrlKey || event.metaKey || event.altKey) && !"[]".includes(key);
  const ownKeys = event.target.matches("input, audio") ? /^(Arrow|Enter| )/ : /^(Enter| )/;
  const isTheControlsOwn = event.target.matches("input, audio, button, summary") && ownKeys.test(key);
  if (!Object.hasOwn(KEYS, key) || isModified || event.metaKey || isTheControlsOwn) return;
  event.preventDefault();
  KEYS[key]();
});

player.ontimeupdate = player.onseeked = () => {
  const index = timeline.sentenceAt(player.currentTime + LEAD_IN + 0.01);
  if (timeline.starts[index] === timeline.starts[current]) return drawTimeline();
  // The text follows the voice, unless the reader has scrolled away.
  const { top, bottom } = views[current].words.getBoundingClientRect();
  select(index, { reveals: player.paused || Math.abs(index - current) > 1 || (bottom > 0 && top < innerHeight) });
};
Object.assign(slider, { max: breaks.stops.length - 1, value: breaks.stop, oninput: () => slide(Number(slider.value)) });
byId("length-control").hidden = breaks.stops.length < 2;
byId("toggle").onclick = () => toggle(current);
byId("undo").onclick = undo;
byId("save-text").onclick = () => save(".txt", "text/plain", breaks.asText());
byId("save-json").onclick = () => save(".json", "application/json", breaks.asJson());
byId("audio-file").onchange = ({ target }) => target.files.length && useAudio(target.files[0]);
addEventListener("resize", drawTimeline);
addEventListener("beforeunload", (event) => breaks.edits.size && breaks.asText() !== saved && event.preventDefault());
// The audio comes last in the file, so that the text shows first.
addEventListener("DOMContentLoaded", () => {
  const pieces = [...document.querySelectorAll('script[type="audio/mpeg"]')].map((piece) => {
    const binary = atob(piece.textContent);
    const bytes = new Uint8Array(binary.length);
    for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
    piece.remove();
    return new Blob([bytes]);
  });
  if (pieces.length) useAudio(new Blob(pieces, { type: "audio/mpeg" }));
  else byId("audio-choice").hidden = !timeline.isTimed;
});

render();
select(0);

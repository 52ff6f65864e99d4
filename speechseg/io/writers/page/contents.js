// The title, the line under it, and the list of chapters.

function drawHeader(edition, isCorrected) {
  const { recording, chapters, paragraphs, title } = edition;
  document.title = byId("title").textContent = title;
  const facts = [
    recording.isTimed && `${Math.max(1, Math.round(recording.duration / 60))} min`,
    chapters.length && counted(chapters.length, "chapter"),
    counted(paragraphs.length, "paragraph"),
  ];
  const evidence = recording.transcript.evidence.join(", ").replace(/, (?!.*,)/, " and ");
  byId("summary").replaceChildren(
    facts.filter(Boolean).join(" · "),
    make("span", { className: "editing" }, `, from ${evidence}`),
    make("span", { className: "screen" }, isCorrected && " · with your corrections"),
  );
}

function drawContents(edition) {
  const entries = edition.chapters.map(({ title, word }) => {
    const { start } = edition.sentenceOf(word);
    const time = start !== null && make("span", { className: "time" }, clock(start));
    return make("li", {}, make("a", { href: `#c${word}` }, time, make("span", { dir: "auto" }, title)));
  });
  byId("contents").querySelector("ol").replaceChildren(...entries);
  byId("contents").hidden = byId("to-contents").hidden = entries.length < 2;
  markChapterInView();
}

function markChapterInView() {
  const links = [...byId("contents").querySelectorAll("a")];
  const tops = (link) => byId(link.hash.slice(1)).getBoundingClientRect().top;
  const inView = lastUpTo(links, innerHeight / 3, tops);
  links.forEach((link, at) => (link.ariaCurrent = at === inView ? "location" : null));
}

// A link names a word, so it still finds its place after the paragraphs have changed.
function followLink(edition) {
  const [, kind, word] = location.hash.match(/^#([pc])(\d+)$/) ?? [];
  if (!kind) return null;
  const { first } = edition.paragraphs[edition.paragraphNumber(Number(word))];
  (byId(kind + word) ?? byId(`p${first}`)).scrollIntoView();
  return first;
}

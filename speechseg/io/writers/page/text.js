// The headings and paragraphs. Each control names its `action` and its `word`, and the editor does the rest.
class TextView {
  constructor(element) {
    Object.assign(this, { element, blocks: new Map(), current: null });
  }

  // Only blocks that changed are built again, which keeps a correction quick in a long recording.
  draw(edition, openSentence) {
    const wanted = new Map();
    for (const paragraph of edition.paragraphs) {
      const { first, stop, sentences } = paragraph;
      if (edition.chapterAt.has(first)) {
        const { title } = edition.chapters[edition.chapterAt.get(first)];
        const can = [-1, 1].map((step) => edition.chapterStep(first, step) !== null);
        can.push(first > 0 || edition.chapters.length === 1);
        wanted.set(JSON.stringify([first, title, can]), () => this.#heading(first, title, can));
      }
      const gaps = sentences.map(({ first }) => [first, edition.isEdited(first), first === openSentence]);
      const key = JSON.stringify([stop, edition.label(first), edition.fixedBy(first), gaps]);
      wanted.set(key, () => this.#paragraph(edition, paragraph, openSentence));
    }
    for (const [key, block] of this.blocks) if (!wanted.has(key)) block.remove(), this.blocks.delete(key);
    let before = null;
    for (const [key, build] of wanted) {
      if (!this.blocks.has(key)) {
        this.blocks.set(key, build());
        if (before) before.after(this.blocks.get(key));
        else this.element.prepend(this.blocks.get(key));
      }
      before = this.blocks.get(key);
    }
  }

  mark(word) {
    if (this.current) Object.assign(this.current, { tabIndex: -1, ariaCurrent: null });
    this.current = Object.assign(byId(`s${word}`), { tabIndex: 0, ariaCurrent: "true" });
  }

  #control(action, word, properties, ...children) {
    const button = make("button", properties, ...children);
    Object.assign(button.dataset, { action, word });
    return button;
  }

  #heading(word, title, [canRise, canFall, canGo]) {
    const tool = (action, text, ariaLabel, isEnabled = true) =>
      this.#control(action, word, { className: "small", ariaLabel, title: ariaLabel, disabled: !isEnabled }, text);
    const tools = make(
      "span",
      { className: "editing", lang: "en" },
      tool("renameChapter", "Rename", "Rename this chapter"),
      tool("raiseChapter", "↑", "Move up a paragraph", canRise),
      tool("lowerChapter", "↓", "Move down a paragraph", canFall),
      tool("removeChapter", "Remove", "Remove this heading", canGo),
    );
    const heading = this.#named(make("h2", { dir: "auto" }, title), "renameChapter", word);
    return make("div", { className: "heading", id: `c${word}` }, heading, tools);
  }

  #named(element, action, word) {
    Object.assign(element.dataset, { action, word });
    return element;
  }

  #paragraph(edition, { first, start, sentences }, openSentence) {
    const paragraph = make("p", { id: `p${first}`, dir: "auto" }, this.#margin(edition.recording, first, start));
    for (const sentence of sentences) {
      if (sentence.first) paragraph.append(this.#gap(edition, sentence));
      if (sentence.first === first && edition.label(first)) {
        const label = make("span", { className: "speaker" }, edition.label(first));
        paragraph.append(this.#named(label, "renameSpeaker", first));
      }
      paragraph.append(this.#sentence(edition.recording, sentence, sentence.first === openSentence));
      if (edition.recording.words[sentence.stop - 1].space_after !== false) paragraph.append(" ");
    }
    return paragraph;
  }

  #margin(recording, word, start) {
    const anchor = make("a", { className: "anchor", href: `#p${word}`, ariaLabel: "Link to this paragraph" });
    anchor.title = anchor.ariaLabel;
    const video = recording.link ? { href: recording.urlAt(start), target: "_blank", rel: "noreferrer" } : {};
    const time = start !== null && make("a", { className: "time", href: `#p${word}`, ...video }, clock(start));
    if (time && !recording.link) this.#named(time, "play", word);
    return make("span", { className: "margin" }, time, anchor);
  }

  #gap(edition, { first, isInside, chance }) {
    const [reason, isEdited] = [edition.fixedBy(first), edition.isEdited(first)];
    const button = this.#control("toggle", first, {
      className: `gap editing${isEdited && !reason ? " edited" : ""}`,
      tabIndex: -1,
      ariaLabel: "Paragraph break",
      ariaPressed: String(edition.opens(first)),
      title: reason || (isInside ? "Your break" : `Chance of a break: ${percent(chance)}`),
    });
    button.dataset.note = reason ? "" : [!isInside && percent(chance), isEdited && "yours"].filter(Boolean).join(" ");
    return button;
  }

  #sentence(recording, { first, stop }, showsWordGaps) {
    const sentence = this.#named(make("span", { className: "sentence", id: `s${first}`, tabIndex: -1 }), "play", first);
    if (!showsWordGaps) sentence.append(recording.text(first, stop));
    for (let word = first; showsWordGaps && word < stop; word++) {
      const { text } = recording.words[word];
      const gap = this.#control("toggle", word, { className: "word-gap", ariaLabel: `Break before ${text}` });
      if (word > first) sentence.append(recording.words[word - 1].space_after === false ? "" : " ", gap);
      sentence.append(text);
    }
    return sentence;
  }
}

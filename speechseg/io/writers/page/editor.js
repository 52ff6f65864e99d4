// The page's state, and what each control and key does to it.
class Editor {
  constructor(original, store, player) {
    Object.assign(this, { original, store, player, current: 0, openSentence: null, isEditing: false });
    this.history = new EditHistory(store.load());
    this.saved = this.edition;
    this.text = new TextView(byId("text"));
    this.timeline = new Timeline(byId("timeline"), byId("overview"), (word) => this.goTo(word));
  }

  get edition() {
    return this.history.edition;
  }

  draw() {
    const { edition, history } = this;
    this.text.draw(edition, this.openSentence);
    drawHeader(edition, !edition.equals(this.original));
    drawContents(edition);
    byId("length").value = edition.corrections.stop;
    byId("undo").disabled = !history.past.length;
    byId("redo").disabled = !history.future.length;
    byId("discard").disabled = edition.equals(this.original);
    this.select(this.current);
  }

  drawTimeline() {
    this.timeline.draw(this.edition, this.current, this.player.isPlaying ? this.player.time : null);
  }

  select(word, reveals = false) {
    const { edition } = this;
    const { first, stop } = edition.sentenceOf(word);
    const keepsFocus = document.activeElement === this.text.current;
    this.text.mark((this.current = first));
    if (keepsFocus) this.focus();
    if (reveals) this.text.current.scrollIntoView({ block: "nearest" });
    Object.assign(byId("toggle"), { textContent: edition.opens(first) ? "Join" : "Split", disabled: edition.fixedBy(first) });
    byId("add-chapter").disabled = edition.chapterAt.has(first);
    byId("open-words").disabled = stop - first < 2;
    drawEvidence(edition, first);
    this.drawTimeline();
  }

  focus() {
    this.text.current.focus({ preventScroll: true });
  }

  // What the reader is looking at stays where it is, whatever changes above it.
  #holdingPlace(change) {
    const { top, bottom } = this.text.current.getBoundingClientRect();
    const isBelowTop = (sentence) => sentence.getBoundingClientRect().top > byId("bar").offsetHeight;
    const inView = bottom > 0 && top < innerHeight ? this.text.current : [...document.querySelectorAll(".sentence")].find(isBelowTop);
    const [before, hadFocus] = [inView?.getBoundingClientRect().top, byId("text").contains(document.activeElement)];
    change();
    const after = inView && byId(`s${this.edition.sentenceOf(Number(inView.dataset.word)).first}`);
    if (after && scrollY) scrollBy(0, after.getBoundingClientRect().top - before);
    if (hadFocus) this.focus();
  }

  #changed() {
    tell("");
    this.openSentence = null;
    this.store.keep(this.edition);
    this.#holdingPlace(() => this.draw());
  }

  // `word` is where the correction is, to which undoing it goes back.
  apply(edition, word = null, gesture = null) {
    this.history.add(edition, word, gesture);
    this.current = word ?? this.current;
    this.#changed();
  }

  setEditing(isEditing) {
    this.#holdingPlace(() => {
      Object.assign(this, { isEditing, openSentence: null });
      document.body.classList.toggle("is-editing", isEditing);
      byId("edit").textContent = isEditing ? "Done" : "Edit";
      this.draw();
    });
    this.showPanel(false);
  }

  // On a narrow screen the panel is folded away.
  showPanel(isShown) {
    byId("more").ariaExpanded = String(isShown);
    document.body.classList.toggle("shows-panel", isShown);
    this.drawTimeline();
  }

  goTo(word) {
    this.select(word, true);
    this.focus();
    this.player.seek(this.edition.sentenceOf(word));
  }

  step(kind, step) {
    const items = this.edition[kind];
    const number = lastUpTo(items, this.current, ({ first }) => first);
    const isInside = step < 0 && items[number].first < this.current;
    this.goTo((items[isInside ? number : number + step] ?? { first: this.current }).first);
  }

  play(word = this.current) {
    this.select(word);
    this.player.seek(this.edition.sentenceOf(word));
    this.player.play();
  }

  // The text follows the voice, unless the reader has scrolled away or is choosing a word.
  follow() {
    const current = this.edition.sentenceOf(this.current);
    const heard = this.player.sentenceHeard(this.edition.sentences, current);
    if (heard === current || this.openSentence !== null) return this.drawTimeline();
    const { top, bottom } = this.text.current.getBoundingClientRect();
    const hasJumped = Math.abs(this.edition.sentences.indexOf(heard) - this.edition.sentences.indexOf(current)) > 1;
    this.select(heard.first, !this.player.isPlaying || hasJumped || (bottom > 0 && top < innerHeight));
  }

  toggle(word = this.current) {
    this.select(word);
    if (this.edition.fixedBy(word)) return tell(`${this.edition.fixedBy(word)} here, so this break stays.`);
    this.apply(this.edition.withBreakToggled(word), word);
    if (!this.player.isPlaying) this.player.seek(this.edition.sentenceOf(word));
  }

  toggleWordGaps() {
    this.openSentence = this.openSentence === this.current ? null : this.current;
    this.draw();
    this.showPanel(false);
    (this.text.current.querySelector("button") ?? this.text.current).focus();
  }

  slide(notch) {
    if (this.edition.recording.notches[notch]) this.apply(this.edition.with({ stop: notch }), null, "slider");
  }

  travel(direction) {
    const word = this.history[direction]();
    this.#changed();
    if (word !== null) this.select(word, true);
  }

  addChapter() {
    const word = this.current;
    if (this.edition.chapterAt.has(word)) return this.renameChapter(word);
    this.#askTitle(word, this.edition.openingWords(word));
  }

  renameChapter(word) {
    this.#askTitle(word, this.edition.chapters[this.edition.chapterAt.get(word)].title);
  }

  #askTitle(word, title) {
    askName("Title of this chapter", title, (name) => this.apply(this.edition.withChapter(word, name), word));
  }

  removeChapter(word) {
    const without = this.edition.withoutChapter(word);
    this.apply(without.opens(word) ? without : without.withBreakToggled(word), word);
  }

  raiseChapter(word) {
    this.#moveChapter(word, -1, "raiseChapter");
  }

  lowerChapter(word) {
    this.#moveChapter(word, 1, "lowerChapter");
  }

  // The heading stays under the pointer, so that its button can be pressed again.
  #moveChapter(word, step, action) {
    const [target, { top }] = [this.edition.chapterStep(word, step), byId(`c${word}`).getBoundingClientRect()];
    this.apply(this.edition.withChapterMoved(word, target), target);
    scrollBy(0, byId(`c${target}`).getBoundingClientRect().top - top);
    byId(`c${target}`).querySelector(`[data-action=${action}]`).focus({ preventScroll: true });
  }

  renameSpeaker(word = this.current) {
    const speaker = this.edition.speaker(word);
    if (speaker) askName(`New name for ${speaker}`, speaker, (name) => this.apply(this.edition.withSpeakerNamed(speaker, name)));
  }

  renameTitle() {
    askName("Title", this.edition.title, (title) => this.apply(this.edition.with({ title })));
  }

  saveJson() {
    download(this.edition, ".json", "application/json", asJson(this.edition));
    this.saved = this.edition;
  }

  async openJson(file) {
    try {
      this.apply(fromJson(this.original, await file.text()));
      tell(`Opened ${file.name}.`);
    } catch (error) {
      tell(`${file.name} was not opened, as ${error.message}.`);
    }
  }
}

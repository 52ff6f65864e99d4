"use strict";

// Which sentences open a paragraph: the model's choice at the slider's stop, and the reader's edits on top.
class Breaks {
  constructor(transcript, explanation) {
    this.transcript = transcript;
    this.sentences = [];
    const given = [];
    for (const { speaker, sentences } of transcript.paragraphs) {
      given.push(this.sentences.length);
      for (const sentence of sentences) this.sentences.push({ ...sentence, speaker });
    }
    this.stops = (explanation?.openings ?? [given]).map((openings) => new Set(openings));
    this.stop = Math.floor(this.stops.length / 2);
    this.edits = new Map();
    this.history = [];
  }

  isFixed(index) {
    return index === 0 || this.sentences[index].speaker !== this.sentences[index - 1].speaker;
  }

  opens(index) {
    return this.isFixed(index) || (this.edits.get(index) ?? this.stops[this.stop].has(index));
  }

  chance(index) {
    return this.sentences[index - 1]?.break_probability ?? 0;
  }

  label(index) {
    const { speaker } = this.sentences[index];
    return speaker && this.isFixed(index) ? `${speaker}: ` : "";
  }

  toggle(index) {
    if (this.isFixed(index)) return;
    this.history.push([index, new Map(this.edits)]);
    const wanted = !this.opens(index);
    if (wanted === this.stops[this.stop].has(index)) this.edits.delete(index);
    else this.edits.set(index, wanted);
  }

  // Returns the sentence whose break came back.
  undo() {
    const [index, edits] = this.history.pop();
    this.edits = edits;
    return index;
  }

  // Each as its first sentence and the one after its last.
  paragraphs() {
    const firsts = [...this.sentences.keys()].filter((index) => this.opens(index));
    return firsts.map((first, at) => [first, firsts[at + 1] ?? this.sentences.length]);
  }

  #text(first, stop) {
    return this.sentences.slice(first, stop).map(({ text }) => text).join(" ");
  }

  asText() {
    return this.paragraphs().map(([first, stop]) => this.label(first) + this.#text(first, stop)).join("\n\n") + "\n";
  }

  asJson() {
    const paragraphs = this.paragraphs().map(([first, stop]) => ({
      start: this.sentences[first].start,
      end: this.sentences[stop - 1].end,
      speaker: this.sentences[first].speaker,
      text: this.#text(first, stop),
      sentences: this.sentences.slice(first, stop).map(({ speaker, ...sentence }) => sentence),
    }));
    return JSON.stringify({ ...this.transcript, paragraphs }, null, 1) + "\n";
  }
}

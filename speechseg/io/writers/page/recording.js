// What speechseg gave, which never changes. Every place in the page is the number of a word.
class Recording {
  constructor({ transcript, explanation, link }) {
    Object.assign(this, { transcript, explanation, link, words: [], sentences: [] });
    const paragraphStarts = [];
    for (const { speaker, sentences } of transcript.paragraphs) {
      paragraphStarts.push(this.words.length);
      for (const { start, end, words, break_probability: chanceAfter } of sentences) {
        const first = this.words.length;
        for (const word of words) this.words.push(word);
        const gap = this.sentences.length - 1;
        const chance = this.sentences.at(-1)?.chanceAfter ?? 0;
        this.sentences.push({ first, stop: this.words.length, start, end, speaker, gap, chance, chanceAfter });
      }
    }
    this.isTimed = this.sentences[0].start !== null;
    this.duration = this.sentences.reduce((latest, { end }) => Math.max(latest, end), 0);
    this.chapters = (transcript.chapters ?? []).map(({ title, paragraph }) => ({ title, word: paragraphStarts[paragraph] }));

    // The words that open paragraphs at each stop of the slider. The middle stop is the result.
    const stops = explanation?.openings ?? [[]];
    this.stops = stops.map((openings) => new Set(openings.map((sentence) => this.sentences[sentence].first)));
    this.middleStop = Math.floor(stops.length / 2);
    this.stops[this.middleStop] = new Set(paragraphStarts);
  }

  sentenceOf(word) {
    return this.sentences[lastUpTo(this.sentences, word, ({ first }) => first)];
  }

  text(first, stop) {
    const spelt = ({ text, space_after: spaceAfter }) => (spaceAfter === false ? text : `${text} `);
    return this.words.slice(first, stop).map(spelt).join("").trimEnd();
  }

  // A part of a sentence. The model has no view of a gap inside one.
  part(first, stop) {
    const whole = this.sentenceOf(first);
    const opening = first > whole.first && { start: this.#startOf(first, whole), gap: null, chance: 0 };
    const closing = stop < whole.stop && { end: this.words[stop - 1].end ?? this.#startOf(stop, whole), chanceAfter: 0 };
    return { ...whole, first, stop, ...opening, ...closing };
  }

  #startOf(word, { first, stop, start, end }) {
    if (!this.isTimed) return null;
    return this.words[word].start ?? Math.round(1000 * (start + ((end - start) * (word - first)) / (stop - first))) / 1000;
  }

  urlAt(seconds) {
    return this.link && `${this.link[0]}${Math.floor(seconds)}${this.link[1]}`;
  }
}

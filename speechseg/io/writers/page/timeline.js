const SECONDS_IN_VIEW = 40;
const SENTENCES_IN_VIEW = 24;

// Two canvases: the stretch around a place, and the whole recording. Without times, a place is a sentence's number.
class Timeline {
  constructor(near, whole, onPick) {
    Object.assign(this, { near, whole, from: 0 });
    const pick = (place) => onPick(this.edition.sentences[this.#numberAt(place)].first);
    near.onclick = ({ offsetX }) => pick(this.from + (this.span * offsetX) / near.clientWidth);
    whole.onclick = ({ offsetX }) => pick((this.length * offsetX) / whole.clientWidth);
  }

  // `seconds` is where the sound is playing, if it is.
  draw(edition, word, seconds) {
    if (!this.near.clientWidth) return;
    if (edition !== this.edition) this.#measure(edition);
    const current = edition.sentences.indexOf(edition.sentenceOf(word));
    const place = seconds ?? this.starts[current];
    const styles = getComputedStyle(this.near);
    this.colour = (name) => styles.getPropertyValue(`--${name}`);
    this.from = Math.max(0, Math.min(place - this.span / 2, this.length - this.span));
    this.#drawNear(place, current);
    this.#drawWhole();
  }

  #measure(edition) {
    const { isTimed, duration, transcript } = edition.recording;
    Object.assign(this, { edition, isTimed, tracks: transcript.tracks ?? {} });
    // Overlapping speakers can start out of order, and drawing needs an order.
    let latest = 0;
    this.starts = edition.sentences.map(({ start }, index) => (latest = Math.max(latest, isTimed ? start : index)));
    this.length = Math.max(1, isTimed ? duration : this.starts.length);
    this.span = Math.min(this.length, isTimed ? SECONDS_IN_VIEW : SENTENCES_IN_VIEW);
  }

  #numberAt(place) {
    return lastUpTo(this.starts, place);
  }

  #cleared(canvas) {
    const { clientWidth: width, clientHeight: height } = canvas;
    Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "11px system-ui, sans-serif";
    const box = (colour, ...sides) => {
      pen.fillStyle = this.colour(colour);
      pen.fillRect(...sides);
    };
    return { pen, box, width, height };
  }

  #drawNear(place, current) {
    const { pen, box, width, height } = this.#cleared(this.near);
    const { edition, starts } = this;
    const { sentences } = edition;
    const { tracks } = this;
    const { step } = tracks;
    const pauses = sentences.map(({ explanation }) => explanation?.pause ?? null);
    const x = (at) => (width * (at - this.from)) / this.span;
    const first = Math.max(1, this.#numberAt(this.from));
    const last = Math.min(starts.length - 1, this.#numberAt(this.from + this.span) + 1);
    const gaps = Array.from({ length: Math.max(0, last - first + 1) }, (_, at) => first + at);

    const contour = (name, reach) => (top, size) => {
      pen.beginPath();
      for (let at = Math.floor(this.from / step); at * step < this.from + this.span; at++) {
        const value = tracks[name][at];
        if (value == null) continue;
        const y = top + size * (0.5 - Math.max(-0.5, Math.min(0.5, value / reach)));
        pen[tracks[name][at - 1] == null ? "moveTo" : "lineTo"](x((at + 0.5) * step), y);
      }
      pen.strokeStyle = this.colour(name);
      pen.stroke();
    };
    const bars = (colour, share) => (top, size) => {
      for (const index of gaps) {
        box(colour, x(starts[index]) - 3, top + size, 6, -Math.max(1, (size - 2) * Math.min(1, share(index))));
      }
    };
    const label = (words, left, top) => {
      box("paper", left, top + 1, pen.measureText(words).width + 8, 13);
      pen.fillStyle = this.colour("faint");
      pen.fillText(words, left + 4, top + 11);
    };
    const lanes = [
      tracks.f0 && ["pitch", contour("f0", 20)],
      tracks.intensity && ["loudness", contour("intensity", 50)],
      pauses.some((pause) => pause !== null) && ["pause, to 2 s", bars("pause", (index) => (pauses[index] ?? 0) / 2)],
      ["chance of a break", bars("break", (index) => sentences[index].chance)],
    ].filter(Boolean);

    box("now", x(starts[current]), 0, x(starts[current + 1] ?? this.length) - x(starts[current]), height);
    for (const index of gaps) if (edition.opens(sentences[index].first)) box("break", x(starts[index]) - 0.5, 0, 1, height);
    const size = height / lanes.length;
    lanes.forEach(([title, drawLane], lane) => {
      box("line", 0, (lane + 1) * size, width, 1);
      drawLane(lane * size, size);
      label(title, 0, lane * size);
    });
    if (!this.isTimed) return;
    label(clock(place), width - pen.measureText(clock(place)).width - 8, 0);
    box("ink", x(place) - 0.5, 0, 1, height);
  }

  #drawWhole() {
    const { box, width, height } = this.#cleared(this.whole);
    const scale = width / this.length;
    const { edition } = this;
    const thickness = Math.min(1.5, width / edition.paragraphs.length / 3);
    box("now", this.from * scale, 0, Math.max(4, this.span * scale), height);
    edition.sentences.forEach(({ first, chance }, index) => {
      const left = this.starts[index] * scale;
      if (first && edition.chapterAt.has(first)) box("ink", left, 0, 1.5, height);
      else if (first && edition.opens(first)) box("break", left, height, thickness, -height * Math.max(0.2, chance));
    });
  }
}

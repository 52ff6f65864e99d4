// The sound: that which the page holds, or a file that the reader chooses.
const LEAD_IN = 0.1;
const MIN_SHARE_OF_DURATION = 0.9;

class Player {
  constructor(audio, recording) {
    Object.assign(this, { audio, recording, name: "", start: 0 });
    onFileChosen(byId("audio-file"), (file) => this.#use(file, file.name, 0));
    audio.onerror = () => this.#refuse();
    audio.onloadedmetadata = () => this.#accept();
  }

  get hasSound() {
    return this.audio.hasAttribute("src");
  }

  // On the recording's clock. The page's own sound starts where the transcript does.
  get time() {
    return this.start + this.audio.currentTime;
  }

  get isPlaying() {
    return !this.audio.paused;
  }

  useOwnSound() {
    const pieces = [...document.querySelectorAll('script[type="audio/mpeg"]')].map((piece) => {
      const binary = atob(piece.textContent);
      const bytes = new Uint8Array(binary.length);
      for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
      piece.remove();
      return new Blob([bytes]);
    });
    if (pieces.length) this.#use(new Blob(pieces, { type: "audio/mpeg" }), "This page's sound", this.recording.soundStart);
    else byId("audio-choice").hidden = !this.recording.isTimed;
  }

  seek({ start }) {
    if (this.hasSound) this.audio.currentTime = Math.max(0, start - LEAD_IN - this.start);
  }

  play() {
    // A play that a pause overtakes is rejected, and is no fault.
    if (this.hasSound) this.audio.play().catch(() => {});
  }

  playOrPause() {
    if (this.isPlaying) this.audio.pause();
    else this.play();
  }

  // Where two people talk at once, the current sentence stays so until it ends.
  sentenceHeard(sentences, current) {
    const now = this.time + LEAD_IN + 0.01;
    const isHeard = ({ start, end }) => start <= now && now < end;
    if (isHeard(current)) return current;
    const latest = (best, sentence) => (sentence.start <= now && sentence.start > best.start ? sentence : best);
    const heard = sentences.findLast(isHeard) ?? sentences.reduce(latest, sentences[0]);
    return heard.start === current.start ? current : heard;
  }

  #use(blob, name, start) {
    URL.revokeObjectURL(this.audio.src);
    Object.assign(this, { name, start });
    this.audio.src = URL.createObjectURL(blob);
  }

  // The choice stays for a chosen file, which may play well and yet be another recording.
  #accept() {
    const { audio, recording } = this;
    const isShort = audio.duration < MIN_SHARE_OF_DURATION * recording.duration && !byId("audio-choice").hidden;
    const lengths = `lasts ${clock(audio.duration)}, and the transcript ${clock(recording.duration)}`;
    tell(isShort ? `${this.name} ${lengths}. Choose another file if it is the wrong one.` : "");
    audio.hidden = false;
  }

  #refuse() {
    this.audio.removeAttribute("src");
    this.audio.load();
    this.audio.hidden = true;
    byId("audio-choice").hidden = false;
    tell(`${this.name} cannot be played here. Choose a sound or video file of this recording.`);
  }
}

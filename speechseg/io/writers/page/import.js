// The corrections that a saved JSON holds. A file that cannot be shown exactly is refused, with the reason.
function fromJson(original, content) {
  const { recording } = original;
  const saved = parseRecording(content);
  if (saved.transcript.version > recording.transcript.version) throw new Error("it is from a later speechseg");
  const hasSameWords = saved.words.every(({ text }, word) => text === recording.words[word]?.text);
  if (!hasSameWords || saved.words.length !== recording.words.length) throw new Error("its words are not this page's");

  const names = new Map();
  for (const { first } of [...saved.sentences, ...recording.sentences]) {
    const [label, name] = [recording, saved].map((one) => one.sentenceOf(first).speaker ?? null);
    if ((names.get(label) ?? name) !== name || (label && !name)) throw new Error("its speakers change at other places");
    names.set(label, name);
  }
  const named = original.with({
    chapters: saved.chapters,
    names: [...names].filter(([label, name]) => label !== name),
    title: saved.transcript.title ?? null,
  });

  // The slider goes to the stop that leaves the fewest breaks to be the reader's own.
  const [wanted] = saved.stops;
  const differences = recording.stops.map((starts) =>
    [...new Set([...starts, ...wanted])].filter((word) => starts.has(word) !== wanted.has(word) && !named.fixedBy(word)),
  );
  const fewest = (best, words, stop) => (words.length < differences[best].length ? stop : best);
  const stop = differences.reduce(fewest, recording.middleStop);
  return named.with({ stop, breaks: Object.fromEntries(differences[stop].map((word) => [word, wanted.has(word)])) });
}

function parseRecording(content) {
  try {
    const saved = new Recording({ transcript: JSON.parse(content) });
    const isWhole = ({ title, word }, at) => typeof title === "string" && (at ? word > saved.chapters[at - 1].word : word === 0);
    if (saved.transcript.format === "speechseg-transcript" && saved.chapters.every(isWhole)) return saved;
  } catch {
    // Whatever the fault, the cure is the same.
  }
  throw new Error("it is not JSON that speechseg or this page saved");
}

// An edition as the files that the command writes.

function asText(edition) {
  const paragraphs = edition.paragraphs.map(({ first, stop }) => edition.label(first) + edition.recording.text(first, stop));
  return `${paragraphs.join("\n\n")}\n`;
}

function asJson(edition) {
  const { recording, corrections } = edition;
  const paragraphs = edition.paragraphs.map(({ first, stop, start, end, sentences }) => ({
    start,
    end,
    speaker: edition.speaker(first),
    text: recording.text(first, stop),
    sentences: sentences.map(({ first, stop, start, end, chanceAfter }) => ({
      start,
      end,
      text: recording.text(first, stop),
      break_probability: chanceAfter,
      words: recording.words.slice(first, stop),
    })),
  }));
  const numbers = [...edition.chapters.map(({ word }) => edition.paragraphNumber(word)), paragraphs.length];
  const chapters = edition.chapters.map(({ title }, at) => ({
    title,
    paragraph: numbers[at],
    start: paragraphs[numbers[at]].start,
    end: paragraphs[numbers[at + 1] - 1].end,
  }));
  const { format, version, id, language, evidence } = recording.transcript;
  const optional = { title: corrections.title ?? undefined, chapters: chapters.length ? chapters : undefined };
  return `${JSON.stringify({ format, version, id, language, evidence, ...optional, paragraphs }, null, 1)}\n`;
}

function download(edition, suffix, type, content) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  make("a", { href, download: edition.recording.transcript.id.split("/").at(-1) + suffix }).click();
}

// Joins the controls to the editor, and opens the page.
function start() {
  const data = JSON.parse(byId("data").textContent);
  const recording = new Recording(data);
  const original = Edition.original(recording);
  const store = new CorrectionStore(data.key, original);
  const player = new Player(byId("player"), recording);
  const editor = new Editor(original, store, player);

  const buttons = {
    edit: () => editor.setEditing(!editor.isEditing),
    undo: () => editor.travel("undo"),
    redo: () => editor.travel("redo"),
    toggle: () => editor.toggle(),
    more: () => editor.showPanel(byId("more").ariaExpanded !== "true"),
    discard: () => editor.apply(original),
    message: () => tell(""),
    "add-chapter": () => editor.addChapter(),
    "open-words": () => editor.toggleWordGaps(),
    "rename-title": () => editor.renameTitle(),
    "save-json": () => editor.saveJson(),
    "save-text": () => download(editor.edition, ".txt", "text/plain", asText(editor.edition)),
  };
  for (const [id, act] of Object.entries(buttons)) byId(id).onclick = act;
  byId("text").onclick = ({ target }) => {
    const { action, word } = target.closest("[data-action]")?.dataset ?? {};
    const isSelecting = !getSelection().isCollapsed && !target.matches("button, a");
    if (action && !isSelecting && (editor.isEditing || action === "play")) editor[action](Number(word));
  };
  const slider = Object.assign(byId("length"), { max: recording.notches.length - 1 });
  slider.oninput = () => editor.slide(Number(slider.value));
  byId("length-control").hidden = recording.notches.length < 2;
  onFileChosen(byId("json-file"), (file) => editor.openJson(file));
  listenToKeys(editor);

  const goToLink = () => {
    const word = followLink(editor.edition);
    if (word === null) return;
    editor.select(word);
    player.seek(editor.edition.sentenceOf(word));
  };
  player.audio.ontimeupdate = player.audio.onseeked = () => editor.follow();
  player.audio.onplay = () => document.body.classList.add("has-played");
  store.onChangeElsewhere((edition) => editor.apply(edition));
  addEventListener("hashchange", goToLink);
  addEventListener("scroll", markChapterInView, { passive: true });
  addEventListener("resize", () => editor.drawTimeline());
  addEventListener("beforeunload", (event) => !store.works && !editor.edition.equals(editor.saved) && event.preventDefault());
  // The audio comes last in the file, so that the text shows first.
  addEventListener("DOMContentLoaded", () => {
    player.useOwnSound();
    goToLink();
  });

  byId("bar").hidden = false;
  editor.draw();
}

start();

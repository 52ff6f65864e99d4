// The keyboard. A control that was reached by keyboard keeps its own keys; one that was clicked gives them back.
function listenToKeys(editor) {
  const listening = { " ": () => editor.player.playOrPause(), Enter: () => editor.play() };
  const editing = {
    ...listening,
    ArrowLeft: () => editor.step("sentences", -1),
    ArrowRight: () => editor.step("sentences", 1),
    ArrowUp: () => editor.step("paragraphs", -1),
    ArrowDown: () => editor.step("paragraphs", 1),
    b: () => editor.toggle(),
    i: () => editor.toggleWordGaps(),
    c: () => editor.addChapter(),
    n: () => editor.renameSpeaker(),
    u: () => editor.travel("undo"),
    "[": () => editor.slide(editor.edition.corrections.stop - 1),
    "]": () => editor.slide(editor.edition.corrections.stop + 1),
    "Control+z": () => editor.travel("undo"),
    "Control+Shift+z": () => editor.travel("redo"),
    "Control+y": () => editor.travel("redo"),
    "Control+s": () => editor.saveJson(),
  };
  let usesKeyboard = false;

  addEventListener("keydown", (event) => {
    if (byId("naming").open) return;
    usesKeyboard = true;
    const key = keyName(event);
    // A reader who is not listening scrolls with Space, as on any page.
    const keys = editor.isEditing ? editing : editor.player.audio.played.length ? listening : {};
    const ownKeys = event.target.matches("input, audio") ? /^(Arrow|Enter| )/ : event.target.matches("a") ? /^Enter/ : /^(Enter| )/;
    if (!Object.hasOwn(keys, key) || (event.target.matches("input, audio, button, summary, a") && ownKeys.test(key))) return;
    event.preventDefault();
    keys[key]();
  });
  addEventListener("pointerdown", () => (usesKeyboard = false), { capture: true });

  const giveKeysBack = () => {
    const isControl = document.activeElement.matches("button, input, summary, body");
    if (editor.isEditing && isControl && !usesKeyboard && !byId("naming").open) editor.focus();
  };
  for (const name of ["click", "change", "submit"]) addEventListener(name, giveKeysBack);
  byId("length").addEventListener("touchend", giveKeysBack);
}

function keyName({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  const name = key.length === 1 ? key.toLowerCase() : key;
  // Many layouts need AltGr or Option to type a bracket.
  if ("[]".includes(name) && altKey) return name;
  if (altKey) return `Alt+${name}`;
  if (ctrlKey || metaKey) return `Control+${shiftKey ? "Shift+" : ""}${name}`;
  return shiftKey && key.length > 1 ? `Shift+${name}` : name;
}

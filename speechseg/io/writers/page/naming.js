// The dialog that asks for a title or a name.
function askName(question, suggestion, use) {
  const [dialog, input] = [byId("naming"), byId("name")];
  byId("naming-question").textContent = question;
  byId("cancel").onclick = () => dialog.close();
  dialog.onsubmit = (event) => {
    event.preventDefault();
    dialog.close();
    use(oneLine(input.value) || suggestion);
  };
  input.value = suggestion;
  dialog.showModal();
  input.select();
}

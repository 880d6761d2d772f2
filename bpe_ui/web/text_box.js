// A text area that reports while it is typed in, which Streamlit's own does not.

export default function ({ parentElement, data, setStateValue }) {
  let label = parentElement.querySelector("label");
  if (!label) {
    label = Object.assign(document.createElement("label"), { className: "lab text-box" });
    label.innerHTML = '<span></span><textarea dir="auto" spellcheck="false"></textarea>';
    parentElement.append(label);
  }
  const [caption, box] = label.children;
  caption.textContent = data.label;
  box.rows = data.rows;
  // While a person types, Python's copy is the older one.
  const isBusy = document.activeElement === box || label.due;
  if (label.revision !== String(data.revision) || (!isBusy && label.text !== data.text)) box.value = data.text;
  Object.assign(label, { revision: String(data.revision), text: data.text });
  box.oninput = () => {
    label.due ??= setTimeout(() => {
      label.due = null;
      setStateValue("typed", { text: box.value.toWellFormed(), sent: Date.now() });
    }, box.value.length > 20000 ? 500 : 120);
  };
}

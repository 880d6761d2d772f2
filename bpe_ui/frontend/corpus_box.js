// The box for a typed corpus. The draft stays in the browser until its button is pressed, and then
// goes over HTTP, since Streamlit would send all of it again with every click.

import { addElement, findIn } from "./dom.js";
import { showToast, textArea } from "./elements.js";
import { askServer } from "./server.js";

/**
 * @param {LabComponent<{
 *   label: string, ticket: string, name: string, limit: number, cure: string
 * }>} component
 */
export default function renderCorpusBox({ parentElement, data, setTriggerValue }) {
  const box = textArea(parentElement, data.label);
  const button = parentElement.querySelector("button") ?? setUpDraft(parentElement, box);
  box.dataset.limit = String(data.limit);
  box.dataset.cure = data.cure;
  button.onclick = async () => {
    try {
      await askServer(`visit/${data.ticket}/${data.name}`, { method: "PUT", body: box.value });
      setTriggerValue("sent", true);
    } catch {
      showToast("draft", "Your text did not reach the server. It is still here, so try again.");
    }
  };
}

/**
 * @param {HTMLElement} parent
 * @param {HTMLTextAreaElement} box
 */
function setUpDraft(parent, box) {
  box.rows = 5;
  box.placeholder = "low 5\nlower 2\nnewest 6";
  box.value = window.labKeeper?.draft ?? "";
  box.oninput = () => window.labKeeper?.setDraft(box.value);
  const html = '<div class="lab"><button class="primary">Use this text</button></div>';
  return findIn(addElement(parent, html), "button");
}

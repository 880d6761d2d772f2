// A menu whose entries stand under headings.

import { addElement, findAs, findIn } from "./dom.js";

const MENU_HTML = '<label class="lab menu"><span></span><select></select></label>';

/** @param {LabComponent<{label: string, groups: Record<string, Record<string, string>>, value: string}>} component */
export default function renderMenu({ parentElement, data, setStateValue }) {
  if (!parentElement.querySelector("select"))
    findIn(addElement(parentElement, MENU_HTML), "span").textContent = data.label;
  const menu = findAs(HTMLSelectElement, parentElement, "select");
  const groups = Object.entries(data.groups).map(([heading, entries]) => {
    const group = document.createElement("optgroup");
    group.label = heading;
    group.append(...Object.entries(entries).map(([value, label]) => new Option(label, value)));
    return group;
  });
  menu.replaceChildren(...groups);
  menu.value = data.value;
  menu.onchange = () => setStateValue("chosen", { value: menu.value, sent: Date.now() });
}
